"""Untrusted machinery around the kernel. A fault here can lose a proof but cannot forge one."""
