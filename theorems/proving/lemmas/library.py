"""The further laws that the search uses, proved from the axioms when first needed.

The laws themselves are in `laws`. Each may use the everyday lemmas and the laws before it.
"""

from collections.abc import Callable
from functools import cache

from theorems.kernel.rules import Theorem
from theorems.proving.calculation import Proof
from theorems.proving.context import Context
from theorems.proving.effort import limited
from theorems.proving.lemmas import LAWS, basics
from theorems.proving.lemmas.scripts import linearly


@cache
def library(name: str) -> Theorem | None:
    """An axiom, a lemma or a law, by name."""
    if name not in LAWS:
        return basics.library(name)
    *premises, conclusion = LAWS[name].statement
    proof = Proof(Context(_before(name)).assuming(*premises))
    with limited():
        LAWS[name].script(proof)
        linearly(proof, conclusion)
        return proof.close(conclusion)


def _before(current: str) -> Callable[[str], Theorem | None]:
    names = list(LAWS)
    later = set(names[names.index(current) :])
    return lambda name: None if name in later else library(name)
