"""A proved claim, put in the names of the step that cites it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice, product

from theorems.derivations.deciding import BRIEF_EFFORT, GAVE_UP, TIMEOUT, Theory
from theorems.derivations.parsing.tree import Declaration, WrittenStep
from theorems.expressions.encodings import alias
from theorems.expressions.printing import quantifiers
from theorems.expressions.walk import subterms
from theorems.kernel import rules
from theorems.kernel.normal import normal
from theorems.kernel.propositions import Either, Proposition
from theorems.kernel.rules import Theorem
from theorems.kernel.terms import (
    Apply,
    Array,
    Definition,
    Element,
    Product,
    Relation,
    Sum,
    Symbol,
    Term,
    Use,
    Variable,
)
from theorems.outcome import UsageError
from theorems.proving.derived import discharged
from theorems.proving.effort import limited
from theorems.proving.prover import prove

MAX_RENAMINGS = 200
MAX_INSTANCES = 3
MAX_DEPTH = 12  # rules between a claim and the proof of one of its alternatives

Renaming = Mapping[Variable, Term | Definition]


def theorems_of(declaration: Declaration) -> tuple[Theorem, ...]:
    """Raises `UsageError` unless it cites a proved claim."""
    from theorems.claims.index import find

    try:
        claim = find(declaration.head.text)
    except UsageError as error:
        raise UsageError(f"{declaration.place}: {error}") from None
    if claim.proof is None:
        raise UsageError(f"{declaration.place}: {claim.id} has no proof, so it cannot be used")
    return tuple(part for each in claim.proof.result.checked.theorems for part in _cases(each))


def _cases(theorem: Theorem, depth: int = 0) -> Iterator[Theorem]:
    """The kernel has no rule that uses `A or B`, so take from its proof that of B, given not A."""
    if not isinstance(quantifiers(theorem.conclusion)[0], Either):
        yield from [theorem] if not depth else []
    elif theorem.rule == "either":
        yield theorem.arguments["fact"]
    elif depth < MAX_DEPTH:
        for argument in theorem.arguments.values():
            for premise in argument if isinstance(argument, tuple) else [argument]:
                if isinstance(premise, Theorem):
                    yield from _cases(premise, depth + 1)


def cited(step: WrittenStep, theory: Theory, goal: Relation) -> list[Theorem]:
    found = []
    for theorem in (t for d in step.declarations if d.kind == "use" for t in theorems_of(d)):
        # The proof book typesets the name sigma2 as a square, so a document will have that.
        squares: Renaming = {
            v: Symbol(v.name[:-1]) ** 2
            for v in _variables([theorem.conclusion, *theorem.hypotheses])
            if isinstance(v, Symbol) and v.name.endswith("2") and step.usage
        }
        found += instances(theorem, theory, goal, squares)
    return found


def as_cited(goal: Relation, theorems: Sequence[Theorem]) -> Relation:
    """The goal as a cited claim states it, if the two are written alike.

    The kernel tells 2^n from whole(2^n), but both print as 2^n.
    """
    for stated in (quantifiers(theorem.conclusion)[0] for theorem in theorems):
        if not isinstance(stated, Relation) or (stated.sign, stated.free) != (goal.sign, goal.free):
            continue
        if normal(_with_whole_marked(stated.gap)) == normal(_with_whole_marked(goal.gap)):
            return stated
    return goal


def _with_whole_marked(term: Term) -> Term:
    """With `whole` round every symbolic power of integers, and round nothing else that is whole."""
    match term:
        case Use():
            return _with_whole_marked(term.value)
        case Apply(function, args):
            new = Apply(function, tuple(map(_with_whole_marked, args)))
            if function == "whole" and new.args[0].is_integer:
                return new.args[0]
            counts = function == "pow" and all(arg.is_integer for arg in new.args)
            return Apply("whole", (new,)) if counts and new.args[1].free else new
        case Element(array, indices):
            return Element(array, tuple(map(_with_whole_marked, indices)))
        case Sum(body, index, lower, upper) | Product(body, index, lower, upper):
            return type(term)(
                _with_whole_marked(body),
                index,
                _with_whole_marked(lower),
                _with_whole_marked(upper),
            )
    return term


def instances(
    cited: Theorem, theory: Theory, goal: Relation, expected: Renaming | None = None
) -> list[Theorem]:
    """Those that bear most on the goal, and whose hypotheses follow from the theory.

    The claim's variables keep their names, or take `expected`, or else any of the goal's.
    """
    found: list[Theorem] = []
    with suppress(*GAVE_UP), limited(BRIEF_EFFORT, TIMEOUT):
        ranked: list[tuple[int, int, Theorem]] = []
        wanted = _parts(goal)
        for renaming in islice(_renamings(cited, theory, goal, expected or {}), MAX_RENAMINGS):
            with suppress(TypeError):  # a real in place of an integer
                instance = rules.instantiate(cited, renaming)
                ranked.append((-len(wanted & _parts(instance.conclusion)), len(ranked), instance))
        # The first keeps the claim's names, which is the likeliest use whatever its score.
        for score, _, instance in [*ranked[:1], *sorted(ranked[1:])[: 4 * MAX_INSTANCES]]:
            if len(found) < MAX_INSTANCES and (score or not found):
                proof = discharged(theory.setting.context, instance, lambda c, h: prove(c, h, 1))
                found += [proof] if proof else []
    return found


def _parts(proposition: Proposition) -> set[Term]:
    if isinstance(proposition, Relation):
        return {*normal(proposition.left).atoms, *normal(proposition.right).atoms}
    return {part for part, bound in subterms(proposition) if isinstance(part, Element)}


def _renamings(
    cited: Theorem, theory: Theory, goal: Relation, expected: Renaming
) -> Iterator[Renaming]:
    theirs, ours = _variables([cited.conclusion, *cited.hypotheses]), _variables([goal])
    ours += [each for each in _variables(theory.assumptions) if each not in ours]
    namesakes = {old: _as(new) for old in theirs for new in ours if _fits(old, new, old.name)}
    yield {**namesakes, **expected}
    options = [[new for new in ours if _fits(old, new, new.name)] or [old] for old in theirs]
    for chosen in islice(product(*options), 50 * MAX_RENAMINGS):
        if len(set(chosen)) == len(chosen):
            yield {old: _as(new) for old, new in zip(theirs, chosen, strict=True)}


def _variables(propositions: Sequence[Proposition]) -> list[Variable]:
    return sorted({v for each in propositions for v in each.free}, key=lambda v: v.name)


def _fits(old: Variable, new: Variable, name: str) -> bool:
    ranks = (each.rank if isinstance(each, Array) else 0 for each in (old, new))
    return new.name == name and len({*ranks}) == 1 and new.integer >= old.integer


def _as(variable: Variable) -> Term | Definition:
    return variable if isinstance(variable, Symbol) else alias(variable)
