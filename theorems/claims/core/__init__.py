"""What a topic is written with. Only topics import `estimators`; nothing here does."""

from theorems.claims.core.checks import Checks, compare, instances_of, printed, refuted
from theorems.claims.core.claim import Erratum, Source
from theorems.claims.core.page import Page
from theorems.claims.core.statement import relation_in
from theorems.proving.calculation import Proof, above, at_least, at_most, below, equals, putting
from theorems.proving.lemmas.library import lemma

__all__ = [
    "Checks",
    "Erratum",
    "Page",
    "Proof",
    "Source",
    "above",
    "at_least",
    "at_most",
    "below",
    "compare",
    "equals",
    "instances_of",
    "lemma",
    "printed",
    "putting",
    "refuted",
    "relation_in",
]
