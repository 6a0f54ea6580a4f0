"""The prover, set up for the assumptions of one derivation."""

import math
from collections.abc import Sequence

from theorems.derivations.refuting.assumptions import Assumptions
from theorems.derivations.refuting.witness import Search
from theorems.kernel.normal import MAX_EXPONENT
from theorems.kernel.propositions import Proposition, conditions
from theorems.kernel.terms import Apply, Number, Relation, Sum, Term, Variable
from theorems.proving.context import Context
from theorems.proving.lemmas.library import library
from theorems.proving.search.engine import Setting, tactics

DOUBT = 1_500  # the effort spent on refuting a subgoal before searching for its proof
MAX_MONOMIALS = 10**9  # a generous estimate, since it takes no account of like terms


def assumptions_of(stated: Sequence[Proposition], *more: Proposition) -> Assumptions:
    """With the variables of the further propositions too."""
    variables: set[Variable] = {v for each in (*stated, *more) for v in each.free}
    return Assumptions(stated, sorted(variables, key=lambda v: v.name))


def setting_of(stated: Sequence[Proposition]) -> Setting:
    """Values are allowed only where the assumptions are defined, so that is assumed as well."""
    defined = (c for each in stated for c in conditions(each) if c.free)
    hypotheses = list(dict.fromkeys([*stated, *defined]))
    return Setting(hypotheses, Context(library, tactics=tactics(_looks_false)))


def _looks_false(context: Context, goal: Relation) -> bool:
    hypotheses = {each for fact in context.facts for each in fact.hypotheses}
    found = Search(assumptions_of(sorted(hypotheses, key=repr), goal), goal).run(DOUBT)
    return found is not None and found.defined


def expandable(step: Relation) -> bool:
    """Whether multiplying out is worth a try. This can be seen without doing it."""
    return all(_monomials(part) <= MAX_MONOMIALS for part in (step.left, step.right))


def _monomials(term: Term) -> int:
    """An upper bound on their number, in the term or in any argument of a function in it."""
    match term:
        case Apply("pow", (base, Number(k))) if k.denominator == 1 and 0 <= k <= MAX_EXPONENT:
            count = math.comb(_monomials(base) + int(k) - 1, int(k))
        case Apply("add", args):
            count = sum(map(_monomials, args))
        case Apply("mul", args):
            count = math.prod(map(_monomials, args))
        case Apply("div", (above, below)):
            count = _monomials(above) if _monomials(below) <= MAX_MONOMIALS else MAX_MONOMIALS + 1
        case Apply(_, args):
            count = 1 if max(map(_monomials, args)) <= MAX_MONOMIALS else MAX_MONOMIALS + 1
        case Sum(body=body):
            count = _monomials(body)
        case _:
            count = 1
    return min(count, MAX_MONOMIALS + 1) if term.free else 1
