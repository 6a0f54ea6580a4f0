"""Robustness laws for the same numbers in another container: a Series, a column, a masked array.

No implementation has to accept these. The laws warn only where one is accepted and then misread,
by comparing the answer with the implementation's own answer on the plain input.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from importlib import import_module
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from theorems.contracts.model import (
    Case,
    Cases,
    Comparison,
    Expected,
    Inapplicable,
    Law,
    Right,
    Trial,
    exactly,
)

Probes = Callable[[Callable[[str], bool]], Sequence[Case]]

_FIRST_LABEL, _HIDDEN = 100, 1000.0
# Indexing a Series is slow, and two answers can be compared after any number of resamples.
_MOST_RESAMPLES = 60

# Reports and pasted tests store these words, so they cannot be changed.
SERIES = "a Series"
OFFSET_SERIES = f"a Series indexed from {_FIRST_LABEL}"
COLUMN = "targets of shape (n, 1)"
MASKED = f"a masked array, with a last row of {_HIDDEN:.0f} under the mask"
_NOUNS = {OFFSET_SERIES: "a Series", COLUMN: "a column", MASKED: "a masked array"}
# The arguments that each container holds.
_ROLES = {
    SERIES: ("data", "y", "y_train", "y_test", "truth"),
    OFFSET_SERIES: ("data", "y", "y_train", "y_test", "truth"),
    COLUMN: ("y", "y_test", "truth"),
    MASKED: ("data",),
}


@cache
def _pandas() -> Any:
    """Imported even if the implementation has not, so that no outcome depends on import order."""
    try:
        return import_module("pandas")
    except Exception:  # the user's own files come first on the path, and may hide what it needs
        return None


def held(role: str, array: NDArray[Any], case: Case) -> Any:
    """The argument in the container that the case asks for, if any."""
    container = case.get("container", "")
    if role not in _ROLES.get(container, ()):
        return array
    if container == COLUMN:
        return array[:, None]
    if container == MASKED:
        return np.ma.array(np.append(array, _HIDDEN), mask=[False] * len(array) + [True])
    first = _FIRST_LABEL if container == OFFSET_SERIES else 0
    return _pandas().Series(array, index=range(first, first + len(array)))


def _cases(probes: Probes, container: str) -> Cases:
    def draw(rng: Random, trial: Trial) -> Iterator[Case]:
        case = dict(probes(trial.takes)[0])
        if not any(role in case for role in _ROLES[container]):
            raise Inapplicable("it takes no such argument")
        if not trial.takes("arrays"):
            raise Inapplicable("it does not take flat arrays")
        if "n_resamples" in case:
            case["n_resamples"] = min(case["n_resamples"], _MOST_RESAMPLES)
        yield {**case, "container": container}

    return draw


def _plain(case: Case) -> Case:
    return {role: value for role, value in case.items() if role != "container"}


def _alike(trial: Trial, case: Case, plain: Sequence[Case], hint: str) -> Iterator[Comparison]:
    """The answer on the case is that on one of the plain ones."""
    run, references = trial.run(case), [trial.run(each) for each in plain]
    declined = Inapplicable(f"it does not accept {_NOUNS[case['container']]}")
    if any(each.error or not _is_finite(each.answer) for each in references):
        raise declined
    if isinstance(run.error, KeyError):  # a position was taken for a label
        yield Comparison("outcome", "KeyError", exactly("an answer"), hint=hint)
    if run.error is not None:
        raise declined
    if run.answer != references[0].answer != trial.run({**plain[0], "repeat": 1}).answer:
        raise Inapplicable("two calls with one seed differ, so two containers cannot be compared")
    for quantity, got in run.answer.items():
        rights = [Right(each[quantity]) for each in references]
        scale = max(float(np.abs(right.value).max(initial=1)) for right in rights)
        yield Comparison(quantity.replace("_", " "), got, Expected(rights, scale), hint=hint)


def _is_finite(answer: Case) -> bool:
    return all(np.isfinite(value).all() for value in answer.values())


def _law(
    name: str,
    statement: str,
    cases: Cases,
    plain: Callable[[Case], Sequence[Case]],
    hint: str,
) -> Law:
    def compare(trial: Trial, case: Case) -> Iterator[Comparison]:
        return _alike(trial, case, plain(case), hint)

    return Law(name, statement, cases, compare, kind="robustness", shrinks=False, needs_python=True)


def series_index(probes: Probes) -> Law:
    def plain(case: Case) -> list[Case]:
        if _pandas() is None:
            raise Inapplicable("pandas cannot be imported")
        return [{**case, "container": SERIES}]

    return _law(
        "series-index",
        "If it takes a pandas Series, the index makes no difference.",
        _cases(probes, OFFSET_SERIES),
        plain,
        "It works on a pandas Series only if that is indexed from 0. Use np.asarray first.",
    )


def column_targets(probes: Probes) -> Law:
    return _law(
        "column-targets",
        "Targets in a column give the same answer as flat ones, or are refused.",
        _cases(probes, COLUMN),
        lambda case: [_plain(case)],
        "Targets of shape (n, 1) broadcast against flat predictions. Use np.ravel first.",
    )


def masked_input(probes: Probes) -> Law:
    return _law(
        "masked-input",
        "A masked row is left out throughout, counted throughout, or refused.",
        _cases(probes, MASKED),
        lambda case: [_plain(case), {**_plain(case), "data": [*case["data"], _HIDDEN]}],
        "On a masked array, some steps honour the mask and others drop it. Use np.ma.compressed.",
    )
