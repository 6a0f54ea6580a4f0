"""The routines and the top-level code of a file that look like the work of a contract."""

import ast
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from theorems.conformance.discovery.evidence import Evidence, Glance
from theorems.conformance.discovery.routines import Routine, routines_of
from theorems.conformance.targets.code import Code, variable
from theorems.conformance.targets.flow import sized_global
from theorems.conformance.targets.lifting import formulas, noise, scores
from theorems.conformance.targets.lifting.script import Excerpt, Script, Unliftable
from theorems.conformance.targets.source import Source
from theorems.conformance.targets.statements import (
    Definition,
    Function,
    ScriptStatement,
    free,
    last_name,
)
from theorems.contracts.signs import SIGNS, Sign

# What a class calls the method that does all its work, from the steps that other methods take.
_WORKERS = ("fit", "train", "learn", "split", "run", "compute", "__call__", "__iter__")


@dataclass(frozen=True)
class Candidate:
    contract: str
    name: str | None  # of a function or class; top-level code has none
    line: int
    cell: int | None
    method: str | None = None
    excerpt: Excerpt | None = None
    relies_on: tuple[str, ...] = ()  # the full names of routines of its file
    fallback: bool = False
    waived: tuple[str, ...] = ()

    @property
    def full_name(self) -> str | None:
        return f"{self.name}.{self.method}" if self.method else self.name


def located(contract: str, source: Source, routine: Routine) -> Candidate:
    """A waiver stands on the first line of the routine, or of its class."""
    nodes = [routine.node, *filter(None, [routine.owner])]
    lines = [n.lineno for node in nodes for n in (node, *getattr(node, "decorator_list", ()))]
    return Candidate(
        contract,
        routine.name,
        routine.node.lineno,
        routine.cell,
        routine.method,
        relies_on=tuple(each.full_name for each in routine.helpers()),
        waived=tuple(law for line in lines for law in source.waived(line, routine.cell)),
    )


def candidate_named(contract: str, source: Source, name: str) -> Candidate | None:
    """A routine that the user has named, whatever it looks like."""
    for each in routines_of(source):
        if name == each.full_name:
            return located(contract, source, each)
        if name == each.name and each.owner:
            line = each.owner.lineno
            return Candidate(contract, name, line, each.cell, waived=source.waived(line, each.cell))
    return None


def _is_private(routine: Routine) -> bool:
    return (routine.method or routine.name).startswith("_") and routine.method not in _WORKERS


class _Finder:
    def __init__(self, source: Source, signs: Mapping[str, Sequence[Sign]]) -> None:
        self.source, self.signs = source, signs
        self.routines = routines_of(source)

    def _evidence(self, routine: Routine, helpers: Sequence[Routine]) -> Evidence:
        code = Code(
            [each.node for each in (routine, *helpers)], filter(None, [routine.constructor])
        )
        docstring = ast.get_docstring(routine.owner) if routine.owner else None
        text = (
            f"{self.source.path.stem}\n{docstring}\n{self.source.text(routine.node, routine.cell)}"
        )
        text += "".join(f"\n{each.full_name}" for each in helpers)
        return Evidence(code, text, [routine.full_name], routine.takes, routine.siblings)

    @cached_property
    def _shown(self) -> dict[Routine, dict[str, Sign]]:
        """The first sign of each contract that a routine shows, with its helpers."""
        shown: dict[Routine, dict[str, Sign]] = {each: {} for each in self.routines}
        for routine in filter(lambda each: each.takes, self.routines):
            helpers = routine.helpers()
            texts = [self.source.text(each.node, each.cell) for each in (routine, *helpers)]
            glance, evidence = (
                Glance("\n".join([self.source.path.stem, routine.name, *texts])),
                None,
            )
            for contract, signs in self.signs.items():
                for sign in signs:
                    if sign.feed not in ("noise", "terms") and (
                        routine.owner or glance.allows(sign)
                    ):
                        evidence = evidence or self._evidence(routine, helpers)
                        if contract not in shown[routine] and evidence.fits(sign):
                            shown[routine][contract] = sign
        return shown

    def _does_the_work(self, routine: Routine, contract: str, sign: Sign) -> bool:
        """Else it only uses a routine that does, as a demonstration or a `predict` would."""
        helpers = [
            each
            for each in routine.helpers()
            if routine not in each.follows or each in routine.follows
        ]
        doers = [each for each in helpers if contract in self._shown[each]]
        own = replace(self._evidence(routine, []), named=[routine.method or routine.name])
        if not doers or own.shows(sign.needs.split()[0]) or (sign.adds and own.shows(sign.adds)):
            return True
        names = [t for each in self.signs[contract] for t in each.needs.split() if "named:" in t]
        fronts = routine.method in _WORKERS or all(map(_is_private, doers))
        return any(each in routine.calls for each in doers) and (
            fronts or any(map(own.shows, names))
        )

    @cached_property
    def of_routines(self) -> list[Candidate]:
        found = [
            (routine, replace(located(contract, self.source, routine), fallback=sign.fallback))
            for routine, shown in self._shown.items()
            for contract, sign in shown.items()
            if self._does_the_work(routine, contract, sign)
        ]
        # A step of a class's work, or a private helper, promises nothing by itself.
        steps = {
            helper
            for routine, _ in found
            for helper in routine.helpers()
            if _is_private(helper) or (routine.method in _WORKERS and helper.owner is routine.owner)
        }
        inherited = {(each.node, c.contract): each for each, c in reversed(found)}
        return [
            replace(candidate, method=None) if routine.method == "__init__" else candidate
            for routine, candidate in found
            if routine not in steps
            and (inherited[routine.node, candidate.contract] is routine or _overrides(routine))
        ]

    def _takes_data(self, routine: Routine) -> bool:
        """Else it works on the script's own data, and can be checked only as part of the script."""
        code = Code([routine.node])
        drawn = [each for call in code.calls("len", "choice", "delete") for each in call.args[:1]]
        indexed = [node.value for node in code.every(ast.Subscript) if type(node.ctx) is ast.Load]
        outside = {variable(each) for each in (*drawn, *indexed)} & free(routine.node)
        imported = {
            name for each in self.source.statements if each.is_import for name in each.binds
        }
        return not (outside - imported - {"r_", "c_"} or sized_global(self.source, routine.name))

    def of_formulas(self) -> Iterator[Candidate]:
        """Those that no routine is checked for already."""
        signs = [(c, s) for c, signs in self.signs.items() for s in signs if s.feed == "terms"]
        seen = set[tuple[str, str]]()
        for formula in formulas.formulas_in(self.source) if signs else ():
            try:
                node, names = formulas.terms_of(formula)
            except Unliftable:
                continue
            evidence, (cell, line, _) = (
                Evidence(Code([node]), "", [formula.name], names),
                formula.place,
            )
            name = getattr(formula.statement.node, "name", "")
            judged = {
                each.contract.removesuffix("-plus")
                for each in self.of_routines
                if name in (each.name, *each.relies_on)
            }
            for contract, sign in signs:
                if (
                    contract not in judged
                    and (contract, ast.dump(node)) not in seen
                    and evidence.fits(sign)
                ):
                    seen.add((contract, ast.dump(node)))
                    excerpt, waived = (
                        Excerpt("terms", None, (formula.place,)),
                        self.source.waived(line, cell or None),
                    )
                    yield Candidate(
                        contract, None, line, cell or None, excerpt=excerpt, waived=waived
                    )

    def _scopes(self) -> Iterator[str | None]:
        """Top-level code, and each function that finds its own data, as a `main` does."""
        yield None
        for each in self.routines:
            if isinstance(node := each.node, Function) and not each.method:
                required = len(node.args.args) - len(node.args.defaults)
                if not required or any(map(noise.kind_of, ast.walk(node))):
                    yield each.name

    def _called(self, statements: Collection[ScriptStatement]) -> list[Routine]:
        names = {
            name
            for each in statements
            if not isinstance(each.node, Definition)
            for name in free(each.node)
        }
        used = {last_name(node) for each in statements for node in ast.walk(each.node)}
        direct = [
            each
            for each in self.routines
            if each.name in names and each.method in (None, "__init__", *used)
        ]
        return list(dict.fromkeys(r for each in direct for r in (each, *each.helpers())))

    def _script_evidence(
        self, script: Script, statements: Sequence[ScriptStatement], with_helpers: bool = True
    ) -> Evidence:
        own = [each for each in statements if not isinstance(each.node, Definition)]
        helpers = self._called(own) if with_helpers else []
        context = [each.node for each in script.flow.upstream(own)]
        code = Code([*(each.node for each in own), *(each.node for each in helpers)], context)
        labels = [script.labels[name] for s in own for name in s.binds & script.labels.keys()]
        printed = [f"{label.text} {label.name}" for label in labels]
        printed += [name for each in own for name in each.binds]
        texts = [self.source.text(each.node, each.cell) for each in own]
        texts += [self.source.text(each.node, each.cell) for each in helpers]
        text = "\n".join([self.source.path.stem, self.source.heading, *texts])
        return Evidence(code, text, printed=printed)

    def _of_script(
        self, contract: str, excerpt: Excerpt, at: ScriptStatement, helpers: Sequence[Routine]
    ) -> Candidate:
        scope = next((each for each in self.routines if each.full_name == excerpt.scope), None)
        return Candidate(
            contract,
            excerpt.scope,
            at.node.lineno,
            at.cell,
            excerpt=excerpt,
            relies_on=tuple(each.full_name for each in helpers),
            waived=self.source.waived(at.node.lineno, at.cell)
            + (located(contract, self.source, scope).waived if scope else ()),
        )

    def _resampling(self, script: Script, scope: str | None) -> Iterator[Candidate]:
        """Each statement that does the work, with all that goes on from it."""
        flow, taken = script.flow, set[tuple[str, ScriptStatement]]()
        for each in flow.statements:
            if isinstance(each.node, Definition) or each.is_import:
                continue
            here, region, evidence = self._script_evidence(script, [each]), [each], None
            for contract, signs in self.signs.items():
                for sign in signs:
                    if sign.feed in (None, "noise", "terms") or (contract, each) in taken:
                        continue
                    if not here.shows(sign.needs.split()[0]):
                        continue
                    if evidence is None:
                        region = flow.downstream(each)
                        evidence = self._script_evidence(script, region)
                    helpers = self._called(region)
                    doers = [
                        r for r in helpers if contract in self._shown[r] and self._takes_data(r)
                    ]
                    own = self._script_evidence(script, region, with_helpers=False)
                    if evidence.fits(sign) and (not doers or (sign.adds and own.shows(sign.adds))):
                        taken.update((contract, statement) for statement in region)
                        excerpt = Excerpt(sign.feed, scope, tuple(s.place for s in region))
                        yield self._of_script(contract, excerpt, each, helpers)

    def _evaluations(self, script: Script, scope: str | None) -> Iterator[Candidate]:
        """Each score that it reports, with all that goes into it."""
        signs = [(c, s) for c, signs in self.signs.items() for s in signs if s.feed == "noise"]
        judged = {each.full_name for each in self.of_routines}
        for score in scores.scores_of(script) if signs else ():
            upstream = script.flow.upstream([score.statement])
            evidence, helpers = self._script_evidence(script, upstream), self._called(upstream)
            loads = {noise.kind_of(node) for node in evidence.code.nodes} & {"frame", "array"}
            is_demonstration = not loads and judged & {each.full_name for each in helpers}
            for contract, sign in signs:
                if evidence.fits(sign) and not is_demonstration:
                    excerpt = Excerpt("noise", scope, (score.statement.place,))
                    found = self._of_script(contract, excerpt, score.statement, helpers)
                    waived = [
                        law for s in upstream for law in self.source.waived(s.node.lineno, s.cell)
                    ]
                    yield replace(found, fallback=sign.fallback, waived=(*found.waived, *waived))

    def of_scripts(self) -> Iterator[Candidate]:
        scopes = list(self._scopes())
        for scope in scopes:
            node = next((each.node for each in self.routines if each.full_name == scope), None)
            script = Script(self.source, scope)
            for found in (*self._resampling(script, scope), *self._evaluations(script, scope)):
                # What a `main` does is found in its own body.
                if node or not {*found.relies_on} & {n for n in scopes if self._is_main(n)}:
                    yield found

    def _is_main(self, name: str | None) -> bool:
        node = next((each.node for each in self.routines if each.full_name == name), None)
        return bool(node) and not any(
            isinstance(each, ast.Return) and getattr(each.value, "value", each.value) is not None
            for each in ast.walk(node)  # type: ignore[arg-type]
        )


def _overrides(routine: Routine) -> bool:
    """Whether its own class has a part in the work, or inherits all of it."""
    own = getattr(routine.owner, "body", ())
    return any(each.node in own for each in (routine, *routine.helpers()))


def candidates_in(source: Source, contract: str | None = None) -> list[Candidate]:
    """In the order of the file. They may be run."""
    glance = Glance("\n".join([source.path.stem, *source.cells.values()]))
    signs = {
        name: allowed
        for name, every in SIGNS.items()
        if contract in (None, name) and (allowed := list(filter(glance.allows, every)))
    }
    if not signs:
        return []
    finder = _Finder(source, signs)
    lifts = any(sign.feed not in (None, "terms") for each in signs.values() for sign in each)
    found = [*finder.of_routines, *finder.of_formulas(), *(finder.of_scripts() if lifts else ())]
    return sorted(found, key=lambda each: (each.cell or 0, each.line))
