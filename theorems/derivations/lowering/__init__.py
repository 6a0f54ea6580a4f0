"""A step as it was written becomes a problem in the kernel's terms. Start at `problem`.

Vectors and matrices become indexed sums, and expectations become sums over an outcome. Like the
parsers, this package is trusted: the kernel proves what it is handed.
"""
