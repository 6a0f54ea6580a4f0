"""Terms in, verdict out: in rounds of growing effort, look for a witness and then for a proof."""

import math
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from theorems.derivations.refuting.assumptions import Assumptions
from theorems.derivations.refuting.elimination import eliminated, is_irrational
from theorems.derivations.refuting.witness import Refutation, Search
from theorems.expressions.encodings import PI, PI_BOUNDS
from theorems.expressions.intervals import ENCLOSED_PI
from theorems.expressions.printing import quantifiers
from theorems.expressions.walk import subterms
from theorems.kernel.conditions import conditions, has_derivative
from theorems.kernel.normal import MAX_EXPONENT, normal
from theorems.kernel.polynomial import Refusal
from theorems.kernel.propositions import ForAll, Proposition
from theorems.kernel.rules import Theorem
from theorems.kernel.terms import Apply, Derivative, Number, Product, Relation, Sum, Term, lift
from theorems.outcome import UsageError
from theorems.proving.context import Context
from theorems.proving.effort import Exhausted, limited
from theorems.proving.lemmas.library import library
from theorems.proving.prover import leftover, prove
from theorems.proving.search.engine import Setting, tactics
from theorems.proving.signs import quick

TIMEOUT = 60.0  # only a guard against a hang: the efforts below are what ends a search
# Each round spends this effort on a witness, then searches this deep for a proof.
ROUNDS = ((3_000, 0), (12_000, 1), (120_000, 2), (200_000, 3), (300_000, 4), (700_000, 5))
PROOF_EFFORT = 60_000  # for all the rounds of one step, in the prover's units
BRIEF_EFFORT = 6_000  # for a question on the side, such as whether a repair works
MODEL_EFFORT = 400_000  # to find any values that satisfy the assumptions
SUBGOAL_EFFORT = 1_500  # on refuting a subgoal, before the search for its proof
MAX_MONOMIALS = 10**9  # a generous estimate, since it takes no account of like terms

TOO_LARGE = "too large to multiply out"
GAVE_UP = (Exhausted, TimeoutError, Refusal, RecursionError, MemoryError)


@dataclass(frozen=True)
class Obstacle:
    """Why nothing can be decided: contradictory assumptions would prove anything."""

    contradictory: bool = False  # as opposed to: no values were found
    denied: Relation | None = None  # an assumption that the others rule out
    empty: Relation | None = None  # says that a range is not empty, which no values allow


@dataclass(frozen=True)
class Verdict:
    theorem: Theorem | None = None
    refutation: Refutation | None = None
    obstacle: Obstacle | None = None
    unproved: Proposition | None = None  # a condition for being defined that could not be shown
    leftover: Proposition | None = None  # or else what remained of the goal
    stopped: str = ""
    held: int = 0  # allowed points at which the goal was seen to hold

    @property
    def outcome(self) -> Literal["proved", "refuted", "undecided"]:
        return "proved" if self.theorem else "refuted" if self.refutation else "undecided"


class Theory:
    """Assumptions, and all that has been worked out from them.

    `consequences` follow from the assumptions. Only the prover is told of them.
    """

    def __init__(
        self, assumptions: Sequence[Proposition], consequences: Sequence[Proposition] = ()
    ) -> None:
        self.assumptions, self.consequences = tuple(assumptions), tuple(consequences)

    def adding(self, *more: Proposition) -> "Theory":
        return Theory((*self.assumptions, *more), self.consequences)

    @cached_property
    def setting(self) -> Setting:
        """Values are allowed only where the assumptions are defined, so that is assumed as well."""
        usable = [each for each in self.assumptions if self._is_smooth(each)]
        defined = (c for each in usable for c in conditions(each) if c.free or has_derivative(each))
        hypotheses = list(dict.fromkeys([*usable, *defined, *self.consequences]))
        return Setting(hypotheses, Context(library, tactics=tactics(_looks_false)))

    def _is_smooth(self, assumption: Proposition) -> bool:
        """Whether its conditions may be assumed too. |x| - |x| has a derivative even at 0."""
        if not has_derivative(assumption):
            return True
        others = Theory([each for each in self.assumptions if not has_derivative(each)])
        slopes = (part for part, _ in subterms(assumption) if isinstance(part, Derivative))
        kinks = any({*conditions(s.body, s.variable)} - {*conditions(s.body)} for s in slopes)
        return not kinks or all(others.proves(each, 1) for each in conditions(assumption))

    def search(self, goal: Relation | None = None) -> Search:
        return Search(Assumptions(self.assumptions, goal), goal)

    def proves(self, goal: Proposition, depth: int) -> bool:
        """With brief effort. It does not ask whether the assumptions can be met."""
        with suppress(*GAVE_UP), limited(BRIEF_EFFORT, TIMEOUT):
            if isinstance(goal, Relation):
                attempts = (self.setting.establish(goal, each) for each in range(depth + 1))
                return any(isinstance(each, Theorem) for each in attempts)
            return prove(self.setting.context, goal, depth) is not None
        return False

    def shows(self, goal: Relation) -> bool:
        """By linear arithmetic and evident signs alone."""
        with suppress(*GAVE_UP), limited(BRIEF_EFFORT, TIMEOUT):
            return quick(self.setting.context, goal) is not None
        return False

    def decide(
        self, goal: Relation, lemmas: Sequence[Theorem] = (), timeout: float = TIMEOUT
    ) -> Verdict:
        """`lemmas` may help. Those with a hypothesis that is not one of ours are passed over."""
        verdict, searches = Verdict(), []
        try:
            with limited(seconds=timeout) as clock:
                if self.obstacle:
                    return Verdict(obstacle=self.obstacle)
                searches.append(self.search(goal))
                for verdict in self._rounds(goal, lemmas, searches, clock.deadline):  # noqa: B007
                    pass
        except TimeoutError:
            verdict = replace(verdict, stopped=f"stopped after {timeout:g} s")
        except Exception as error:  # whatever went wrong, the other steps deserve their verdicts
            verdict = replace(verdict, stopped=stopped(error))
        for search in searches if PI_BOUNDS[0] in self.assumptions else ():
            if search.found:  # it took any number within the bounds for pi
                search.confirm_at((PI.name, ()), ENCLOSED_PI)
                verdict = Verdict(stopped="it fails with a number near pi in place of pi")
        if found := next((each.found for each in reversed(searches) if each.found), None):
            return Verdict(refutation=found)
        if verdict.theorem is None:  # a failed search leaves much behind that no later step needs
            vars(self).pop("setting", None)
        return replace(verdict, held=sum(each.held for each in searches))

    def _rounds(
        self, goal: Relation, lemmas: Sequence[Theorem], searches: list[Search], deadline: float
    ) -> Iterator[Verdict]:
        """Ever better verdicts. A witness is left in its search."""
        effort_left = PROOF_EFFORT
        if max(_monomials(goal.left), _monomials(goal.right)) > MAX_MONOMIALS:
            effort_left = 0
            yield Verdict(stopped=TOO_LARGE)
        for effort, depth in ROUNDS:
            if depth == 1:  # a witness in fractions has had its chance
                searches += self._among_irrationals(goal)
            for search in searches:
                if search.run(effort // len(searches)):
                    search.shrink()
                    return
            if effort_left <= 0:
                continue
            with limited(effort_left, deadline - time.monotonic()) as budget:
                verdict = self._attempt(goal, depth, lemmas)
            effort_left -= budget.spent
            if verdict is not None:
                yield verdict
                if verdict.theorem:
                    return
                effort_left = 0 if verdict.stopped == TOO_LARGE else effort_left

    def _attempt(self, goal: Relation, depth: int, lemmas: Sequence[Theorem]) -> Verdict | None:
        try:
            setting = self.setting
            usable = self._usable(lemmas, goal)
            if depth < 2:  # at first, only a lemma that says just what the goal does
                usable = [
                    each for each in usable if restates(quantifiers(each.conclusion)[0], goal)
                ]
            if depth < 4 and usable:
                helped = setting.establish(goal, depth % 2, usable)
                if isinstance(helped, Theorem):
                    return Verdict(helped)
            result = setting.establish(goal, depth)
            if isinstance(result, Theorem):
                return Verdict(result)
            if result != goal:
                return Verdict(unproved=result)
            return Verdict(leftover=leftover(setting.context, goal))
        except Exhausted:
            return None
        except TimeoutError:
            raise
        except Exception as error:  # a fault in the prover need not cost a refutation
            return Verdict(stopped=stopped(error))

    def _usable(self, lemmas: Sequence[Theorem], goal: Relation) -> list[Theorem]:
        ours = frozenset(self.setting.hypotheses)
        return [t for t in lemmas if t.hypotheses <= ours and t.conclusion.free & goal.free]

    def _among_irrationals(self, goal: Relation) -> Iterator[Search]:
        with suppress(Refusal, RecursionError):
            solved = eliminated(self.assumptions)
            if any(map(is_irrational, solved.solutions.values())):
                goal = goal.replace(solved.solutions)
                yield Search(Assumptions(solved.rest, goal), goal, solved.solutions)

    @cached_property
    def obstacle(self) -> Obstacle | None:
        """Values must meet the assumptions, and not merely by leaving a range of theirs empty."""
        ranges = [*dict.fromkeys(nonempty(*self.assumptions))]
        if not self.assumptions or self.adding(*ranges).search().any_allowed(MODEL_EFFORT // 20):
            return None
        if self.proves(lift(0) > 0, 0):
            return Obstacle(True, self._denied(0))
        if self.adding(*ranges)._has_model():
            return None
        if ranges and self._has_model():
            unmet = (r for r in ranges if len(ranges) == 1 or not self.adding(r)._has_model())
            return None if (empty := next(unmet, None)) is None else Obstacle(empty=empty)
        denied = self._denied(1)
        return Obstacle(denied is not None, denied)

    def _has_model(self) -> bool:
        with suppress(Refusal, RecursionError):
            if Theory(eliminated(self.assumptions).rest).search().any_allowed(MODEL_EFFORT // 20):
                return True
        return self.search().any_allowed(MODEL_EFFORT)

    def _denied(self, depth: int) -> Relation | None:
        """An assumption whose opposite follows from the others."""
        for each in self.assumptions:
            others = Theory([other for other in self.assumptions if other is not each])
            if isinstance(each, Relation) and others.proves(each.negation, depth):
                return each
        return None


def checked_timeout(timeout: float) -> float:
    if not isinstance(timeout, int | float) or not 0 < timeout < math.inf:
        raise UsageError(f"timeout is {timeout!r}; it must be a positive number of seconds")
    return timeout


def restates(stated: Proposition, goal: Relation) -> bool:
    return isinstance(stated, Relation) and normal(stated.gap) == normal(goal.gap)


def nonempty(*subjects: Proposition) -> Iterator[Relation]:
    """For each range in them whose length varies, that it is not empty."""
    for subject in subjects:
        binders: list[tuple[Sum | Product | ForAll, frozenset[object]]] = [
            (part, bound) for part, bound in subterms(subject) if isinstance(part, Sum | Product)
        ]
        outer: frozenset[object] = frozenset()
        while isinstance(subject, ForAll):
            binders.append((subject, outer))
            outer, subject = outer | {subject.index}, subject.body
        for binder, bound in binders:
            if binder.lower is not None and binder.upper is not None:
                claim = binder.upper >= binder.lower
                if claim.free and bound.isdisjoint(claim.free):
                    yield claim


def stopped(error: Exception) -> str:
    if isinstance(error, GAVE_UP):
        return TOO_LARGE
    return f"stopped by a fault in the checker, which is worth reporting: {error!r}"


def _looks_false(context: Context, goal: Relation) -> bool:
    hypotheses = {each for fact in context.facts for each in fact.hypotheses}
    found = Theory(sorted(hypotheses, key=repr)).search(goal).run(SUBGOAL_EFFORT)
    return found is not None and found.defined


def _monomials(term: Term) -> int:
    """An upper bound on their number, in the term or in any argument of a function in it."""
    match term:
        case Apply("pow", (base, Number(k))) if k.denominator == 1 and 0 <= k <= MAX_EXPONENT:
            count = math.comb(_monomials(base) + int(k) - 1, int(k))
        case Apply("add", args):
            count = sum(map(_monomials, args))
        case Apply("mul", args):
            count = math.prod(map(_monomials, args))
        case Apply("div", (above, below)):
            count = _monomials(above) if _monomials(below) <= MAX_MONOMIALS else MAX_MONOMIALS + 1
        case Apply(_, args):
            count = 1 if max(map(_monomials, args)) <= MAX_MONOMIALS else MAX_MONOMIALS + 1
        case Sum(body=body):
            count = _monomials(body)
        case _:
            count = 1
    return min(count, MAX_MONOMIALS + 1) if term.free else 1
