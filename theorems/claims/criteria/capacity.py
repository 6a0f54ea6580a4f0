"""Other ways to measure the size of a model: by curvature, by code length and by VC dimension."""

from fractions import Fraction

import numpy as np
from hypothesis import strategies as st

import estimators as est
from theorems.claims.core import Checks, Page, Proof, Source, at_most, compare, equals
from theorems.claims.core.draws import chances, exactly, fractions
from theorems.claims.criteria.penalties import AIC, BIC
from theorems.expressions.evaluate import evaluate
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
from theorems.kernel.rules import add_up, combine

page = Page()

i, j, k, m, h, g = integers("i j k m h g")
c, err = reals("c err")
J, K, inverse = arrays("J K inverse", rank=2)
down, across = (i, 1, d), (j, 1, d)

effective = define("effective", sum_over(inverse[i, j] * K[j, i], across, down))()
NIC = define("NIC", -2 * log_likelihood + 2 * effective)()
inverts = for_all(equal(sum_over(inverse[i, j] * J[j, k], across), delta(i, k)), (k, 1, d), down)

nic = page.claim(
    "criteria.nic",
    "NIC counts trace(J^-1 K) parameters, and is AIC when K = J",
    Source(sections=("1.3",)),
    """J is minus the Hessian of the log-likelihood, and K the covariance of its gradient. NIC is
    AIC with trace(J^-1 K) for the number of parameters. If K = cJ, that number is cd. So c = 1
    gives AIC, and the Hessian alone does not settle the count.""",
    given=[
        d >= 0,
        inverts,
        for_all(equal(K[i, j], c * J[i, j]), across, down),
    ],
    then=[equal(NIC, AIC(log_likelihood, d) + 2 * (c - 1) * d)],
    unproved="""J and K are arbitrary matrices: the formula has no likelihood, and does not show
    that K = J for a true model.""",
)


@nic.proof(
    instance={
        "d": 3,
        "c": 2,
        "log_likelihood": -5,
        "J": [[1, 1, 0], [1, 2, 1], [0, 1, 2]],
        "inverse": [[3, -2, 1], [-2, 2, -1], [1, -1, 1]],
        "K": [[2, 2, 0], [2, 4, 2], [0, 2, 4]],
    },
    neighbour=equal(NIC, AIC(log_likelihood, d)),
)
def _(p: Proof) -> None:
    entry = sum_over(inverse[i, j] * K[j, i], across)
    with p.for_each(for_all(equal(entry, c), down), "Take an entry on the diagonal.") as diagonal:
        q, undone = diagonal.body, sum_over(inverse[i, j] * J[j, i], across)
        scaled = q.have(equal(entry, c * undone), "since K = cJ")
        one = [q.at(inverts, i, i), q.have(equal(delta(i, i), 1), "it is on the diagonal")]
        q.apply(combine(equal(entry, c), [(1, scaled), (c, one[0]), (c, one[1])]), "by the inverse")
    trace = p.have(equal(effective, c * d), "add them up", add_up(diagonal.theorem))
    p.have(nic.statement.conclusions[0], "put that in", trace)


@nic.tested(
    size=st.integers(1, 3),
    entries=exactly(9, st.integers(-2, 2)),
    scale=st.integers(1, 3),
    fit=st.integers(-9, 0),
)
def _(size: int, entries: list[int], scale: int, fit: int) -> Checks:
    """nic has that value for K = cJ, and charges for trace(J^-1 K) for any other K."""
    drawn = np.reshape(entries, (3, 3))[:size, :size]
    # With L = 1 + below, J = L L' is positive definite, and L has the inverse 1 - below + below^2.
    one, below = np.eye(size, dtype=int), np.tril(drawn, -1)
    hessian, undo = (one + below) @ (one + below).T, one - below + below @ below
    values = {"d": size, "c": scale, "log_likelihood": fit, "J": hessian, "inverse": undo.T @ undo}
    criterion = est.nic(fit, fractions(hessian), fractions(scale * hessian))
    yield from nic.statement.at("nic", {**values, "K": scale * hessian}, left=criterion)
    criterion = est.nic(fit, fractions(hessian), fractions(drawn.T @ drawn))
    yield compare("nic", criterion, "=", evaluate(NIC, {**values, "K": drawn.T @ drawn}))
    # These matrices have condition numbers below 1e4.
    rounded = est.nic(fit, hessian, drawn.T @ drawn)
    yield compare("nic in floats", rounded, "=", criterion, tolerance=1e-8)


mdl = page.claim(
    "criteria.mdl",
    "A two-part code that writes each parameter to a precision of 1/sqrt(n) has length BIC/2",
    Source(sections=("1.3",)),
    """Name each of d parameters as one of sqrt(n) equally likely values, then write the data in
    -log L nats. The length is half of BIC, so the two choose the same model. That is a fact about
    this code, and another code gives another criterion.""",
    given=[n >= 1],
    then=[equal(d * log(sqrt(n)) - log_likelihood, BIC(log_likelihood, d) / 2)],
    unproved="The precision 1/sqrt(n) is put in, and is not shown to give the shortest code.",
)


@mdl.proof(
    instance={"n": 10, "d": 3, "log_likelihood": -7},
    neighbour=equal(d * log(sqrt(n)) - log_likelihood, AIC(log_likelihood, d) / 2),
)
def _(p: Proof) -> None:
    p.chain(
        d * log(sqrt(n)) - log_likelihood,
        equals(d * log(n) / 2 - log_likelihood, "put it in", p.use("log-of-sqrt", "a root", a=n)),
        equals(BIC(log_likelihood, d) / 2, "the definition"),
    )


@mdl.tested(fit=st.integers(-50, 0), count=st.integers(0, 9), size=st.integers(1, 1000))
def _(fit: int, count: int, size: int) -> Checks:
    """mdl is the left side, and bic is twice the right side."""
    values = {"log_likelihood": fit, "d": count, "n": size}
    # Float sums below 200 are good to about 1e-13.
    yield from mdl.statement.at("mdl", values, left=est.mdl(fit, count, size), tolerance=1e-11)
    half = est.bic(fit, count, size) / 2
    yield from mdl.statement.at("half of bic", values, right=half, tolerance=1e-11)


cost = define("cost", h * (log(2 * n) - log(h) + 1) + c, h, n)
bound = define("bound", err + sqrt(cost(h, n) / n), h, n)

srm = page.claim(
    "criteria.srm",
    "The VC bound grows with capacity and shrinks with data, and SRM takes the least",
    Source(sections=("1.3",)),
    """A classifier with training error err on n rows, from a family of VC dimension h, has the
    bound err + sqrt((h (log(2n/h) + 1) + c)/n), where c = log(4/risk). At the same training error,
    the bound is no smaller for a dimension g from h to 2n, and no larger for m >= n rows. That
    structural risk minimisation picks the model with the least bound is tested. That the true error
    obeys the bound, but for that risk, is Vapnik's theorem, and is not shown here.""",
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
