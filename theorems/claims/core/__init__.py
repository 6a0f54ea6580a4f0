"""What claims and proofs are written with. Their tests are written with `checks` and `draws`.

Only topics import `estimators`; nothing here does.
"""

from theorems.claims.core.claim import Erratum, Source
from theorems.claims.core.page import Page
from theorems.proving.calculation import Proof, above, at_least, at_most, below, equals, putting
from theorems.proving.lemmas.library import lemma

__all__ = [
    "Erratum",
    "Page",
    "Proof",
    "Source",
    "above",
    "at_least",
    "at_most",
    "below",
    "equals",
    "lemma",
    "putting",
]
