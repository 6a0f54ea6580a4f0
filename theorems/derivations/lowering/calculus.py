"""Derivatives, and the unknown functions that they may pass through."""

from collections.abc import Sequence
from dataclasses import replace

from theorems.derivations.limits import NotUnderstood
from theorems.derivations.lowering.matrices import MatrixLowering
from theorems.derivations.lowering.scope import Scope, Shift, wrong_count
from theorems.derivations.lowering.tensors import COLUMN, ROW, Mismatch, Tensor
from theorems.derivations.lowering.terms import SPELLINGS
from theorems.derivations.parsing.tree import SHORT, Expression, quoted
from theorems.expressions.encodings import tangent
from theorems.kernel.derivatives import expansion
from theorems.kernel.normal import normal
from theorems.kernel.polynomial import Refusal
from theorems.kernel.terms import (
    Array,
    Derivative,
    Element,
    Symbol,
    Term,
    Variable,
    apply,
    fresh,
    lift,
)

DERIVATIVES = ("diff", "Derivative", "grad")


class CalculusLowering(MatrixLowering):
    def call(self, call: Expression, scope: Scope) -> Tensor:
        name = call.text
        if name in DERIVATIVES and name not in self.declared.functions:
            if len(call.parts) != 2:
                raise wrong_count(call, 2)
            return self._derivative(call, scope)
        if name == "Subs" and len(call.parts) == 3 and call.parts[1].kind == "name":
            body, variable, value = call.parts
            if not self.document and body.names & self.declared.defined:
                problem = "Subs does not reach into a let: give it a parameter"
                raise NotUnderstood(call.line, problem)
            names = {**scope.names, variable.text: self.value(value, scope)}
            return self.value(body, replace(scope, names=names))
        let = self.declared.lets.get((name.rstrip("'"), 1))
        if let is None or len(call.parts) != 1 or name in self.declared.functions:
            return super().call(call, scope)
        amounts = [self.placeholder("h", integer=False) for _ in range(name.count("'"))]
        shifts = (*scope.shifts, *(Shift("", (), amount) for amount in amounts))
        point = Tensor(sum(amounts, self.number(call.parts[0], scope)))
        found = self.applied(let, [point], replace(scope, shifts=shifts))
        for amount in amounts:
            found = replace(found, entry=_slope(found.entry, amount, call))
        return found

    def _derivative(self, call: Expression, scope: Scope) -> Tensor:
        """By h at 0, with h added to the variable. So the variable may be an element, or a let."""
        body, by = call.parts
        if not by.is_variable:
            raise NotUnderstood(call.line, f"a derivative by {quoted(by)} is not understood")
        variable, amount = self.value(by, scope), self.placeholder("h", integer=False)
        if by.text in self.typing.integers:
            raise NotUnderstood(call.line, f"{quoted(by)} is an integer, so it has no derivative")
        if variable.rank and self._is_opaque(body, by):
            return self._of_vectors(replace(body, text=f"grad_{body.text}"), scope, variable)
        axes = [self.placeholder("k") for _ in range(variable.rank)]
        position = (*(self.position(part, scope) for part in by.parts), *axes)
        shift = Shift(by.text, position, amount)
        inside = replace(scope, shifts=(*scope.shifts, shift))
        if parameter := scope.names.get(by.text):
            moved = replace(scope, shifts=(shift,))
            entry = self.shifted(by.text, (ROW, COLUMN)[: parameter.rank], parameter.entry, moved)
            names = {**scope.names, by.text: replace(parameter, entry=entry)}
            inside = replace(inside, names=names)
        found = self.value(body, inside)
        self._check_dependence(body, by, moves=amount in found.entry.free)
        slope = _slope(found.entry, amount, call)
        if not variable.rank:
            return replace(found, entry=slope)
        if not found.rank:
            entry = slope.replace(dict(zip(axes, (ROW, COLUMN), strict=False)))
            return replace(variable, entry=entry)
        if body.calls(*DERIVATIVES) and found.rank == variable.rank == 1:
            return Tensor(slope.replace({axes[0]: COLUMN}), found.rows, variable.rows)
        raise Mismatch(f"the derivative of {found.noun} by {variable.noun} has two layouts")

    def _is_opaque(self, body: Expression, by: Expression) -> bool:
        known = body.text in self.declared.defined or body.text[:1].isupper() or len(body.text) > 3
        known |= body.text in SPELLINGS
        unknown = body.text in self.declared.functions - self.declared.defined or not known
        return body.kind == "call" and body.parts == (by,) and unknown

    def _check_dependence(self, body: Expression, by: Expression, *, moves: bool) -> None:
        """Refuse to take dy/dx for 0: the prose may say that y depends on x."""
        undefined = body.names - self.declared.defined - {by.text}
        labelled = [name for name in undefined if by.text in name.split("_")[1:]]
        fitted = [name for name in undefined if "_hat" in name and name not in self.declared.stated]
        called = [name for name, count in self.uses if count < 0 and name in undefined]
        if self.document and (unclear := labelled or (not moves and fitted + called)):
            problem = f"how {min(unclear)} depends on {quoted(by)} is not defined"
            raise NotUnderstood(body.line, problem)
        if not moves and body.names and (self.document or body.is_variable):
            if body.is_variable or (body.kind == "call" and len(body.text) == 1):
                problem = f"how {quoted(body)} depends on {quoted(by)} is not defined"
                raise NotUnderstood(body.line, problem)
            if not body.names <= self.declared.stated:
                self.caveat("guess", f"{quoted(body)} does not depend on {quoted(by)}")
        reached = self.declared.through_lets(body.names)
        bodies = [body, *(d.parts[1] for d in self.declared.of("let") if d.head.text in reached)]
        for fact in (each.parts[0] for each in self.declared.of("assume")):
            if fact.text != "=" or by.text not in fact.names:
                continue
            tied = next((side for side in fact.parts if side.is_variable), fact.parts[0])
            if any(_is_tied(side, each, by) for side in (fact.parts[0], tied) for each in bodies):
                problem = f"{fact} ties it to {quoted(by)}, which a derivative ignores: use let"
                raise NotUnderstood(body.line, problem)

    def unknown(self, call: Expression, scope: Scope) -> Tensor:
        args = [self.value(part, scope) for part in call.parts]
        self.uses.setdefault((call.text, -1), set()).add(scope.outcome)
        if any(arg.rank for arg in args):
            return self._of_vectors(call, scope, Tensor(lift(0)))
        amounts = [shift.amount for shift in scope.shifts]

        def value(name: str, point: Sequence[Term]) -> Term:
            point = (*point, *self.outcome_of(call.text.rstrip("'"), scope))
            label = self.label(name, ("function", len(point)))
            return Element(Array(label, len(point), real_arguments=True), point)

        return Tensor(tangent(call.text, [arg.entry for arg in args], amounts, value))

    def outcome_of(self, name: str, scope: Scope) -> tuple[Term, ...]:
        raise NotImplementedError

    def _of_vectors(self, call: Expression, scope: Scope, shape: Tensor) -> Tensor:
        """The kernel's functions take numbers. So f(w) is a name of its own for each way that
        w is written, and it varies with the indices and the outcome that w varies with."""
        values = [self.value(part, scope) for part in call.parts]
        args = [each.entry for each in values]
        free = {v for arg in args for v in arg.free if isinstance(v, Symbol)} - {ROW, COLUMN}
        if any(shift.amount in free for shift in scope.shifts):
            raise NotUnderstood(call.line, f"the derivative of {quoted(call)} is not known")
        varying = sorted((v for v in free if v.integer and v not in self.unstated), key=repr)
        slots: dict[Variable, Term] = {
            v: Symbol(f"slot {k}", integer=True) for k, v in enumerate(varying)
        }
        lengths = tuple(each.rows for each in values if ROW not in each.entry.free)
        meaning = (*(normal(arg.replace(slots)) for arg in args), *lengths)
        position = (*varying, *self.outcome_of(call.text, scope), *(ROW, COLUMN)[: shape.rank])
        label = self.label(f"{call.text}(.)", meaning)
        if not label.endswith(")"):
            self.caveat("doubt", f"{call.text} is applied to vectors that may be equal")
        entry = Array(label, len(position))[position] if position else Symbol(label)
        return replace(shape, entry=entry)


def _is_tied(side: Expression, body: Expression, by: Expression) -> bool:
    """Whether the side of an equation is a name in the body, or a moment that the body may hold."""
    if by.text in side.names:
        return False
    moments = {*SHORT, *SHORT.values()}
    if side.text in moments and side.parts:
        averaged = (part.names for part in body.walk() if part.text in moments)
        return any(not names.isdisjoint(side.names - moments) for names in averaged)
    return side.is_variable and side.text in body.names


def _slope(term: Term, amount: Symbol, written: Expression) -> Term:
    named = fresh("h", term.free, integer=False)
    derivative = Derivative(apply("add", term.replace({amount: named})), named, lift(0))
    try:
        expansion(derivative)
    except Refusal as refusal:
        raise NotUnderstood(written.line, f"in {quoted(written)}, {refusal.args[0]}") from None
    return derivative
