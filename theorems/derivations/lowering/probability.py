"""Expectations as sums over finitely many outcomes, and events as their indicators.

Where a step conditions on random variables, an outcome has two parts: the first settles those
variables, and the second all the others.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from theorems.derivations.limits import NotUnderstood
from theorems.derivations.lowering.calculus import CalculusLowering
from theorems.derivations.lowering.scope import Scope, wrong_count
from theorems.derivations.lowering.tensors import Mismatch, Tensor, bound
from theorems.derivations.parsing.tree import SHORT, Expression, call, chained, numeral, quoted
from theorems.expressions.encodings import indicator
from theorems.kernel.propositions import ForAll, Proposition, equal
from theorems.kernel.terms import Array, Relation, Sum, Symbol, Term, apply, lift

# No file can spell these names.
OUTCOMES, FINER = Symbol("|Ω|", integer=True), Symbol("|Ω'|", integer=True)
CHANCE, FINER_CHANCE = Array("chance()"), Array("chance'()", 2)
ACTUAL = Symbol("outcome()", integer=True), Symbol("outcome'()", integer=True)

_MOMENTS = {**{long: long for long in SHORT}, **{short: long for long, short in SHORT.items()}}
_MOMENTS["Pr"] = "Probability"
_CONNECTIVES = ("And", "Or", "Not", "Union", "Intersection")


class Lowering(CalculusLowering):
    @cached_property
    def conditioning(self) -> set[frozenset[str]]:
        """Each set of variables that stands behind a bar."""
        return set()

    @cached_property
    def events(self) -> set[str]:
        return set()

    def outcome_of(self, name: str, scope: Scope) -> tuple[Term, ...]:
        if name not in self.typing.random | self.events:
            return ()
        two = self.typing.conditioning and name not in self.typing.conditioning
        return (scope.outcome or ACTUAL)[: 2 if two else 1]

    def cell(self, name: str, position: tuple[Term, ...], scope: Scope) -> Term:
        return super().cell(name, (*position, *self.outcome_of(name, scope)), scope)

    def named(self, use: Expression, scope: Scope) -> Tensor:
        name = use.text
        if name in scope.names or name in self.declared.defined:
            return super().named(use, scope)
        if use.kind == "element" and name in _MOMENTS and self._is_moment(use, scope):
            return self.call(replace(use, kind="call"), scope)
        if name in self.declared.events | self.events:
            raise NotUnderstood(use.line, f"{quoted(use)} is an event, not a number")
        return super().named(use, scope)

    def _is_moment(self, use: Expression, scope: Scope) -> bool:
        """In a plain file E[X] is an expectation, but E[t + 1] is an element of an array."""
        if self.document:
            return False
        names = self.declared.through_lets({n for p in use.parts for n in p.names} - {*scope.names})
        events = any(part.kind == "relation" or part.calls("Given") for part in use.walk())
        usual = {name for name in names if name[0] in "XYZ"} - self.declared.integers
        return events or bool(names & (self.declared.random | self.declared.events) or usual)

    def call(self, call: Expression, scope: Scope) -> Tensor:
        name = call.text
        if name in self.declared.functions or (self.document and len(name) == 1):
            return super().call(call, scope)
        if name in _MOMENTS:
            return self._moment(_MOMENTS[name], call, scope)
        if name == "Indicator" and len(call.parts) == 1:
            return Tensor(self.indicator(call.parts[0], scope))
        if name in (*_CONNECTIVES, "Given"):
            raise NotUnderstood(call.line, f"{quoted(call)} is an event, not a number")
        return super().call(call, scope)

    def indicator(self, event: Expression, scope: Scope) -> Term:
        if event.kind == "relation":
            a, b = (self.number(part, scope) for part in event.parts)
            return indicator(Relation(a, event.text, b))
        if event.calls("Union", "Intersection"):
            member, *ranges = event.parts
            member = member if event.text == "Union" else call("Not", member)
            count = call("Sum", call("Indicator", member), *ranges)
            some = apply("step", self.number(chained("-", count, numeral(1)), scope))
            return some if event.text == "Union" else 1 - some
        if event.calls(*_CONNECTIVES):
            parts = [self.indicator(part, scope) for part in event.parts]
            if event.text == "Not" and len(parts) > 1:
                raise wrong_count(event, 1)
            if event.text == "And":
                return apply("mul", *parts)
            none = apply("mul", *(1 - part for part in parts))
            return none if event.text == "Not" else 1 - none
        name = event.text
        taken = self.declared.random | self.declared.numbers | {*scope.names}
        if not event.is_variable or (name in taken and name not in self.declared.events):
            raise NotUnderstood(event.line, f"{quoted(event)} is not an event")
        self.events.add(name)
        if any(name == used for used, _ in self.uses):
            raise NotUnderstood(event.line, f"{quoted(event)} is a number, not an event")
        position = tuple(self.position(part, scope) for part in event.parts)
        return apply("step", self.cell(name, position, scope))

    def _moment(self, function: str, written: Expression, scope: Scope) -> Tensor:
        *parts, last = written.parts
        given = last.parts[1] if last.calls("Given") else None
        parts.append(last.parts[0] if given else last)
        if function == "Probability":
            parts = [call("Indicator", call("And", *parts))]
        if len(parts) > (2 if function == "Covariance" else 1):
            raise wrong_count(written, 2 if function == "Covariance" else 1)
        variables = self._variables_in(given, function) if given else frozenset[str]()
        if variables:
            self.conditioning.add(variables)
        first, second = self.placeholder("ω"), self.placeholder("ω'")
        outcome = ((scope.outcome or ACTUAL)[0] if variables else first), second
        inside = replace(scope, outcome=outcome)
        weight = self.indicator(given, inside) if given and not variables else None

        def mean(term: Term) -> Term:
            if self.typing.conditioning:
                term = bound(Sum, FINER_CHANCE[outcome] * term, second, lift(1), FINER)
            return term if variables else bound(Sum, CHANCE[first] * term, first, lift(1), OUTCOMES)

        def expected(term: Term) -> Term:
            return mean(term) if weight is None else mean(weight * term) / mean(weight)

        values = [self.value(part, inside) for part in parts]
        if function in ("Expectation", "Probability"):
            return values[0].map(expected)
        if any(each.rank == 2 for each in values):
            raise Mismatch("a matrix has no variance")
        centred = [each.upright.map(lambda entry: entry - expected(entry)) for each in values]
        if len(centred) == 1 and not centred[0].rank:
            return centred[0].map(lambda entry: expected(entry**2))
        return self.times(centred[0], centred[-1].transposed).map(expected)

    def _variables_in(self, given: Expression, function: str) -> frozenset[str]:
        """The random variables that the condition lists; none if it is an event."""
        listed = given.parts if given.calls("And") else (given,)
        names = frozenset(each.text for each in listed)
        if not all(each.is_variable for each in listed) or names & self.declared.events:
            return frozenset()
        undeclared = not names <= self.declared.random
        if undeclared and (function == "Probability" or names <= {*"ABCE"}):
            return frozenset()
        if names & self.declared.defined or any(each.parts for each in listed):
            raise NotUnderstood(given.line, f"conditioning on {quoted(given)} is not supported")
        return names

    def space(self, stated: Sequence[Proposition]) -> list[Proposition]:
        """What makes it a probability space. An outcome of chance 0 might as well be left out."""
        free = {v for each in stated for v in each.free}
        if free.isdisjoint((CHANCE, FINER_CHANCE, *ACTUAL)):
            return []
        a, b = Symbol("ω", integer=True), Symbol("ω'", integer=True)
        one = lift(1)
        facts: list[Proposition] = [
            OUTCOMES >= 1,
            ForAll(CHANCE[a] > 0, a, one, OUTCOMES),
            equal(Sum(CHANCE[a], a, one, OUTCOMES), 1),
        ]
        for actual, size in zip(ACTUAL, (OUTCOMES, FINER), strict=True):
            facts += [actual >= 1, actual <= size] if actual in free else []
        if len(self.conditioning) > 1:
            raise NotUnderstood(0, "conditioning on several sets of variables is not supported")
        if given := self.typing.conditioning:
            chance = FINER_CHANCE[a, b]
            facts += [
                FINER >= 1,
                ForAll(ForAll(chance > 0, b, one, FINER), a, one, OUTCOMES),
                ForAll(equal(Sum(chance, b, one, FINER), 1), a, one, OUTCOMES),
            ]
            # The first part of the outcome must hold nothing but the value of the variable.
            arrays = [v for v in free if isinstance(v, Array) and v.name in given]
            if len(given) > 1 or math.prod(v.rank for v in arrays) > 1:
                self.caveat("doubt", "no witness is sought where several values are conditioned on")
            else:
                facts += [ForAll(v[a] < v[a + 1], a, one, OUTCOMES - 1) for v in arrays]
        return facts
