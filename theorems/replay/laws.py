"""The kernel's axioms and its rules on ranges, each tied to the lemma that proves it in Coq."""

from collections.abc import Mapping, Sequence
from functools import cache

from theorems.kernel import rules
from theorems.kernel.axioms import AXIOMS
from theorems.kernel.propositions import ForAll, Proposition
from theorems.kernel.rules import Theorem
from theorems.kernel.terms import Array, Product, Relation, Sum, Symbol
from theorems.outcome import UsageError
from theorems.replay.encoding import rank
from theorems.replay.source import CoqCode, call, code, shipped
from theorems.replay.statements import sentence, variables

# A rule on ranges is an instance of its law for the terms f[i] or c, from a to b, and a point m.
a, b, i, m = (Symbol(name, integer=True) for name in "abim")
c = Symbol("c")
f, g = (Array(name, real_arguments=True) for name in "fg")

ADD_UP = {"=": "add_up_equal", "<=": "add_up_at_most", ">=": "add_up_at_least"}
_NAMED_AS_FUNCTIONS = {
    "abs": "abs_by_step",
    "max": "max_by_step",
    "min": "min_by_step",
    "whole": "whole_of_integer",
}


def lemma_of(axiom: str) -> str:
    return _NAMED_AS_FUNCTIONS.get(axiom, axiom.replace("-", "_"))


@cache
def laws() -> Mapping[str, Theorem]:
    """By the names of their lemmas in `coq/Functions.v` and `coq/Ranges.v`."""
    total, product = Sum(f[i], i, a, b), Product(f[i], i, a, b)
    ranges = (
        rules.empty_sum(total),
        rules.constant_sum(Sum(c, i, a, b)),
        rules.split_sum(total, m),
        rules.reverse_sum(total),
        rules.sift(total, m),
        rules.empty_product(product),
        rules.last_factor(product),
    )
    termwise = {name: ForAll(Relation(f[i], sign, g[i]), i, a, b) for sign, name in ADD_UP.items()}
    return {
        **{lemma_of(name): rules.axiom(name) for name in AXIOMS},
        **{name: rules.add_up(rules.assume(fact)) for name, fact in termwise.items()},
        **{theorem.rule: theorem for theorem in ranges},
    }


def has_lemma(name: str) -> bool:
    return f"\nLemma {name} " in shipped("Functions") + shipped("Ranges")


def hypotheses_of(theorem: Theorem) -> Sequence[Proposition]:
    """In the order in which they were stated, or else in one that is the same in every run."""
    if theorem.rule == "establish":
        return tuple(theorem.arguments["hypotheses"])
    if theorem.rule == "axiom":
        return AXIOMS[theorem.arguments["name"]][:-1]
    return sorted(theorem.hypotheses, key=repr, reverse=True)


@cache
def law(name: str) -> CoqCode:
    if not has_lemma(name):
        raise UsageError(f"cannot export: the checker in Coq has no proof of the axiom {name}")
    theorem = laws()[name]
    premises = hypotheses_of(theorem)
    free = variables([*premises, theorem.conclusion])
    proof = ["fun v =>", name]
    for each in free:
        value = "integer_of v {}" if each.integer else "real_of v {}"
        proof.append(f"(fun i => {value} [i])" if rank(each) else f"({value} [])")
    stated = call("law", list(map(sentence, premises)), sentence(theorem.conclusion))
    return code(f"{stated.form} ({' '.join(proof)})", *stated.parts, *free, is_step=True)
