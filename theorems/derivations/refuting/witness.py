"""The search for allowed values at which a step is false or undefined. It is deterministic."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import cycle, islice, product
from random import Random

from theorems.derivations.refuting.assumptions import BUDGET, Assumptions, Constraint, Move, Point
from theorems.expressions.functions import Undefined
from theorems.expressions.intervals import Unknown, Value, compare, rough
from theorems.expressions.valuation import Cell, Indices, UndefinedAt, Valuation
from theorems.expressions.walk import subterms
from theorems.kernel.conditions import conditions
from theorems.kernel.propositions import Either, ForAll, Proposition
from theorems.kernel.terms import Number, Relation, Symbol, Term, Variable
from theorems.proving.effort import spend

PARTS_PER_UNIT = 40  # evaluating so many takes as long as a unit of the prover's effort
TRIAL = 40  # the work of setting up one trial, in parts evaluated
REDRAWS, MAX_REDRAWN = 8, 6  # fresh data is drawn so often to shrink an integer up to that size
DESCENT_AFTER = 11_000  # so much work on an inequality, random trials are joined by descents
MAX_STRIDES, MAX_STALLS = 300, 6  # in one descent; and failures in a row, for each cell


def _numbers(text: str) -> list[Fraction]:
    return [Fraction(word) for word in text.split()]


SIMPLEST = _numbers("0 1 -1 2 -2 1/2 3 -1/2 1/4 3/4 1/3 4 5 10 1/10")
_PALETTES = [
    _numbers(text)
    for text in (
        "0 1 2 -1 3 -2 1/2",
        "0 1",
        "1/2 1/3 2/3 1/4 3/4 1/10 9/10",
        "1 2 3 4 9 1/4",
        "-1 1",
        "3/5 4/5 -3/5 0",  # for unit vectors
        "-7/3 5/2 -3 7 11/5 -1/7 13/4 3/5",
        "1",
        "1/1000 1/100 99/100 999/1000 1/2 101/100",
        "100 -100 1000 30 -10 1/100 1 1000000 1/1000000",
        "0",
    )
]
# Trials at which every name has one value. There logarithms and powers are exact, so that an
# assumption that holds only just is seen to hold.
_LEVELS = {7: Fraction(1), 14: Fraction(2)}
_BALANCED = [_numbers(text) for text in ("1 -1", "1/2 -1/2", "0 1 -1", "0 1/2 -1/2")]


@dataclass(frozen=True)
class Refutation:
    values: Move
    left: Value | UndefinedAt
    right: Value | UndefinedAt
    solved: Mapping[str, Value]  # of the names that were eliminated

    @property
    def defined(self) -> bool:
        return not any(isinstance(side, UndefinedAt) for side in (self.left, self.right))


class Search:
    """For one step. Each call of `run` goes on from where the last one stopped."""

    def __init__(
        self,
        assumptions: Assumptions,
        step: Relation | None,
        solutions: Mapping[Variable, Term] | None = None,
    ) -> None:
        self.assumptions, self.step, self._solutions = assumptions, step, solutions or {}
        self.found: Refutation | None = None  # kept up to date, in case time runs out
        self.held = 0  # allowed points at which the step was seen to hold
        self._rng = Random(0)
        self._work = 0
        self._downhill = 0  # the part of that work that went into descents
        stated = [*assumptions.stated, *([step] if step is not None else [])]
        written = {t.value for p in stated for t, _ in subterms(p) if isinstance(t, Number)}
        self._written = sorted(written | {Fraction(1)})
        self._aims = [*conditions(step), step] if step is not None else []
        self._trial = self._allowed = 0
        symbols = (v for v in assumptions.variables if isinstance(v, Symbol))
        self._counts: list[Cell] = [(v.name, ()) for v in symbols if v.integer]
        self._small = _small_tuples(min(len(self._counts), 6))

    def any_allowed(self, effort: int) -> bool:
        return any(self._allowed_points(effort))

    def run(self, effort: int) -> Refutation | None:
        """Go on for about `effort` evaluations of a part, or until one is found."""
        any(map(self._refutes, self._allowed_points(effort)))
        return self.found

    def _allowed_points(self, effort: int) -> Iterator[Point]:
        rng, limit = self._rng, self._work + effort
        # Without a variable there is one point, and all the effort may go into it.
        while self._work < limit:
            # Most trials are kept small, or a few large ones would use up all the effort.
            generous = self.held < 3 or self._trial % 12 == 11
            budget = min(BUDGET, 2 * effort) + self._work // (3 if generous else 100)
            if not self.assumptions.variables:
                budget, self._work = effort, limit
            self._trial += 1
            if self._trial in _LEVELS:
                point = Point(lambda _: _LEVELS[self._trial], {}, budget)
            else:
                point = Point(self._drawing(self._trial), self._start(self._trial), budget)
            if self.assumptions.settle(point, self.step, rng):
                self._allowed += 1
                yield point
                if self._aims and self._trial % 2 and self._aimed(point):
                    yield point
                elif self._work > DESCENT_AFTER + 2 * self._downhill:
                    yield from self._descent(point, limit)
            self._charge(point)

    def _charge(self, point: Point) -> None:
        self._work += TRIAL + point.work
        spend(point.work // PARTS_PER_UNIT)

    def _descent(self, start: Point, limit: int) -> Iterator[Point]:
        """Narrow the gap of an inequality, a cell at a time, by strides that grow while it helps.

        This reaches what chance does not: a huge n, or a value very near the end of its range.
        """
        if self.step is None or self.step.sign in ("=", "!="):
            return
        values, least, stalls = {cell: start.values[cell] for cell in start.read}, None, 0
        strides = dict.fromkeys(values, Fraction(1))
        for cell in islice(cycle(strides), MAX_STRIDES):
            if self._work > limit or stalls > MAX_STALLS * len(strides):
                return
            moved = {**values, cell: values[cell] + strides[cell]}
            point = Point(start.draw, moved, BUDGET + self._work // 2)
            stalls += 1
            if self.assumptions.settle(point, self.step, self._rng):
                with suppress(Undefined, Unknown):
                    gap = rough(point.value(self.step.gap, {}))
                    if least is None or gap < least:
                        values, least, stalls = point.values, gap, 0
            self._charge(point)
            self._downhill += TRIAL + point.work
            if not stalls and least is not None and least <= 0:
                point.work = 0
                yield point
            strides[cell] *= Fraction(-1, 2) if stalls else 3
            if cell[0] in self.assumptions.integers:
                strides[cell] = Fraction(int(strides[cell]) or 2 * strides[cell])

    def _aimed(self, point: Point) -> bool:
        """Solve for a way to fail, since chance would never hit a single bad value."""
        with suppress(Undefined, Unknown):
            aim = self._violation(point, self._rng.choice(self._aims), {})
            return aim is not None and self.assumptions.settle(point, self.step, self._rng, aim)
        return False

    def _start(self, trial: int) -> Move:
        """Values for the integers: every small combination, mixed with ever larger ones."""
        sweeping = trial % 3 if trial < 20 else trial % 3 == 1
        if sweeping and (values := next(self._small, None)):
            return dict(zip(self._counts, map(Fraction, values), strict=False))
        return {cell: self._integer(trial) for cell in self._counts}

    def _integer(self, trial: int) -> Fraction:
        rng, chance = self._rng, self._rng.random()
        if chance < 0.1:
            return Fraction(-rng.randint(1, 3))
        if trial > 60 and chance < 0.15:
            return Fraction(int(rng.choice(self._written)) + rng.randint(-1, 1))
        if trial > 60 and chance < 0.25:
            return Fraction(int(2 ** rng.uniform(3, min(trial / 10, 24))))
        return Fraction(rng.randint(0, min(3 + trial // 25, 8)))

    def _drawing(self, trial: int) -> Callable[[Cell], Fraction]:
        rng = self._rng
        palettes: dict[str, Sequence[Fraction]] = {}
        nearby = [c + d for c in rng.choices(self._written, k=3) for d in _numbers("0 1/64 -1/64")]
        shared = _PALETTES[0] if trial < 6 else rng.choice([*_PALETTES, None, None, None, None])
        if trial > 20 and trial % 3 == 0 and self._allowed < trial // 10:
            return _balanced(rng, self.assumptions.integers)

        def draw(cell: Cell) -> Fraction:
            name = cell[0]
            if name not in palettes:
                palettes[name] = shared or rng.choice([*_PALETTES, nearby])
            value = rng.choice(palettes[name])
            return Fraction(round(value)) if name in self.assumptions.integers else value

        return draw

    def _violation(self, point: Point, claim: Proposition, indices: Indices) -> Constraint | None:
        """One way for the claim to fail, such as a zero denominator at one index."""
        if isinstance(claim, ForAll):
            span = Valuation(point.lookup, 1000).span(claim, indices)
            if not span:
                return None
            inner = {**indices, claim.index.name: Fraction(self._rng.choice(span))}
            return self._violation(point, claim.body, inner)
        if isinstance(claim, Either):
            claim = self._rng.choice((claim.first, claim.second))
        return Constraint(claim.negation, indices)

    def _refutes(self, point: Point) -> bool:
        """Whether the step fails at the point, which is allowed. If so, it is recorded."""
        assert self.step is not None
        try:
            left, right = (_side(point, each) for each in (self.step.left, self.step.right))
            defined = not any(isinstance(each, UndefinedAt) for each in (left, right))
            if defined and compare(left, self.step.sign, right):
                self.held += 1
                return False
            solved = {name.name: point.value(term, {}) for name, term in self._solutions.items()}
        except Unknown:
            return False
        values = {cell: point.values[cell] for cell in point.read}
        self.found = Refutation(values, left, right, solved)
        return True

    def confirm_at(self, cell: Cell, value: Value) -> None:
        """Keep what was found only if it is a witness also with that value, which is left out."""
        assert self.found is not None
        point = Point(lambda _: Fraction(0), {**self.found.values, cell: value}, 50 * BUDGET)
        was_solved_for, self.found = cell[0] in self.found.solved, None
        if was_solved_for:  # then it is not read from the point
            return
        with suppress(Undefined, Unknown):
            allowed = all(map(point.satisfies, self.assumptions.constraints(point, self.step)))
            if allowed and self._refutes(point) and self.found:
                self.found.values.pop(cell, None)

    def shrink(self) -> None:
        """Make what was found as small as possible: first the integers, then the rest."""
        limit = self._work + 300_000
        while found := self.found:
            for cell in sorted(found.values, key=self._integers_first):
                for point in self._simpler_at(cell):
                    if self._work > limit:
                        return
                    if self._better(point):
                        break
            if self.found is found and not self._smaller_afresh(found.values, limit):
                return

    def _smaller_afresh(self, values: Move, limit: int) -> bool:
        """A size one smaller may well need other data than the present one does."""
        sizes = {cell: values[cell] for cell in self._counts if cell in values}
        for cell in (cell for cell, size in sizes.items() if 1 < size <= MAX_REDRAWN):
            for _ in range(REDRAWS):
                start = {**sizes, cell: sizes[cell] - 1}
                if self._work < limit and self._better(Point(self._drawing(0), start)):
                    return True
        return False

    def _integers_first(self, cell: Cell) -> tuple[bool, Cell]:
        return cell[0] not in self.assumptions.integers, cell

    def _simpler_at(self, cell: Cell) -> Iterator[Point]:
        assert self.found is not None
        values, now = self.found.values, self.found.values.get(cell, Fraction(0))
        options = [*SIMPLEST, *(now.limit_denominator(10**k) for k in (0, 1, 2, 3, 6, 12))]
        if 0 < abs(now) < 1:
            options.append(Fraction(1, round(1 / now)))
        if cell[0] in self.assumptions.integers:
            whole = int(now)
            nearer = [whole - int(whole / 2**k) for k in range(1, min(whole.bit_length(), 40))]
            options = [*map(Fraction, [*range(min(abs(whole), 40)), -1, -2, *nearer])]
        for each in (each for each in dict.fromkeys(options) if _weight(each) < _weight(now)):
            yield Point(lambda _: Fraction(0), {**values, cell: each}, BUDGET + self._work // 3)

    def _better(self, point: Point) -> bool:
        best = self.found
        # An equation may have to be solved again, for another cell.
        if self.assumptions.settle(point, self.step, self._rng) and self._refutes(point):
            self.found = min(filter(None, (best, self.found)), key=self._size)
        self._charge(point)
        return self.found is not best

    def _size(self, found: Refutation) -> tuple[Fraction, Fraction]:
        sizes = [Fraction(0), Fraction(0)]
        for cell, value in found.values.items():
            sizes[self._integers_first(cell)[0]] += _weight(value)
        return sizes[0], sizes[1]


def _balanced(rng: Random, integers: set[str]) -> Callable[[Cell], Fraction]:
    """Rows in pairs of opposite sign. Other data in fractions can seldom be standardised."""
    palette, drawn = rng.choice(_BALANCED), dict[Cell, Fraction]()

    def draw(cell: Cell) -> Fraction:
        name, position = cell
        row = position[0] if position else 1
        pair = name, ((row + 1) // 2, *position[1:])
        value = drawn.setdefault(pair, rng.choice(palette)) * (1 if row % 2 else -1)
        return Fraction(round(value)) if name in integers else value

    return draw


def _small_tuples(length: int) -> Iterator[tuple[int, ...]]:
    """Of natural numbers, in order of their largest."""
    for size in range(1, 200):
        tuples = product(range(size + 1), repeat=length)
        yield from (values for values in tuples if size == 1 or size in values)


def _side(point: Point, term: Term) -> Value | UndefinedAt:
    try:
        return point.value(term, {})
    except UndefinedAt as error:
        return error


def _weight(value: Fraction) -> Fraction:
    return abs(value.numerator) + value.denominator - 1 + Fraction(value < 0, 2)
