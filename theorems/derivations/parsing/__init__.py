"""From the text of a derivation to the kernel's terms."""
