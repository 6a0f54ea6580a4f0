"""A checked proof as lines for a reader."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

from theorems.kernel.propositions import Proposition
from theorems.kernel.terms import Term


@dataclass(frozen=True)
class Step:
    proposition: Proposition
    reason: str


@dataclass(frozen=True)
class Link:
    sign: str
    term: Term
    reason: str


@dataclass(frozen=True)
class Chain:
    start: Term
    links: tuple[Link, ...]


@dataclass(frozen=True)
class Block:
    """A part with assumptions or a goal of its own: an induction, its step, one case."""

    heading: str
    goal: Proposition | None
    assumptions: tuple[Proposition, ...]
    lines: tuple[Line, ...]


Line: TypeAlias = Step | Chain | Block


def mathematics(lines: Iterable[Line]) -> Iterator[Term | Proposition]:
    """Every term and proposition that the lines display."""
    for line in lines:
        match line:
            case Step(proposition):
                yield proposition
            case Chain(start, links):
                yield from (start, *(link.term for link in links))
            case Block(_, goal, assumptions, inner):
                yield from (*assumptions, *([] if goal is None else [goal]), *mathematics(inner))
