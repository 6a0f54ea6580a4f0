"""Numbers, vectors and matrices, each as the term for one entry."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import count

from theorems.expressions.printing import text
from theorems.kernel.normal import normal
from theorems.kernel.terms import Product, Sum, Symbol, Term, Variable, free_in, fresh, lift

ROW, COLUMN = Symbol("row ", integer=True), Symbol("column ", integer=True)


def is_placeholder(name: str) -> bool:
    """Whether it stands for an index that is yet to be bound. No name in a file has a space."""
    return " " in name


def is_fixed(term: Term) -> bool:
    return not any(is_placeholder(v.name) for v in term.free)


class Mismatch(Exception):
    """The shapes of the operands do not fit the operation."""


@dataclass(frozen=True)
class Tensor:
    """`entry` mentions ROW only if there are `rows`, and so for COLUMN. A vector is a column."""

    entry: Term
    rows: Term | None = None
    columns: Term | None = None

    @property
    def rank(self) -> int:
        return (self.rows is not None) + (self.columns is not None)

    @property
    def noun(self) -> str:
        if self.rank == 1:
            return "a vector" if self.columns is None else "a row"
        return "a matrix" if self.rank else "a number"

    @property
    def transposed(self) -> "Tensor":
        return Tensor(self.at(COLUMN, ROW), self.columns, self.rows)

    @property
    def upright(self) -> "Tensor":
        return self.transposed if self.rank == 1 and self.rows is None else self

    def at(self, row: Term, column: Term = COLUMN) -> Term:
        return self.entry.replace({ROW: row, COLUMN: column})

    def map(self, function: Callable[[Term], Term]) -> "Tensor":
        return replace(self, entry=function(self.entry))


def bound(
    kind: type[Sum | Product], body: Term, index: Symbol, lower: Term, upper: Term
) -> Sum | Product:
    """With a readable name in place of the placeholder that stood for the index."""
    named = fresh(index.name.split()[0], free_in([body, lower, upper]))
    return kind(body.replace({index: named}), named, lower, upper)


class Algebra:
    """Sizes that nobody stated start out distinct, and are equated as the operations demand."""

    def __init__(self) -> None:
        self.unstated: dict[Variable, Term] = {}  # each with the size that it was found to be
        self._numbers = count()

    def placeholder(self, name: str, *, integer: bool = True) -> Symbol:
        """A symbol that no name in a file can be confused with."""
        return Symbol(f"{name} {next(self._numbers)}", integer)

    def size(self, label: str) -> Term:
        return self.unstated.setdefault(size := Symbol(label, integer=True), size)

    def equate(self, first: Term, second: Term) -> None:
        first, second = first.replace(self.unstated), second.replace(self.unstated)
        if not normal(first - second):
            return
        for old, new in ((second, first), (first, second)):
            if isinstance(old, Symbol) and old in self.unstated:
                self.unstated = {s: t.replace({old: new}) for s, t in self.unstated.items()}
                return
        raise Mismatch(f"the sizes {text(first)} and {text(second)} differ")

    def alike(self, *tensors: Tensor) -> Tensor:
        """The one that gives the shape, if all have it. A written 0 has every shape."""
        first, *rest = [each for each in tensors if each != Tensor(lift(0))] or tensors
        for other in rest:
            if first.noun != other.noun:
                raise Mismatch(f"{first.noun} meets {other.noun}")
            for ours, theirs in ((first.rows, other.rows), (first.columns, other.columns)):
                if ours is not None and theirs is not None:
                    self.equate(ours, theirs)
        return first

    def square(self, matrix: Tensor) -> Term:
        if matrix.rows is None or matrix.columns is None:
            raise Mismatch(f"{matrix.noun} stands where a square matrix must")
        self.equate(matrix.rows, matrix.columns)
        return matrix.rows

    def times(self, first: Tensor, second: Tensor) -> Tensor:
        if not (first.rank and second.rank):
            return replace(first if first.rank else second, entry=first.entry * second.entry)
        if first.columns is None and second.rows is None:
            return Tensor(first.entry * second.entry, first.rows, second.columns)
        if first.columns is None or second.rows is None:
            raise Mismatch(f"{first.noun} cannot be multiplied by {second.noun}")
        self.equate(first.columns, second.rows)
        k = self.placeholder("k")
        entry = bound(Sum, first.at(ROW, k) * second.at(k), k, lift(1), first.columns)
        return Tensor(entry, first.rows, second.columns)

    def total(self, tensor: Tensor) -> Term:
        """Of all its entries."""
        entry = tensor.entry
        for axis, size in ((COLUMN, tensor.columns), (ROW, tensor.rows)):
            if size is not None:
                k = self.placeholder("k")
                entry = bound(Sum, entry.replace({axis: k}), k, lift(1), size)
        return entry
