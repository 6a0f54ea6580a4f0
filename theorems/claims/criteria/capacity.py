"""Other ways to measure the size of a model: by curvature, by code length and by VC dimension."""

from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import strategies as st

import estimators as est
from estimators.linear_algebra import generalized_inverse
from theorems.claims.core import Page, Proof, Source, at_most, equals, lemma, putting
from theorems.claims.core.checks import Checks, compare
from theorems.claims.core.draws import Array, chances, exactly, fractions, shares
from theorems.claims.criteria.penalties import AIC, BIC
from theorems.expressions.evaluate import Values, evaluate
from theorems.expressions.functions import approximate
from theorems.formulas.criteria import d, log_likelihood, n
from theorems.formulas.notation import (
    arrays,
    define,
    delta,
    equal,
    for_all,
    integers,
    log,
    reals,
    sqrt,
    sum_over,
)
from theorems.formulas.probability import Space
from theorems.kernel.propositions import Either, Proposition
from theorems.kernel.rules import add_up
from theorems.kernel.terms import Definition, Derivative, Term, lift

page = Page()

M, i, j, k, m, h, g, z = integers("M i j k m h g z")
a, b, c, err = reals("a b c err")
P, Q = arrays("P Q")
A, J, K, inverse = arrays("A J K inverse", rank=2)
(B,) = arrays("B", rank=3)
down, across, outcomes = (i, 1, d), (j, 1, d), (z, 1, M)
truth = Space(z, M, Q[z])

# The model's chance of z, when parameter i is moved by a and parameter j by b.
_bend = a**2 * B[z, i, i] + 2 * a * b * B[z, i, j] + b**2 * B[z, j, j]
model = define("model", P[z] + a * A[z, i] + b * A[z, j] + _bend / 2, z, i, j, a, b)
score = define("score", Derivative(log(model(z, i, i, a, 0)), a, lift(0)), z, i)
_mixed = Derivative(Derivative(log(model(z, i, j, a, b)), a, lift(0)), b, lift(0))
hessian = define("hessian", _mixed, z, i, j)
# Written out, since the inverse is assumed of it. The claim shows that it is the derivative.
curvature = define("J", truth.expected(A[z, i] * A[z, j] / P[z] ** 2 - B[z, i, j] / P[z]), i, j)
_mean_score = define("mean_score", truth.expected(score(z, i)), i)
covariance = define(
    "K", truth.expected(score(z, i) * score(z, j)) - _mean_score(i) * _mean_score(j), i, j
)
misfit = define("misfit", sum_over((Q[z] - P[z]) ** 2, outcomes))()


def trace(matrix: Term) -> Term:
    """Of the inverse times a matrix, given by its entry j, i."""
    return sum_over(inverse[i, j] * matrix, across, down)


def inverts(matrix: Term) -> Proposition:
    return for_all(equal(sum_over(inverse[i, j] * matrix, across), delta(i, k)), (k, 1, d), down)


NIC = define("NIC", -2 * log_likelihood + 2 * trace(covariance(j, i)))()
chances_add_up = [
    for_all(equal(sum_over(A[z, i], outcomes), 0), down),
    for_all(equal(sum_over(B[z, i, j], outcomes), 0), across, down),
]
possible = for_all(P[z] > 0, outcomes)
excess = trace(covariance(j, i) - curvature(j, i))

nic = page.claim(
    "criteria.nic",
    "NIC counts trace(J^-1 K) parameters, and is AIC when K = J, as it is for a true model",
    Source(sections=("1.3",)),
    """NIC reads the number of parameters from the shape of the likelihood, and gets the usual
    number if the model is true. Outcome z has the true chance Q[z]. The model gives it P[z], with
    first and second derivatives A and B in the d parameters; these add up to 0 over z, as the
    chances always add up to 1. J is minus the expected Hessian of the log-likelihood, and K the
    covariance of its gradient. NIC is AIC with trace(J^-1 K) for the number of parameters, so it
    exceeds AIC by twice trace(J^-1 (K - J)). If Q is P, then K = J, and the two criteria agree.
    Otherwise the Hessian alone does not settle the count. Why that count suits large samples is not
    part of this claim.""",
    given=[d >= 0, possible, *chances_add_up, inverts(curvature(j, k))],
    then=[
        equal(NIC, AIC(log_likelihood, d) + 2 * excess),
        for_all(Either(misfit > 0, equal(covariance(i, j), curvature(i, j))), across, down),
        Either(misfit > 0, equal(NIC, AIC(log_likelihood, d))),
        for_all(equal(curvature(i, j), -truth.expected(hessian(z, i, j))), across, down),
    ],
)


@lemma(
    "a matrix times its inverse has trace d",
    given=[d >= 0, inverts(J[j, k])],
    then=[equal(trace(J[j, i]), d)],
)
def counts(p: Proof) -> None:
    diagonal = p.at(inverts(J[j, k]), i, i, over=[down])
    p.chain(p.left, putting("each entry on the diagonal is 1", diagonal, giving=d))


@lemma(
    "for a true model, the gradient varies as much as the likelihood is curved",
    given=[misfit <= 0, possible, *chances_add_up],
    then=[for_all(equal(covariance(i, j), curvature(i, j)), across, down)],
)
def information(p: Proof) -> None:
    none = p.use("squares-vanish", "there is no misfit", f=define("", Q[z] - P[z], z), m=M)
    with p.for_each(for_all(equal(Q[z] / P[z], 1), outcomes), "Take one outcome.") as ratio:
        ratio.have(equal(Q[z] / P[z], 1), "the chances agree", ratio.at(none, z))
    with p.for_each(p.goal, "Take two parameters.") as q:
        first, second = (q.at(chances_add_up[0], i), q.at(chances_add_up[1], i, j))
        slope = define("", sum_over(Q[z] / P[z] * A[z, i], outcomes), i)
        bend = sum_over(Q[z] / P[z] * B[z, i, j], outcomes)
        q.chain(
            covariance(i, j) - curvature(i, j),
            equals(bend - slope(i) * slope(j), "differentiate"),
            putting("the model is true", ratio.theorem),
            putting("its chances always add up to 1", second, first, giving=0),
        )


def _three_outcomes(true: Array) -> dict[str, Any]:
    """A model with two parameters, and the inverse of its J under these true chances."""
    bends = np.multiply.outer([1, -1, 0], [[1, 0], [0, 0]])
    values = {"d": 2, "M": 3, "log_likelihood": -5, "Q": true, "P": shares([3, 2, 1])}
    values |= {"A": [[1, 0], [0, 1], [-1, -1]], "B": bends}
    return {**values, "inverse": generalized_inverse(_matrix(curvature, values))[0]}


def _matrix(entry: Definition, values: Values) -> Array:
    return fractions(
        [[evaluate(entry(row, column), values) for column in (1, 2)] for row in (1, 2)]
    )


@nic.proof(
    instance=_three_outcomes(shares([1, 1, 1])), neighbour=equal(NIC, AIC(log_likelihood, d))
)
def _(p: Proof) -> None:
    general, alike, agree, curved = p.goals
    p.have(curved, "differentiate twice")
    more = p.have(general, "take that from the count", p.use(counts, "by the lemma", J=curvature))
    with (
        p.for_each(alike, "Take two parameters.") as each,
        each.cases(each.goal, misfit <= 0, "Let the model be true.") as case,
    ):
        q = case.if_so
        q.derived.append(q.at(q.use(information, "by the lemma"), i, j))
    with p.cases(agree, misfit <= 0, "Let the model be true.") as case:
        q = case.if_so
        same = q.at(q.use(information, "by the lemma"), j, i, over=[across, down])
        q.chain(NIC, putting("as shown", more), putting("K is J", same, giving=q.right))


@nic.exact
def _() -> Checks:
    """nic of a model of three outcomes, with J and K from the derivatives of its likelihood."""
    for name, part, odds in (("true", 2, [3, 2, 1]), ("wrong", 0, [2, 2, 2])):
        values = _three_outcomes(shares(odds))
        found = est.nic(-5, _matrix(curvature, values), _matrix(covariance, values))
        yield from nic.statement.conclusion_at(f"where it is {name}", values, part=part, left=found)


@nic.tested(
    size=st.integers(1, 3),
    entries=exactly(9, st.integers(-2, 2)),
    scale=st.integers(1, 3),
    fit=st.integers(-9, 0),
)
def _(size: int, entries: list[int], scale: int, fit: int) -> Checks:
    """nic charges for cd parameters if K = cJ, and for trace(J^-1 K) with any other K."""
    drawn = np.reshape(entries, (3, 3))[:size, :size]
    # With L = 1 + below, J = L L' is positive definite, and L has the inverse 1 - below + below^2.
    one, below = np.eye(size, dtype=int), np.tril(drawn, -1)
    curved, undo = (one + below) @ (one + below).T, one - below + below @ below
    values = {"d": size, "log_likelihood": fit, "inverse": undo.T @ undo, "K": drawn.T @ drawn}
    criterion = est.nic(fit, fractions(curved), fractions(scale * curved))
    yield compare("nic for K = cJ", criterion, "=", evaluate(AIC(fit, scale * size), {}))
    criterion = est.nic(fit, fractions(curved), fractions(drawn.T @ drawn))
    yield compare("nic", criterion, "=", evaluate(-2 * log_likelihood + 2 * trace(K[j, i]), values))


sharp, precision = arrays("c e")
best = define("best", 1 / sqrt(n * sharp[j]), j)
# Of writing parameter j to within an error a: the worse fit, and the name.
nats = define("nats", n * sharp[j] * a**2 / 2 - log(a), j, a)
_best = best(j)

length = define("length", sum_over(nats(j, precision[j]), across) - log_likelihood)()
shortest = define("shortest", sum_over(nats(j, _best), across) - log_likelihood)()
constant = define("constant", sum_over((1 + log(sharp[j])) / 2, across))()

mdl = page.claim(
    "criteria.mdl",
    "A two-part code is shortest at a precision of order 1/sqrt(n), and its length is then BIC/2 "
    "plus a constant",
    Source(sections=("1.3",)),
    """The shortest way to write down a model and then the data charges for each parameter as BIC
    does. To name parameter j of d within an error e[j] takes -log e[j] nats, and the data then take
    -log L nats. Let log L be quadratic, with curvature n c[j] along parameter j, as for Gaussian
    regression on orthogonal columns. Rounding then costs up to n c[j] e[j]^2/2 nats more. The whole
    is shortest at e[j] = 1/sqrt(n c[j]), where it is half of BIC plus a constant that does not grow
    with n. That is a fact about this code, and another code gives another criterion.""",
    given=[n >= 1, d >= 0, for_all(sharp[j] > 0, across), for_all(precision[j] > 0, across)],
    then=[equal(shortest, BIC(log_likelihood, d) / 2 + constant), shortest <= length],
)

_least = (log(n) + 1 + log(c)) / 2
_cost = n * c * a**2 / 2 - log(a)


@lemma(
    "the cost of one parameter, by how far n c a^2 is from 1",
    given=[n >= 1, c > 0, a > 0],
    then=[equal(_cost, _least + (n * c * a**2 - 1 - log(n * c * a**2)) / 2)],
)
def one_parameter(p: Proof) -> None:
    pairs = (n * c, a**2), (n, c), (a, a)
    logs = [p.use("log-of-product", "a product", a=first, b=second) for first, second in pairs]
    p.have(p.goal, "put them in", *logs)


@mdl.proof(
    instance={
        "n": 10,
        "d": 3,
        "log_likelihood": -7,
        "c": [1, 2, 5],
        "e": fractions([1, 2, 3]) / 10,
    },
    neighbour=equal(shortest, AIC(log_likelihood, d) / 2 + constant),
)
def _(p: Proof) -> None:
    least = _least.replace({c: sharp[j]})
    ratio = n * sharp[j] * _best**2
    with p.for_each(for_all(equal(nats(j, _best), least), across), "Take the best error.") as q:
        root = q.use("sqrt-square", "square the root", a=n * sharp[j])
        one = q.combine(equal(ratio, 1), "divide by it", (-(_best**2), root))
        q.chain(
            nats(j, _best),
            putting("by the lemma", q.use(one_parameter, "at that error", c=sharp[j], a=_best)),
            putting("nothing is added", one, q.use("log-one", "log 1 is 0"), giving=least),
        )
    value = p.chain(shortest, putting("add up", q.theorem))
    p.have(p.goal, "there are d terms log n", value)
    with p.for_each(for_all(least <= nats(j, precision[j]), across), "Take any error.") as q:
        split = q.use(one_parameter, "by the lemma", c=sharp[j], a=precision[j])
        tangent = q.fact("log-below-tangent", a=n * sharp[j] * precision[j] ** 2)
        q.have(q.goal, "log lies below its tangent", split, tangent)
    p.have(shortest <= length, "add up", value, add_up(q.theorem))


@mdl.tested(
    fit=st.integers(-50, 0),
    parameters=st.lists(st.tuples(st.integers(1, 9), chances(interior=True)), max_size=4),
    size=st.integers(1, 1000),
)
def _(fit: int, parameters: list[tuple[int, Fraction]], size: int) -> Checks:
    """mdl, and half of bic, are the shortest length less the constant."""
    curvatures, errors = np.reshape(np.array(parameters, dtype=object), (-1, 2)).T
    values = {"log_likelihood": fit, "d": len(errors), "n": size, "c": curvatures, "e": errors}
    rest = evaluate(constant, values, approximate)
    # Float sums below 200 are good to about 1e-13.
    found = est.mdl(fit, len(errors), size) + rest
    for part in (0, 1):
        yield from mdl.statement.at("mdl", values, part=part, left=found, tolerance=1e-11)
    half = est.bic(fit, len(errors), size) / 2 + rest
    yield from mdl.statement.at("half of bic", values, right=half, tolerance=1e-11)


cost = define("cost", h * (log(2 * n) - log(h) + 1) + c, h, n)
bound = define("bound", err + sqrt(cost(h, n) / n), h, n)

srm = page.claim(
    "criteria.srm",
    "The VC bound grows with capacity and shrinks with data, and SRM takes the least",
    Source(sections=("1.3",)),
    """A richer family of classifiers needs more data before its training error can be trusted. A
    classifier with training error err on n rows, from a family of VC dimension h, has the bound err
    + sqrt((h (log(2n/h) + 1) + c)/n), where c = log(4/risk). At the same training error, the bound
    is no smaller for a dimension g from h to 2n, and no larger for m >= n rows. That structural
    risk minimisation picks the model with the least bound is tested. That the true error obeys the
    bound, but for that risk, is Vapnik's theorem, and is not shown here.""",
    given=[c > 0, h >= 1, g >= h, g <= 2 * n, m >= n],
    then=[bound(h, n) <= bound(g, n), bound(h, m) <= bound(h, n)],
    unproved="""That the true error obeys the VC bound is not shown, and that SRM takes the least
    bound is only tested.""",
)


@srm.proof(
    instance={"err": Fraction(1, 10), "c": 4, "h": 3, "g": 5, "n": 20, "m": 40},
    neighbour=bound(g, m) <= bound(h, m),
)
def _(p: Proof) -> None:
    spare = p.use("log-monotone", "since h <= 2n", a=h, b=2 * n)
    least = p.have(cost(h, n) >= h + c, "multiply by h", p.times(spare, h))
    positive = p.times(p.have(cost(h, n) > 0, "so the cost is positive", least), 1 / n)
    grows = p.have(
        cost(h, n) <= cost(g, n),
        "the first factor gains more than the second loses",
        p.use("log-difference", "by the tangent at h", a=g, b=h),
        p.times(p.use("log-monotone", "since g <= 2n", a=g, b=2 * n), g - h),
    )
    here, richer, longer = cost(h, n) / n, cost(g, n) / n, cost(h, m) / m
    p.use(
        "sqrt-monotone", "divide, and take roots", positive, p.times(grows, 1 / n), a=here, b=richer
    )
    slow = p.use("log-difference", "by the tangent at 2n", a=2 * m, b=2 * n)
    shrinks = p.chain(
        n * cost(h, m),
        at_most(n * cost(h, n) + (m - n) * (h + c), "the logarithm is slow", p.times(slow, h)),
        at_most(m * cost(h, n), "the cost is at least h + c", p.times(least, m - n)),
    )
    spare = p.use("log-monotone", "since h <= 2m", a=h, b=2 * m)
    positive = p.times(
        p.have(cost(h, m) > 0, "this cost is positive too", p.times(spare, h)), 1 / m
    )
    divided = p.times(shrinks, 1 / (m * n))
    p.use("sqrt-monotone", "divide, and take roots", positive, divided, a=longer, b=here)


@srm.tested(
    models=st.lists(st.tuples(chances(), st.integers(1, 10)), min_size=2, max_size=3),
    size=st.integers(5, 200),
    more=st.integers(0, 200),
)
def _(models: list[tuple[Fraction, int]], size: int, more: int) -> Checks:
    """vc_bound is that bound and moves in those ways, and srm picks a model with the least."""
    errors, dimensions = zip(*models, strict=True)
    error, low, high = errors[0], min(dimensions), max(dimensions)
    setting = {"c": evaluate(log(80), {}, approximate), "n": size}  # the default risk is 1/20
    values = {**setting, "err": error, "h": low, "g": high, "m": size + more}
    here, richer = est.vc_bound(error, low, size), est.vc_bound(error, high, size)
    longer = est.vc_bound(error, low, size + more)
    yield from srm.statement.at("more capacity", values, left=here, right=richer)
    yield from srm.statement.at("more rows", values, part=1, left=longer, right=here)
    bounds = [evaluate(bound(vc, n), {**setting, "err": e}, approximate) for e, vc in models]
    # A float logarithm and a root are good to about 1e-15.
    first = est.vc_bound(*models[0], size)
    yield compare("vc_bound", first, "=", bounds[0], tolerance=1e-12)
    chosen = bounds[est.srm(errors, dimensions, size)]
    yield compare("the bound of srm's choice", chosen, "=", min(bounds), tolerance=1e-12)
