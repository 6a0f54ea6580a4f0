"""Similarity as a count of shared predicates, as in the ugly duckling theorem."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np

from estimators import checks

MAX_ATOMS = 24

Predicate: TypeAlias = Callable[[Any], object] | Iterable[Any]


def shared_predicates(
    patterns: int | Iterable[Any],
    first: Any,
    second: Any,
    *,
    rank: int | None = None,
    predicates: Iterable[Predicate] | None = None,
    closure: bool = False,
) -> int:
    """Count the predicates that hold of both ``first`` and ``second``, by going through them all.

    ``patterns`` lists distinct patterns, or is their number d, meaning 0 to d - 1. A predicate is
    the set of patterns it holds of, and its rank is the size of that set. By default all 2^d
    count, for d up to 24. ``predicates`` names a family instead, as sets or as functions of a
    pattern; ``closure`` adds all that "and", "or" and "not" make of it.
    """
    if rank is not None:
        checks.integer(rank, "rank", minimum=0)
    checks.flag(closure, "closure")
    if isinstance(patterns, Integral):
        patterns = range(checks.integer(patterns, "patterns"))
        if predicates is None:
            _check_size(len(patterns))
    universe = _universe(patterns)
    pair = {_member(first, universe, "first"), _member(second, universe, "second")}
    if predicates is None:
        return _count_unions({key: key for key in universe}, pair, rank)
    family = list({_extension(predicate, universe) for predicate in predicates})
    if not closure:
        return sum(pair <= members and rank in (None, len(members)) for members in family)
    # Patterns that no predicate tells apart form an atom; the closure is all unions of atoms.
    return _count_unions({key: tuple(key in p for p in family) for key in universe}, pair, rank)


def _count_unions(atom_of: dict[Hashable, Any], pair: set[Hashable], rank: int | None) -> int:
    sizes = Counter(atom_of.values())
    _check_size(len(sizes))
    needed = {atom_of[key] for key in pair}
    # An entry per union. Each atom doubles the list: the unions without it, then those with it.
    holds, ranks = np.ones(1, dtype=bool), np.zeros(1, dtype=np.min_scalar_type(len(atom_of)))
    for atom, size in sizes.items():
        holds = np.concatenate([holds & (atom not in needed), holds])
        ranks = np.concatenate([ranks, ranks + size])
    return int(np.count_nonzero(holds if rank is None else holds & (ranks == rank)))


def _check_size(atoms: int) -> None:
    if atoms > MAX_ATOMS:
        raise ValueError(
            f"patterns must have at most {MAX_ATOMS} that predicates tell apart, since d of them "
            f"make 2^d predicates, got {atoms}"
        )


def _key(pattern: Any) -> Hashable:
    """A row of features is the same pattern as a list, a tuple or an array."""
    key: Hashable = pattern
    return tuple(map(_key, pattern)) if isinstance(pattern, list | tuple | np.ndarray) else key


def _universe(patterns: Any) -> dict[Hashable, Any]:
    if not isinstance(patterns, Iterable):
        raise TypeError(checks.must_be("patterns", "a number or a list of patterns", patterns))
    universe = {}
    for pattern in np.asarray(patterns) if hasattr(patterns, "iloc") else patterns:
        if _key(pattern) in universe:
            raise ValueError(f"patterns must be distinct, got {checks.show(pattern)} twice")
        universe[_key(pattern)] = pattern
    return universe


def _member(pattern: Any, universe: dict[Hashable, Any], name: str) -> Hashable:
    if _key(pattern) not in universe:
        raise ValueError(checks.must_be(name, f"among {checks.show(list(universe))}", pattern))
    return _key(pattern)


def _extension(predicate: Predicate, universe: dict[Hashable, Any]) -> frozenset[Hashable]:
    if callable(predicate):
        return frozenset(key for key, pattern in universe.items() if predicate(pattern))
    if not isinstance(predicate, Iterable):
        raise TypeError(checks.must_be("each of predicates", "a set or a function", predicate))
    return frozenset(_member(p, universe, "a member of a predicate") for p in predicate)
