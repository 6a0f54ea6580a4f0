"""The further laws that the search uses, each with its proof.

a, b, c, d are reals, j, k, m are integers, and f, g, h, u are arrays. A statement reads
(premises..., conclusion).
"""

from importlib import import_module

from theorems.proving.lemmas.scripts import LAWS

__all__ = ["LAWS"]

# In this order, since a proof may use only the laws before it.
for _subject in ("order", "exponentials", "powers", "sums", "binomials"):
    import_module(f"{__name__}.{_subject}")
