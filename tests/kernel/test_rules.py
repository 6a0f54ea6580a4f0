"""Each rule is given random arguments, right and slightly wrong. What it accepts must be true."""

import inspect
from fractions import Fraction
from functools import partial

import pytest

from tests.kernel.random_terms import SIGNS, Source, a, i, j, k, n, times_tested, total, x, y
from theorems.expressions.evaluate import evaluate, holds
from theorems.expressions.functions import Irrational, Undefined, approximate, exact
from theorems.expressions.intervals import COMPARISONS
from theorems.expressions.walk import denominators
from theorems.formulas.notation import define
from theorems.kernel import rules
from theorems.kernel.axioms import AXIOMS
from theorems.kernel.conditions import conditions
from theorems.kernel.polynomial import Refusal
from theorems.kernel.propositions import Either, ForAll, equal, unequal
from theorems.kernel.rules import assume
from theorems.kernel.terms import Relation, Sum, Symbol, apply, lift
from theorems.proving.context import Context
from theorems.proving.signs import quick


def nudge(s):
    return s.choice([0, 0, 0, 0, 0, 0, 1, -1])


def combine(s):
    facts = [s.relation() for _ in range(s.randint(0, 2))]
    weights = [s.choice([lift(1), lift(2), lift(0), lift(-1), s.leaf()]) for _ in facts]
    slack, q = s.choice([0, 0, 1, -1]), s.leaf() + s.choice([0, 1])
    gap = sum(
        (w * fact.gap for w, fact in zip(weights, facts, strict=True)), lift(slack + nudge(s))
    )
    gap = s.choice([gap, gap * q / q])
    sign, other = s.choice(SIGNS), s.leaf()
    goal = Relation(other, sign, other + gap) if "<" in sign else Relation(other + gap, sign, other)
    claims = [
        s.choice([unequal(d, 0), unequal(d, 0), unequal(d, 1), d >= 0]) for d in denominators(gap)
    ]
    parts = list(zip(weights, map(assume, facts), strict=True))
    return rules.combine(goal, parts, slack=slack, nonzero=[*map(assume, claims)])


def weakened(fact):
    """gap >= -1 or the like, from a relation."""
    if fact.sign == "!=":
        return assume(fact)
    return rules.combine(fact.gap >= -1, [(1, assume(fact))], slack=1)


def cut(s):
    lemma = weakened(s.relation())
    needed = s.choice([lemma.conclusion, s.relation()])
    return rules.cut(weakened(needed), [lemma])


def instantiate(s):
    theorem = s.choice(
        [
            rules.add_up(assume(s.for_all(1, ["=", "<="]))),
            rules.axiom("integers-are-discrete"),
            rules.constant_sum(Sum(a, *s.range())),
            rules.specialise(assume(s.for_all()), s.index()),
        ]
    )
    integer = s.choice([s.index(), s.index(), s.leaf()])
    m = Symbol("m", integer=True)
    new = {s.choice([i, j, k, n]): integer, a: s.term(1), x: define("", s.term(1), k), m: s.index()}
    return rules.instantiate(theorem, new)


def congruence(s):
    signs = ["=", "=", "=", "<="]
    index = Relation(s.index(), s.choice(signs), s.index())
    return rules.congruence(s.term(2), {a: assume(s.relation(0, signs)), k: assume(index)})


def cases(s):
    split = s.relation(0, ["<", "<=", ">", ">="])
    other = Relation(split.left, s.choice([split.negation.sign, s.choice(SIGNS)]), split.right)
    goals = [Either(split, other), s.choice([Either(split, other), Either(other, other)])]
    so, otherwise = rules.either(goals[0], assume(split)), rules.either(goals[1], assume(other))
    return rules.cases(split, *s.choice([(so, otherwise), (so, otherwise), (otherwise, so)]))


def contradiction(s):
    fact = s.relation()
    denial = Relation(fact.left, s.choice(SIGNS), fact.right)
    return rules.contradiction(s.relation(), assume(fact), assume(denial))


def either(s):
    relations = [s.relation() for _ in range(3)]
    return rules.either(Either(*relations[:2]), assume(s.choice(relations)))


def specialise(s):
    fact = s.choice([s.for_all(1), ForAll(s.for_all(), *s.range())])
    return rules.specialise(assume(fact), s.choice([s.index(), s.index(), s.leaf()]))


def generalise(s):
    known, variable = s.for_all(), s.choice([k, k, i, n])
    lower, upper = (end + nudge(s) if nudge(s) else end for end in (known.lower, known.upper))
    goal = ForAll(s.choice([known.body, known.body, s.relation()]), known.index, lower, upper)
    body = s.choice([rules.specialise(assume(known), variable), assume(goal.at(variable))])
    return rules.generalise(goal, variable, body)


def induction(s):
    """x[i] >= a from a start, where x never falls; each ingredient is now and then off by one."""

    def off(term):
        return term + shift if (shift := nudge(s) * s.randint(0, 1)) else term

    start, variable = lift(s.randint(0, 1)), s.choice([k, k, k, n])
    goal = ForAll(x[i] >= s.choice([a, a, y[k]]), i, start, s.choice([n, n, None]))
    rising = ForAll(x[i + 1] >= x[i], i, off(start), off(n - 1))
    limits = [variable >= off(start), off(variable + 1) <= n]
    context = Context().assuming(rising, *limits, goal.at(off(variable)))
    later = goal.at(off(variable + 1))
    step = s.choice([quick(context, later)] * 4 + [None]) or assume(later)
    first = ForAll(goal.body, i, off(start), off(start))
    base = s.choice([assume(goal.at(off(start))), rules.specialise(assume(first), start)])
    if s.random() < 0.3:
        base = rules.specialise(assume(ForAll(goal.body, i, start, off(n))), start)
    theorem = rules.induction(goal, variable, base, step)
    if goal.upper is None:  # the evaluator needs an end
        theorem = rules.specialise(theorem, s.index())
    return theorem


def add_up(s):
    return rules.add_up(assume(s.choice([s.for_all(1), s.for_all(), s.relation()])))


GENERATORS = {
    "combine": combine,
    "assume": lambda s: assume(s.relation(1)),
    "cut": cut,
    "instantiate": instantiate,
    "congruence": congruence,
    "cases": cases,
    "contradiction": contradiction,
    "either": either,
    "specialise": specialise,
    "generalise": generalise,
    "induction": induction,
    "add_up": add_up,
    "empty_sum": lambda s: rules.empty_sum(s.sum()),
    "constant_sum": lambda s: rules.constant_sum(s.sum()),
    "split_sum": lambda s: rules.split_sum(s.sum(), s.index()),
    "reverse_sum": lambda s: rules.reverse_sum(s.sum()),
    "empty_product": lambda s: rules.empty_product(s.product()),
    "last_factor": lambda s: rules.last_factor(s.product()),
    "sift": lambda s: rules.sift(s.sum(), s.choice([s.index(), s.index(), s.leaf()])),
}


def test_no_rule_is_left_out():
    public = {
        name
        for name, function in inspect.getmembers(rules, inspect.isfunction)
        if function.__module__ == rules.__name__ and not name.startswith("_")
    }
    assert public == {*GENERATORS, "axiom", "establish"}


@pytest.mark.parametrize("rule", GENERATORS)
def test_what_a_rule_accepts_is_true(rule):
    source, accepted, tested = Source(rule), 0, 0
    for _ in range(900 if rule in ("combine", "induction") else 300):
        try:
            theorem = GENERATORS[rule](source)
        except (Refusal, TypeError):
            continue
        accepted += 1
        tested += times_tested(theorem, source)
    assert accepted >= 25
    # No values meet the hypotheses of a contradiction; that is what its test shows.
    assert tested == 0 if rule == "contradiction" else tested >= 50


def nearly(relation, values):
    """Truth, where irrational values are known to 60 digits."""
    try:
        return holds(relation, values, total)
    except Irrational:
        gap = evaluate(relation.gap, values, partial(total, arithmetic=approximate))
        gap = 0 if abs(gap) < 1e-40 else gap
        return COMPARISONS[relation.sign.replace("<", ">")](gap, 0)


@pytest.mark.parametrize("name", AXIOMS)
def test_axiom_is_true(name):
    theorem, source, met = rules.axiom(name), Source(name), 0
    for _ in range(3000 if name == "digit-top" else 500):
        values = {v: Fraction(source.randint(-4, 5), source.choice([1, 1, 2])) for v in "ab"}
        values |= {v: source.randint(-2, 4) for v in (*"jkmd", "base")}
        if all(nearly(premise, values) for premise in theorem.hypotheses):
            assert nearly(theorem.conclusion, values), values
            met += 1
    assert met >= 10
    assert theorem.axioms == {name}


@pytest.mark.parametrize(
    ("name", "values", "says"),
    [
        ("square", {"a": 0}, "0 >= 0"),
        ("product-nonnegative", {"a": 0, "b": 0}, "0 >= 0"),
        ("product-nonnegative", {"a": 1, "b": 2}, "2 >= 0"),
        ("product-positive", {"a": 0.5, "b": 0.5}, "1/4 > 0"),
        ("reciprocal-positive", {"a": 0.5}, "2 > 0"),
        ("integers-are-discrete", {"k": 3, "m": 2}, "3 >= 3"),
        ("step-on", {"a": 0}, "1 = 1"),
        ("step-off", {"a": -0.5}, "0 = 0"),
        ("power-successor", {"a": 3, "k": 0}, "3 = 3"),
        ("factorial-successor", {"k": 0}, "1 = 1"),
        ("binomial-negative", {"a": 3, "k": -1}, "0 = 0"),
        ("digit-nonnegative", {"k": 0, "j": 0, "base": 1}, "0 >= 0"),
        ("digit-below-base", {"k": 0, "j": 0, "base": 1}, "0 <= 0"),
        ("digit-top", {"m": 0, "k": 0, "d": 0, "base": 1}, "0 = 0"),
        ("digit-top", {"m": 2, "k": 8, "d": 2, "base": 3}, "2 = 2"),
        ("digit-lower", {"j": 1, "m": 2, "k": 7, "d": 1, "base": 3}, "2 = 2"),
        ("digit-lower", {"j": 0, "m": 1, "k": 0, "d": 0, "base": 1}, "0 = 0"),
        ("sqrt-nonnegative", {"a": 0}, "0 >= 0"),
        ("sqrt-square", {"a": 0}, "0 = 0"),
        ("exp-tangent", {"a": 0}, "1 >= 1"),
        ("power-of-zero", {"b": 0.5}, "0 = 0"),
    ],
)
def test_axiom_reaches_its_boundary(name, values, says):
    *premises, conclusion = AXIOMS[name]
    assert all(holds(premise, values) for premise in premises)
    left, right = (evaluate(side, values) for side in (conclusion.left, conclusion.right))
    assert f"{left} {conclusion.sign} {right}" == says


def test_conditions_are_exactly_what_evaluation_needs():
    rounded = partial(total, arithmetic=approximate)
    source, outcomes = Source(0), []
    for _ in range(1200):
        u, values = source.term(1), source.values()
        partial_terms = [
            apply(source.choice(["sqrt", "log", "whole"]), u),
            apply("factorial", source.index()),
            source.leaf() ** source.leaf(),
            x[apply("whole", source.leaf())],
            Sum(a, i, lift(1), apply("whole", source.leaf())),
        ]
        term = source.choice([source.term(2), *partial_terms])
        term = source.choice([term, Sum(term, *source.range())])
        try:
            evaluate(term, values, approximate)
            outcomes.append(True)
        except Undefined:
            outcomes.append(False)
        stated = source.choice([equal(term, 0), equal(0, term)])
        assert all(holds(c, values, rounded) for c in conditions(stated)) == outcomes[-1], term
    assert min(outcomes.count(True), outcomes.count(False)) > 100


def test_what_is_established_is_defined_and_true():
    source, tested = Source(0), 0
    for _ in range(300):
        term = source.term(1) / source.leaf()
        needed = list(conditions(term))
        offered = [c for c in needed if source.random() < 0.8]
        declared = [c for c in offered if source.random() < 0.9]
        goal = source.choice([equal(term, term), equal(term, term + 1)])
        try:
            proofs = [rules.combine(equal(term, term)), *map(assume, offered)]
            theorem = rules.establish(declared, goal, proofs)
        except Refusal:
            continue
        for values in (source.values() for _ in range(8)):
            if all(holds(hypothesis, values, total) for hypothesis in theorem.hypotheses):
                assert holds(theorem.conclusion, values, exact)
                tested += 1
    assert tested > 200
