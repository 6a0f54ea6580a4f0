"""What cross-validation computes on one data set, and two ways to compute it faster."""

from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import strategies as st

import estimators as est
from theorems.claims.core import Page, Proof, Source, equals, putting
from theorems.claims.core.checks import Checks, compare
from theorems.claims.core.draws import Array, Table, fractions, samples, seeds, tables
from theorems.claims.cv.constant import Constant, cross_validated, majority
from theorems.expressions.evaluate import evaluate
from theorems.formulas.cross_validation import K, k, loss, mean_error, pooled_error, size
from theorems.formulas.notation import arrays, define, delta, equal, for_all, integers, sum_over
from theorems.kernel.terms import Term

page = Page()

n, D, i, j, r, s = integers("n D i j r s")


partition = page.claim(
    "cv.partition",
    "K folds test every row once, each by a fit on all the other folds",
    Source(slides=(42,), sections=("1.4",)),
    """Cross-validation tests every row once, and never with a model that was trained on that row.
    The K test folds are disjoint and cover the n rows. Their sizes differ by one at most, so they
    are equal when K divides n. Each fold is predicted by a fit on exactly the rows outside it,
    which takes K fits. This is tested, with and without shuffling.""",
)


@partition.tested(
    folds=st.integers(2, 6), extra=st.integers(0, 8), shuffle=st.booleans(), seed=seeds()
)
def _(folds: int, extra: int, shuffle: bool, seed: int) -> Checks:
    """k_fold's folds are such a partition, and cross_validate trains on their complements."""
    rows = np.arange(folds + extra)
    splits = est.k_fold(len(rows), folds, shuffle=shuffle, rng=seed)
    tests = [test for _, test in splits]
    yield compare("the number of folds", len(tests), "=", folds)
    yield compare("the rows tested", np.sort(np.concatenate(tests)), "=", rows)
    yield compare("the spread of fold sizes", np.ptp([len(test) for test in tests]), "<=", 1)
    # Row i has target 2^i, so the sum of the training targets spells out the training rows.
    y, fits = 2**rows, []

    def total(targets: Array) -> Any:
        fits.append(targets)
        return sum(targets)

    learner, X = Constant(total), rows[:, None]
    result = est.cross_validate(learner, X, y, cv=folds, shuffle=shuffle, rng=seed)
    yield compare("the number of fits", len(fits), "=", folds)
    assert result.predictions is not None
    for train, test in splits:
        yield compare("the two sides together", np.sort([*train, *test]), "=", rows)
        yield compare("the rows fitted, as bits", result.predictions[test], "=", y[train].sum())


pooling = page.claim(
    "cv.pooling",
    "With equal folds, the mean of the fold errors is the mean over all rows",
    Source(slides=(42,)),
    """If all folds are the same size, it does not matter whether you average over folds or over
    rows. Fold k has size[k] rows and total loss loss[k]. If every fold has s rows, the mean of the
    K fold errors is the total loss over the number of rows. With unequal folds the two can differ,
    as a computed example shows.""",
    given=[K >= 1, s >= 1, for_all(equal(size[k], s), (k, 1, K))],
    then=[equal(mean_error, pooled_error)],
)


@pooling.proof(
    instance={"K": 3, "s": 2, "size": [2, 2, 2], "loss": [0, 1, 2]},
    neighbour=equal(mean_error, s * pooled_error),
)
def _(p: Proof) -> None:
    rows = p.have(equal(sum_over(size[k], (k, 1, K)), K * s), "count the rows")
    p.have(sum_over(size[k], (k, 1, K)) > 0, "there are some", rows)
    p.chain(
        mean_error,
        equals(sum_over(loss[k], (k, 1, K)) / (K * s), "every fold error has the divisor s"),
        equals(pooled_error, "K s is the number of rows", rows),
    )


@pooling.exact
def _() -> Checks:
    """A majority vote on the labels 0, 1, 1, in folds of two rows and one."""
    result = cross_validated(majority, fractions([0, 1, 1]), 2)
    yield compare(
        "the mean of the folds and the pooled error", result.error, "!=", result.pooled_error
    )


@pooling.tested(y=samples(2, 9), folds=st.integers(2, 4))
def _(y: Array, folds: int) -> Checks:
    """cross_validate's error and pooled_error follow the definitions, and agree on equal folds."""
    folds = min(folds, len(y))
    result, splits = cross_validated(np.mean, y, folds), est.k_fold(len(y), folds)
    values: dict[str, Any] = {"K": folds, "s": len(y) // folds}
    values["size"] = [len(test) for _, test in splits]
    values["loss"] = [sum((y[test] - y[train].mean()) ** 2) for train, test in splits]
    yield compare("error", result.error, "=", evaluate(mean_error, values))
    yield compare("pooled_error", result.pooled_error, "=", evaluate(pooled_error, values))
    if len(y) % folds == 0:
        yield from pooling.statement.at("error against the pooled error", values, left=result.error)


leave_one_out = page.claim(
    "cv.leave-one-out",
    "With a fold for each row, cross-validation gives the jackknife accuracy",
    Source(slides=(40, 42), sections=("1.4",)),
    """Cross-validation that leaves out one row at a time is the jackknife under another name. With
    K = n there is only one partition, so shuffling changes nothing, and the error is one less the
    jackknife accuracy. Nearest neighbours need no refit for it: without a row, the neighbours of
    that row are the next nearest among all rows. This is tested, on data with tied distances and
    repeated inputs.""",
    uses=[partition],
)


@leave_one_out.tested(
    table=tables(3, 5, targets=(0, 2), bound=2), neighbors=st.integers(1, 2), seed=seeds()
)
def _(table: Table, neighbors: int, seed: int) -> Checks:
    """cross_validate, with n shuffled folds, agrees with leave_one_out's neighbour table and with
    jackknife_accuracy."""
    learner = est.NearestNeighbor(n_neighbors=neighbors)
    folded = est.cross_validate(learner, *table, cv=len(table.y), rng=seed)
    result = est.leave_one_out(learner, *table)
    yield compare("predictions", result.predictions, "=", folded.predictions)
    yield compare("error", result.error, "=", folded.error)
    jackknifed = est.jackknife_accuracy(learner, *table)
    yield compare("the jackknife accuracy", jackknifed.observed, "=", 1 - folded.error)


(A,) = arrays("A", rank=2)
y, beta, gamma, u = arrays("y beta gamma u")
rows, columns = (i, 1, n), (j, 1, D)
residual = define("residual", y[i] - sum_over(A[i, k] * beta[k], (k, 1, D)), i)
held_out = define("held_out", y[i] - sum_over(A[i, k] * gamma[k], (k, 1, D)), i)
hat = define("hat", sum_over(A[i, k] * u[k], (k, 1, D)), i)

shortcut = page.claim(
    "cv.least-squares-shortcut",
    "A leave-one-out residual of least squares is the residual over 1 - leverage",
    Source(slides=(42,), sections=("1.4",)),
    """For least squares, a single fit is enough to know what leaving out each row would give. A
    design A has n rows and D columns, of any rank. Let beta solve the normal equations for y, and
    gamma solve them without row r. Let u solve them for the target that is 1 at row r and 0
    elsewhere, so that hat(r) is the leverage of row r. Unless it is 1, the residual of gamma at
    row r follows from that of beta.""",
    given=[
        r >= 1,
        r <= n,
        for_all(equal(sum_over(A[i, j] * residual(i), rows), 0), columns),
        for_all(equal(sum_over((1 - delta(i, r)) * A[i, j] * held_out(i), rows), 0), columns),
        for_all(equal(sum_over(A[i, j] * hat(i), rows), A[r, j]), columns),
    ],
    then=[equal((1 - hat(r)) * held_out(r), residual(r))],
)


@shortcut.proof(
    instance={
        "n": 3,
        "D": 2,
        "r": 3,
        "A": [[1, 0], [1, 1], [1, 2]],
        "y": [0, 1, 8],
        "beta": [-1, 4],
        "gamma": [0, 1],
        "u": [Fraction(-1, 6), Fraction(1, 2)],
    },
    neighbour=equal(hat(r) * held_out(r), residual(r)),
)
def _(p: Proof) -> None:
    def against(target: Term) -> Term:
        return sum_over(A[i, j] * target, rows)

    change, apart = beta[j] - gamma[j], against(held_out(i)) - against(residual(i))
    row_r = p.have(
        for_all(equal(apart, A[r, j] * held_out(r)), columns),
        "subtract the normal equations of the two fits",
    )
    for_u = p.have(for_all(equal(A[r, j], against(hat(i))), columns), "u solves its equations")
    swapped = sum_over(u[j] * apart, columns)
    p.chain(
        held_out(r) - residual(r),
        equals(sum_over(change * A[r, j], columns), "the two fits differ by that at row r"),
        putting("by the equations for u", for_u),
        equals(swapped, "swap the sums, to bring u outside"),
        putting("as above", row_r, giving=hat(r) * held_out(r)),
    )


@shortcut.tested(table=tables(3, 4, bound=3), row=st.integers(0, 2), intercept=st.booleans())
def _(table: Table, row: int, intercept: bool) -> Checks:
    """LeastSquares solves those equations and gives that leverage, and leave_one_out predicts what
    a refit does, also where the leverage is 1."""
    X, targets = table
    design = np.column_stack([X, fractions([int(intercept)] * len(X))])

    def fit(inputs: Array, outputs: Array) -> Any:
        return est.LeastSquares(fit_intercept=intercept).fit(inputs, outputs)

    whole, refit = fit(X, targets), fit(np.delete(X, row, axis=0), np.delete(targets, row))
    models = {"beta": whole, "gamma": refit, "u": fit(X, fractions(np.eye(len(X), dtype=int)[row]))}
    values: dict[str, Any] = {"n": len(X), "D": 2, "r": row + 1, "A": design, "y": targets}
    values |= {name: [*model.coef_, model.intercept_] for name, model in models.items()}
    leverage = whole.leverages_[row]
    yield compare("the leverage", leverage, "=", evaluate(hat(r), values))
    result = est.leave_one_out(est.LeastSquares(fit_intercept=intercept), *table, loss="squared")
    miss = targets[row] - result.predictions[row]
    yield from shortcut.statement.at("the residual", values, left=(1 - leverage) * miss)
    yield compare("the held-out residual", miss, "=", evaluate(held_out(r), values))
