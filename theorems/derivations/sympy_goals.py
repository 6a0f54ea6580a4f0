"""`theorems.prove`: a sympy relation, decided as a step of a derivation is."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any, Literal

import sympy

from theorems.claims.core.claim import Claim
from theorems.claims.index import find
from theorems.derivations import citing, notes
from theorems.derivations.deciding import TIMEOUT, Theory, checked_timeout
from theorems.derivations.lowering.problem import Problem
from theorems.derivations.repair import advice
from theorems.derivations.report import StepReport, Witness, details
from theorems.expressions import markup
from theorems.expressions.from_sympy import SympyReader, indices_in
from theorems.expressions.latex import latex
from theorems.expressions.printing import text
from theorems.expressions.walk import binders
from theorems.kernel.propositions import Proposition
from theorems.kernel.rules import Theorem
from theorems.kernel.terms import Relation, Term
from theorems.outcome import UsageError, VerificationError
from theorems.proving.calculation import Stuck


@dataclass(frozen=True, repr=False)
class ProofReport:
    """True only if the goal is proved. `notes` are for people, and their wording may change."""

    outcome: Literal["proved", "refuted", "undecided"]
    goals: tuple[Proposition, ...]  # as they were read
    given: tuple[Proposition, ...]
    witness: Witness | None = None
    notes: tuple[str, ...] = ()
    theorems: tuple[Theorem, ...] = field(default=(), compare=False)  # the kernel's, if proved
    steps: tuple[Proposition, ...] = ()  # those of `via` that were proved

    def __bool__(self) -> bool:
        return self.outcome == "proved"

    @property
    def reading(self) -> str:
        """What was decided, which is what sympy held: it turns x/x into 1 on sight."""
        return " and ".join(map(text, self.goals))

    @property
    def details(self) -> list[str]:
        return details(StepReport(1, self.outcome, self.witness, self.notes))

    def raise_for_failure(self) -> None:
        if not self:
            raise VerificationError(repr(self))

    def __repr__(self) -> str:
        given = [f"given {', '.join(map(text, self.given))}"] if self.given else []
        return "\n    ".join([f"{self.outcome}: {self.reading}", *given, *self.details])

    def _repr_latex_(self) -> str:
        return markup.displayed(self.outcome, self.goals, self.given)

    def _repr_html_(self) -> str:
        return markup.box(
            markup.verdict(self.outcome),
            *(markup.formula(latex(goal)) for goal in self.goals),
            *(markup.formula(latex(each), "given") for each in self.given),
            *map(markup.paragraph, self.details),
        )


@dataclass(frozen=True)
class SympyProblem:
    """A goal and its setting, in the kernel's terms."""

    goals: tuple[Relation, ...]
    given: tuple[Proposition, ...]
    needed: tuple[Proposition, ...]  # for sympy and the kernel to mean the same
    via: tuple[Term, ...]
    cited: tuple[Claim, ...]
    notes: tuple[str, ...]
    reader: SympyReader

    def term(self, expression: Any) -> tuple[Term, list[Proposition]]:
        """Another expression in the same symbols, and what must hold for it to mean the same."""
        term = self.reader.term(expression)
        return term, [*dict.fromkeys([*self.reader.assumed, *self.reader.needed])]


def prove(
    goal: Any,
    *,
    given: Iterable[Any] = (),
    via: Iterable[Any] = (),
    use: Iterable[Any] = (),
    timeout: float = TIMEOUT,
) -> ProofReport:
    """Decide a sympy relation, for every value that `given` and the symbols' assumptions allow.

    `via` holds expressions between its two sides, and `use` holds claims or their ids. Raises
    `UsageError`, with its name, for anything that cannot be read.
    """
    checked_timeout(timeout)
    given, cited = listed(given), claims(use)
    for claim in cited:
        statement = claim.statement
        if goal == statement.to_sympy() and all(h in given for h in statement.given_as_sympy()):
            goals = (*statement.conclusions,)
            return ProofReport("proved", goals, claim.hypotheses, theorems=_theorems(claim))
    return decided(translated(goal, given, listed(via), cited), timeout)


def listed(items: Any) -> list[Any]:
    """One item stands for a list of it."""
    several = isinstance(items, Iterable) and not isinstance(items, str | sympy.Basic)
    return list(items) if several else [items]


def claims(use: Any) -> tuple[Claim, ...]:
    found = [find(e) if isinstance(e, str) else getattr(e, "finished", e) for e in listed(use)]
    for each in found:
        if not isinstance(each, Claim):
            raise UsageError(f"use holds claims or their ids, not {each!r}")
        if each.proof is None:
            raise UsageError(f"{each.id} has no proof, so a proof cannot use it")
    return tuple(found)


def _theorems(claim: Claim) -> tuple[Theorem, ...]:
    assert claim.proof
    try:
        return claim.proof.result.checked.theorems
    except Stuck as stuck:
        raise UsageError(f"{claim.id} is not proved, so a proof cannot use it: {stuck}") from None


def translated(
    goal: Any, given: Sequence[Any], via: Sequence[Any], cited: tuple[Claim, ...]
) -> SympyProblem:
    reader = SympyReader([goal, *given, *via])
    premises: list[Any] = []
    while isinstance(goal, sympy.Implies):
        premises += sympy.And.make_args(goal.args[0])
        goal = goal.args[1]
    # An index that nothing else mentions, as in x[i] >= 0, stands for any.
    plain = [each for each in given if not indices_in(each) and not isinstance(each, sympy.Implies)]
    fixed = {s for each in (goal, *premises, *plain) for s in getattr(each, "free_symbols", ())}
    try:
        goals = [*map(reader.relation, goal.args if isinstance(goal, sympy.And) else [goal])]
        stated: list[Proposition] = [reader.relation(each) for each in premises]
        for each in given:
            for_every = [i for i in indices_in(each) if i not in fixed | _sizes(each)]
            stated += reader.hypotheses(each, for_every)
        between = tuple(map(reader.term, via))
    except RecursionError:
        raise UsageError("the expression is nested too deeply") from None
    if between and (len(goals) > 1 or goals[0].sign == "!="):
        raise UsageError("via needs a goal that is one equation or inequality")
    said = [
        f"read as {kind}, for want of an assumption: {', '.join(names)}"
        for kind, integer in (("real", False), ("an integer, being an index or a limit", True))
        if (names := sorted(v.name for v in reader.undeclared if v.integer == integer))
    ]
    hypotheses = tuple(dict.fromkeys([*stated, *reader.assumed]))
    needed = tuple(dict.fromkeys(reader.needed))
    return SympyProblem(tuple(goals), hypotheses, needed, between, cited, tuple(said), reader)


def _sizes(given: Any) -> set[Any]:
    ranged = given.atoms(sympy.Sum, sympy.Product)
    return {s for b in ranged for _, *ends in b.limits for end in ends for s in end.free_symbols}


def decided(problem: SympyProblem, timeout: float = TIMEOUT) -> ProofReport:
    # A hypothesis with a sum in it cannot be used to show that the sum is not reversed.
    sure = Theory([each for each in problem.given if not binders(each)])
    unsure = [each for each in problem.needed if not sure.proves(each, 1)]
    theory = Theory([*problem.given, *unsure])
    report = ProofReport("undecided", problem.goals, problem.given, notes=problem.notes)
    theorems, failures = [], []
    for goal in problem.goals:
        steps, cited, said = _lemmas(problem, theory, goal, timeout)
        report = replace(report, steps=(*(each.conclusion for each in steps),))
        verdict = theory.decide(goal, [*steps, *cited], timeout)
        lowered = Problem(goal, theory.assumptions)
        if verdict.theorem:
            theorems.append(verdict.theorem)
        elif verdict.obstacle:
            if obstacle := (stated := Theory(problem.given)).obstacle:
                failures.append(notes.obstacle(obstacle, stated, lowered))
            break
        elif found := verdict.refutation:
            said += notes.about_witness(found, lowered)
            with suppress(Exception):  # the verdict stands without advice
                said += advice(theory, lowered, found)
            report = replace(report, outcome="refuted", witness=notes.witness(found, lowered))
            return replace(report, notes=(*said, *problem.notes))
        else:
            failures += *said, *notes.why_undecided(verdict, lowered)
    if len(theorems) == len(problem.goals) and not unsure:
        return replace(report, outcome="proved", theorems=tuple(theorems))
    lead = "it is proved if you add" if len(theorems) == len(problem.goals) else "it needs"
    failures += [
        f"{lead}: {text(each)}. sympy negates a sum whose range is reversed, and an index is whole"
        for each in unsure
    ]
    return replace(report, notes=(*failures, *problem.notes))


def _lemmas(
    problem: SympyProblem, theory: Theory, goal: Relation, timeout: float
) -> tuple[list[Theorem], list[Theorem], list[str]]:
    """What `via` and `use` give towards the goal, and a word on each step that gave nothing."""
    cited = [theorem for claim in problem.cited for theorem in _theorems(claim)]
    stops = [goal.left, *problem.via, goal.right] if problem.via else []
    weak = "=" if goal.sign == "=" else f"{goal.sign[0]}="
    lemmas, said = list[Theorem](), list[str]()

    def instances(step: Relation) -> list[Theorem]:
        return [each for theorem in cited for each in citing.instances(theorem, theory, step)]

    for before, after in pairwise(stops):
        # The strongest sign that holds, since a strict goal needs one strict step.
        for sign in dict.fromkeys(("=", goal.sign, weak)):
            step = Relation(before, sign, after)
            verdict = theory.decide(step, [*lemmas, *instances(step)], timeout)
            if verdict.theorem:
                lemmas.append(verdict.theorem)
                break
        else:
            said.append(f"the step {notes.formula(step, Problem(step, ()))} is {verdict.outcome}")
    return lemmas, instances(goal), said
