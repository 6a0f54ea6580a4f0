"""The estimators' fast paths, ties and extreme inputs, held to the claims' definitions."""

import math
from fractions import Fraction
from itertools import pairwise, product
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import strategies as st

import estimators as est
from theorems.claims.bootstrap.uses import trimmed
from theorems.claims.core import compare
from theorems.claims.core.draws import chances, exactly, fractions, seeds, tables
from theorems.claims.core.evidence import Computation, Property, Settings
from theorems.claims.criteria.capacity import bound, c, n
from theorems.claims.cv.constant import Constant
from theorems.claims.cv.selection import guessing
from theorems.claims.nfl.setting import Contrarian
from theorems.claims.perceptron.setting import CLASSES, final
from theorems.claims.point632.plain import on_a_line, out_of_bag, refits
from theorems.expressions.evaluate import evaluate
from theorems.expressions.functions import approximate
from theorems.formulas.notation import log, sqrt

pytestmark = pytest.mark.filterwarnings("ignore::estimators.EstimatorWarning")


def passes(**strategies):
    """Make a test of a function that yields comparisons, on drawn inputs if it takes any."""

    def make(checks):
        def test():
            inputs = st.fixed_dictionaries(strategies)
            run = Property("", checks, inputs) if strategies else Computation("exact", "", checks)
            status, detail = run.run(Settings(seed=0, examples=50))
            assert status == "holds", detail

        return test

    return make


@passes(data=tables(2, 6, columns=2, targets=(0, 2), bound=2), tenths=exactly(6, st.integers(1, 3)))
def test_stump_takes_the_first_split_of_least_weighted_error(data, tenths):
    """DecisionStump is the first stump with the least weighted error, in Fractions and in floats:
    no split comes before any split, then the order is by column and by threshold."""
    X, y, mass = data.X.astype(int), data.y.astype(int), np.array(tenths[: len(data.y)])

    def labelled(split):
        """Each side gets its heaviest label, or the smallest of them."""
        left = X[:, split[0]] <= split[1]
        return np.where(left, *(np.bincount(y, mass * side).argmax() for side in (left, ~left)))

    splits = [(0, X[:, 0].max())]
    splits += [(j, sum(gap) / 2) for j in (0, 1) for gap in pairwise(np.unique(X[:, j]))]
    best = min(splits, key=lambda split: mass @ (labelled(split) != y))
    for weights in mass / 10, fractions(mass) / 10:
        stump = est.DecisionStump().fit(X, y, weights)
        yield compare("the column and threshold", [stump.feature_, stump.threshold_], "=", best)
        yield compare("the predictions", stump.predict(X), "=", labelled(best))
    on_it = stump.predict([[stump.threshold_] * 2])
    yield compare("a row on the threshold", on_it, "=", [stump.left_])
    right = Fraction(int(mass @ (labelled(best) == y)), int(mass.sum()))
    yield compare("its weighted score", stump.score(X, y, weights), "=", right)


class Backwards(est.DecisionStump):
    """Says the opposite of the best stump."""

    def predict(self, X):
        return 1 - super().predict(X)


@passes()
def test_adaboost_ends_at_a_member_that_is_perfect_or_useless():
    """AdaBoost stops after one round, with the weights unmoved. A
    member with error 0 or 1 has Z = 0 and decides alone; on XOR a stump has Z = 1 and no vote."""
    X = fractions([[0, 0], [0, 1], [1, 0], [1, 1]])
    for name, member, labels, vote, predictions in (
        ("always right", None, [0, 0, 1, 1], math.inf, [0, 0, 1, 1]),
        ("always wrong", Backwards(), [0, 0, 1, 1], -math.inf, [0, 0, 1, 1]),
        ("XOR", None, [0, 1, 1, 0], 0, [0, 0, 0, 0]),
    ):
        for inputs in X, X.astype(float):
            model = est.AdaBoost(member).fit(inputs, labels)
            yield compare(f"{name}: the votes", model.estimator_weights_, "=", [vote])
            yield compare(f"{name}: the predictions", model.predict(inputs), "=", predictions)
            stages = list(model.staged_sample_weights(inputs, labels))
            yield compare(f"{name}: the weights", stages, "=", Fraction(1, 4))


@passes()
def test_adaboost_vote_is_finite_beyond_the_range_of_floats():
    """Odds of (2/3) 10^400, which no float can hold,
    have alpha = 200 log(10) + log(2/3)/2."""
    weights = [Fraction(1), 1, Fraction(3, 10**400)]
    model = est.AdaBoost(n_estimators=1).fit(fractions([0, 1, 2]), [0, 1, 0], weights)
    alpha = 200 * math.log(10) + math.log(2 / 3) / 2
    yield compare("the vote", model.estimator_weights_, "=", alpha, tolerance=1e-12)


@passes()
def test_ideal_bootstrap_sees_the_order_of_the_draws():
    """The data 1, 2, 6, 7 have mean 4 and plug-in variance v = 13/2. The first draw has
    that mean and variance, and the first less the second has mean 0 and variance 2 v. A large
    offset does not hide the order of the draws, nor is rounding mistaken for it."""
    for name, data in ("Fractions", fractions([1, 2, 6, 7])), ("floats", [1.0, 2.0, 6.0, 7.0]):
        ideal = est.ideal_bootstrap(data, lambda rows: [rows[0], rows[0] - rows[1]])
        yield compare(f"the means, in {name}", ideal.replicate_mean, "=", [4, 0])
        yield compare("the variances", ideal.variance, "=", [Fraction(13, 2), 13])
    far = est.ideal_bootstrap([1.0, 2.0, 6.0, 7.0], lambda rows: 2**20 + rows[0])
    yield compare("the mean of 2^20 more than the first draw", far.replicate_mean, "=", 2**20 + 4)
    # At 8 rows a statistic that depends on their order is refused.
    for offset in 0, 1e9:
        ideal = est.ideal_bootstrap(offset + np.arange(8) / 10, np.sum)
        yield compare("the bias of a sum of 8 tenths", ideal.bias, "=", 0, tolerance=1e-5)


@passes()
def test_trimmed_mean_rounds_its_count_down():
    """k is a proportion of n, rounded down, and a tenth by default. The data are the first n
    squares."""
    for size, cut, options in (
        (9, 0, {}),
        (20, 2, {}),
        (100, 29, {"proportion": 0.29}),  # in floats, 0.29 * 100 falls short of 29
        (7, 3, {"proportion": 0.49}),
        (8, 3, {"proportion": 0.5 - 1e-12}),
    ):
        data = fractions(np.arange(size) ** 2)
        wanted = evaluate(trimmed, {"n": size, "k": cut, "x": data})
        yield compare(f"{cut} of {size}", est.trimmed_mean(data, **options), "=", wanted)


@passes(dimension=st.integers(0, 12), size=st.integers(1, 5), risk=chances(interior=True))
def test_vc_bound_at_the_ends_of_its_range(dimension, size, risk):
    """At any risk, vc_bound grows no further beyond h = 2n, where the formula would turn down, and
    at h = 0 only c is left of the cost."""
    values = {"err": 0, "n": size, "c": evaluate(log(4 / risk), {}, approximate)}
    term = bound(min(dimension, 2 * size), n) if dimension else sqrt(c / n)
    found = est.vc_bound(0, dimension, size, confidence=1 - risk)
    yield compare("vc_bound", found, "=", evaluate(term, values, approximate), tolerance=1e-12)


@passes()
def test_least_squares_shares_a_slope_between_dependent_columns():
    """A column that is twice another lowers nothing. On x = 0, 1, 2, 3 and y = 1, 3, 2, 6, the two
    share the slope 7/5 in the shortest way, and R^2 stays 7/10."""
    x, targets = fractions([0, 1, 2, 3]), fractions([1, 3, 2, 6])
    doubled = np.column_stack([x, 2 * x])
    line, padded = est.LeastSquares().fit(x, targets), est.LeastSquares().fit(doubled, targets)
    yield compare("the slopes", padded.coef_, "=", [Fraction(7, 25), Fraction(14, 25)])
    scores = [line.score(x, targets), padded.score(doubled, targets)]
    yield compare("R^2", scores, "=", Fraction(7, 10))


@passes(data=tables(2, 4, columns=3, bound=2), intercept=st.booleans())
def test_least_squares_in_floats_agrees_with_fractions(data, intercept):
    """In floats LeastSquares finds the same fit, rank and leverages as in Fractions, also where
    columns are dependent and rounding hides it."""
    inputs = data.X * [Fraction(1, 10), 1, 30]
    exactly, rounded = (
        est.LeastSquares(fit_intercept=intercept).fit(each, data.y)
        for each in (inputs, inputs.astype(float))
    )
    for name in ("rank_", "coef_", "intercept_", "leverages_"):
        # Rounding of 1e-16 grows with the condition number, which here stays below 1e5.
        yield compare(name, getattr(rounded, name), "=", getattr(exactly, name), tolerance=1e-7)


@passes(size=st.integers(5, 9), seed=seeds())
def test_cross_validate_takes_folds_in_any_form(size, seed):
    """cross_validate predicts the same with five folds whether it makes them or is given them.
    Folds that test a row twice are no partition, and give no prediction for each row."""
    rows, splits = np.arange(size), est.k_fold(size, 5, shuffle=True, rng=seed)

    def predictions(**options):
        return est.cross_validate(Constant(sum), rows, 2**rows, **options).predictions

    own, splitter = predictions(rng=seed), SimpleNamespace(split=lambda X, y: splits)
    for name, cv in ("pairs", splits[:]), ("an iterator", iter(splits)), ("a splitter", splitter):
        yield compare(f"the predictions from {name}", predictions(cv=cv), "=", own)
    train, test = splits[0]
    alone = est.cross_validate(Constant(sum), rows, 2**rows, cv=[(train, test)], loss="squared")
    wanted = np.mean((2**test - sum(2**train)) ** 2)
    yield compare("the error of one fold alone", alone.error, "=", wanted)
    for twice in [*splits, splits[4]], [*splits[:4], splits[3]]:
        yield compare("none with a fold twice", predictions(cv=twice) is None, "=", True)


@passes(table=tables(5, 7, columns=2, targets=(0, 2), bound=1), neighbors=st.integers(1, 4))
def test_leave_one_out_finds_the_neighbours_that_sorting_does(table, neighbors):
    """The predictions are the vote, or the mean, of the nearest other rows, as sorting finds
    them: by distance, then by input, then by label."""
    X, labels = table.X.astype(int), table.y.astype(int)
    nearest = []
    for row in range(len(X)):
        ranked = zip(((X - X[row]) ** 2).sum(axis=1), X.tolist(), labels, strict=True)
        others = sorted(each for other, each in enumerate(ranked) if other != row)
        nearest.append([label for *_, label in others[:neighbors]])
    votes = [max(sorted(near), key=near.count) for near in nearest]
    for aggregate, wanted in ("vote", votes), ("mean", np.mean(nearest, axis=1)):
        learner = est.NearestNeighbor(n_neighbors=neighbors, aggregate=aggregate)
        result = est.leave_one_out(learner, X, labels, loss="squared")
        yield compare(f"the {aggregate}", result.predictions, "=", wanted)


@passes()
def test_leave_one_out_breaks_ties_by_the_target():
    """Five rows have one input and the targets 1, 2, 4, 8, 16. All distances tie, so the two
    neighbours of a row are the two least of the other targets."""
    learner = est.NearestNeighbor(n_neighbors=2, aggregate="mean")
    result = est.leave_one_out(learner, fractions([0] * 5), [1, 2, 4, 8, 16], loss="squared")
    yield compare("twice the predictions", 2 * result.predictions, "=", [6, 5, 3, 3, 3])


@passes()
def test_hold_out_ends_when_its_patience_does():
    """Eight models have the validation errors 9, 4, 4, 1, 4, 1, 9, 0. With little patience the
    search ends early, at the first of the least errors so far."""
    models = [guessing(Fraction(guess)) for guess in (3, 2, 2, 1, 2, 1, 3, 0)]
    for patience, wanted in (1, [3, 1, 4]), (2, [6, 3, 1]), (None, [8, 7, 0]):
        result = est.hold_out(models, range(4), [0] * 4, patience=patience, loss="squared")
        found = [len(result.validation_errors), result.best_index, result.error]
        yield compare(f"models tried, choice and error at patience {patience}", found, "=", wanted)
    alone = est.hold_out(models[0], range(4), [0] * 4, loss="squared")
    yield compare("the first model alone", [alone.best_index, alone.error], "=", [0, 9])


@passes()
def test_jackknife_deletes_rows_in_blocks():
    """jackknife's replicates by deletion, for the 103 squares from 0 on."""
    data = fractions(np.arange(103) ** 2)
    replicates = est.jackknife(data, np.average).replicates
    yield compare("replicates", replicates, "=", (sum(data) - data) / (len(data) - 1))


@passes()
def test_jackknife_of_a_mean_survives_cancellation():
    """In floats, 1, 2 and 6 vanish beside 10^20, and the formula would give 0 for their mean."""
    replicates = est.jackknife([1.0, 2.0, 1e20, 6.0], est.mean).replicates
    yield compare("jackknife's mean without 10^20", replicates[2], "=", 3)


@passes()
def test_bootstrap_finds_the_median_of_lopsided_resamples():
    """On 1500 and 1501 rows bootstrap sorts only the ranks near the middle, and finds the median
    all the same where about half of a resample lies at each end."""
    for size in (1500, 1501):
        data, half = np.arange(size) ** 2, size // 2
        drawn = [np.arange(size)]
        for low, near in product(range(half - 2, half + 3), range(5)):
            drawn.append(np.r_[[0] * low, half : half + near, [size - 1] * (size - low - near)])
        found = est.bootstrap(data, est.median, indices=drawn).replicates
        yield compare(f"{size} rows", found, "=", np.median(data[drawn], axis=1))


@passes()
def test_compare_classifiers_without_variance():
    """On the alternating labels 0, 1, 0, 1, 0, 1, one neighbour is always wrong. Against itself
    nothing is shown; against its opposite, which wins on every row, the variance is 0 as well."""
    X, y, nearest = fractions(range(6)), [0, 1] * 3, est.NearestNeighbor()
    for name, rival, wanted in (
        ("itself", nearest, [0, 0, 1]),
        ("its opposite", Contrarian(nearest), [0, -math.inf, 0]),
    ):
        test = est.compare_classifiers(nearest, rival, X, y)
        yield compare(
            f"variance, z and p against {name}", [test.variance, test.z, test.p_value], "=", wanted
        )


@passes(size=st.integers(2, 150), flips=st.integers(0, 1), shuffle=st.booleans(), seed=seeds())
def test_perceptron_makes_the_updates_of_a_plain_loop(size, flips, shuffle, seed):
    """For three epochs, Perceptron makes the updates of a loop that takes one row at a time, in
    the given order or shuffled afresh for each epoch."""
    X = np.random.default_rng([seed, size]).integers(-3, 4, size=(size, 2))
    y = np.where(X @ [2, 1] > 1, 1, -1) * np.where(np.arange(size) < flips, -1, 1)
    options = {"shuffle": True, "rng": seed} if shuffle else {}
    model = est.Perceptron(max_epochs=3, classes=CLASSES, **options).fit(X, y)

    vectors, rng = np.column_stack([X * y[:, None], y]), np.random.default_rng(seed)
    now, epochs = np.zeros(3, dtype=int), 0
    rows = []
    while epochs < 3:
        epochs, before = epochs + 1, len(rows)
        for row in rng.permutation(size) if shuffle else range(size):
            if now @ vectors[row] <= 0:
                now += vectors[row]
                rows.append(row)
        if len(rows) == before:
            break
    yield compare("the rows of the updates", model.update_rows_, "=", rows)
    yield compare("the weights", final(model), "=", now)
    yield compare("n_epochs_", model.n_epochs_, "=", epochs)
    yield compare("converged_", model.converged_, "=", all(vectors @ now > 0))
    yield compare(
        "the predictions", model.predict(X), "=", np.where(y * (vectors @ now) > 0, 1, -1)
    )


@passes()
def test_perceptrons_count_their_steps_alike():
    """With one sample the online rule is the batch rule. From w = -1, steps 0.5/t on z = 1 reach
    -1/2, -1/4, -1/12 and 1/24, and resuming a fit goes on counting t."""
    X, y = fractions([[1]]), np.array([1])
    options = {"schedule": "inverse", "learning_rate": 0.5, "classes": CLASSES}
    path = [Fraction(k, 24) for k in (-24, -12, -6, -2, 1)]
    for learner in est.BatchPerceptron, est.Perceptron, est.Pocket:
        model = learner(fit_intercept=False, **options).fit(X, y, coef_init=[-1])
        yield compare(f"the path of {learner.__name__}", model.weight_path_[:, 0], "=", path)
        yield compare("its weight and offset", final(model), "=", [path[-1], 0])
        yield compare("converged_", model.converged_, "=", True)
    resumed = est.Perceptron(fit_intercept=False, max_epochs=2, **options).fit(X, y, coef_init=[-1])
    yield compare("a third epoch", resumed.partial_fit(X, y).coef_, "=", path[3:4])


@passes()
def test_bootstrap_error_beyond_its_table_of_neighbours():
    """The table of neighbours that spares 3-NN its refits gives the same Err1 on 40 rows, also for
    resamples of one far row or a few, which lie beyond the table."""
    X, y = np.arange(40)[:, None] ** 2, fractions(np.arange(40) % 5 < 2)
    resamples = [[0] * 40, [39] * 40, *([row, *[39] * 39] for row in (0, 20)), [0, 1, *[37] * 38]]
    resamples += np.random.default_rng(0).integers(40, size=(2, 40)).tolist()
    learner = est.NearestNeighbor(n_neighbors=3)
    values = refits(learner, X, y, np.array(resamples))
    result = est.bootstrap_error(learner, X, y, indices=resamples)
    yield from out_of_bag.statement.at("Err1", values, left=result.out_of_bag_error)


@passes()
def test_no_information_rate_under_other_losses():
    """Under other losses gamma is still the mean over all pairs. A stump on the inputs 0 to 4 with
    labels 1, 1, 2, 6, 6 predicts 1, 1, 6, 6, 6."""
    labels, guesses = fractions([1, 1, 2, 6, 6]), fractions([1, 1, 6, 6, 6])
    gaps = labels[:, None] - guesses

    def shortfall(truth, prediction):
        return np.maximum(truth - prediction, 0)

    cases = [
        ("squared", "squared", gaps**2),
        ("shortfall", shortfall, np.maximum(gaps, 0)),
    ]
    for name, chosen, losses in cases:
        result = est.bootstrap_error(
            est.DecisionStump(), on_a_line(5), labels, loss=chosen, indices=[[0] * 5]
        )
        yield compare(name, result.no_information_rate, "=", losses.sum() / losses.size)


@passes()
def test_bagging_rounds_its_share_down_to_one_row():
    """Stumps that are fitted to a single row repeat its target. On the targets 0, 3, 6, 9, the
    bagged mean of ten such members is the mean of the ten rows drawn."""
    X, y = fractions(range(4)), fractions([0, 3, 6, 9])
    for share in 0.1, 0.25, 0.4:  # of 4 rows, rounded down to no fewer than one
        model = est.Bagging(max_samples=share, aggregate="mean", rng=0).fit(X, y)
        drawn = y[model.estimators_samples_]
        yield compare(f"the resamples, at a share of {share}", drawn.shape, "=", (10, 1))
        yield compare("the predictions", model.predict(X), "=", drawn.sum() / 10)
