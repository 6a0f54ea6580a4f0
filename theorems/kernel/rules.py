"""The rules of inference: the only code that makes a `Theorem`.

In each docstring, G |- P says that P holds wherever the hypotheses G do. A rule's result inherits
the hypotheses of its premises, less those that it is shown to discharge.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import wraps
from inspect import signature
from types import GenericAlias, MappingProxyType
from typing import Any, ParamSpec, TypeVar, final

from theorems.kernel.axioms import AXIOMS
from theorems.kernel.conditions import conditions, has_derivative
from theorems.kernel.normal import cleared, normal
from theorems.kernel.polynomial import Refusal, constant, total
from theorems.kernel.propositions import Either, ForAll, Proposition, equal
from theorems.kernel.terms import (
    Node,
    Operand,
    Product,
    Relation,
    Replacements,
    Sum,
    Symbol,
    Term,
    Variable,
    apply,
    lift,
)

_Arguments = ParamSpec("_Arguments")
_Kind = TypeVar("_Kind", Relation, ForAll)


@final
@dataclass(frozen=True, init=False, eq=False)
class Theorem:
    hypotheses: frozenset[Proposition]
    conclusion: Proposition
    axioms: frozenset[str]
    # How it was made, so that another checker can replay it. Its premises are among the arguments.
    rule: str = field(repr=False)
    arguments: Mapping[str, Any] = field(repr=False)

    def __init__(self) -> None:
        raise TypeError("only the kernel's rules make a theorem")


def _snapshot(given: object) -> object:
    """A copy that cannot change or run out, made of the kernel's own types."""
    if type(given) in (Theorem, int, Fraction, str) or issubclass(type(given), Node):
        return given
    if isinstance(given, Mapping):
        return MappingProxyType({_snapshot(key): _snapshot(value) for key, value in given.items()})
    if isinstance(given, Iterable):
        return tuple(map(_snapshot, given))
    raise TypeError(f"the kernel does not take a {type(given).__name__}")


def _rule(function: Callable[_Arguments, Theorem]) -> Callable[_Arguments, Theorem]:
    """The rule sees one snapshot of each argument, of the type that it declares."""
    declared: dict[str, Any] = {
        name: p.annotation.__origin__ if type(p.annotation) is GenericAlias else p.annotation
        for name, p in signature(function).parameters.items()
    }

    @wraps(function)
    def guarded(*args: _Arguments.args, **named: _Arguments.kwargs) -> Theorem:
        given = dict(zip(list(declared)[: len(args)], args, strict=True), **named)
        arguments: dict[str, Any] = {name: _snapshot(value) for name, value in given.items()}
        for name, value in arguments.items():
            if not isinstance(value, declared[name]):
                raise TypeError(f"{function.__name__}: {name} cannot be a {type(value).__name__}")
        theorem = function(**arguments)  # type: ignore[call-arg]
        vars(theorem).update(rule=function.__name__, arguments=MappingProxyType(arguments))
        return theorem

    return guarded


def _theorem(
    conclusion: Proposition,
    *premises: Theorem,
    hypotheses: Iterable[Proposition] | None = None,
    axioms: Iterable[str] = (),
) -> Theorem:
    if any(type(premise) is not Theorem for premise in premises):
        raise Refusal("a premise is not a theorem")
    if hypotheses is None:
        hypotheses = frozenset().union(*(premise.hypotheses for premise in premises))
    theorem = object.__new__(Theorem)
    vars(theorem).update(
        conclusion=conclusion,
        hypotheses=frozenset(hypotheses),
        axioms=frozenset(axioms).union(*(premise.axioms for premise in premises)),
    )
    return theorem


def _require(condition: bool, reason: str) -> None:
    if not condition:
        raise Refusal(reason)


def _conclusion(theorem: Theorem, kind: type[_Kind]) -> _Kind:
    if type(theorem) is not Theorem or not isinstance(theorem.conclusion, kind):
        raise Refusal(f"the premise is not a {kind.__name__}")
    return theorem.conclusion


def _require_arbitrary(symbol: Symbol, *propositions: Proposition) -> None:
    _require(symbol.integer, "the variable must be an integer symbol")
    _require(
        all(symbol not in proposition.free for proposition in propositions),
        f"{symbol.name} is not arbitrary: the goal or a hypothesis constrains it",
    )


# The main rule


@_rule
def combine(
    goal: Relation,
    parts: Sequence[tuple[Operand, Theorem]] = (),
    *,
    slack: Fraction | int = 0,
    nonzero: Sequence[Theorem] = (),
) -> Theorem:
    """|- goal, if in normal form its gap is `slack` plus each part's weight times its gap.

    An equation may have any term for its weight; an inequality needs a number >= 0. The facts
    q != 0 in `nonzero` let the comparison clear those denominators.
    """
    _require(goal.sign != "!=", "prove a != b by refuting a = b")
    _require(slack >= 0, "the slack is negative")
    exact, strict = slack == 0, slack > 0
    summands = [normal(lift(slack))]
    for operand, theorem in parts:
        weight, fact = normal(lift(operand)), _conclusion(theorem, Relation)
        _require(fact.sign != "!=", "a != b cannot be added up")
        if fact.sign != "=":
            c = weight.constant
            _require(c is not None and c >= 0, "an inequality's weight must be a number >= 0")
            exact, strict = False, strict or (fact.strict and weight != constant(0))
        summands.append(weight * normal(fact.gap))
    _require(exact or goal.sign != "=", "an equation does not follow from inequalities")
    _require(strict or not goal.strict, "nothing makes the inequality strict")
    facts = [_conclusion(theorem, Relation) for theorem in nonzero]
    _require(all(f.sign == "!=" and f.right == lift(0) for f in facts), "wanted facts q != 0")
    leftover = normal(goal.gap) - total(summands)
    if leftover and cleared(leftover, [fact.left for fact in facts]):
        raise Refusal("the two sides do not cancel", leftover.term)
    return _theorem(goal, *(theorem for _, theorem in parts), *nonzero)


# Logic


@_rule
def assume(proposition: Proposition) -> Theorem:
    """P |- P"""
    return _theorem(proposition, hypotheses=[proposition])


@_rule
def axiom(name: str) -> Theorem:
    """premises |- conclusion, as listed in `axioms`."""
    *premises, conclusion = AXIOMS[name]
    return _theorem(conclusion, hypotheses=premises, axioms=[name])


@_rule
def cut(theorem: Theorem, lemmas: Sequence[Theorem]) -> Theorem:
    """From P1, P2, ... |- Q and each |- Pk: |- Q."""
    remaining = theorem.hypotheses - {lemma.conclusion for lemma in lemmas}
    hypotheses = remaining.union(*(lemma.hypotheses for lemma in lemmas))
    return _theorem(theorem.conclusion, theorem, *lemmas, hypotheses=hypotheses)


@_rule
def instantiate(theorem: Theorem, replacements: Replacements) -> Theorem:
    """From G |- P: G[t/x] |- P[t/x]."""
    hypotheses = [hypothesis.replace(replacements) for hypothesis in theorem.hypotheses]
    return _theorem(theorem.conclusion.replace(replacements), theorem, hypotheses=hypotheses)


@_rule
def congruence(template: Term, equations: Mapping[Symbol, Theorem]) -> Theorem:
    """From |- a = b for each placeholder x: |- template[a/x] = template[b/x]."""
    facts: dict[Variable, Relation] = {x: _conclusion(t, Relation) for x, t in equations.items()}
    _require(all(fact.sign == "=" for fact in facts.values()), "only equals can be substituted")
    left = template.replace({x: fact.left for x, fact in facts.items()})
    right = template.replace({x: fact.right for x, fact in facts.items()})
    return _theorem(equal(left, right), *equations.values())


@_rule
def cases(split: Relation, if_so: Theorem, if_not: Theorem) -> Theorem:
    """From R |- P and not R |- P: |- P."""
    _require(if_so.conclusion == if_not.conclusion, "the two cases conclude different things")
    hypotheses = (if_so.hypotheses - {split}) | (if_not.hypotheses - {split.negation})
    return _theorem(if_so.conclusion, if_so, if_not, hypotheses=hypotheses)


@_rule
def contradiction(goal: Proposition, fact: Theorem, denial: Theorem) -> Theorem:
    """From |- R and |- not R: |- goal."""
    _require(_conclusion(fact, Relation).negation == denial.conclusion, "they do not contradict")
    return _theorem(goal, fact, denial)


@_rule
def either(goal: Either, fact: Theorem) -> Theorem:
    """From |- R or from |- S: |- R or S."""
    _require(fact.conclusion in (goal.first, goal.second), "it is neither of the alternatives")
    return _theorem(goal, fact)


@_rule
def specialise(theorem: Theorem, value: Term) -> Theorem:
    """From |- P(i) for all i in a..b: t >= a, t <= b |- P(t), for an integer term t."""
    fact = _conclusion(theorem, ForAll)
    _require(value.is_integer, "an index must be an integer")
    hypotheses = theorem.hypotheses.union(fact.in_range(value))
    return _theorem(fact.at(value), theorem, hypotheses=hypotheses)


@_rule
def generalise(goal: ForAll, k: Symbol, theorem: Theorem) -> Theorem:
    """From k >= a, k <= b |- P(k), with k free nowhere else: |- P(i) for all i in a..b."""
    hypotheses = theorem.hypotheses.difference(goal.in_range(k))
    _require_arbitrary(k, goal, *hypotheses)
    _require(theorem.conclusion == goal.at(k), "the premise is not the goal's body")
    return _theorem(goal, theorem, hypotheses=hypotheses)


@_rule
def induction(goal: ForAll, k: Symbol, base: Theorem, step: Theorem) -> Theorem:
    """From a <= b |- P(a) and k >= a, k + 1 <= b, P(k) |- P(k + 1): |- P(i) for all i in a..b.

    Without an upper limit b, its conditions are absent. k must be free nowhere else.
    """
    if goal.lower is None:
        raise Refusal("an induction needs a start")
    for_base = goal.in_range(goal.lower)[1:]
    for_step = (k >= goal.lower, *goal.in_range(k + 1)[1:], goal.at(k))
    hypotheses = base.hypotheses.difference(for_base) | step.hypotheses.difference(for_step)
    _require_arbitrary(k, goal, *hypotheses)
    _require(base.conclusion == goal.at(goal.lower), "the base case is not P(a)")
    _require(step.conclusion == goal.at(k + 1), "the step does not conclude P(k + 1)")
    return _theorem(goal, base, step, hypotheses=hypotheses)


# Sums. The normal form does linearity, shifts, and swaps of sums with independent limits.


@_rule
def add_up(theorem: Theorem) -> Theorem:
    """From |- f(i) <= g(i) for all i in a..b: |- Sum f <= Sum g. Likewise for = and >=."""
    fact = _conclusion(theorem, ForAll)
    body, lower, upper = fact.body, fact.lower, fact.upper
    if not isinstance(body, Relation) or lower is None or upper is None:
        raise Refusal("only a relation over a finite range can be added up")
    _require(body.sign in ("=", "<=", ">="), "it would fail for an empty range")
    left, right = (Sum(side, fact.index, lower, upper) for side in (body.left, body.right))
    return _theorem(Relation(left, body.sign, right), theorem)


@_rule
def empty_sum(s: Sum) -> Theorem:
    """b < a |- Sum(f, a..b) = 0"""
    return _theorem(equal(s, 0), hypotheses=[s.upper < s.lower])


@_rule
def constant_sum(s: Sum) -> Theorem:
    """b >= a - 1 |- Sum(c, a..b) = (b - a + 1) c, if the index is not free in c."""
    _require(s.index not in s.body.free, "the summand depends on the index")
    value = (s.upper - s.lower + 1) * s.body
    return _theorem(equal(s, value), hypotheses=[s.upper >= s.lower - 1])


@_rule
def split_sum(s: Sum, m: Term) -> Theorem:
    """m >= a - 1, m <= b |- Sum(f, a..b) = Sum(f, a..m) + Sum(f, m + 1..b)"""
    parts = Sum(s.body, s.index, s.lower, m) + Sum(s.body, s.index, m + 1, s.upper)
    return _theorem(equal(s, parts), hypotheses=[m >= s.lower - 1, m <= s.upper])


@_rule
def reverse_sum(s: Sum) -> Theorem:
    """|- Sum(f(i), a..b) = Sum(f(a + b - i), a..b)"""
    _require(s.index not in s.lower.free | s.upper.free, "the limits mention the index's name")
    body = s.body.replace({s.index: s.lower + s.upper - s.index})
    return _theorem(equal(s, Sum(body, s.index, s.lower, s.upper)))


@_rule
def sift(s: Sum, t: Term) -> Theorem:
    """t >= a, t <= b |- Sum(delta(i, t) f(i), a..b) = f(t), where s is Sum(f(i), a..b)."""
    _require(t.is_integer and s.index not in t.free, "the point must be a fixed integer")
    sifted = Sum(apply("delta", s.index, t) * s.body, s.index, s.lower, s.upper)
    value = s.body.replace({s.index: t})
    return _theorem(equal(sifted, value), hypotheses=[t >= s.lower, t <= s.upper])


# Products


@_rule
def empty_product(p: Product) -> Theorem:
    """b < a |- Product(f, a..b) = 1"""
    return _theorem(equal(p, 1), hypotheses=[p.upper < p.lower])


@_rule
def last_factor(p: Product) -> Theorem:
    """b >= a |- Product(f, a..b) = Product(f, a..b - 1) f(b)"""
    parts = Product(p.body, p.index, p.lower, p.upper - 1) * p.body.replace({p.index: p.upper})
    return _theorem(equal(p, parts), hypotheses=[p.upper >= p.lower])


# The last step


@_rule
def establish(
    hypotheses: Sequence[Proposition], conclusion: Proposition, proofs: Sequence[Theorem]
) -> Theorem:
    """hypotheses |- conclusion, and there every part of the conclusion is defined.

    `proofs` must hold the conclusion and each of its `conditions`, from the hypotheses alone.
    """
    _require(all(isinstance(h, Proposition) for h in hypotheses), "a hypothesis says nothing")
    proved = {proof.conclusion for proof in proofs}
    _require(conclusion in proved, "the conclusion has no proof")
    _require(proved.issuperset(conditions(conclusion)), "the statement is not shown to be defined")
    # At a kink a derivative may exist and yet differ from its expansion.
    smooth = {c for h in hypotheses if has_derivative(h) for c in conditions(h)}
    _require(smooth.issubset(hypotheses), "a derivative is assumed without its conditions")
    declared = all(proof.hypotheses.issubset(hypotheses) for proof in proofs)
    _require(declared, "the proof uses a hypothesis that the statement does not declare")
    variables = conclusion.free.union(*(hypothesis.free for hypothesis in hypotheses))
    _require(len({v.name for v in variables}) == len(variables), "one name has two meanings")
    return _theorem(conclusion, *proofs, hypotheses=hypotheses)
