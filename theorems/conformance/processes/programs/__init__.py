"""Checking a program in any language, through the protocol of docs/languages.md.

`channel` carries the lines, `greeting` learns what the program takes, `proxy` makes it look like
a Python function, and `checking` hands that to the usual engine.
"""
