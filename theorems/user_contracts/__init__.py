"""`theorems.contract`: a contract made from a reference function and Hypothesis strategies.

It is an ordinary `Contract`, so the engine that checks ours checks it too.
"""

import inspect
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from hypothesis import strategies as st

from theorems.contracts.model import AS_RETURNED, Answer, Contract, Form, Suite, Vector
from theorems.outcome import UsageError
from theorems.user_contracts.inputs import Inputs
from theorems.user_contracts.laws import Reference, property_law, value_law
from theorems.vectors import document

_Function = TypeVar("_Function", bound=Callable[..., Any])
Strategy = st.SearchStrategy[Any]

PROBES = 4
VECTORS = 12


def contract(
    name: str,
    *,
    reference: Callable[..., Any],
    inputs: Mapping[str, Strategy] | Sequence[Strategy] | Strategy,
    tolerance: float = 0.0,
) -> "UserContract":
    """A contract whose first law is that an implementation returns what `reference` returns.

    `inputs` has a strategy for each parameter of the reference, by name or in order; or it is one
    strategy that draws them all. Inputs on which the reference raises, or returns NaN, are passed
    over. `tolerance` is an absolute difference that is allowed on top of rounding.
    """
    if not isinstance(name, str) or not re.fullmatch(r"[A-Za-z][\w-]*", name):
        raise UsageError(f'name is {name!r}; wanted letters, digits and "-", as in "trimmed-mean"')
    if not callable(reference):
        raise UsageError(f"reference is {reference!r}; wanted the function that is right")
    if not isinstance(tolerance, int | float) or not 0 <= tolerance < float("inf"):
        raise UsageError(f"tolerance is {tolerance!r}; wanted a number that is not negative")
    right = Reference(reference, Inputs(reference, inputs), tolerance)
    probes = right.answered(PROBES)
    notes = f"The answers are those of {right.name}. An array is given row by row."
    return UserContract(
        name,
        (inspect.getdoc(reference) or f"As {right.name} computes it.").partition("\n")[0],
        (Form(right.inputs.roles()),),
        AS_RETURNED,
        lambda takes: probes,
        (value_law(right),),
        signs=(),
        suite=Suite(notes, lambda: _vectors(right)),
        unshown=(),
        reference=right,
    )


def _vectors(reference: Reference) -> Iterator[Vector]:
    for number, case in enumerate(reference.answered(VECTORS), start=1):
        expected = reference.expected(case)
        answer = Answer("value", expected.rights[0].value, (), expected.scale, reference.tolerance)
        yield Vector(f"case-{number}", "Any other answer than the reference's.", case, [answer])


@dataclass(frozen=True, repr=False, kw_only=True)
class UserContract(Contract):
    reference: Reference

    def __repr__(self) -> str:
        return f"<Contract {self.name}: {', '.join(law.id for law in self.laws)}>"

    def law(self, function: _Function | None = None, /, **more: Strategy) -> Any:
        """Add a property. It takes the implementation first, and then any inputs by name.

        It returns two sides that must be equal, or a truth value; or it asserts. Its name is the
        law's, and its docstring the statement. `more` are strategies for further parameters.
        """
        if function is None:
            return lambda later: self.law(later, **more)
        law = property_law(self.reference, function, more)
        law = replace(law, id=f"{self.name}.{law.name}")
        # A notebook may run the cell again, with the law changed.
        vars(self)["laws"] = (*(each for each in self.laws if each.id != law.id), law)
        return function

    def vectors(self) -> dict[str, Any]:
        """Inputs with the reference's answers, as `theorems vectors` prints them."""
        return document(self)
