"""`theorems.claim`: a user's statement in sympy, proved by search and tested against their code."""

import inspect
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from theorems.claims.core.checks import Check, Checks, compare
from theorems.claims.core.claim import Claim, Source
from theorems.claims.core.evidence import KernelProof, Property, Refuted
from theorems.claims.core.page import STATED, Draft
from theorems.claims.core.statement import Statement
from theorems.claims.verification import verify
from theorems.derivations.arguments import EXPECTED, arguments
from theorems.derivations.sympy_goals import SympyProblem, claims, decided, listed, translated
from theorems.expressions.printing import text
from theorems.expressions.walk import binders, subterms
from theorems.kernel.terms import Apply, Array, Term, Variable
from theorems.outcome import UsageError
from theorems.proving.calculation import Checked, Result, Stuck
from theorems.proving.lemmas.library import library
from theorems.proving.transcript import Step

_Function = TypeVar("_Function", bound=Callable[..., Any])

# Of the larger of 1 and the value. Inputs are a few small numbers, so rounding stays far below it.
TOLERANCE = 1e-9


def claim(
    id: str,
    title: str,
    goal: Any,
    *,
    given: Iterable[Any] = (),
    via: Iterable[Any] = (),
    use: Iterable[Any] = (),
    words: str = "",
) -> "UserClaim":
    """State a claim, with the arguments of `prove`. Nothing is proved until it is verified.

    The id is a topic and a name, such as "mine.shortcut". `words` say what it means.
    """
    if not isinstance(id, str) or not re.fullmatch(r"[\w-]+(\.[\w-]+)*", id):
        raise UsageError(
            f'id is {id!r}; wanted letters, digits, "-" and ".", as in "mine.shortcut"'
        )
    if not isinstance(title, str) or not isinstance(words, str):
        raise UsageError(f"the title and the words of {id} must be text")
    problem = translated(goal, listed(given), listed(via), claims(use))
    statement = Statement(" ".join((words or title).split()), problem.given, problem.goals)
    proof = KernelProof(_Search(id, problem.given, problem.goals, print, library, problem))
    used = tuple(map(Draft, problem.cited))
    stated = UserClaim(Claim(id, title, Source(), statement, (proof,), used, None), problem)
    if (so_far := STATED.get()) is not None:
        so_far.append(stated)
    return stated


@dataclass(frozen=True, eq=False)
class _Search(Result):
    problem: SympyProblem

    @cached_property
    def checked(self) -> Checked:
        report = decided(self.problem)
        if not report:
            raise (Refuted if report.witness else Stuck)("\n".join(report.details))
        cited = [each.id for each in self.problem.cited]
        reason = "found by search" + (f", with {', '.join(cited)}" if cited else "")
        steps = [Step(each, "a step on the way") for each in report.steps]
        return Checked(report.theorems, (*steps, *(Step(g, reason) for g in report.goals)), ())


@dataclass(eq=False, repr=False)
class UserClaim(Draft):
    """pytest collects it as a test, from any module that holds it."""

    problem: SympyProblem
    __test__ = True

    def __post_init__(self) -> None:
        def test() -> None:
            self()

        self.__wrapped__, self.__name__ = test, self.id  # pytest runs only what wraps a function

    def __call__(self) -> None:
        __tracebackhide__ = True
        verify(self).raise_for_failure()

    @property
    def id(self) -> str:
        return self.claim.id

    @property
    def title(self) -> str:
        return self.claim.title

    def __repr__(self) -> str:
        return repr(self.claim)

    def _repr_html_(self) -> str:
        return self.finished._repr_html_()

    def _repr_latex_(self) -> str:
        return self.finished._repr_latex_()

    def computes(self, expression: Any) -> Callable[[_Function], _Function]:
        """Say that a function computes a sympy expression, wherever the claim's `given` holds.

        Its parameters are named as the symbols are. It gets floats and numpy arrays, from which
        the sizes follow. The function itself is left as it is.
        """
        term, also = self.problem.term(expression)

        def add(function: _Function) -> _Function:
            name = getattr(function, "__name__", repr(function))
            taken = _parameters(function, name, term, self.problem)

            def checks(**drawn: Any) -> Checks:
                expected = drawn.pop(EXPECTED)
                check = _compared(name, function(**_as_floats(drawn, taken)), expected)
                if not check.passed and _jumps(term):  # rounding may have broken a tie
                    check = _exactly(name, function, drawn, expected) or check
                yield check

            inputs = arguments([*self.problem.given, *also], self.problem.goals, term, taken)
            self._add(Property(f"{name} computes {text(term)}", checks, inputs))
            return function

        return add


def _parameters(function: Any, name: str, term: Term, problem: SympyProblem) -> list[Variable]:
    """The variables that the function takes, in its order."""
    stated = (v for each in (*problem.given, *problem.goals, term) for v in each.free)
    known = {variable.name: variable for variable in stated}
    taken = []
    for parameter in inspect.signature(function).parameters.values():
        if parameter.name in known:
            taken.append(known[parameter.name])
        elif parameter.default is parameter.empty and parameter.kind.name[:3] != "VAR":
            raise UsageError(
                f"{name} takes {parameter.name}, but the symbols are {', '.join(sorted(known))}. "
                "Name each parameter as its symbol is named"
            )
    for variable in term.free:
        if isinstance(variable, Array) and variable.real_arguments:
            raise UsageError(f"{variable.name} is an unknown function, which cannot be drawn")
    over_taken = (each for each in binders(term, *problem.goals) if each.body.free & {*taken})
    sizes = {v for each in over_taken for v in each.lower.free | each.upper.free}
    if missing := sorted(v.name for v in term.free - {*taken, *sizes} if v.name != "pi"):
        raise UsageError(f"{name} does not take {', '.join(missing)}, which {text(term)} needs")
    return taken


def _as_floats(drawn: dict[str, Any], taken: list[Variable]) -> dict[str, Any]:
    arrays = {v.name: np.array(drawn[v.name], int if v.integer else float) for v in taken}
    return {name: array if array.ndim else array.item() for name, array in arrays.items()}


def _compared(name: str, got: Any, expected: Fraction) -> Check:
    if got is None or isinstance(got, str) or np.size(got) != 1:
        raise TypeError(f"{name} returned {got!r}, which is not one number")
    tolerance = TOLERANCE * max(1, abs(float(expected)))
    return compare(name, float(np.asarray(got).item()), "=", expected, tolerance=tolerance)


def _jumps(term: Term) -> bool:
    return any(isinstance(t, Apply) and t.function in ("step", "delta") for t, _ in subterms(term))


def _exactly(name: str, function: Any, drawn: dict[str, Any], expected: Fraction) -> Check | None:
    """The comparison on fractions, if the function takes them and is right there."""
    try:
        check = _compared(name, function(**drawn), expected)
    except Exception:
        return None
    return check if check.passed else None
