"""Boosting: fit members in turn, each to weights that stress the mistakes of the one before.

This is AdaBoost for two classes, which the slides announce but do not reach. A member with weighted
error e gets the vote alpha = log((1 - e)/e)/2. Its mistakes are marked by wrong = 1, and the rows
that it gets right by wrong = 0.
"""

from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import strategies as st

import estimators as est
from theorems.claims.core import Page, Proof, Source, equals, lemma, putting
from theorems.claims.core.checks import Checks, compare
from theorems.claims.core.draws import fractions, shares
from theorems.expressions.evaluate import evaluate
from theorems.formulas.notation import (
    arrays,
    define,
    equal,
    exp,
    for_all,
    integers,
    log,
    mean_over,
    product_over,
    reals,
    sqrt,
    step,
    sum_over,
)
from theorems.kernel.rules import add_up
from theorems.proving.derived import relation_in

page = Page()

N, T, i, k, t = integers("N T i k t")
a, e, x = reals("a e x")
weight, wrong = arrays("weight wrong")
rows, rounds = (i, 1, N), (t, 1, T)

# No stump fits labels that go 0, 1, 0, so every round has mistakes to stress.
labelings = st.tuples(*[st.lists(st.integers(0, 1), max_size=2)] * 2).map(
    lambda ends: [*ends[0], 0, 1, 0, *ends[1]]
)


def boosted(labels: list[int], n_rounds: int) -> tuple[Any, Any, dict[str, Any]]:
    """AdaBoost of stumps on the inputs 0, 1, 2, ..., its inputs, and a record of its rounds."""
    X = fractions(range(len(labels)))[:, None]
    model = est.AdaBoost(n_estimators=n_rounds).fit(X, labels)
    record = {
        "N": len(labels),
        "T": len(model.estimators_),
        "D": list(model.staged_sample_weights(X, labels)),
        "miss": [1 * (member.predict(X) != labels) for member in model.estimators_],
        "eps": model.estimator_errors_,
    }
    return model, X, record


raised = define("raised", weight[i] * (wrong[i] * (1 - e) / e + 1 - wrong[i]), i)
reweighted = define("new", raised(i) / sum_over(raised(k), (k, 1, N)), i)

reweighting = page.claim(
    "boosting.reweighting",
    "After reweighting, the last member is no better than a coin",
    Source(slides=(43,)),
    """Each round of boosting shifts the weights until the last member is of no use, which forces
    the next to learn something new. N rows have weights that add up to 1, and a member's mistakes
    weigh e, with 0 < e < 1. Multiply the weight of each mistake by (1 - e)/e, and scale all weights
    to add up to 1 again. The member's mistakes now weigh exactly 1/2, so a better member must be a
    different one. That a stump is the best one for whatever weights it is given is tested.""",
    given=[
        for_all(equal(wrong[i] ** 2, wrong[i]), rows),
        equal(sum_over(weight[i], rows), 1),
        equal(sum_over(weight[i] * wrong[i], rows), e),
        e > 0,
        e < 1,
    ],
    then=[equal(sum_over(reweighted(i) * wrong[i], rows), Fraction(1, 2))],
)


@reweighting.proof(
    instance={"N": 3, "weight": shares([3, 2, 1]), "wrong": [0, 1, 0], "e": Fraction(1, 3)},
    neighbour=equal(sum_over(reweighted(i) * wrong[i], rows), 1 - e),
)
def _(p: Proof) -> None:
    mistakes = p.chain(
        sum_over(raised(i) * wrong[i], rows),
        equals((1 - e) / e * sum_over(weight[i] * wrong[i], rows), "wrong is 0 or 1"),
        equals(1 - e, "the mistakes weighed e"),
    )
    total = p.have(equal(sum_over(raised(i), rows), 2 * (1 - e)), "the others still weigh 1 - e")
    p.chain(
        sum_over(reweighted(i) * wrong[i], rows),
        equals(sum_over(raised(i) * wrong[i], rows) / sum_over(raised(i), rows), "a common scale"),
        equals((1 - e) / (2 * (1 - e)), "put in the two sums", mistakes, total),
        equals(Fraction(1, 2), "cancel"),
    )


@reweighting.tested(labels=labelings, n_rounds=st.integers(1, 3))
def _(labels: list[int], n_rounds: int) -> Checks:
    """AdaBoost's weights after its last round are these, and give the mistakes exactly half."""
    _, _, record = boosted(labels, n_rounds)
    (before, after), mistakes = record["D"][-2:], record["miss"][-1]
    values = {"N": len(labels), "weight": before, "wrong": mistakes, "e": record["eps"][-1]}
    yield from reweighting.statement.at("the new error", values, left=after @ mistakes)
    expected = [evaluate(reweighted(row + 1), values) for row in range(len(labels))]
    yield compare("the new weights", after, "=", expected)


alpha = define("alpha", log((1 - e) / e) / 2, e)
Z = define("Z", 2 * sqrt(e) * sqrt(1 - e), e)
factor = define("factor", x / (2 * e) + (1 - x) / (2 * (1 - e)), e, x)


@lemma(
    "the rational factor is an exponential in disguise",
    given=[e > 0, e < 1, equal(x**2, x)],
    then=[equal(exp(alpha(e) * (2 * x - 1)), Z(e) * factor(e, x))],
)
def factor_is_exponential(p: Proof) -> None:
    up, down = exp(alpha(e)), exp(-alpha(e))
    twice = p.use("exp-sum", "exponents add", a=alpha(e), b=alpha(e))
    undone = p.use("exp-log", "exp undoes log", a=(1 - e) / e)
    odds = p.have(equal(up**2, (1 - e) / e), "together", twice, undone)
    squares = p.have(equal((2 * e * up) ** 2, Z(e) ** 2), "both are 4e(1 - e)", odds)
    root = p.use("root-unique", "and both are positive", squares, a=2 * e * up, b=Z(e))
    opposite = p.fact("exp-sum", a=alpha(e), b=-alpha(e))
    inverse = p.have(equal(up * down, 1), "exponents add", opposite, p.fact("exp-zero"))
    with p.cases(p.goal, equal(x, 0), "A row is right or wrong.") as row:
        row.if_so.chain(
            down,
            equals(down * up**2 * e / (1 - e), "by the odds", odds),
            equals(up * e / (1 - e), "cancel", inverse),
            equals(Z(e) / (2 * (1 - e)), "as shown", root),
        )
        q = row.if_not
        one = q.combine(equal(x, 1), "divide by x", (1 / x, q.at(equal(x**2, x))))
        q.have(q.goal, "as shown", one, root)


@lemma("the exponential covers the step", then=[step(a) <= exp(a)])
def step_below_exp(p: Proof) -> None:
    with p.cases(p.goal, a >= 0, "By the sign of a.") as sign:
        sign.if_so.use("exp-tangent", "it lies above its tangent")
        sign.if_not.use("exp-positive", "it is positive")


D, miss = arrays("D miss", rank=2)
(eps,) = arrays("eps")
margin = define("margin", sum_over(alpha(eps[k]) * (1 - 2 * miss[k, i]), (k, 1, t)), t, i)
product = define("product", product_over(Z(eps[k]), k, 1, t), t)
training_error = mean_over(step(-margin(T, i)), i, N)
exponential_loss = mean_over(exp(-margin(T, i)), i, N)
binary = for_all(equal(miss[t, i] ** 2, miss[t, i]), rows, rounds)
update = for_all(equal(D[t + 1, i], D[t, i] * factor(eps[t], miss[t, i])), rows, rounds)


training_bound = page.claim(
    "boosting.training-bound",
    "AdaBoost's training error is at most the product of 2 sqrt(e(1 - e)) over its rounds",
    Source(slides=(43,)),
    """As long as each member is a little better than a coin, the training error of boosting falls
    quickly to zero. Start with equal weights D[1] on N rows. In round t, miss[t, i] marks the
    member's mistakes, they weigh eps[t], and the rows are reweighted to give them half. A row's
    margin is the vote for its class less the vote against. After T rounds, the mean of exp(-margin)
    is the product of the Z(eps[t]). The training error, with ties as mistakes, is at most that.
    That no other vote than alpha makes a round's factor smaller is computed by calculus.""",
    given=[
        N >= 1,
        T >= 0,
        binary,
        for_all(equal(sum_over(D[t, i] * miss[t, i], rows), eps[t]), rounds),
        for_all(eps[t] > 0, rounds),
        for_all(eps[t] < 1, rounds),
        for_all(equal(D[1, i], 1 / N), rows),
        update,
    ],
    then=[equal(exponential_loss, product(T)), training_error <= product(T)],
)


@training_bound.proof(
    instance={
        "N": 3,
        "T": 2,
        "miss": [[0, 1, 0], [0, 0, 1]],
        "eps": [Fraction(1, 3), Fraction(1, 4)],
        "D": [shares([1, 1, 1]), shares([1, 2, 1]), shares([1, 2, 3])],
    },
    neighbour=training_error <= eps[1] * eps[2],
)
def _(p: Proof) -> None:
    now, mark, before, after = eps[t + 1], miss[t + 1, i], D[t + 1, i], D[t + 2, i]
    whole = for_all(equal(sum_over(before, rows), 1), (t, 0, T))
    with p.induction(whole, "The weights always add up to 1.") as total:
        q, scaled = total.step, sum_over(before * factor(now, mark), rows)
        halves = q.chain(
            scaled,
            equals(now / (2 * now) + (1 - now) / (2 * (1 - now)), "the mistakes, and the rest"),
            equals(1, "half and half"),
        )
        q.have(q.goal, "those are the new weights", add_up(q.at(update, t + 1)), halves)
    tracks = for_all(equal(exp(-margin(T, i)), N * product(T) * D[T + 1, i]), rows)
    with (
        p.for_each(tracks, "A row's weight tracks its margin.") as row,
        row.induction_on(T, (t, 0, T), "Round by round.") as by_round,
    ):
        by_round.base.use("exp-zero", "no vote has been cast")
        q, scale, vote = by_round.step, N * product(t), alpha(now) * (2 * mark - 1)
        one_more = q.chain(
            q.left,
            putting("the last vote apart", q.split_last(margin(t + 1, i))),
            putting("exponents add", q.rule("exp-sum", a=-margin(t, i), b=vote)),
        )
        q.combine(
            relation_in(q.goal),
            "by these, the supposition and the reweighting",
            (1, one_more),
            (exp(vote), by_round.hypothesis),
            (
                scale * before,
                q.use(factor_is_exponential, "by the lemma", q.at(binary, t + 1, i), e=now, x=mark),
            ),
            (-N * after, q.split_last(product(t + 1))),
            (-scale * Z(now), q.at(update, t + 1, i)),
        )
    identity = p.combine(
        equal(exponential_loss, product(T)),
        "average over the rows, whose weights add up to 1",
        (1 / N, add_up(row.theorem)),
        (product(T), p.at(total.theorem, T)),
    )
    each = p.use(step_below_exp, "a mistake costs 1 or more", a=-margin(T, i), over=[rows])
    p.have(training_error <= product(T), "average", p.times(add_up(each), 1 / N), identity)


@training_bound.calculus
def _() -> Checks:
    """A vote a gives a round the factor e exp(a) + (1 - e) exp(-a), which is least at alpha.

    The factor is positive and its own second derivative, hence convex. The odds (1 - e)/e are
    written as a square, so that sympy knows the sign of every root.
    """
    import sympy

    from theorems.claims.core import calculus

    vote, root = sympy.Symbol("a", real=True), sympy.Symbol("r", positive=True)
    error, point = 1 / (1 + root**2), {vote: sympy.Rational(1, 3), root: 2}
    up, down = error * sympy.exp(vote), (1 - error) * sympy.exp(-vote)
    yield from calculus.derivative("the slope", up + down, vote, up - down, at=point)
    yield from calculus.derivative("the curvature", up - down, vote, up + down, at=point)
    best = {vote: sympy.simplify(sympy.log((1 - error) / error) / 2)}
    yield compare("the slope at alpha", sympy.simplify((up - down).subs(best)), "=", 0)
    excess = (up + down).subs(best) - 2 * sympy.sqrt(sympy.factor(error * (1 - error)))
    yield compare("the factor at alpha, less Z", sympy.simplify(excess), "=", 0)


@training_bound.tested(labels=labelings, n_rounds=st.integers(1, 4))
def _(labels: list[int], n_rounds: int) -> Checks:
    """AdaBoost's rounds meet the hypotheses, and its votes have that loss and obey the bound."""
    model, X, record = boosted(labels, n_rounds)
    error = Fraction(int(np.sum(model.predict(X) != labels)), len(labels))
    yield from training_bound.statement.at("the training error", record, part=1, left=error)
    votes = model.decision_function(X)
    loss = np.mean(np.exp((1 - 2 * np.array(labels)) * votes))
    # The votes are floats, and a few sums and exponentials of them lose a few units of 1e-16.
    yield from training_bound.statement.at("its loss", record, left=loss, tolerance=1e-12)
    # Predictions come from exact odds, so they may differ where the votes tie but for rounding.
    clear = abs(votes) > 1e-12
    yield compare("the predictions", model.predict(X)[clear], "=", votes[clear] > 0)
