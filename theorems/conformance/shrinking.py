"""Making a failing case small, while the fault stays the same."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from theorems.contracts.model import Case, Contract

Found = TypeVar("Found")


def smaller(contract: Contract, case: Case) -> Iterator[Case]:
    # Counts first, since they make every later attempt cheaper.
    for role in sorted(contract.roles.values(), key=lambda role: role.kind == "array"):
        for step in role.shrinks if role.key in case else ():
            yield from step(case, contract.fewest_rows)


def shrink(
    contract: Contract,
    case: Case,
    found: Found,
    fails: Callable[[Case], Found | None],
    attempts: int,
) -> Found:
    """Take the first smaller case that still fails, until none does or the attempts are spent."""
    tried = [case]
    progress = True
    while progress:
        progress = False
        for candidate in smaller(contract, case):
            if len(tried) > attempts:
                return found
            if candidate in tried:
                continue
            tried.append(candidate)
            if (again := fails(candidate)) is not None:
                case, found, progress = candidate, again, True
                break
    return found
