"""What a derivation says: which names are integers, what is assumed, and each step."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from theorems.derivations.limits import MAX_DEPTH, malformed
from theorems.derivations.parsing.expansion import Expander, Scope
from theorems.derivations.parsing.syntax import Comparison, Document, Range, parse
from theorems.expressions.walk import subterms
from theorems.kernel.propositions import ForAll, Proposition
from theorems.kernel.terms import (
    Apply,
    Element,
    Relation,
    Sum,
    Symbol,
    Term,
    Variable,
    free_in,
    fresh,
)


@dataclass(frozen=True)
class Derivation:
    assumptions: tuple[Proposition, ...]
    steps: tuple[tuple[int, Relation], ...]  # each with its line
    hints: tuple[str, ...]
    lets: Mapping[str, Term]  # written out, with a placeholder for each parameter

    @property
    def variables(self) -> list[Variable]:
        stated = (*self.assumptions, *(step for _, step in self.steps))
        return sorted({v for each in stated for v in each.free}, key=lambda v: v.name)


def read(text: str) -> Derivation:
    """Raises `UsageError`, naming the line, if the text is malformed or past a limit."""
    document = parse(text)
    # Where a name stands shows only once lets are expanded, so the first expansion is a draft.
    draft = _expanded(document, frozenset())
    stated = (*draft.assumptions, *(step for _, step in draft.steps))
    counted = {v.name for each in stated for v in _in_indices(each) | _in_limits(each)}
    derivation = _expanded(document, frozenset({*document.integers, *counted}))
    _refuse_integer_lets(document, derivation.lets)
    derivation = replace(derivation, assumptions=_generalised(derivation, document))
    hints = (*derivation.hints, *_fixed_indices(derivation, document), *_lookalikes(derivation))
    return replace(derivation, hints=hints)


def _refuse_integer_lets(document: Document, bodies: Mapping[str, Term]) -> None:
    """`integer half` after `let half = n/2` is meant as an assumption; it must not be ignored."""
    for name, line in document.integers.items():
        if name in bodies and not bodies[name].is_integer:
            raise malformed(
                line,
                f"{name} is a let, so it cannot be declared an integer: declare the names in "
                f"it, or replace the let by assume {name} = ...",
            )


def _bodies(document: Document, integers: frozenset[str]) -> dict[str, Term]:
    """Of every let, since a mistake counts in one that is not used too."""
    expander, bodies = Expander(document.lets, integers), {}
    for name, let in document.lets.items():
        parameters = {parameter: expander.placeholder(parameter) for parameter in let.parameters}
        bodies[name] = expander.term(let.body, Scope(let.line, parameters, (name,)))
    return bodies


def _expanded(document: Document, integers: frozenset[str]) -> Derivation:
    bodies = _bodies(document, integers)
    expander = Expander(document.lets, integers)
    assumptions = tuple(_assumption(expander, *each) for each in document.assumptions)
    steps = tuple((s.line, _relation(expander, s, Scope(s.line))) for s in document.steps)
    hints = tuple(
        f"line {document.lets[name].line}: the {index} in {name} is one fixed number, not the "
        f"index of the sum in which {name} is used. To make it vary, write "
        f"let {name}({', '.join((*document.lets[name].parameters, index))}) = ..."
        for name, index in expander.uncaptured
    )
    return Derivation(assumptions, steps, hints, bodies)


def _relation(expander: Expander, written: Comparison, scope: Scope) -> Relation:
    left, right = (expander.term(side, scope) for side in (written.left, written.right))
    return Relation(left, written.sign, right)


def _assumption(expander: Expander, written: Comparison, ranges: list[Range]) -> Proposition:
    scope = Scope(written.line)
    binders: list[tuple[str, Symbol, Term | None, Term | None]] = []
    for each in ranges:
        index = expander.placeholder(each.index)
        lower, upper = [expander.integer(end, scope) for end in each.limits or ()] or (None, None)
        binders.append((each.index, index, lower, upper))
        names = {**scope.names, each.index: index}
        scope = replace(scope, names=names, indices=scope.indices | {each.index})
        scope = replace(scope, depth=scope.depth + 2)
    proposition: Proposition = _relation(expander, written, scope)
    for name, index, lower, upper in reversed(binders):
        named = fresh(name, ForAll(proposition, index, lower, upper).free)
        proposition = ForAll(proposition.replace({index: named}), named, lower, upper)
    return proposition


def _generalised(derivation: Derivation, document: Document) -> tuple[Proposition, ...]:
    """`assume w[i] >= 0` is about every i, unless a step or a plain assumption fixes i."""
    fixed = {v for _, step in derivation.steps for v in step.free}
    fixed.update(v for each in derivation.assumptions for v in each.free - _in_indices(each))
    assumptions = []
    for assumption, (written, _) in zip(derivation.assumptions, document.assumptions, strict=True):
        loose = [v for v in assumption.free - fixed if isinstance(v, Symbol)]
        if len(loose) > MAX_DEPTH:
            raise malformed(written.line, f"an assumption may have at most {MAX_DEPTH} indices")
        for index in sorted(loose, key=lambda v: v.name, reverse=True):
            assumption = ForAll(assumption, index, None, None)
        assumptions.append(assumption)
    return tuple(assumptions)


def _fixed_indices(derivation: Derivation, document: Document) -> Iterator[str]:
    """Hints for assumptions that look as if they held all through a sum, but do not."""
    parts = (part for _, step in derivation.steps for part, _ in subterms(step))
    summed = {part.index.name.rstrip("0123456789") for part in parts if isinstance(part, Sum)}
    for assumption, (written, _) in zip(derivation.assumptions, document.assumptions, strict=True):
        for name in sorted(summed.intersection(v.name for v in _in_indices(assumption))):
            yield (
                f"line {written.line}: {name} is free elsewhere, so this is assumed of that one "
                f"{name} alone. To assume it of all, add: for every {name}"
            )


def _lookalikes(derivation: Derivation) -> Iterator[str]:
    """Hints for plain names that are used as if they were e, or an element of an array."""
    found: dict[str, str] = {}
    for line, step in derivation.steps:
        for part, bound in subterms(step):
            match part:
                case Apply("pow" | "log", (Symbol("e" | "E" as name), *rest)):
                    if not rest or rest[0].free:
                        advice = "is a plain name. For Euler's number, write exp(1)"
                        found.setdefault(name, f"line {line}: {name} {advice}")
                case Symbol(name) if part not in bound:
                    array, _, index = name.rpartition("_")
                    if array and Symbol(index, integer=True) in bound:
                        advice = f"{name} is one fixed number. To make it vary, write"
                        found.setdefault(name, f"line {line}: {advice} {array}[{index}]")
    yield from found.values()


def _in_indices(proposition: Proposition) -> set[Variable]:
    elements = ((t, bound) for t, bound in subterms(proposition) if isinstance(t, Element))
    return {v for element, bound in elements for v in free_in(element.indices) - bound}


def _in_limits(proposition: Proposition) -> set[Variable]:
    sums = ((t, bound) for t, bound in subterms(proposition) if isinstance(t, Sum))
    found = {v for s, bound in sums for v in free_in([s.lower, s.upper]) - bound}
    quantified: set[Variable] = set()
    while isinstance(proposition, ForAll):
        ends = [end for end in (proposition.lower, proposition.upper) if end is not None]
        found |= free_in(ends) - quantified
        quantified.add(proposition.index)
        proposition = proposition.body
    return found
