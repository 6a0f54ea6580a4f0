"""Transposes, norms, traces and inverses."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property, reduce

from theorems.derivations.limits import NotUnderstood
from theorems.derivations.lowering.scope import Scope, wrong_count
from theorems.derivations.lowering.tensors import COLUMN, ROW, Mismatch, Tensor, is_fixed
from theorems.derivations.lowering.terms import TermLowering
from theorems.derivations.parsing.tree import Expression, call, chained, named, numeral, quoted
from theorems.kernel.normal import normal
from theorems.kernel.polynomial import Polynomial
from theorems.kernel.propositions import ForAll, Proposition, equal
from theorems.kernel.terms import Array, Definition, Symbol, Term, apply, free_in, fresh, lift

ARITIES = {
    **dict.fromkeys(("transpose", "inverse", "trace", "diag", "frobenius"), (1,)),
    **dict.fromkeys(("dot", "hadamard"), (2,)),
    **dict.fromkeys(("eye", "ones"), (0, 1)),
    "norm": (1, 2),
    "entry": (2, 3),
}
_DIAGONAL = apply("delta", ROW, COLUMN)


class MatrixLowering(TermLowering):
    @cached_property
    def inverses(self) -> dict[Polynomial, tuple[Tensor, str]]:
        """By the entry of the matrix: its inverse, and the matrix as it was written."""
        return {}

    def call(self, call: Expression, scope: Scope) -> Tensor:
        name, parts = call.text, call.parts
        if name not in ARITIES or name in self.declared.functions:
            return super().call(call, scope)
        if len(parts) not in ARITIES[name]:
            raise wrong_count(call, ARITIES[name][0])
        if name in ("eye", "ones"):
            size = self.position(parts[0], scope) if parts else self.size(self._new_size(name))
            return Tensor(_DIAGONAL, size, size) if name == "eye" else Tensor(lift(1), size)
        if name == "inverse":
            return self.inverse(parts[0], scope)
        if name in ("norm", "frobenius") and parts[1:] != (numeral(1),):
            return self._squared_norm(call, scope).map(lambda entry: apply("sqrt", entry))
        first = self.value(parts[0], scope)
        match name:
            case "transpose" if first.rank or not self._is_untyped(parts[0], scope):
                return first.transposed
            case "entry":
                return self.picked(first, parts[1:], scope)
            case "trace":
                if not first.rank and not parts[0].is_variable:
                    return first
                return Tensor(self.total(Tensor(first.at(ROW, ROW), self.square(first))))
            case "diag" if first.rank == 1:
                column = first.upright
                return Tensor(column.entry * _DIAGONAL, column.rows, column.rows)
            case "norm" if first.rank == 1:
                return Tensor(self.total(first.map(lambda entry: apply("abs", entry))))
            case "dot" | "hadamard" if first.rank:
                second = self.value(parts[1], scope)
                if name == "dot":
                    first, second = first.upright, second.upright
                each = replace(self.alike(first, second), entry=first.entry * second.entry)
                return Tensor(self.total(each)) if name == "dot" else each
        raise Mismatch(f"{name} does not apply to {first.noun}")

    def _is_untyped(self, operand: Expression, scope: Scope) -> bool:
        """A transposed number was surely meant as a vector, unless it is built from vectors."""
        inner = any(part.calls("transpose", "dot") for part in operand.walk())
        return not (inner or operand.names & (self.declared.defined | {*scope.names}))

    def _new_size(self, name: str) -> str:
        return f"length({name}{len(self.unstated) or ''})"

    def _squared_norm(self, norm: Expression, scope: Scope) -> Tensor:
        inner = self.value(norm.parts[0], scope)
        if norm.parts[1:] not in ((), (numeral(2),)):
            raise NotUnderstood(norm.line, "only the norms 1 and 2 are understood")
        if inner.rank == 2 and norm.text == "norm":
            raise Mismatch("the only norm of a matrix that is understood is Frobenius's")
        if not inner.rank and not norm.parts[0].names <= self.declared.stated:
            raise Mismatch("a number stands in a norm")
        return Tensor(self.total(inner.map(lambda entry: entry**2)))

    def power(self, expression: Expression, scope: Scope) -> Tensor:
        base, exponent = expression.parts
        euclidean = base.calls("norm", "frobenius") and len(base.parts) == 1
        if euclidean and exponent == numeral(2) and base.text not in self.declared.functions:
            return self._squared_norm(base, scope)
        return super().power(expression, scope)

    def raised(self, base: Tensor, expression: Expression, scope: Scope) -> Tensor:
        operand, exponent = expression.parts
        if not base.rank:
            return super().raised(base, expression, scope)
        if exponent == named("T"):
            return base.transposed
        self.square(base)
        if str(exponent) == "-1":
            return self.inverse(operand, scope)
        if exponent not in [*map(numeral, range(1, 5))]:
            raise NotUnderstood(expression.line, f"{quoted(expression)} is not understood")
        return reduce(self.times, [base] * int(exponent.text))

    def inverse(self, operand: Expression, scope: Scope) -> Tensor:
        """A new matrix, of which it is assumed that its product with the operand is I."""
        matrix = self.value(operand, scope)
        if not matrix.rank:
            return matrix.map(lambda entry: 1 / entry)
        size = self.square(matrix)
        for form in (matrix, matrix.transposed):
            if known := self.inverses.get(normal(form.entry)):
                self.equate(size, self.square(known[0]))
                return known[0] if form is matrix else known[0].transposed
        if not is_fixed(matrix.at(lift(1), lift(1))):
            raise NotUnderstood(operand.line, f"the inverse of {quoted(operand)} must not vary")
        if (simpler := self._by_parts(operand, scope)) is not None:
            return self.value(simpler, scope)
        entry = Array(self.label(f"inverse({operand})".replace(" ", ""), matrix), 2)[ROW, COLUMN]
        inverse = Tensor(entry, size, size)
        self.inverses[normal(matrix.entry)] = inverse, quoted(operand)
        self.implied[everywhere(self.times(matrix, inverse), "=", _DIAGONAL)] = None
        self.consequences[everywhere(self.times(inverse, matrix), "=", _DIAGONAL)] = None
        if self._is_symmetric(matrix):
            # The prover matches products as they are written, so it is given each way round.
            for first in dict.fromkeys((matrix, matrix.transposed)):
                for second in (inverse, inverse.transposed):
                    self.consequences[everywhere(self.times(first, second), "=", _DIAGONAL)] = None
            self.consequences[everywhere(inverse, "=", inverse.transposed.entry)] = None
        return inverse

    def check_inverses(self, claim: Proposition, varying: Iterable[Symbol], line: int) -> None:
        """An inverse is one fixed matrix, so the claim cannot be about a family of them."""
        for entry, (inverse, written) in self.inverses.items():
            used = (inverse.entry.free - {ROW, COLUMN}) & claim.free
            if used and not entry.term.free.isdisjoint(varying):
                raise NotUnderstood(line, f"the inverse of {written} must not vary")

    def _is_symmetric(self, matrix: Tensor) -> bool:
        """As it is written, or by an assumption such as A = A^T."""
        sides = ({*map(str, each.parts[0].parts)} for each in self.declared.of("assume"))
        stated = {min(pair, key=len) for pair in sides if len(pair) == 2 and _are_transposes(pair)}
        entry = matrix.entry.replace(
            {
                v: Definition("", (ROW, COLUMN), v[ROW, COLUMN] + v[COLUMN, ROW])
                for v in matrix.entry.free
                if isinstance(v, Array) and v.rank == 2 and v.name in stated
            }
        )
        return normal(entry) == normal(Tensor(entry).at(COLUMN, ROW))

    def _by_parts(self, operand: Expression, scope: Scope) -> Expression | None:
        """The inverse of an inverse, or of a product of numbers and square matrices."""
        if operand.calls("inverse") or (operand.kind == "power" and str(operand.parts[1]) == "-1"):
            return operand.parts[0]
        if operand.calls("eye"):
            return operand
        if operand.kind != "product" or "/" in operand.text:
            return None
        for factor in (self.value(part, scope) for part in operand.parts):
            ends = (factor.rows, factor.columns)
            if len({end and end.replace(self.unstated) for end in ends}) > 1:
                return None
        return chained(operand.text, *(call("inverse", part) for part in reversed(operand.parts)))


def _are_transposes(pair: set[str]) -> bool:
    name = min(pair, key=len)
    return not pair.isdisjoint((f"transpose({name})", f"{name}^T"))


def everywhere(tensor: Tensor, sign: str, other: Term) -> Proposition:
    """The relation between each entry and `other`, which may mention ROW and COLUMN too."""
    claim: Proposition = replace(equal(tensor.entry, other), sign=sign)
    for axis, size, name in ((COLUMN, tensor.columns, "c"), (ROW, tensor.rows, "r")):
        if size is not None:
            index: Symbol = fresh(name, claim.free | free_in([size]))
            claim = ForAll(claim.replace({axis: index}), index, lift(1), size)
    return claim
