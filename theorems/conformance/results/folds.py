"""Reading a split into folds, however it is laid out, as (train, test) tuples of row numbers."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Sized
from itertools import chain, permutations
from numbers import Integral
from typing import Any

import numpy as np

from theorems.conformance.calls.calling import Caller
from theorems.conformance.results import fields
from theorems.conformance.results.fields import Access, Decoder, Place, Unreadable
from theorems.contracts.model import Case, Run
from theorems.contracts.names import words
from theorems.contracts.shared.layouts import ROW_BASE, row_count

Rows = tuple[int, ...]

_TEST_WORDS = {"test", "val", "valid", "validation", "holdout", "held", "te"}


def _is_records(part: Any) -> bool:
    """A list of (row, label), or of rows that end in their label."""
    return isinstance(part, list) and all(
        isinstance(record, tuple | list | np.ndarray)
        and len(record) == 2
        and np.all(np.ravel(record[0]) >= ROW_BASE)
        and (isinstance(record, tuple) or (np.ndim(record[1]) == 0 and record[1] < ROW_BASE))
        for record in part
    )


def _is_wrapped(part: Any) -> bool:
    """Indices as `np.where` gives them."""
    return isinstance(part, tuple) and len(part) == 1 and isinstance(part[0], np.ndarray)


def _numbers(part: Any) -> list[int]:
    """Indices, or the marks of rows, from a collection of either or from a mask."""
    try:
        if isinstance(part, slice):
            return list(range(part.start or 0, part.stop, part.step or 1))
        if _is_wrapped(part):
            part = part[0]
        if _is_records(part):
            part = [np.ravel(row) for row, _ in part]
        array = np.asarray(list(part) if isinstance(part, set | frozenset) else part)
        if array.dtype == bool:
            array = np.flatnonzero(array)
        marks = (array[:, 0] if array.ndim > 1 else array).astype(float)
        if marks.ndim == 1 and np.all(marks == np.round(marks)):
            return [int(mark) for mark in marks]
    except (TypeError, ValueError, IndexError):
        pass
    raise Unreadable(f"a fold holds {fields.summary(part)}, not indices or rows")


def _is_part(part: Any) -> bool:
    try:
        _numbers(part)
    except Unreadable:
        return False
    return True


def _entries(result: Any) -> list[Any]:
    if isinstance(result, Mapping):
        return list(result.values())
    if isinstance(result, str) or not hasattr(result, "__iter__"):
        raise Unreadable(f"it returns {fields.summary(result)}, not folds")
    return list(result)


def _holds_rows(part: Any) -> bool:
    return max(_numbers(part), default=0) >= ROW_BASE


def _parts_of(entry: Any) -> list[Place]:
    """Where one fold's entry has indices, rows or labels, also in ((X, y), (X, y))."""
    found = []
    for step in fields.parts(entry) or map(Access, range(len(entry))):
        part = step.taken(entry)
        if isinstance(part, tuple) and len(part) == 2 and all(isinstance(p, Sized) for p in part):
            found += [Place((step, Access(index))) for index in (0, 1)]
        else:
            found.append(Place((step,)))
    return [path for path in found if _is_part(path(entry))]


def _split_parts(entry: Any) -> list[Place]:
    """Of (X_train, X_test, y_train, y_test), only the rows can be recognised."""
    places = _parts_of(entry)
    return [place for place in places if _holds_rows(place(entry))] or places


def _label_places(entry: Any, case: Case) -> list[tuple[Place, Place]]:
    """Each part that holds rows, with the part of the same length that holds their labels."""
    if "y" not in case or not (isinstance(entry, tuple | list) or fields.parts(entry)):
        return []
    parts = {path: _numbers(path(entry)) for path in _parts_of(entry)}
    return [
        (rows, labels)
        for rows, labels in permutations(parts, 2)
        if _holds_rows(rows(entry))
        and len(parts[rows]) == len(parts[labels]) > 2
        and set(parts[labels]) <= {0, 1}
    ]


def _places(entry: Any, returns: Sequence[str]) -> tuple[Place | None, Place]:
    """Where in one fold's entry its training and test parts are."""
    if returns:
        named = {name: path for path, name in fields.declared(entry, returns).items()}
        return named.get("train"), named.get("test", Place())
    if not (places := _split_parts(entry)):
        raise Unreadable(f"a fold is {fields.summary(entry)}, not indices or rows")
    places.sort(key=lambda path: len(_numbers(path(entry))))
    test = next((p for p in places if _TEST_WORDS & set(words(p.name or ""))), places[0])
    if len(places) == 2 and test.name is None:
        smaller, larger = (len(_numbers(place(entry))) for place in places)
        if 2 * smaller > larger:  # too alike to go by size
            test = max(places, key=lambda path: path.steps[0].key)
    rest = [path for path in places if path != test]
    return (rest[-1] if rest else None), test


def _with_validation_part(entries: list[Any]) -> Callable[[Any], Any] | None:
    """Where each fold has a third part, to validate on. That counts among its training rows."""
    places = _split_parts(entries[0])

    def are_apart(parts: Iterable[Any]) -> bool:
        rows = list(chain.from_iterable(map(_numbers, parts)))
        return len(rows) == len(set(rows))

    if len(places) != 3 or not are_apart(place(entries[0]) for place in places):
        return None
    test = next((p for p in places[::-1] if are_apart(map(p, entries))), places[-1])
    rest = [place for place in places if place != test]
    return lambda found: [
        ([row for place in rest for row in _numbers(place(entry))], test(entry))
        for entry in _entries(found)
    ]


def _from_assignment(result: Any) -> list[tuple[None, Any]]:
    folds = [result[row] for row in sorted(result)] if isinstance(result, Mapping) else result
    return [(None, np.equal(folds, fold)) for fold in np.unique(folds)]


def _from_table(table: Any) -> list[tuple[None, Any]]:
    """A data frame that has been given a column for the fold, and perhaps shuffled."""
    named = [name for name in table.columns if "fold" in str(name).lower()]
    marks = [name for name in table.columns if (table[name] >= ROW_BASE).all()]
    if not (named and marks):
        raise Unreadable("it returns a table with no column for the fold")
    return [(None, rows[marks[0]].to_numpy()) for _, rows in table.groupby(named[0])]


def _has_parts(entry: Any) -> bool:
    """Whether one fold's entry holds several sets of rows, and is not itself the test rows."""
    if isinstance(entry, slice) or _is_records(entry) or _is_wrapped(entry):
        return False
    members = entry if isinstance(entry, tuple | list) else ()
    nested = any(
        _is_wrapped(each) or (isinstance(each, Sized) and len(each) != 1) for each in members
    )
    return nested or bool(fields.parts(entry))


def _layout(result: Any, case: Case, returns: Sequence[str]) -> tuple[str, Callable[[Any], Any]]:
    """A description, and a function from a result to its (train, test) parts."""
    if hasattr(result, "columns"):
        return "a table with each row's fold", _from_table
    entries = _entries(result)
    if not entries:
        raise Unreadable("it returns no folds")
    first = entries[0]
    if len(entries) == row_count(case) and np.isscalar(first):
        return "each row's fold", _from_assignment
    if np.isscalar(first):
        raise Unreadable("it returns one list of numbers, not folds")
    if len(entries) == 2 and all(
        isinstance(e, list) and len(e) > 2 and _is_part(e[0]) for e in entries
    ):
        text, paired = _layout(list(zip(*entries, strict=False)), case, returns)
        return f"lists of {text}", lambda found: paired(list(zip(*_entries(found), strict=True)))
    if all(
        type(e) is tuple and [isinstance(i, Integral) for i in e] == [True, True] for e in entries
    ):
        return "(start, stop) of each test fold", lambda found: [(None, range(*e)) for e in found]
    if not _has_parts(first):
        return "test folds", lambda found: [(None, entry) for entry in _entries(found)]
    if not returns and (three_way := _with_validation_part(entries)):
        return "training, validation and test parts", three_way
    train, test = _places(first, returns)
    if train is None:
        return "test folds", lambda found: [(None, test(entry)) for entry in _entries(found)]
    swapped = test.name is None and test.steps[0].key < train.steps[0].key
    text = "(test, train) pairs" if swapped else "(train, test) pairs"
    return text, lambda found: [(train(entry), test(entry)) for entry in _entries(found)]


def read_folds(caller: Caller, runs: Sequence[Run], returns: Sequence[str]) -> Decoder:
    text, split = _layout(runs[0]["result"], runs[0].case, returns)
    marks = [mark for _, test in split(runs[0]["result"]) for mark in _numbers(test)]
    by_value = max(marks, default=0) >= ROW_BASE

    in_entries = by_value and not hasattr(runs[0]["result"], "columns")
    labelled = _label_places(_entries(runs[0]["result"])[0], runs[0].case) if in_entries else []

    def rows(part: Any) -> Rows:
        return tuple(mark - ROW_BASE * by_value for mark in _numbers(part))

    def digest(result: Any, case: Case) -> dict[str, Any]:
        folds = [
            (None if train is None else rows(train), rows(test)) for train, test in split(result)
        ]
        labels = [
            (rows(part(entry)), _numbers(beside(entry)))
            for entry in _entries(result)
            for part, beside in labelled
        ]
        return {"folds": folds, "by_value": by_value, "labels": labels}

    quantities = frozenset({"folds", "labels"} if labelled else {"folds"})
    return Decoder(
        digest, quantities, fields.whole("folds", f"{text}, of {'rows' if by_value else 'indices'}")
    )
