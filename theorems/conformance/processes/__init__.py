"""Checks in child processes, in batches, and of programs in other languages."""
