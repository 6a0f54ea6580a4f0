"""Exact linear feasibility: non-negative weights that mix given columns into a target."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction

from theorems.proving.effort import spend

Column = Mapping[Hashable, Fraction]


def mixture(columns: Sequence[Column], target: Hashable) -> dict[int, Fraction] | None:
    """Weights >= 0, by column number, that give 1 in the target row and 0 in every other."""
    by_row: dict[Hashable, dict[int, Fraction]] = defaultdict(dict)
    for number in _usable(columns, target):
        for key, entry in columns[number].items():
            by_row[key][number] = entry
    if target not in by_row:
        return None
    cost = by_row.pop(target)
    # Every other row has 0 on its right, so any of its columns can enter the basis at no cost.
    rows = list(by_row.values())
    basis: dict[int, dict[int, Fraction]] = {}
    while rows:
        row = min(rows, key=len)
        rows = [other for other in rows if other is not row]
        if row:
            entering = min(row)
            _pivot(row, entering, [cost, *rows, *basis.values()])
            basis[entering] = row
    # The weights form a cone: the target is reached once a useful column is not blocked.
    while useful := [k for k, entry in cost.items() if entry > 0]:
        entering = min(useful)  # Bland's rule, which cannot cycle
        blocking = [k for k, row in basis.items() if row.get(entering, 0) > 0]
        if not blocking:
            weight = 1 / cost[entering]
            others = {k: -row[entering] * weight for k, row in basis.items() if entering in row}
            return {entering: weight, **others}
        row = basis.pop(min(blocking))
        _pivot(row, entering, [cost, *basis.values()])
        basis[entering] = row
    return None


def _usable(columns: Sequence[Column], target: Hashable) -> list[int]:
    """Drop each column with an entry that no other column could cancel."""
    signs = [
        [(key, entry.numerator > 0) for key, entry in column.items() if key != target]
        for column in columns
    ]
    numbers = list(range(len(columns)))
    while True:
        cancels = {(key, not positive) for k in numbers for key, positive in signs[k]}
        kept = [k for k in numbers if cancels.issuperset(signs[k])]
        if len(kept) == len(numbers):
            return kept
        numbers = kept


def _pivot(row: dict[int, Fraction], column: int, others: list[dict[int, Fraction]]) -> None:
    spend(1 + len(row) * sum(column in other for other in others) // 100)
    scale = row[column]
    for k in row:
        row[k] /= scale
    for other in others:
        if factor := other.get(column):
            for k, entry in row.items():
                if value := other.get(k, 0) - factor * entry:
                    other[k] = value
                else:
                    del other[k]
