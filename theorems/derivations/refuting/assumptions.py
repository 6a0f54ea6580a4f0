"""Values that satisfy the assumptions: how to check them, and how to move towards them."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import islice, product
from random import Random

from theorems.derivations.refuting.unbounded import Recurrence, continuations, is_unbounded
from theorems.expressions.functions import Irrational, Undefined, exact
from theorems.expressions.intervals import Unknown, Value, compare, rough
from theorems.expressions.valuation import Cell, Indices, Valuation
from theorems.kernel.propositions import ForAll, Proposition, unequal
from theorems.kernel.terms import Relation, Symbol, Term

BUDGET = 8_000  # parts evaluated at one point, unless more are granted
MAX_INSTANCES = 3_000
MAX_EQUATIONS = 12  # solved as one system

Move = dict[Cell, Fraction]


@dataclass(frozen=True)
class Constraint:
    relation: Relation
    indices: Indices
    window: tuple[int, int] | None = None  # outside it, arrays repeat their outermost entries


class Point:
    """Values for the variables. A cell gets its value from `draw` when it is first read."""

    def __init__(
        self, draw: Callable[[Cell], Fraction], values: Move, budget: int = BUDGET
    ) -> None:
        self.draw, self.values, self.budget = draw, dict(values), budget
        self.read: dict[Cell, None] = {}
        self.bounds: Move = {}  # the last that each cell was moved across
        self.work = 0

    def lookup(self, cell: Cell, window: tuple[int, int] | None = None) -> Fraction:
        if window and not any(isinstance(k, Fraction) for k in cell[1]):  # as a function's are
            cell = cell[0], tuple(min(max(k, window[0]), window[1]) for k in cell[1])
        self.read[cell] = None
        if cell not in self.values:
            self.values[cell] = self.draw(cell)
        return self.values[cell]

    def value(self, term: Term, indices: Indices, window: tuple[int, int] | None = None) -> Value:
        left = self.budget - self.work
        valuation = Valuation(partial(self.lookup, window=window) if window else self.lookup, left)
        try:
            return valuation.value(term, indices)
        finally:
            self.work += left - valuation.budget

    def gap(self, constraint: Constraint) -> Value:
        return self.value(constraint.relation.gap, constraint.indices, constraint.window)

    def satisfies(self, constraint: Constraint) -> bool:
        """Only if it certainly does, with every part defined."""
        try:
            sign = constraint.relation.sign.replace("<", ">")
            return compare(self.gap(constraint), sign, Fraction(0))
        except (Undefined, Unknown):
            return False

    def cells(self, constraint: Constraint) -> list[Cell]:
        before, self.read = self.read, {}
        self.satisfies(constraint)
        cells, self.read = list(self.read), before | self.read
        return cells

    def gap_after(self, move: Move, constraint: Constraint) -> Fraction:
        before = {cell: self.values[cell] for cell in move}
        self.values.update(move)
        try:
            return rough(self.gap(constraint))
        finally:
            self.values.update(before)


class Assumptions:
    def __init__(self, stated: Sequence[Proposition], goal: Relation | None = None) -> None:
        variables = {v for each in (*stated, goal) if each is not None for v in each.free}
        self.stated, self.variables = stated, sorted(variables, key=lambda v: v.name)
        self.integers = {v.name for v in variables if v.integer}
        # Plain bounds first: they keep the ranges of the others short.
        finite = (each for each in stated if not is_unbounded(each))
        self._finite = sorted(finite, key=lambda p: not all(v.integer for v in p.free))
        self.unbounded = [each for each in stated if is_unbounded(each)]
        self.continuations = continuations(self.unbounded)

    def constraints(self, point: Point, subject: Relation | None) -> Iterator[Constraint]:
        """All that the point must satisfy, if the subject is to be evaluated at it.

        The caller evaluates each before taking the next, since the instances that matter of an
        unbounded assumption depend on the cells read so far.
        """
        point.read = {}
        for assumption in self._finite:
            yield from instances(point, assumption, {})
        if self.continuations is None:
            raise Unknown
        recurrences, uniform = self.continuations
        if subject is not None and (recurrences or uniform):
            for side in (subject.left, subject.right):
                with suppress(Undefined):
                    point.value(side, {})
        for recurrence in recurrences:
            yield from _along(point, recurrence)
        positions = [int(k) for _, position in point.read for k in position] or [1]
        window = min(positions) - 1, max(positions) + 1
        for each in uniform:
            span = range(window[0] - each.reach, window[1] + each.reach + 1)
            for values in _grid([span] * len(each.indices)):
                indices = _named(each.indices, values)
                yield from instances(point, each.body, indices, window)

    def settle(
        self, point: Point, subject: Relation | None, rng: Random, aim: Constraint | None = None
    ) -> bool:
        """Change the point, a cell at a time, until it is allowed and meets the aim."""

        def demands() -> Iterator[Constraint]:
            yield from self.constraints(point, subject)
            yield from [aim] if aim else []

        solved: set[Cell] = set()  # cells that were set to satisfy something
        try:
            for sweep in range(5):
                equations, moved = [], False
                for constraint in demands():
                    if constraint.relation.sign == "=":
                        equations.append(constraint)
                    earlier = len(point.read)
                    if not point.satisfies(constraint):
                        moved = True
                        if not self._repair(point, constraint, solved, earlier, rng):
                            return False
                if not moved:
                    return True
                if sweep and 1 < len(equations) <= MAX_EQUATIONS:
                    self._solve_together(point, equations, rng)
        except (Undefined, Unknown):
            pass
        return False

    def _repair(
        self, point: Point, broken: Constraint, solved: set[Cell], earlier: int, rng: Random
    ) -> bool:
        """The constraints before this one have read the point's first `earlier` cells."""
        cells = point.cells(broken)
        rng.shuffle(cells)
        if broken.relation.sign == "=":  # a cell that is its alone disturbs none of those
            own = set(islice(reversed(point.read), len(point.read) - earlier))
            cells.sort(key=lambda cell: cell not in own)
        if broken.indices and rng.random() < 0.8:  # run a recurrence forwards
            cells.sort(key=lambda cell: cell[1], reverse=True)
        cells.sort(key=lambda cell: (cell[0] in self.integers, cell in solved))
        for move in self._moves(point, broken, cells[:4], cells, rng):
            if any(name in self.integers and v.denominator > 1 for (name, _), v in move.items()):
                continue
            before = {cell: point.values[cell] for cell in move}
            point.values.update(move)
            if point.satisfies(broken):
                solved.update(move)
                return True
            point.values.update(before)
        return False

    def _moves(
        self, point: Point, broken: Constraint, chosen: list[Cell], cells: list[Cell], rng: Random
    ) -> Iterator[Move]:
        # Scaling a whole array makes weights sum to one and keeps their signs.
        array = [cell for cell in cells if cell[1] and cell[0] == chosen[0][0]]
        if len(array) > 1 and rng.random() < 0.6:
            start = {cell: point.values[cell] for cell in array}

            def scaled(factor: Fraction) -> Move:
                return {cell: factor * value for cell, value in start.items()}

            factors = _roots(lambda factor: point.gap_after(scaled(factor), broken), Fraction(1))
            yield from (scaled(factor) for factor in factors if factor > 0)
        for cell in chosen:

            def gap(value: Fraction, cell: Cell = cell) -> Fraction:
                return point.gap_after({cell: value}, broken)

            roots = _roots(gap, point.values[cell])
            rng.shuffle(roots)
            for root in roots:
                # Between two bounds that lie close, a step past the one would cross the other.
                other, point.bounds[cell] = point.bounds.get(cell, root), root
                if other != root and broken.relation.sign != "=":
                    yield {cell: (root + other) / 2}
                yield from ({cell: value} for value in self._near(cell, root, broken, rng))
            yield from ({cell: point.draw(cell)} for _ in range(3))

    def _near(self, cell: Cell, root: Fraction, broken: Constraint, rng: Random) -> list[Fraction]:
        if broken.relation.sign == "=":
            return [root]
        if cell[0] in self.integers:
            ends = Fraction(math.floor(root)), Fraction(math.ceil(root))
            extra = rng.choice((0, 0, 1, 2))
            return [ends[0] - extra, ends[1] + extra, ends[0] - 1, ends[1] + 1]
        distance = rng.choice(_DISTANCES) * rng.choice((1, abs(root) or 1))
        inside = [root + distance, root - distance, root + distance / 50, root - distance / 50]
        return [root, *inside] if rng.random() < 0.4 else [*inside, root]

    def _solve_together(self, point: Point, equations: list[Constraint], rng: Random) -> None:
        """One step of Newton's method, which is exact if they are linear in the cells it picks."""
        reads = [point.cells(equation) for equation in equations]
        cells = sorted({cell for read in reads for cell in read if cell[0] not in self.integers})
        rng.shuffle(cells)
        names = list(dict.fromkeys(name for name, _ in cells))
        cells = sorted(cells, key=lambda cell: names.index(cell[0]))[: 2 * MAX_EQUATIONS]
        rows = []
        for equation, read in zip(equations, reads, strict=True):
            gap = point.gap_after({}, equation)
            ahead = (
                point.gap_after({c: point.values[c] + 1}, equation) if c in read else gap
                for c in cells
            )
            rows.append([*(value - gap for value in ahead), -gap])
        pivots = {}
        for row in rows:
            if (column := next((k for k in range(len(cells)) if row[k]), None)) is not None:
                row[:] = [entry / row[column] for entry in row]
                for other in rows:
                    if other is not row and (factor := other[column]):
                        other[:] = [a - factor * b for a, b in zip(other, row, strict=True)]
                pivots[cells[column]] = row
        for cell, row in pivots.items():
            point.values[cell] += row[-1]


_DISTANCES = [Fraction(1), Fraction(1), Fraction(1, 2), Fraction(1, 4), Fraction(1, 100)]


def instances(
    point: Point, proposition: Proposition, indices: Indices, window: tuple[int, int] | None = None
) -> Iterator[Constraint]:
    if isinstance(proposition, Relation):
        yield Constraint(proposition, indices, window)
    elif isinstance(proposition, ForAll):
        valuation = Valuation(lambda cell: point.lookup(cell, window), MAX_INSTANCES)
        for k in valuation.span(proposition, indices):
            inner = {**indices, proposition.index.name: Fraction(k)}
            yield from instances(point, proposition.body, inner, window)


def _along(point: Point, recurrence: Recurrence) -> Iterator[Constraint]:
    """The instances that fill the smallest box around the cells read of the recurrence's array."""
    array = recurrence.array
    positions = [p for name, p in point.read if name == array.name] or [(1,) * array.rank]
    spans = [
        range(min(axis) - least, max(max(axis) - greatest, min(axis) - least) + 1)
        for axis, (least, greatest) in zip(
            zip(*positions, strict=True), recurrence.offsets, strict=True
        )
    ]
    yield from (Constraint(unequal(c, 0), {}) for c in recurrence.coefficients)
    for values in _grid(spans):
        yield Constraint(recurrence.body, _named(recurrence.indices, values))


def _named(indices: Sequence[Symbol], values: Sequence[Fraction]) -> Indices:
    return {index.name: value for index, value in zip(indices, values, strict=True)}


def _grid(spans: list[range]) -> Iterator[tuple[Fraction, ...]]:
    if math.prod(map(len, spans)) > MAX_INSTANCES:
        raise Unknown
    return product(*(map(Fraction, span) for span in spans))


def _roots(f: Callable[[Fraction], Fraction], x: Fraction) -> list[Fraction]:
    """Where f would be zero, were it linear, quadratic or a quotient of linear functions."""
    try:
        f0, f1, f2 = f(x), f(x + 1), f(x + 2)
    except (Undefined, Unknown):
        return []
    a = (f2 - 2 * f1 + f0) / 2
    b = f1 - f0 - a
    if a == 0:
        return [x - f0 / b] if b else []
    roots = []
    if (discriminant := b * b - 4 * a * f0) >= 0:
        try:
            width = exact("sqrt", [discriminant])
        except (Irrational, ValueError):
            width = Fraction(math.isqrt(int(discriminant * 10**4)), 100)
        roots += [x + (-b + way * width) / (2 * a) for way in (1, -1)]
    if f2 != f1 and (slope := f1 * (1 - a / (f2 - f1)) - f0):
        roots.append(x - f0 / slope)
    return roots
