"""Which variants still explain every example. A profile is one variant for each choice."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, reduce
from itertools import compress, product
from operator import and_, or_
from typing import Self

from theorems.contracts.model import Contract, Right
from theorems.outcome import UsageError, unknown_name


@dataclass(frozen=True)
class Profiles:
    """A set of profiles, as the bits of a number: a contract may have thousands."""

    every: Sequence[frozenset[str]]  # the most usual first
    with_variant: Mapping[str, int]  # the bits of those that have it
    bits: int

    def __bool__(self) -> bool:
        return bool(self.bits)

    def __iter__(self) -> Iterator[frozenset[str]]:
        return compress(self.every, map(int, reversed(f"{self.bits:b}")))

    @property
    def most_usual(self) -> Self:
        return replace(self, bits=self.bits & -self.bits)

    def having(self, *alternatives: Iterable[str]) -> Self:
        """Those that have all the variants of some alternative."""
        masks = ([self.with_variant.get(name, 0) for name in names] for names in alternatives)
        return replace(self, bits=reduce(or_, (reduce(and_, m, self.bits) for m in masks), 0))

    def accepting(self, rights: Iterable[Right]) -> Self:
        """Those under which one of these answers is right."""
        return self.having(*(right.variants for right in rights))


@cache
def _every_profile(*choices: tuple[str, ...]) -> Profiles:
    every = list(map(frozenset, product(*choices)))
    with_variant = {
        name: sum(1 << place for place, profile in enumerate(every) if name in profile)
        for choice in choices
        for name in choice
    }
    return Profiles(every, with_variant, 2 ** len(every) - 1)


def pinned(contract: Contract, names: Iterable[str], promised: Iterable[str] = ()) -> Profiles:
    """What a name has `promised` holds too, unless another variant is pinned for that choice."""
    known = {name.lower(): name for choice in contract.variants for name in choice}
    chosen = set()
    for name in names:
        if not known:
            raise UsageError(f"the contract {contract.name!r} has no variants")
        if name.lower() not in known:
            raise unknown_name("variant", name, known.values())
        chosen.add(known[name.lower()])
    profiles = _every_profile(*map(tuple, contract.variants)).having(chosen)
    if not profiles:
        raise UsageError(f"the variants {' and '.join(sorted(chosen))} exclude each other")
    for any_of in promised:
        profiles = profiles.having(*([name] for name in any_of.split())) or profiles
    return profiles


def named(contract: Contract, profiles: Profiles, mentioned: set[str]) -> tuple[str, ...]:
    """For each choice that an example bore on, the most usual variant that explains them all."""
    usual = next(iter(profiles)) & mentioned
    settled = [c for c in contract.variants if not all(profiles.having([name]) for name in c)]
    return tuple(name for choice in settled for name in choice if name in usual)
