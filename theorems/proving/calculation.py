"""Proofs written as a student would: labelled steps, each checked by the kernel.

Every step may use the hypotheses in scope and the facts that it is handed, and nothing else. The
reason beside it is commentary for the reader; the kernel checks the mathematics.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property

from theorems.expressions.printing import text
from theorems.expressions.walk import binders
from theorems.formulas.notation import OpenRange, Range, for_all
from theorems.kernel import rules
from theorems.kernel.conditions import conditions
from theorems.kernel.normal import normal
from theorems.kernel.propositions import ForAll, Proposition, equal
from theorems.kernel.rules import Theorem
from theorems.kernel.terms import (
    Apply,
    Definition,
    Operand,
    Product,
    Relation,
    Sum,
    Symbol,
    Term,
    lift,
)
from theorems.proving import linear
from theorems.proving.context import Context
from theorems.proving.derived import (
    applied,
    generalised,
    instance,
    relation,
    relation_in,
    restated,
    summed,
)
from theorems.proving.prover import DEPTH, leftover, nonzero_denominators, prove
from theorems.proving.replacement import Conditional, conditional, replaced
from theorems.proving.signs import quick
from theorems.proving.transcript import Block, Chain, Line, Link, Step

Library = Callable[[str], Theorem | None]


class Stuck(Exception):
    """A step was not proved. That says nothing about whether it is true."""


@dataclass(frozen=True, eq=False)
class Result:
    """A statement with its script: a claim's proof, or a lemma that claims share."""

    name: str
    hypotheses: Sequence[Proposition]
    conclusions: Sequence[Proposition]
    script: Callable[[Proof], object]
    library: Library

    @cached_property
    def checked(self) -> Checked:
        """Run the script. Raises `Stuck` unless the kernel establishes every conclusion."""
        proof = Proof(Context(self.library).assuming(*self.hypotheses), self.conclusions)
        self.script(proof)
        theorems = tuple(self._closed(proof, goal) for goal in self.conclusions)
        return Checked(theorems, tuple(proof.lines), tuple(dict.fromkeys(proof.cited)))

    def _closed(self, proof: Proof, goal: Proposition) -> Theorem:
        proofs = [proof.close(goal), *map(proof.defined, conditions(goal))]
        return rules.establish(self.hypotheses, goal, proofs)


@dataclass(frozen=True)
class Checked:
    theorems: tuple[Theorem, ...]
    lines: tuple[Line, ...]
    cited: tuple[Result, ...]


@dataclass(frozen=True)
class Move:
    """One line of a chain."""

    sign: str
    term: Term
    reason: str
    facts: tuple[Theorem, ...]


@dataclass(frozen=True)
class Replacement:
    """A line of a chain whose term is computed."""

    reason: str
    equations: tuple[Theorem | Conditional, ...]
    giving: Operand | None


def putting(
    reason: str, *equations: Theorem | Conditional, giving: Operand | None = None
) -> Replacement:
    """Put each equation's right side for its left, in turn. `giving` tidies the result."""
    return Replacement(reason, equations, giving)


def equals(term: Operand, reason: str, *facts: Theorem) -> Move:
    return Move("=", lift(term), reason, facts)


def at_most(term: Operand, reason: str, *facts: Theorem) -> Move:
    return Move("<=", lift(term), reason, facts)


def at_least(term: Operand, reason: str, *facts: Theorem) -> Move:
    return Move(">=", lift(term), reason, facts)


def below(term: Operand, reason: str, *facts: Theorem) -> Move:
    return Move("<", lift(term), reason, facts)


def above(term: Operand, reason: str, *facts: Theorem) -> Move:
    return Move(">", lift(term), reason, facts)


@dataclass
class Proof:
    """The steps towards some goals: those of a statement, or of one block of its proof."""

    context: Context
    goals: Sequence[Proposition] = ()
    cited: list[Result] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    derived: list[Theorem] = field(default_factory=list)

    @property
    def goal(self) -> Proposition:
        """The first, where there are several."""
        return self.goals[0]

    @property
    def left(self) -> Term:
        return relation_in(self.goal).left

    @property
    def right(self) -> Term:
        return relation_in(self.goal).right

    def have(self, goal: Proposition, reason: str, *facts: Theorem) -> Theorem:
        """One step."""
        return self._record(self._prove(goal, reason, facts), reason)

    def chain(self, start: Operand, *moves: Move | Replacement) -> Theorem:
        """A calculation; gives the relation between its first and last terms."""
        term, steps = lift(start), []
        for move in moves:
            if isinstance(move, Replacement):
                steps.append(self._replace(term, move))
            else:
                goal = Relation(term, move.sign, move.term)
                steps.append(self._prove(goal, move.reason, move.facts))
            term = relation(steps[-1]).right
        signs = [relation(step).sign for step in steps]
        sign = next(each for each in ("<", ">", "<=", ">=", "=") if each in signs)
        weights = [-1 if each == "=" and "<" in sign else 1 for each in signs]
        goal = Relation(lift(start), sign, term)
        self.derived.append(rules.combine(goal, list(zip(weights, steps, strict=True))))
        links = zip(signs, steps, moves, strict=True)
        self.lines.append(
            Chain(goal.left, tuple(Link(s, relation(t).right, m.reason) for s, t, m in links))
        )
        return self.derived[-1]

    def rule(
        self, source: str | Result, *facts: Theorem, part: int = 0, **values: Operand | Definition
    ) -> Conditional:
        """As `use`, but for `putting`, which proves its premises where it applies."""
        theorem = instance(self._cited(source, part), values)
        return replace(conditional(theorem), keep=frozenset(), facts=facts)

    def use(
        self,
        source: str | Result,
        reason: str,
        *facts: Theorem,
        part: int = 0,
        over: Sequence[Range] = (),
        **values: Operand | Definition,
    ) -> Theorem:
        """An axiom or lemma by name, or a conclusion of another result, at the given values.

        A symbol takes a term and an array a definition. The source's hypotheses must follow.
        With `over`, the result is for every index in those ranges, the first innermost.
        """
        return self.apply(instance(self._cited(source, part), values), reason, *facts, over=over)

    def fact(
        self,
        source: str | Result,
        *facts: Theorem,
        part: int = 0,
        over: Sequence[Range] = (),
        **values: Operand | Definition,
    ) -> Theorem:
        """As `use`, for a step to cite. It adds no line."""
        quiet, name = self._supposing(()), source if isinstance(source, str) else source.name
        return quiet.use(source, name, *facts, part=part, over=over, **values)

    def apply(
        self, theorem: Theorem, reason: str, *facts: Theorem, over: Sequence[Range] = ()
    ) -> Theorem:
        """The result of a kernel rule, such as `split_sum`, once its hypotheses are proved."""
        inside = self._throughout(over)
        theorem = rules.cut(theorem, [inside._prove(h, reason, facts) for h in theorem.hypotheses])
        return self._record(_generalised(theorem, over), reason)

    def combine(self, goal: Relation, reason: str, *parts: tuple[Operand, Theorem]) -> Theorem:
        """One step, where the weight of each fact is a term that the prover would not find."""
        rest = normal(goal.gap - sum(weight * relation(fact).gap for weight, fact in parts)).term
        nonzero = nonzero_denominators(self.context, [rest], DEPTH)
        return self._record(rules.combine(goal, parts, nonzero=nonzero), reason)

    def at(
        self,
        fact: Theorem | Proposition,
        *values: Operand,
        given: Sequence[Theorem] = (),
        over: Sequence[Range] = (),
    ) -> Theorem:
        """A quantified fact or hypothesis at given indices, outermost first. It adds no line."""
        theorem = fact if isinstance(fact, Theorem) else self._prove(fact, "a hypothesis", ())
        inside = self._throughout(over)
        for value in values:
            special = rules.specialise(theorem, lift(value))
            ranges = special.hypotheses - theorem.hypotheses
            theorem = rules.cut(
                special, [inside._prove(r, "an index is in range", given) for r in ranges]
            )
        return _generalised(theorem, over)

    def split(self, term: Term, point: Operand, reason: str, *facts: Theorem) -> Theorem:
        """The first sum in the term, as its part up to the point and its part beyond."""
        s = next(each for each in binders(term) if isinstance(each, Sum))
        return self.apply(rules.split_sum(s, lift(point)), reason, *facts)

    def split_last(self, term: Term) -> Theorem:
        """The first sum or product in the term, with its last summand or factor apart."""
        s = binders(term)[0]
        if isinstance(s, Product):
            return self.apply(rules.last_factor(s), "the last factor apart")
        parts = Sum(s.body, s.index, s.lower, s.upper - 1) + s.body.replace({s.index: s.upper})
        split = restated(equal(s, parts), rules.split_sum(s, s.upper - 1))
        return self.apply(split, "the last term apart")

    def times(self, fact: Theorem, factor: Operand, *facts: Theorem) -> Theorem:
        """An inequality multiplied by a non-negative factor, as a fact to cite. It adds no line."""
        strict = relation(fact).strict and prove(self.context.given(*facts), lift(factor) > 0)
        name = "product-positive" if strict else "product-nonnegative"
        return self.fact(name, fact, *facts, a=factor, b=relation(fact).gap)

    def average(self, fact: Theorem, *weights: Theorem | Proposition) -> Theorem:
        """A quantified inequality, weighted and added up. It adds no line.

        For each quantifier, outermost first, one of `weights` says that its weight is >= 0.
        """
        if not isinstance(every := fact.conclusion, ForAll):
            return fact
        index, inside = self.context.entering(every)
        quiet = Proof(inside)
        inner = quiet.average(quiet.at(fact, index), *weights[1:])
        sign = quiet.at(weights[0], index)
        stated, weight = relation(inner), relation(sign).left
        premises = restated(weight >= 0, sign), restated(stated.gap >= 0, inner)
        product = applied("product-nonnegative", *premises, a=weight, b=stated.gap)
        each = restated(Relation(weight * stated.left, stated.sign, weight * stated.right), product)
        return summed(every, index, each)

    @contextmanager
    def for_each(self, goal: Proposition, reason: str) -> Iterator[ForEach]:
        """Prove a quantified goal at arbitrary indices."""
        layers, context = [], self.context
        while isinstance(goal, ForAll):
            index, context = context.entering(goal)
            layers.append((goal, index))
            goal = goal.at(index)
        yield (body := ForEach(context, [goal], self.cited))
        theorem = body.close(goal)
        for quantified, index in reversed(layers):
            theorem = rules.generalise(quantified, index, theorem)
        body.theorem = self._finish(theorem, reason, body.lines)

    @contextmanager
    def induction(self, goal: Proposition, reason: str) -> Iterator[Induction]:
        """On the goal's outermost index."""
        assert isinstance(goal, ForAll) and goal.lower is not None
        k = self.context.fresh(goal.index.name, goal)
        in_step = (k >= goal.lower, *goal.in_range(k + 1)[1:], goal.at(k))
        base = self._supposing(goal.in_range(goal.lower)[1:], goal.at(goal.lower))
        step = self._supposing(in_step, goal.at(k + 1))
        yield (parts := Induction(base, step, rules.assume(goal.at(k))))
        theorem = rules.induction(goal, k, base.close(base.goal), step.close(step.goal))
        blocks = (
            Block("Start.", base.goal if base.derived else None, (), tuple(base.lines)),
            Block("Step.", step.goal if step.derived else None, in_step, tuple(step.lines)),
        )
        parts.theorem = self._finish(theorem, reason, blocks)

    @contextmanager
    def induction_on(self, size: Symbol, sizes: OpenRange, reason: str) -> Iterator[Induction]:
        """This proof's goal, from the same with each of the sizes in place of its own."""
        with self.induction(for_all(self.goal.replace({size: sizes[0]}), sizes), reason) as parts:
            yield parts
        self.derived.append(self.at(parts.theorem, size))

    @contextmanager
    def cases(self, goal: Proposition, test: Relation, reason: str) -> Iterator[Cases]:
        """Prove the goal if the test holds, and if not."""
        blocks = {each: self._supposing([each], goal) for each in (test, test.negation)}
        yield (parts := Cases(*blocks.values()))
        theorem = rules.cases(test, *(block.close(goal) for block in blocks.values()))
        lines = [Block("Case.", None, (each,), tuple(q.lines)) for each, q in blocks.items()]
        parts.theorem = self._finish(theorem, reason, lines)

    def close(self, goal: Proposition) -> Theorem:
        """The goal from the steps so far: from one of them if possible, else from all."""
        for theorem in self.derived:
            if theorem.conclusion == goal:
                return theorem
        latest = (prove(self.context.given(each), goal, 0) for each in reversed(self.derived))
        theorem = (
            _from_facts_alone(goal, self.derived)
            or next(filter(None, latest), None)
            or self._prove(goal, "conclusion", self.derived)
        )
        if not any(_same_claim(goal, each.conclusion) for each in self.derived[-1:]):
            self.lines.append(
                Step(goal, "by the above" if self.derived else "directly from what is given")
            )
        return theorem

    def defined(self, condition: Proposition) -> Theorem:
        if shown := next((each for each in self.derived if each.conclusion == condition), None):
            return shown
        match condition:
            case Relation(Apply("whole", (Apply("pow", (base, exponent)),)), "="):
                return self.fact("whole-power", m=base, k=exponent)
            case ForAll():
                index, inside = self.context.entering(condition)
                body = Proof(inside, derived=self.derived).defined(condition.at(index))
                return rules.generalise(condition, index, body)
        return (
            quick(self.context, condition)
            or prove(self.context, condition)
            or self._prove(condition, "the statement is defined", self.derived)
        )

    def _prove(self, goal: Proposition, reason: str, facts: Sequence[Theorem]) -> Theorem:
        if isinstance(goal, Relation) and goal.sign == "=" and not normal(goal.gap):
            return restated(goal)
        context = self.context.given(*facts)
        if (
            theorem := _from_facts_alone(goal, facts)
            or _about_an_index(context, goal)
            or prove(context, goal)
        ) is None:
            rest = leftover(context, goal)
            raise Stuck(f"step {reason!r}: cannot show {text(goal)}; left over: {text(rest)}")
        return theorem

    def _cited(self, source: str | Result, part: int) -> Theorem:
        if isinstance(source, Result):
            self.cited.append(source)
            return source.checked.theorems[part]
        if (theorem := self.context.library(source)) is None:
            raise Stuck(f"there is no axiom or lemma {source!r}")
        return theorem

    def _replace(self, start: Term, move: Replacement) -> Theorem:
        steps, term = [], start
        for equation in map(conditional, move.equations):
            if (step := replaced(self.context.given(*equation.facts), term, equation)) is None:
                unused = text(equation.theorem.conclusion)
                raise Stuck(f"step {move.reason!r}: cannot put {unused} into {text(term)}")
            steps.append(step)
            term = relation(step).right
        if move.giving is not None:
            steps.append(self._prove(equal(term, move.giving), move.reason, ()))
            term = lift(move.giving)
        return restated(equal(start, term), *steps)

    def _record(self, theorem: Theorem, reason: str) -> Theorem:
        self.derived.append(theorem)
        self.lines.append(Step(theorem.conclusion, reason))
        return theorem

    def _supposing(self, hypotheses: Sequence[Proposition], *goals: Proposition) -> Proof:
        return Proof(self.context.assuming(*hypotheses), goals, self.cited)

    def _throughout(self, ranges: Sequence[Range]) -> Proof:
        return self._supposing([each for k, low, high in ranges for each in (k >= low, k <= high)])

    def _finish(self, theorem: Theorem, reason: str, lines: Sequence[Line]) -> Theorem:
        self.derived.append(theorem)
        self.lines.append(Block(reason, theorem.conclusion, (), tuple(lines)))
        return theorem


# What a `with` gives. Once its blocks are filled in and it has ended, `theorem` is what it proved.


class ForEach(Proof):
    theorem: Theorem


@dataclass
class Induction:
    base: Proof
    step: Proof
    hypothesis: Theorem
    theorem: Theorem = field(init=False)


@dataclass
class Cases:
    if_so: Proof
    if_not: Proof
    theorem: Theorem = field(init=False)


def _generalised(theorem: Theorem, ranges: Sequence[Range]) -> Theorem:
    for k, lower, upper in ranges:
        theorem = generalised(theorem, k, lift(lower), lift(upper))
    return theorem


def _from_facts_alone(goal: Proposition, facts: Sequence[Theorem]) -> Theorem | None:
    """A step is often a linear mix of its facts, which needs no rewriting by the hypotheses."""
    handed = [linear.fact(each) for each in facts if isinstance(each.conclusion, Relation)]
    return linear.follows(goal, handed) if handed and isinstance(goal, Relation) else None


def _about_an_index(context: Context, goal: Proposition) -> Theorem | None:
    """A premise of a lemma is often the range of an index, which needs no rewriting either."""
    if isinstance(goal, Relation) and goal.sign != "=" and goal.gap.is_integer:
        return linear.linear(context, goal)
    return None


def _same_claim(first: Proposition, second: Proposition) -> bool:
    """Whether two propositions differ only in spelling, so that a reader needs just one."""
    if isinstance(first, Relation) and isinstance(second, Relation):
        sides = (first.left, second.left), (first.right, second.right)
        return first.sign == second.sign and all(normal(a) == normal(b) for a, b in sides)
    return first == second
