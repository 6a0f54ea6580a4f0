"""The routines of a file that look like the work of a contract."""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import theorems.contracts.deeds  # noqa: F401
from theorems.conformance.discovery import glance, scripts
from theorems.conformance.discovery.candidate import Candidate, candidate_for
from theorems.conformance.discovery.evidence import Evidence
from theorems.conformance.discovery.glance import Signs, Text
from theorems.conformance.discovery.routines import Routine, full_names, routines_of, with_helpers
from theorems.conformance.targets.source import SourceFile
from theorems.contracts import CONTRACTS, contract_named
from theorems.contracts.signs import Sign
from theorems.syntax.code import Code

# What a class calls the method that does all its work, from the steps that other methods take.
_MAIN_METHODS = ("fit", "train", "learn", "split", "run", "compute", "__call__", "__iter__")
_SMALL_CLASS = 12  # methods, below which any may have prepared what another reads

Shown = Mapping[Routine, Mapping[str, Sign]]  # for each contract, the first sign that it shows


def _heading(source: SourceFile, routine: Routine) -> str:
    docstring = ast.get_docstring(routine.owner, clean=False) if routine.owner else None
    return f"{source.path.stem}\n{routine.name}\n{docstring or ''}"


def evidence_of(source: SourceFile, routine: Routine, helpers: Sequence[Routine]) -> Evidence:
    nodes = [each.node for each in (routine, *helpers)]
    code = Code(nodes, [*routine.constructor, *source.constants])
    text = "\n".join([_heading(source, routine), routine.text.raw, *full_names(helpers)])
    return Evidence(code, text, [routine.full_name], routine.takes, routine.siblings)


def _is_private(routine: Routine) -> bool:
    return (routine.method or routine.name).startswith("_") and routine.method not in _MAIN_METHODS


def _signs_shown(
    source: SourceFile, routine: Routine, signs: Signs, constants: Text
) -> dict[str, Sign]:
    is_private_method = routine.method not in (None, "__init__") and _is_private(routine)
    if is_private_method or not (signs and routine.takes):
        return {}
    near = with_helpers([routine], lambda each: each.may_call)
    is_small = len(routine.methods) < _SMALL_CLASS
    near += [each for each in routine.methods if is_small or each.method == "__init__"]
    heading = Text(" ".join([_heading(source, routine), *routine.takes]))
    texts = [heading, *(each.text for each in near), constants]
    if not (allowed := glance.allowed(signs, Text(routine.full_name), texts)):
        return {}
    evidence = evidence_of(source, routine, routine.helpers)
    return {contract: sign for contract, sign in reversed(allowed) if evidence.fits(sign)}


def _is_named_for(source: SourceFile, routine: Routine, contract: str) -> bool:
    """By its own name, not that of its class."""
    own = replace(evidence_of(source, routine, []), named=[routine.method or routine.name])
    terms = (term for sign in contract_named(contract).signs for term in sign.needs.split())
    return any(own.shows(term) for term in terms if term.startswith("named:"))


def _does_the_work(source: SourceFile, routine: Routine, contract: str, shown: Shown) -> bool:
    """Else it only uses a routine that does, as a demonstration or a `predict` would."""
    sign, own = shown[routine][contract], evidence_of(source, routine, [])
    workers = [
        each
        for each in routine.helpers
        if contract in shown[each] and (routine not in each.follows or each in routine.follows)
    ]
    if not workers or own.starts(sign) or own.adds(sign):
        return True
    is_entry_point = (
        routine.method in _MAIN_METHODS
        or all(map(_is_private, workers))
        or _is_named_for(source, routine, contract)
    )
    return is_entry_point and any(each in with_helpers(routine.calls) for each in workers)


def _is_inherited(routine: Routine, contract: str, shown: Shown) -> bool:
    """Whether its class leaves all the work to another one that is checked."""
    own = getattr(routine.owner, "body", [routine.node])
    if any(each.node in own for each in (routine, *routine.helpers)):
        return False
    definers = [each for each in shown if routine.node in getattr(each.owner, "body", ())]
    return any(each.node is routine.node and contract in shown[each] for each in definers)


def _is_step(helper: Routine, routine: Routine) -> bool:
    """A private helper, or a part of a class's main method, promises nothing by itself."""
    is_part = helper.owner is routine.owner and helper.method not in _MAIN_METHODS
    return _is_private(helper) or (is_part and routine.method in _MAIN_METHODS)


def _of_routines(source: SourceFile, shown: Shown) -> list[Candidate]:
    found = [
        (routine, contract)
        for routine, signs in shown.items()
        for contract in reversed(list(signs))
        if _does_the_work(source, routine, contract, shown)
        and not _is_inherited(routine, contract, shown)
    ]
    steps = {each for routine, _ in found for each in routine.helpers if _is_step(each, routine)}
    return [
        replace(
            candidate_for(contract, source, routine),
            method=None if routine.method == "__init__" else routine.method,
            fallback=shown[routine][contract].fallback,
        )
        for routine, contract in found
        if routine not in steps
        and (not _is_private(routine) or _is_named_for(source, routine, contract))
    ]


def _unparsed(source: SourceFile, signs: Signs) -> Iterator[Candidate]:
    """Routines with a syntax error, by their text alone. They get a row, and cannot be run."""
    by_name = [(c, sign) for c, sign in signs if "named:" in sign.needs and not sign.feed]
    for each in source.statements:
        text = source.text(each.node, each.cell) if each.error else ""
        for name in re.findall(r"^(?:def|class) +(\w+)", text, re.M)[:1]:
            for contract, _ in glance.allowed(by_name, Text(name), [Text(text)])[:1]:
                yield Candidate(contract, name, each.node.lineno, each.cell)


def candidates_in(source: SourceFile, contract: str | None = None) -> list[Candidate]:
    """Routines, formulas and top-level code, in the order of the file. They may be run."""
    contracts = [contract_named(contract)] if contract else CONTRACTS.values()
    signs = [(each.name, sign) for each in contracts for sign in each.signs]
    whole = "\n".join([source.path.stem, *source.cells.values()])
    if not (signs := glance.allowed(signs, glance.names_defined(whole), [Text(whole)])):
        return []
    routines = routines_of(source)
    of_routines = [(c, sign) for c, sign in signs if sign.feed not in ("noise", "terms", "folds")]
    constants = Text("\n".join(map(ast.unparse, source.constants)))
    shown = {
        routine: _signs_shown(source, routine, of_routines, constants)
        for each in routines.values()
        for routine in each
    }
    found = _of_routines(source, shown)
    found += scripts.Finder(source, routines, signs, shown, list(found)).candidates()
    found += (each for each in _unparsed(source, signs) if each.name not in routines)
    return sorted(found, key=lambda each: (each.cell or 0, each.line))
