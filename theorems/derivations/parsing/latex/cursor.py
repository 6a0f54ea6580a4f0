"""Moving through the symbols of a formula, with what the document shows of its notation."""

import itertools
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TypeVar

from theorems.derivations.limits import MAX_DEPTH, MAX_FORMULA, NotUnderstood
from theorems.derivations.parsing.latex.symbols import CLOSING, OPENING, Glyph, source_of
from theorems.derivations.parsing.tree import (
    Ambiguity,
    Caveat,
    CaveatKind,
    Declared,
    Expression,
    Usage,
)

Run = Sequence[Glyph]
_Result = TypeVar("_Result")


def outermost(run: Run) -> Iterator[tuple[int, Glyph]]:
    """The symbols outside all brackets, with their positions. Opening brackets are among them."""
    depth = 0
    for position, symbol in enumerate(run):
        if depth <= 0:
            yield position, symbol
        if symbol.kind == "mark":
            depth += (symbol.text in OPENING) - (symbol.text in CLOSING)


def split(run: Run, separators: Collection[str]) -> tuple[list[Run], list[str]]:
    """The pieces, and the separators between them."""
    cuts = [(k, s.text.strip()) for k, s in outermost(run) if _separates(s, separators)]
    edges = [-1, *(k for k, _ in cuts), len(run)]
    return [run[a + 1 : b] for a, b in itertools.pairwise(edges)], [t for _, t in cuts]


def _separates(symbol: Glyph, separators: Collection[str]) -> bool:
    return symbol.kind in ("mark", "text") and symbol.text.strip() in separators


def has(run: Run, marks: Collection[str]) -> bool:
    return any(_separates(symbol, marks) for _, symbol in outermost(run))


def is_enclosed(run: Run, *brackets: str) -> bool:
    """Whether it is one pair of those brackets, with what they hold."""
    return bool(run) and run[0].text in brackets and len([*outermost(run)]) == 1


def texts(run: Run) -> list[str]:
    return [symbol.text for symbol in run]


class Cursor:
    """`document` and `formula` are how names are used there, as the first pass found."""

    def __init__(self, declared: Declared, document: Usage, formula: Usage, line: int) -> None:
        self.declared, self.document, self.formula, self.line = declared, document, formula, line
        self.flipped: Collection[Ambiguity] = ()  # those to be read in the less likely way
        self.stating = False  # whether it reads a declaration
        self.seen = Usage()
        self.ambiguities: dict[Ambiguity, None] = {}
        self.caveats: dict[Caveat, None] = {}
        self.bound: list[str] = []  # indices and parameters
        self.arguments: set[str] = set()  # those parameters that stand in round brackets
        self.run: Run = ()
        self.position = 0
        self.bars: list[str] = []  # that are open in the present run
        self._depth = self._work = 0

    def within(self, run: Run, read: Callable[[], _Result]) -> _Result:
        """Read the whole of another run."""
        before = self.run, self.position, self.bars
        self.run, self.position, self.bars = run, 0, []
        try:
            result = self.deeper(read)
            if self.next is not None:
                raise self.unexpected()
            return result
        finally:
            self.run, self.position, self.bars = before

    def deeper(self, read: Callable[[], _Result]) -> _Result:
        self._work += 1
        if self._depth >= 2 * MAX_DEPTH or self._work > 2 * MAX_FORMULA:
            raise self.error(f"it is nested more than {MAX_DEPTH} deep")
        self._depth += 1
        try:
            return read()
        finally:
            self._depth -= 1

    @contextmanager
    def binding(self, names: Iterable[str]) -> Iterator[None]:
        outer, self.bound = self.bound, [*self.bound, *names]
        try:
            yield
        finally:
            self.bound = outer

    @contextmanager
    def looking_ahead(self) -> Iterator[None]:
        start = self.position
        try:
            yield
        finally:
            self.position = start

    @property
    def next(self) -> Glyph | None:
        return self.run[self.position] if self.position < len(self.run) else None

    def sees(self, *marks: str, ahead: int = 0) -> bool:
        position = self.position + ahead
        return position < len(self.run) and self.run[position].text in marks

    def take(self, *marks: str) -> Glyph | None:
        return self.advance() if self.sees(*marks) else None

    def advance(self) -> Glyph:
        if (symbol := self.next) is None:
            raise self.unexpected()
        self.position += 1
        self.line = symbol.place.line
        return symbol

    def ahead(self, *ends: str) -> Run:
        """The symbols from here to the first of those marks outside brackets, or to the end."""
        return split(self.run[self.position :], ends)[0][0]

    def bracket(self) -> Run:
        """What the bracket that opens here holds."""
        opening, start, depth = self.advance(), self.position, 1
        while depth and self.next is not None:
            symbol = self.advance()
            depth += (symbol.text in OPENING) - (symbol.text in CLOSING)
        if depth or self.run[self.position - 1].text != OPENING[opening.text]:
            raise self.error(f"a {opening.source} has no bracket to match it")
        return self.run[start : self.position - 1]

    def peek_bracket(self) -> Run:
        with self.looking_ahead():
            return self.bracket()

    def argument(self) -> Run:
        """A group, or one symbol."""
        return self.bracket() if self.sees("{") else [self.advance()]

    def source_from(self, start: int) -> str:
        return source_of(self.run[start : self.position])

    def quoted(self, start: int, expression: Expression) -> Expression:
        return replace(expression, source=self.source_from(start))

    def caveat(self, kind: CaveatKind, text: str) -> None:
        self.caveats[Caveat(kind, text)] = None

    def prefers(self, question: str, *, settled: bool) -> bool:
        """Whether to take the likelier of two readings."""
        ambiguity = Ambiguity(question, settled)
        self.ambiguities[ambiguity] = None
        return ambiguity not in self.flipped

    def error(self, problem: str) -> NotUnderstood:
        return NotUnderstood(self.line, problem)

    def unexpected(self) -> NotUnderstood:
        if self.next is not None:
            return self.error(f"{self.next.source} is not understood here")
        return self.error(f"something is missing after {source_of(self.run[-3:]) or 'a sign'}")
