"""Which variants still explain every example. A profile is one variant for each choice."""

from collections.abc import Iterable, Sequence
from itertools import product

from theorems.contracts.model import Contract, Right
from theorems.outcome import UsageError, unknown_name

Profiles = tuple[frozenset[str], ...]  # the most usual first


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
    profiles = tuple(p for p in map(frozenset, product(*contract.variants)) if chosen <= p)
    if not profiles:
        raise UsageError(f"the variants {' and '.join(sorted(chosen))} exclude each other")
    for any_of in map(str.split, promised):
        profiles = tuple(p for p in profiles if not p.isdisjoint(any_of)) or profiles
    return profiles


def following(profiles: Profiles, rights: Iterable[Right]) -> Profiles:
    """The profiles under which one of these answers is right."""
    demands = {frozenset(right.variants) for right in rights}
    if frozenset() in demands:
        return profiles
    return tuple(profile for profile in profiles if any(demand <= profile for demand in demands))


def named(contract: Contract, profiles: Profiles, mentioned: Iterable[str]) -> Sequence[str]:
    """For each choice that an example bore on, the most usual variant that explains them all."""
    seen = set(mentioned)
    return [
        name
        for choice in contract.variants
        for name in choice
        if name in profiles[0]
        and name in seen
        and not all(any(n in p for p in profiles) for n in choice)
    ]
