"""The top-level code and the formulas of a file that look like the work of a contract."""

import ast
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from theorems.conformance.discovery import glance
from theorems.conformance.discovery.candidate import Candidate, candidate_for
from theorems.conformance.discovery.evidence import Evidence
from theorems.conformance.discovery.glance import Signs, Text
from theorems.conformance.discovery.routines import (
    Routine,
    Routines,
    full_names,
    used_by,
    with_helpers,
)
from theorems.conformance.targets.flow import sized_global
from theorems.conformance.targets.lifting import formulas, noise, scores
from theorems.conformance.targets.lifting.excerpt import Excerpt, Unliftable
from theorems.conformance.targets.lifting.script import Script
from theorems.conformance.targets.source import SourceFile
from theorems.conformance.targets.statements import ScriptStatement, imported
from theorems.syntax.code import Code
from theorems.syntax.nodes import Definition, Function, body_of, in_scope, parts, variable
from theorems.syntax.scopes import free


def _top_level(statements: Sequence[ScriptStatement]) -> list[ScriptStatement]:
    return [s for s in statements if not (isinstance(s.node, Definition) or s.is_import)]


def _is_main(routine: Routine) -> bool:
    """Whether it gets its data by itself: it needs no argument, or loads a file."""
    if routine.method or not isinstance(routine.node, Function):
        return False
    given = routine.node.args
    loads = any(map(noise.is_loader, routine.text.identifiers))
    return len(given.args) == len(given.defaults) or loads


def _returns_nothing(routine: Routine) -> bool:
    values = [n.value for n in in_scope(*body_of(routine.node)) if isinstance(n, ast.Return)]
    return all(each is None or isinstance(each, ast.Constant) for each in values)


@dataclass(frozen=True)
class Finder:
    source: SourceFile
    routines: Routines
    signs: Signs
    shown: Mapping[Routine, Collection[str]]  # the contracts whose signs each routine shows
    found: Sequence[Candidate]  # among the routines

    def _text(self, statements: Sequence[ScriptStatement]) -> str:
        return "\n".join(self.source.text(each.node, each.cell) for each in _top_level(statements))

    def _called(self, statements: Sequence[ScriptStatement]) -> list[Routine]:
        """A function that is only handed on, as to a registry, does no work here."""
        code = Code([each.node for each in _top_level(statements)])
        called = [call.func for call in code.every(ast.Call)]
        return with_helpers(
            used_by([*called, *code.calls("map", "delayed", "apply")], self.routines)
        )

    def _evidence(
        self, script: Script, statements: Sequence[ScriptStatement], helpers: Sequence[Routine]
    ) -> Evidence:
        own = _top_level(statements)
        context = [each.node for each in script.flow.upstream(own)]
        code = Code([*(each.node for each in own), *(each.node for each in helpers)], context)
        names = [name for each in own for name in each.binds]
        printed = [script.labels[name].words for name in names if name in script.labels]
        texts = [self.source.path.stem, self.source.heading, self._text(own)]
        texts += [each.text.raw for each in helpers]
        return Evidence(code, "\n".join(texts), printed=[*printed, *names])

    def _takes_data(self, routine: Routine) -> bool:
        """Else it works on the script's own data, and can be checked only as part of the script."""
        code = Code([routine.node])
        drawn = [each for call in code.calls("len", "choice", "delete") for each in call.args[:1]]
        indexed = [node.value for node in code.every(ast.Subscript) if type(node.ctx) is ast.Load]
        outside = {variable(each) for each in (*drawn, *indexed)} & free(routine.node)
        outside -= imported(self.source.statements)
        return not (outside or sized_global(self.source, routine.name))

    def _candidate(
        self, contract: str, excerpt: Excerpt, at: ScriptStatement, helpers: Sequence[Routine]
    ) -> Candidate:
        line, cell, uses = at.node.lineno, at.cell, full_names(helpers)
        waived = self.source.waived([line], cell)
        for scope in self.routines.get(excerpt.scope or "", ()):
            waived += candidate_for(contract, self.source, scope).waived
        return Candidate(contract, excerpt.scope, line, cell, waived, None, excerpt, uses)

    def _resampling(self, script: Script, signs: Signs) -> Iterator[Candidate]:
        """Each statement that does the work, with all that goes on from it."""
        taken = set[tuple[str, ScriptStatement]]()
        for each in (s for s in _top_level(script.own) if signs and parts(s.node, ast.Call)):
            here = self._evidence(script, [each], self._called([each]))
            if not (started := [(c, sign) for c, sign in signs if here.starts(sign)]):
                continue
            region = script.flow.downstream(each)
            helpers = self._called(region)
            whole, own = self._evidence(script, region, helpers), self._evidence(script, region, [])
            # Folds are cut before the loop that goes through them.
            earlier = self._evidence(script, [*script.flow.upstream([each]), *region[1:]], helpers)
            for contract, sign in started:
                evidence = earlier if sign.feed == "folds" else whole
                if sign.feed is None or (contract, each) in taken or not evidence.fits(sign):
                    continue
                delegates = any(contract in self.shown[r] and self._takes_data(r) for r in helpers)
                if not delegates or own.adds(sign):
                    taken.update((contract, statement) for statement in region)
                    excerpt = Excerpt(sign.feed, script.scope, tuple(s.place for s in region))
                    yield self._candidate(contract, excerpt, each, helpers)

    def _evaluations(self, script: Script, signs: Signs) -> Iterator[Candidate]:
        """Each score that it reports, with all that goes into it."""
        checked = {each.full_name for each in self.found if not each.fallback}
        for score in scores.scores_of(script) if signs else ():
            upstream = script.flow.upstream([score.statement])
            helpers = self._called(upstream)
            evidence = self._evidence(script, upstream, helpers)
            loads = set(map(noise.kind_of, evidence.code.nodes)) & {"frame", "array"}
            if not loads and checked & set(full_names(helpers)):
                continue  # it demonstrates a routine that is checked by itself
            # The line of a leak is not known yet, so a waiver may stand on any of them.
            lines = [([n.lineno for n in parts(s.node, ast.stmt)], s.cell) for s in upstream]
            waived = [law for each in lines for law in self.source.waived(*each)]
            excerpt = Excerpt("noise", script.scope, (score.statement.place,))
            for contract, sign in signs:
                if evidence.fits(sign):
                    found = self._candidate(contract, excerpt, score.statement, helpers)
                    yield replace(found, fallback=sign.fallback, waived=(*found.waived, *waived))

    def _formulas(self) -> Iterator[Candidate]:
        """Those that no routine is checked for already, each once."""
        signs = [(contract, sign) for contract, sign in self.signs if sign.feed == "terms"]
        seen = set[tuple[str, str]]()
        for formula in formulas.formulas_in(self.source) if signs else ():
            try:
                node, names = formulas.terms_of(formula)
            except Unliftable:
                continue
            evidence = Evidence(Code([node]), "", [formula.name], names)
            owner = getattr(formula.statement.node, "name", "")
            checked = [c.contract for c in self.found if owner in (c.name, *c.relies_on)]
            line, cell = node.lineno, formula.statement.cell
            for contract, sign in signs:
                # A routine for aicc has the formula of aic in it, as a step.
                is_step = any(each.startswith(contract) for each in checked)
                if not is_step and (contract, ast.dump(node)) not in seen and evidence.fits(sign):
                    seen.add((contract, ast.dump(node)))
                    excerpt = Excerpt("terms", None, (formula.place,))
                    waived = self.source.waived([line], cell)
                    yield Candidate(contract, None, line, cell, waived, excerpt=excerpt)

    def _in_scope(self, scope: str | None, text: Text, near: Sequence[Routine]) -> list[Candidate]:
        heading = Text(f"{self.source.path.stem} {self.source.heading}")
        signs = [(c, sign) for c, sign in self.signs if sign.feed not in (None, "terms")]
        if not (signs := glance.allowed(signs, Text(""), [heading, text, *(r.text for r in near)])):
            return []
        script = Script(self.source, scope)
        return [
            *self._resampling(script, [(c, sign) for c, sign in signs if sign.feed != "noise"]),
            *self._evaluations(script, [(c, sign) for c, sign in signs if sign.feed == "noise"]),
        ]

    def candidates(self) -> Iterator[Candidate]:
        yield from self._formulas()
        if all(sign.feed in (None, "terms") for _, sign in self.signs):
            return
        mains = [r for each in self.routines.values() for r in each if _is_main(r)]
        inside = []
        for main in mains:
            near = with_helpers(main.may_call, lambda each: each.may_call)
            inside += self._in_scope(main.name, main.text, near)
        top = self.source.statements
        outside = self._in_scope(None, Text(self._text(top)), self._called(top))
        # What a function only prints is found in its body, and what it returns where that is used.
        printing = {each.name for each in mains if _returns_nothing(each)}
        printing &= {each.name for each in inside}
        outside = [each for each in outside if printing.isdisjoint(each.relies_on)]
        covered = {(c.contract, name) for c in (*outside, *inside) for name in c.relies_on}
        yield from (each for each in inside if (each.contract, each.name) not in covered)
        yield from outside
