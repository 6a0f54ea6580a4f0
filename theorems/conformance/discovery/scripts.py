"""The top-level code and the formulas of a file that look like the work of a contract."""

import ast
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from theorems.conformance.discovery import glance
from theorems.conformance.discovery.candidate import Candidate, located
from theorems.conformance.discovery.evidence import Evidence
from theorems.conformance.discovery.glance import Text
from theorems.conformance.discovery.routines import (
    Routine,
    Routines,
    used_by,
    with_helpers,
)
from theorems.conformance.targets.flow import sized_global
from theorems.conformance.targets.lifting import formulas, noise, scores
from theorems.conformance.targets.lifting.script import Excerpt, Script, Unliftable
from theorems.conformance.targets.source import SourceFile
from theorems.conformance.targets.statements import ScriptStatement
from theorems.contracts.signs import Sign
from theorems.syntax.code import Code
from theorems.syntax.nodes import Definition, Function, in_scope, last_name, variable
from theorems.syntax.scopes import free

Signs = Sequence[tuple[str, Sign]]


def _own(statements: Sequence[ScriptStatement]) -> list[ScriptStatement]:
    return [
        each for each in statements if not (isinstance(each.node, Definition) or each.is_import)
    ]


def _finds_its_data(routine: Routine) -> bool:
    """As a `main` does."""
    node = routine.node
    if routine.method or not isinstance(node, Function):
        return False
    return len(node.args.args) == len(node.args.defaults) or any(
        map(noise.is_loader, routine.text.identifiers)
    )


def _returns_nothing(routine: Routine) -> bool:
    values = [
        n.value for n in in_scope(*ast.iter_child_nodes(routine.node)) if isinstance(n, ast.Return)
    ]
    return all(each is None or isinstance(each, ast.Constant) for each in values)


@dataclass(frozen=True)
class Finder:
    source: SourceFile
    routines: Routines
    signs: Signs
    shown: Mapping[Routine, Collection[str]]  # the contracts whose signs each routine shows
    found: Sequence[Candidate]  # among the routines

    def _called(self, statements: Sequence[ScriptStatement]) -> list[Routine]:
        """A function that is only handed on, as to a registry, does no work here."""
        calls = Code([each.node for each in _own(statements)]).every(ast.Call)
        mapped = [call for call in calls if last_name(call) in ("map", "delayed", "apply")]
        return with_helpers(used_by([*(call.func for call in calls), *mapped], self.routines))

    def _evidence(
        self, script: Script, statements: Sequence[ScriptStatement], helpers: Sequence[Routine]
    ) -> Evidence:
        own = _own(statements)
        context = [each.node for each in script.flow.upstream(own)]
        code = Code([*(each.node for each in own), *(each.node for each in helpers)], context)
        labels = [script.labels[name] for s in own for name in s.binds & script.labels.keys()]
        printed = [f"{label.text} {label.name}" for label in labels]
        printed += [name for each in own for name in each.binds]
        texts = [self.source.path.stem, self.source.heading]
        texts += [self.source.text(each.node, each.cell) for each in own]
        texts += [self.source.text(each.node, each.cell) for each in helpers]
        return Evidence(code, "\n".join(texts), printed=printed)

    def _takes_data(self, routine: Routine) -> bool:
        """Else it works on the script's own data, and can be checked only as part of the script."""
        code = Code([routine.node])
        drawn = [each for call in code.calls("len", "choice", "delete") for each in call.args[:1]]
        indexed = [node.value for node in code.every(ast.Subscript) if type(node.ctx) is ast.Load]
        outside = {variable(each) for each in (*drawn, *indexed)} & free(routine.node)
        imported = {
            name for each in self.source.statements if each.is_import for name in each.binds
        }
        return not (outside - imported or sized_global(self.source, routine.name))

    def _candidate(
        self, contract: str, excerpt: Excerpt, at: ScriptStatement, helpers: Sequence[Routine]
    ) -> Candidate:
        waived = self.source.waived(at.node.lineno, at.cell)
        for scope in self.routines.get(excerpt.scope or "", ()):
            waived += located(contract, self.source, scope).waived
        names = tuple(each.full_name for each in helpers)
        return Candidate(
            contract, excerpt.scope, at.node.lineno, at.cell, None, excerpt, names, waived=waived
        )

    def _resampling(self, script: Script, scope: str | None, signs: Signs) -> Iterator[Candidate]:
        """Each statement that does the work, with all that goes on from it."""
        taken = set[tuple[str, ScriptStatement]]()
        for each in _own(script.own) if signs else ():
            if not any(isinstance(node, ast.Call) for node in ast.walk(each.node)):
                continue
            here = self._evidence(script, [each], self._called([each]))
            starts = [(c, sign) for c, sign in signs if here.shows(sign.needs.split()[0])]
            if not starts:
                continue
            region = script.flow.downstream(each)
            helpers = self._called(region)
            whole, own = self._evidence(script, region, helpers), self._evidence(script, region, [])
            # Folds are cut before the loop that goes through them.
            earlier = self._evidence(script, [*script.flow.upstream([each]), *region[1:]], helpers)
            for contract, sign in starts:
                evidence = earlier if sign.feed == "folds" else whole
                if sign.feed is None or (contract, each) in taken or not evidence.fits(sign):
                    continue
                is_left = any(contract in self.shown[r] and self._takes_data(r) for r in helpers)
                if not is_left or any(map(own.shows, sign.adds.split())):
                    taken.update((contract, statement) for statement in region)
                    excerpt = Excerpt(sign.feed, scope, tuple(s.place for s in region))
                    yield self._candidate(contract, excerpt, each, helpers)

    def _evaluations(self, script: Script, scope: str | None, signs: Signs) -> Iterator[Candidate]:
        """Each score that it reports, with all that goes into it."""
        judged = {each.full_name for each in self.found if not each.fallback}
        for score in scores.scores_of(script) if signs else ():
            upstream = script.flow.upstream([score.statement])
            helpers = self._called(upstream)
            evidence = self._evidence(script, upstream, helpers)
            loads = set(map(noise.kind_of, evidence.code.nodes)) & {"frame", "array"}
            is_demonstration = not loads and judged & {each.full_name for each in helpers}
            # The line of a leak is not known yet, so a waiver may stand on any of them.
            lines = [
                (n.lineno, s.cell)
                for s in upstream
                for n in ast.walk(s.node)
                if isinstance(n, ast.stmt)
            ]
            waived = [law for line in lines for law in self.source.waived(*line)]
            for contract, sign in signs:
                if evidence.fits(sign) and not is_demonstration:
                    excerpt = Excerpt("noise", scope, (score.statement.place,))
                    found = self._candidate(contract, excerpt, score.statement, helpers)
                    yield replace(found, fallback=sign.fallback, waived=(*found.waived, *waived))

    def _formulas(self) -> Iterator[Candidate]:
        """Those that no routine is checked for already, each once."""
        signs = [each for each in self.signs if each[1].feed == "terms"]
        seen = set[tuple[str, str]]()
        for formula in formulas.formulas_in(self.source) if signs else ():
            try:
                node, names = formulas.terms_of(formula)
            except Unliftable:
                continue
            evidence = Evidence(Code([node]), "", [formula.name], names)
            owner, line, cell = (
                getattr(formula.statement.node, "name", ""),
                node.lineno,
                formula.statement.cell,
            )
            # The terms of a criterion, or of .632, are also steps towards its corrected form.
            judged = tuple(c.contract for c in self.found if owner in (c.name, *c.relies_on))
            for contract, sign in signs:
                is_new = (contract, ast.dump(node)) not in seen and not any(
                    c.startswith(contract) for c in judged
                )
                if is_new and evidence.fits(sign):
                    seen.add((contract, ast.dump(node)))
                    excerpt = Excerpt("terms", None, (formula.place,))
                    yield Candidate(
                        contract,
                        None,
                        line,
                        cell,
                        None,
                        excerpt,
                        waived=self.source.waived(line, cell),
                    )

    def _in_scope(
        self, scope: str | None, text: Text, near: Sequence[Routine]
    ) -> Iterator[Candidate]:
        texts = [
            Text(f"{self.source.path.stem} {self.source.heading}"),
            text,
            *(r.text for r in near),
        ]
        signs = [
            (contract, sign)
            for contract, sign in self.signs
            if sign.feed not in (None, "terms") and glance.allows(sign, Text(""), texts)
        ]
        if signs:
            script = Script(self.source, scope)
            yield from self._resampling(script, scope, [e for e in signs if e[1].feed != "noise"])
            yield from self._evaluations(script, scope, [e for e in signs if e[1].feed == "noise"])

    def candidates(self) -> Iterator[Candidate]:
        yield from self._formulas()
        if all(sign.feed in (None, "terms") for _, sign in self.signs):
            return
        mains = [r for each in self.routines.values() for r in each if _finds_its_data(r)]
        inside = [
            found
            for each in mains
            for found in self._in_scope(
                each.name, each.text, with_helpers(each.near, lambda r: r.near)
            )
        ]
        top = "\n".join(
            self.source.text(each.node, each.cell) for each in _own(self.source.statements)
        )
        outside = list(self._in_scope(None, Text(top), self._called(self.source.statements)))
        # What a function only prints is found in its body, and what it returns where that is used.
        printing = {each.name for each in mains if _returns_nothing(each)}
        outside = [
            each
            for each in outside
            if not printing & set(each.relies_on) & {c.name for c in inside}
        ]
        covered = {(c.contract, name) for c in (*outside, *inside) for name in c.relies_on}
        yield from (each for each in inside if (each.contract, each.name) not in covered)
        yield from outside
