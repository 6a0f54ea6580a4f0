"""The laws that every contract with a numerical answer has: right values, and robustness."""

import dis
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from random import Random
from typing import Any

import numpy as np

from theorems.contracts.model import (
    Case,
    Cases,
    Compare,
    Comparison,
    Inapplicable,
    Law,
    Numbers,
    Run,
    Trial,
    exactly,
)

OFFSET = 1e9
# Changes what counts as right for one implementation, or raises `Inapplicable`.
Adjust = Callable[[Comparison, Trial, Case], Comparison]


def comparison(numbers: Numbers, run: Run, quantity: str) -> Comparison:
    expected = numbers.expect(run, quantity)
    got = run[quantity]
    got = expected.view(got) if expected.view else got
    power = next(each.error_bar for each in numbers.quantities if each.name == quantity)
    return Comparison(quantity.replace("_", " "), got, expected, quantity=quantity, error_bar=power)


def is_near(found: Comparison) -> bool:
    """Whether some right answer is within its margin, or a thousandth."""
    return any(
        np.shape(found.got) == np.shape(right.value)
        and np.allclose(found.got, np.array(right.value, float), 1e-3, right.margin)
        for right in found.expected.rights
    )


def value_law(
    numbers: Numbers,
    cases: Cases,
    quantity: str,
    statement: str,
    claim: str | None = None,
    adjust: Adjust = lambda found, trial, case: found,
) -> Law:
    return Law(
        quantity.replace("_", "-"),
        statement,
        cases,
        lambda trial, case: [adjust(comparison(numbers, trial.run(case), quantity), trial, case)],
        claim,
        # Handing back the statistic of the data shows nothing about the method.
        kind="structure" if quantity == "observed" else "value",
        quantity=quantity,
    )


def every_value(numbers: Numbers, hint: str) -> Compare:
    def compare(trial: Trial, case: Case) -> Iterator[Comparison]:
        returned = [each.name for each in numbers.quantities if trial.returns(each.name)]
        if not returned:
            raise Inapplicable("no returned value could be read")
        for quantity in returned:
            yield replace(comparison(numbers, trial.run(case), quantity), hint=hint)

    return compare


def _varied(cases: Cases, change: Callable[[Case], Case], count: int = 4) -> Cases:
    def varied(rng: Random, trial: Trial) -> Iterator[Case]:
        every = list(cases(rng, trial))
        return map(change, every[:: max(len(every) // count, 1)])

    return varied


def _robustness(name: str, statement: str, cases: Cases, compare: Compare, **more: Any) -> Law:
    return Law(name, statement, cases, compare, kind="robustness", **more)


def precision(numbers: Numbers, cases: Cases) -> Law:
    hint = "The answer is rounded, or computed in single precision. Round only to display it."
    statement = "The answer has the full precision of float64."
    return _robustness("precision", statement, _varied(cases, dict, 8), every_value(numbers, hint))


def _mapped(change: Callable[[float], float], values: Any) -> Any:
    return (
        [_mapped(change, each) for each in values] if isinstance(values, list) else change(values)
    )


def number_types(numbers: Numbers, cases: Cases, *roles: str) -> tuple[Law, ...]:
    """Laws for real-valued input in `roles`: as integers, as float32 and far from zero."""

    def law(
        name: str, statement: str, change: Callable[[float], float], dtype: str, hint: str
    ) -> Law:
        def changed(case: Case) -> Case:
            values = {role: _mapped(change, case[role]) for role in roles if role in case}
            return {**case, **values, "dtype": dtype}

        def drawn(rng: Random, trial: Trial) -> list[Case]:
            found = list(_varied(cases, changed)(rng, trial))
            # A mean of integers is a float. A sum hands their type on to the code that uses it.
            summed = dtype == "int64" and trial.takes("recording")
            return [*found, {**found[0], "statistic": "sum"}] if summed else found

        found = _robustness(name, statement, drawn, every_value(numbers, hint))
        return replace(found, after="precision", needs_python=dtype == "float32")

    integers = law(
        "integer-input",
        "Integers give the same answer as the equal floats.",
        lambda value: round(8 * value),
        "int64",
        "An array with the input's type holds the results. Convert the input to float.",
    )

    def on_integers(trial: Trial, case: Case) -> Iterable[Comparison]:
        if trial.run(case).error is not None:
            raise Inapplicable("it does not accept integers")
        if not all(map(is_near, integers.compare(trial, {**case, "dtype": "float64"}))):
            raise Inapplicable("its answer on the equal floats is not the known one")
        return integers.compare(trial, case)

    return (
        # Counts and ratings are ordinary input, so a wrong answer on them is a violation.
        # It is skipped after the failure of any law, since every name starts with "".
        replace(integers, compare=on_integers, kind="structure", after=""),
        law(
            "float32-input",
            "float32 input gives the same answer as the equal float64.",
            lambda value: round(8 * value) / 8,
            "float32",
            "It computes in the input's float32. Convert the input to float64 first.",
        ),
        law(
            "large-offset",
            "The answer stays accurate when a billion is added to the data.",
            lambda value: value + OFFSET,
            "float64",
            "Large squares cancel, as in mean(x**2) - mean(x)**2. Subtract the mean first.",
        ),
    )


def input_unchanged(cases: Cases) -> Law:
    def compare(trial: Trial, case: Case) -> Iterator[Comparison]:
        run = trial.run(case)
        if run.error is not None:
            raise Inapplicable("it declined the input")
        hint = "It sorts, shuffles or writes into its argument. Work on a copy."
        yield Comparison(
            "arguments changed", ", ".join(run.changed) or "none", exactly("none"), hint=hint
        )

    statement = "The caller's data is left as it was."
    return _robustness(
        "input-unchanged", statement, _varied(cases, dict), compare, needs_python=True
    )


def outcome_of(run: Run) -> str:
    """Everything that was seen of a run, in a form that is equal only if the runs agree."""
    return repr((dict(run.answer), run.samples, run.fits))


def same_seed(cases: Cases) -> Law:
    def seeded(rng: Random, trial: Trial) -> Iterator[Case]:
        if not trial.takes("seed"):
            raise Inapplicable("it takes no seed")
        for index, case in enumerate(islice(cases(rng, trial), 3)):
            yield {**case, "seed": 0} if index == 2 else case

    def compare(trial: Trial, case: Case) -> Iterator[Comparison]:
        runs = [trial.run(case), trial.run({**case, "global_seed": case["seed"] + 1})]
        yield Comparison(
            "different outcomes of two calls with one seed",
            len(set(map(outcome_of, runs))),
            exactly(1),
            hint="Some draws come from a generator that the seed does not reach. "
            "A test such as `if seed:` also drops the seed 0.",
        )

    return _robustness("same-seed", "One seed gives one answer.", seeded, compare)


def declines(run: Run) -> bool:
    """Whether the code raised on purpose, and did not just hand numpy or `int` a NaN."""
    trace = run.error.__traceback__ if run.error and run.refused else None
    while trace and trace.tb_next:
        trace = trace.tb_next
    if trace is None:
        return False
    package = trace.tb_frame.f_globals.get("__name__", "").partition(".")[0]
    instruction = dis.opname[trace.tb_frame.f_code.co_code[trace.tb_lasti]]
    return instruction == "RAISE_VARARGS" and package not in ("numpy", "statistics")


def draw_seed(rng: Random) -> int:
    return rng.randrange(1, 10_000)
