"""The routines of a file that look like the work of a contract."""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from theorems.conformance.discovery import glance, scripts
from theorems.conformance.discovery.candidate import Candidate, located
from theorems.conformance.discovery.evidence import Evidence
from theorems.conformance.discovery.glance import Text
from theorems.conformance.discovery.routines import Routine, routines_of, with_helpers
from theorems.conformance.targets.source import SourceFile
from theorems.contracts import CONTRACTS
from theorems.contracts.signs import Sign
from theorems.syntax.code import Code

# What a class calls the method that does all its work, from the steps that other methods take.
_WORKERS = ("fit", "train", "learn", "split", "run", "compute", "__call__", "__iter__")

Signs = Sequence[tuple[str, Sign]]  # each with its contract
Shown = Mapping[Routine, Mapping[str, Sign]]


def _heading(source: SourceFile, routine: Routine) -> str:
    docstring = ast.get_docstring(routine.owner, clean=False) if routine.owner else None
    return f"{source.path.stem}\n{routine.name}\n{docstring or ''}"


def evidence_of(source: SourceFile, routine: Routine, helpers: Sequence[Routine]) -> Evidence:
    code = Code(
        [each.node for each in (routine, *helpers)], [*routine.constructor, *source.constants]
    )
    texts = [_heading(source, routine), source.text(routine.node, routine.cell)]
    text = "\n".join([*texts, *(each.full_name for each in helpers)])
    return Evidence(code, text, [routine.full_name], routine.takes, routine.siblings)


def _signs_shown(
    source: SourceFile, routine: Routine, signs: Signs, constants: Text
) -> dict[str, Sign]:
    """The first sign of each contract that it shows, with its helpers."""
    near = with_helpers([routine], lambda each: each.near)
    # In a small class, any method may have prepared what this one reads.
    kin = [
        each for each in routine.methods if each.method == "__init__" or len(routine.methods) < 12
    ]
    texts = [
        Text(" ".join([_heading(source, routine), *routine.takes])),
        *(each.text for each in (*near, *kin)),
    ]
    names, texts = Text(routine.full_name), [*texts, constants]
    allowed = [(contract, sign) for contract, sign in signs if glance.allows(sign, names, texts)]
    is_inner = routine.method and routine.method != "__init__" and _is_private(routine)
    if not (allowed and routine.takes) or is_inner:
        return {}
    evidence = evidence_of(source, routine, routine.helpers)
    return {contract: sign for contract, sign in reversed(allowed) if evidence.fits(sign)}


def _is_private(routine: Routine) -> bool:
    return (routine.method or routine.name).startswith("_") and routine.method not in _WORKERS


def _is_named_for(source: SourceFile, routine: Routine, contract: str) -> bool:
    """By its own name, not that of its class."""
    own = replace(evidence_of(source, routine, []), named=[routine.method or routine.name])
    terms = (term for sign in CONTRACTS[contract].signs for term in sign.needs.split())
    return any(own.shows(term) for term in terms if term.startswith("named:"))


def _does_the_work(source: SourceFile, routine: Routine, contract: str, shown: Shown) -> bool:
    """Else it only uses a routine that does, as a demonstration or a `predict` would."""
    sign = shown[routine][contract]
    doers = [
        each
        for each in routine.helpers
        if contract in shown[each] and (routine not in each.follows or each in routine.follows)
    ]
    own = evidence_of(source, routine, [])
    if not doers or any(map(own.shows, [sign.needs.split()[0], *sign.adds.split()])):
        return True
    is_front = (
        routine.method in _WORKERS
        or all(map(_is_private, doers))
        or _is_named_for(source, routine, contract)
    )
    return is_front and any(each in with_helpers(routine.calls) for each in doers)


def _is_inherited(routine: Routine, contract: str, shown: Shown) -> bool:
    """Whether its class leaves all the work to another one that is checked."""
    own = getattr(routine.owner, "body", [routine.node])
    if any(each.node in own for each in (routine, *routine.helpers)):
        return False
    return any(
        each.node is routine.node
        and each.node in getattr(each.owner, "body", ())
        and contract in shown[each]
        for each in shown
    )


def _of_routines(source: SourceFile, shown: Shown) -> list[Candidate]:
    found = [
        (routine, contract)
        for routine, signs in shown.items()
        for contract in reversed(list(signs))
        if _does_the_work(source, routine, contract, shown)
        and not _is_inherited(routine, contract, shown)
    ]
    # A private helper, or a step of a class's work, promises nothing by itself.
    steps = {
        helper
        for routine, _ in found
        for helper in routine.helpers
        if _is_private(helper)
        or (
            routine.method in _WORKERS
            and helper.owner is routine.owner
            and helper.method not in _WORKERS
        )
    }
    return [
        replace(
            located(contract, source, routine),
            method=None if routine.method == "__init__" else routine.method,
            fallback=shown[routine][contract].fallback,
        )
        for routine, contract in found
        if routine not in steps
        and (not _is_private(routine) or _is_named_for(source, routine, contract))
    ]


def _unparsed(source: SourceFile, signs: Signs) -> Iterator[Candidate]:
    """Routines with a syntax error, by their text alone. They get a row, and cannot be run."""
    for each in source.statements:
        text = source.text(each.node, each.cell) if each.error else ""
        for name in re.findall(r"^(?:def|class) +(\w+)", text, re.M)[:1]:
            named = [(c, sign) for c, sign in signs if "named:" in sign.needs and not sign.feed]
            fitting = [c for c, sign in named if glance.allows(sign, Text(name), [Text(text)])]
            yield from (Candidate(c, name, each.node.lineno, each.cell) for c in fitting[:1])


def candidates_in(source: SourceFile, contract: str | None = None) -> list[Candidate]:
    """Routines, formulas and top-level code, in the order of the file. They may be run."""
    whole = "\n".join([source.path.stem, *source.cells.values()])
    names, text = glance.names_defined(whole), Text(whole)
    signs = [
        (name, sign)
        for name, each in CONTRACTS.items()
        for sign in each.signs
        if contract in (None, name) and glance.allows(sign, names, [text])
    ]
    if not signs:
        return []
    routines = routines_of(source)
    of_routines = [each for each in signs if each[1].feed not in ("noise", "terms", "folds")]
    constants = Text("\n".join(map(ast.unparse, source.constants)))
    shown = {
        routine: _signs_shown(source, routine, of_routines, constants) if of_routines else {}
        for each in routines.values()
        for routine in each
    }
    found = _of_routines(source, shown)
    found += scripts.Finder(source, routines, signs, shown, list(found)).candidates()
    found += (each for each in _unparsed(source, signs) if each.name not in routines)
    return sorted(found, key=lambda each: (each.cell or 0, each.line))
