"""Questions about the syntax tree of Python code. Nothing here runs it."""
