"""Which of a document's declarations are about the names in a step."""

from collections.abc import Sequence
from dataclasses import replace

from theorems.derivations.lowering.matrices import ARITIES
from theorems.derivations.lowering.terms import SPELLINGS
from theorems.derivations.parsing.tree import (
    BINDERS,
    MOMENTS,
    RANDOM,
    Declaration,
    Declared,
    Expression,
    WrittenStep,
    named,
)

_BUILT_IN = frozenset([*SPELLINGS, *MOMENTS, *ARITIES, *BINDERS])


def with_families_apart(step: WrittenStep) -> WrittenStep:
    """X may stand for all the X_i. If it is a random number beside them, one gets a new name."""
    assert step.relation
    declared = Declared(step.declarations)
    heads = [head for each in declared.of(*RANDOM) for head in each.heads]
    parts = [*step.relation.walk()]
    given = [p for part in parts if part.calls("Given") for p in part.parts[1].walk()]
    numbers = [p for p in parts if not any(p is each for each in given)]

    def in_both_forms(uses: Sequence[Expression]) -> set[str]:
        return {p.text for p in uses if p.kind == "name"} & {
            p.text for p in uses if p.kind == "element"
        }

    random = declared.random | {each.text for each in given}
    apart = (in_both_forms(heads) | in_both_forms(numbers)) & random
    if not (apart := apart - declared.tensors - declared.defined - declared.integers):
        return step
    families = {head.text for head in heads if head.kind == "element"}

    def renamed(part: Expression) -> Expression:
        new = part.text in apart and part.kind == ("name" if part.text in families else "element")
        text = f"{part.text}.0" if new else part.text
        return replace(part, text=text, parts=tuple(map(renamed, part.parts)))

    declarations = [replace(d, parts=tuple(map(renamed, d.parts))) for d in step.declarations]
    for name in sorted(apart):
        both = named(name), named(f"{name}.0")
        declarations += (Declaration("random", step.place, (n,), stated=False) for n in both)
    return replace(
        step,
        relation=renamed(step.relation),
        earlier=tuple(map(renamed, step.earlier)),
        declarations=(*declarations,),
    )


def bearing_on(step: WrittenStep) -> list[Declaration]:
    """Those that are linked to the step by their names."""
    names = {*step.texts}
    declared = Declared(step.declarations)
    subjects = [_subjects(each, declared) for each in step.declarations]
    found: set[int] = set()
    while True:
        size = len(found)
        for k, each in enumerate(step.declarations):
            if k not in found and (each.kind == "use" or not names.isdisjoint(subjects[k])):
                found.add(k)
                names |= each.names
        names |= {name.rstrip("'") for name in names}
        if len(found) == size:
            return [step.declarations[k] for k in sorted(found)]


def _subjects(declaration: Declaration, declared: Declared) -> set[str]:
    if declaration.kind in ("let", "vector", "matrix", "distribution"):
        return {declaration.head.text}
    parts = [part for each in declaration.parts for part in each.walk()]
    names = {p.text for p in parts if p.is_variable or (p.kind == "call" and len(p.text) < 3)}
    names |= {p.text for p in parts if p.kind == "call" and "_" in p.text}
    indices = {n for p in parts if p.kind in ("element", "tuple") for i in p.parts for n in i.names}
    # What is assumed of a let is assumed of the names in it.
    lets = declaration.names & declared.defined
    found = (names - indices or names) | (declared.through_lets(lets) - lets - _BUILT_IN)
    return found or {"", *declaration.names}
