"""The laws of a user's contract. Hypothesis draws their cases, and shrinks one that fails."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np
from hypothesis import strategies as st

from theorems.conformance.agreement import agrees, tolerance
from theorems.conformance.calls.calling import Interrupted
from theorems.contracts.model import (
    Case,
    Compare,
    Comparison,
    Expected,
    Inapplicable,
    Law,
    Raised,
    Right,
    Trial,
    exactly,
)
from theorems.formatting import shown
from theorems.outcome import UsageError
from theorems.sampling import examples_of, smallest
from theorems.user_contracts.inputs import EXAMPLES, Inputs


@dataclass(frozen=True)
class Reference:
    function: Callable[..., Any]
    inputs: Inputs
    tolerance: float

    @property
    def name(self) -> str:
        name = getattr(self.function, "__name__", "")
        return name if name.isidentifier() else "the reference"

    def result(self, case: Case) -> Any:
        in_order, by_name = self.inputs.called_with(case)
        try:
            with np.errstate(all="ignore"):
                result = self.function(*in_order, **by_name)
            finite = np.isfinite(_numbers(result)).all()
        except Exception as error:
            raise Inapplicable(f"{self.name} gives no numbers: {error!r}") from error
        if not finite:
            raise Inapplicable(f"{self.name} returns {result!r}")
        return result

    def expected(self, case: Case, right: Any = None) -> Expected:
        numbers = _numbers(self.result(case) if right is None else right)
        lengths = [len(value) for value in case.values() if isinstance(value, list)]
        scale = float(np.max(np.abs(numbers), initial=1.0))
        sizes = {"n": lengths[0]} if lengths else {}
        return Expected([Right(numbers, margin=self.tolerance)], scale, sizes=sizes)

    def answered(self, count: int) -> list[Case]:
        """So many of the drawn cases on which it answers, spread from the first to the last."""
        found, refusal = [], None
        for case in self.inputs.examples:
            try:
                self.result(case)
                found.append(case)
            except Inapplicable as reason:
                refusal = reason
        if refusal and len(found) < len(self.inputs.examples) / 4:
            raise UsageError(f"on most of the inputs, {refusal}")
        return found[:: max(len(found) // count, 1)][-count:]


def value_law(reference: Reference) -> Law:
    def compare(trial: Trial, case: Case) -> Iterator[Comparison]:
        right = reference.result(case)
        got = _like(right, trial.run(case)["value"])
        yield Comparison("value", got, reference.expected(case, right), quantity="value")

    statement = f"It returns what {reference.name} returns."
    return _law("value", statement, reference.inputs.cases, compare)


def property_law(
    reference: Reference, function: Any, more: Mapping[str, st.SearchStrategy[Any]]
) -> Law:
    inputs, name = reference.inputs, function.__name__.strip("_<>").replace("_", "-")
    wanted = [*inspect.signature(function).parameters]
    known = [*inputs.names, *more]
    if not wanted or wanted[0] in known or not {*known}.issuperset(wanted[1:]):
        raise UsageError(
            f"the law {name} must take the implementation first, and then any of: "
            + ", ".join(known)
        )
    if name == "value":
        raise UsageError("the law `value` is the comparison with the reference; name yours anew")

    def judged(answer: Callable[[Case], Any], case: Case) -> Comparison:
        def implementation(*in_order: Any, **by_name: Any) -> Any:
            given = inputs.signature.bind_partial(*in_order, **by_name).arguments
            if unknown := given.keys() - {*inputs.names}:
                raise UsageError(f"the law {name} passes {min(unknown)}, which is not in inputs")
            return answer({name: case[name] for name in inputs.names} | {**inputs.case(given)})

        try:
            said = function(implementation, *(inputs.value(each, case) for each in wanted[1:]))
        except AssertionError as failed:
            hint = str(failed).partition("\n")[0] or None
            return Comparison("the assertion", "fails", exactly("holds"), hint=hint)
        if isinstance(said, tuple) and len(said) == 2:
            left, right = said
            return Comparison("left side", _like(right, left), reference.expected(case, right))
        holds = said is None or bool(np.all(said))
        return Comparison("the property", "holds" if holds else "fails", exactly("holds"))

    def compare(trial: Trial, case: Case) -> Iterator[Comparison]:
        def answer(arguments: Case) -> Any:
            _like(reference.result(arguments), result := trial.run(arguments)["value"])
            return result

        try:
            # A law that is false of the reference would accuse every right implementation.
            if not _holds([judged(reference.result, case)]):
                raise Inapplicable(f"{reference.name} itself breaks it at {case}", undecided=True)
        except (Inapplicable, UsageError):
            raise
        except Exception as error:
            raise Inapplicable(f"the law raised {error!r} at {case}", undecided=True) from error
        yield judged(answer, case)

    further = st.fixed_dictionaries(dict(more)).map(inputs.case)
    cases = st.builds(lambda first, second: {**first, **second}, inputs.cases, further)
    statement = " ".join((inspect.getdoc(function) or name.replace("-", " ")).split())
    return _law(name, statement, cases, compare)


def _law(name: str, statement: str, drawn: st.SearchStrategy[Case], compare: Compare) -> Law:
    def cases(rng: Random, trial: Trial) -> list[Case]:
        def fails(case: Case) -> bool:
            with suppress(Inapplicable, Interrupted):
                try:
                    return not _holds(compare(trial, case))
                except Raised:
                    return True
            return False

        seed = rng.getrandbits(32)
        examples = examples_of(drawn, seed, EXAMPLES)
        least = smallest(drawn, fails, seed, EXAMPLES) if any(map(fails, examples)) else None
        return examples if least is None else [least, *examples]

    return Law(name, statement, cases, compare, shrinks=False)


def _holds(comparisons: Iterable[Comparison]) -> bool:
    return all(agrees(c.got, c.expected.rights[0], tolerance(c.expected, 0.0)) for c in comparisons)


def _numbers(result: Any) -> Any:
    """A number, or all those in a container as one flat list."""
    if isinstance(result, Mapping):
        result = [result[key] for key in sorted(result)]
    if isinstance(result, list | tuple):
        return [float(x) for part in result for x in np.ravel(_numbers(part))]
    if result is None or isinstance(result, str):
        raise TypeError(f"{result!r} is no number")
    array = np.asarray(result, float)
    return array.ravel().tolist() if array.ndim else float(array)


def _like(right: Any, got: Any) -> Any:
    """Its numbers, if it has the reference's form. Another form is a convention, not a fault."""

    def form(result: Any) -> object:
        if isinstance(result, Mapping):
            return sorted(result)
        return len(result) if isinstance(right, tuple) else isinstance(_numbers(result), list)

    with suppress(TypeError, ValueError):
        if form(got) == form(right):
            return _numbers(got)
    cause = f"it returns {shown(got)} where {shown(right)} is due, which is of another form"
    raise Inapplicable(cause, undecided=True)
