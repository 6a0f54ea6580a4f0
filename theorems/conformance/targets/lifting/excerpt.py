"""Which top-level code is to be lifted."""

from dataclasses import dataclass

from theorems.conformance.targets.statements import Place
from theorems.contracts.signs import Feed


@dataclass(frozen=True)
class Excerpt:
    """The body of a `main` counts as top-level code."""

    feed: Feed
    scope: str | None = None  # the function whose body it is
    # The statement that does the work, and those that go on from it.
    places: tuple[Place, ...] = ()
    inputs: tuple[str, ...] = ()
    outputs: tuple[str, ...] = ()


class Unliftable(Exception):
    """The message says what is missing."""
