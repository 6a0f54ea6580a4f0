"""The figures. Every curve and point is computed by `estimators`; a docstring is the caption."""

import inspect
from itertools import product

import numpy as np
from matplotlib.figure import Figure

import estimators as est
from proof_book.rst import directive, plain

BLUE, ORANGE, GREEN, GREY = "#0072b2", "#d55e00", "#009e73", "#555555"  # safe for the colour-blind


def cancellation(figure, rng):
    """Two learners see the same three labels and are scored on four unseen inputs, once for each of
    the 16 ways to label those. Each wins on some targets, and both average exactly 1/2."""
    axes = figure.subplots()
    X, seen = np.array([[0], [3], [6], [1], [2], [4], [5]]), [0, 1, 0]
    targets = list(product([0, 1], repeat=4))
    learners = {"nearest neighbour": est.NearestNeighbor(), "decision stump": est.DecisionStump()}
    for (name, learner), shift, colour in zip(
        learners.items(), (-0.2, 0.2), (BLUE, ORANGE), strict=True
    ):
        errors = [est.off_training_set_error(learner, X, [*seen, *t], [0, 1, 2]) for t in targets]
        label = f"{name}: mean {np.mean(errors):g}"
        axes.bar(np.arange(16) + shift, errors, 0.4, color=colour, label=label)
    axes.axhline(0.5, color=GREY, linestyle="--", linewidth=1)
    axes.set_xticks(range(16), ["".join(map(str, target)) for target in targets], rotation=90)
    axes.set(xlabel="labels of the unseen inputs", ylabel="off-training-set error")


def flexibility(figure, rng):
    """Polynomials fitted by least squares to 500 training sets, each of 20 noisy points on a sine
    wave, and scored against the wave. Bias falls with the degree, and variance takes over."""
    axes = figure.subplots()
    x, degrees = np.linspace(-1, 1, 20), range(1, 13)
    wave = np.sin(4 * x + 1)
    targets = wave + rng.normal(0, 0.6, (500, 20))
    bias2, variance = [], []
    for degree in degrees:
        X = np.vander(x, degree + 1)[:, :-1]
        fits = np.array([est.LeastSquares().fit(X, y).predict(X) for y in targets])
        bias2.append(np.mean((fits.mean(axis=0) - wave) ** 2))
        variance.append(fits.var(axis=0).mean())
    axes.plot(degrees, np.add(bias2, variance), "o-", color=GREY, label="squared error")
    axes.plot(degrees, bias2, "o-", color=BLUE, label="squared bias")
    axes.plot(degrees, variance, "o-", color=ORANGE, label="variance")
    axes.set(xlabel="degree of the polynomial", ylabel="mean over the 20 points")


def boundaries(figure, rng):
    """Decision boundaries from ten training sets of 400 points. The Bayes boundary is a wave. The
    quadratic discriminant barely moves but cannot follow it; one nearest neighbour follows it on
    average, and each of its boundaries is mostly noise."""
    across, up = np.meshgrid(np.linspace(-3, 3, 120), np.linspace(-2.5, 2.5, 100))
    grid = np.column_stack([across.ravel(), up.ravel()])
    learners = {
        "quadratic discriminant": est.QuadraticDiscriminant(),
        "1-NN": est.NearestNeighbor(),
    }
    panels = figure.subplots(1, 2, sharey=True)
    for _ in range(10):
        X = rng.uniform([-3, -2.5], [3, 2.5], (400, 2))
        y = (X[:, 1] + rng.normal(0, 0.4, 400) > np.sin(2 * X[:, 0])).astype(int)
        for axes, learner in zip(panels, learners.values(), strict=True):
            labels = learner.fit(X, y).predict(grid).reshape(across.shape)
            axes.contour(across, up, labels, [0.5], colors=BLUE, linewidths=0.7, alpha=0.6)
    for axes, name in zip(panels, learners, strict=True):
        label = "Bayes boundary" if axes is panels[0] else None
        axes.plot(across[0], np.sin(2 * across[0]), color=ORANGE, linewidth=2, label=label)
        axes.set(title=name, xlabel="first feature")
    panels[0].set(ylabel="second feature")


def boundary_error(figure, rng):
    """The chance of landing on the wrong side of 1/2, for a normal estimate with boundary bias b.
    Less variance helps if b is positive, and harms if it is negative."""
    axes = figure.subplots()
    spreads = np.linspace(0.005, 0.5, 200)
    lines = (
        (-0.2, ORANGE, "-"),
        (-0.05, ORANGE, "--"),
        (0, GREY, ":"),
        (0.05, BLUE, "--"),
        (0.2, BLUE, "-"),
    )
    for b, colour, style in lines:
        errors = [est.gaussian_boundary_error(0.5 + b, spread, 0.75) for spread in spreads]
        axes.plot(spreads, errors, style, color=colour, label=f"b = {b:g}")
    axes.set(xlabel="standard deviation of the estimate", ylabel="boundary error")


def inclusion(figure, rng):
    """The share of the rows that a resample contains: exact over all resamples up to n = 7, and
    averaged over 2000 resamples up to n = 200."""
    axes = figure.subplots()

    def share(rows):
        return len(np.unique(rows)) / len(rows)

    small, sizes = range(2, 8), np.unique(np.geomspace(2, 200, 22).astype(int))
    drawn = [est.bootstrap(np.arange(n), share, rng=rng).replicate_mean for n in sizes]
    exact = [est.ideal_bootstrap(np.arange(n), share).replicate_mean for n in small]
    axes.plot(sizes, drawn, ".-", color=BLUE, label="2000 resamples")
    axes.plot(small, exact, "o", color=ORANGE, fillstyle="none", label="all resamples")
    axes.axhline(1 - np.exp(-1), color=GREY, linestyle="--", label="1 - 1/e")
    axes.set(xscale="log", xlabel="rows, n", ylabel="share of rows included")


def overfitting(figure, rng):
    """Nearest neighbours on 60 rows whose labels are coin flips, averaged over 20 data sets. The
    true error is 1/2. As k falls to 1 the training error drags .632 down; .632+ resists."""
    axes = figure.subplots()
    ks = [15, 11, 7, 5, 3, 1]
    data = [(rng.normal(size=(60, 2)), rng.integers(2, size=60)) for _ in range(20)]
    results = [
        [
            est.bootstrap_error(est.NearestNeighbor(n_neighbors=k), X, y, n_resamples=30, rng=rng)
            for X, y in data
        ]
        for k in ks
    ]
    curves = (
        ("training_error", "training", GREY),
        ("point632", ".632", ORANGE),
        ("point632_plus", ".632+", BLUE),
    )
    for name, label, colour in curves:
        means = [np.mean([getattr(result, name) for result in row]) for row in results]
        axes.plot(ks, means, "o-", color=colour, label=label)
    axes.set_xticks(ks)
    axes.invert_xaxis()
    axes.axhline(0.5, color=GREEN, linestyle="--", label="true error")
    axes.set(xlabel="neighbours, k (more overfitting to the right)", ylabel="estimated error")


def perceptron_path(figure, rng):
    """Left: the weights after each update, on separable data in the plane. Right: after t updates
    their length is at least t/|u| and at most R times the root of t, so the run must end before
    the two curves meet, at R^2 |u|^2."""
    path_axes, bound_axes = figure.subplots(1, 2)
    X = rng.uniform(-1, 1, (200, 2))
    normal = np.array([0.8, 0.6])
    X = X[abs(X @ normal) > 0.1]
    X = X[np.argsort(abs(X @ normal))]  # the hardest rows first, for a longer path
    model = est.Perceptron(fit_intercept=False).fit(X, np.sign(X @ normal))
    path = np.asarray(model.weight_path_)[:, :2]
    radius, margin = np.linalg.norm(X, axis=1).max(), abs(X @ normal).min()
    path_axes.plot(*path.T, ".-", color=BLUE, linewidth=1)
    path_axes.axline((0, 0), normal, color=GREY, linestyle=":", label="direction of u")
    path_axes.set(
        xlabel="first weight", ylabel="second weight", aspect="equal", adjustable="datalim"
    )
    t = np.geomspace(1, (radius / margin) ** 2, 200)
    bound_axes.plot(t, radius * np.sqrt(t), color=ORANGE, label="upper bound")
    bound_axes.plot(t, margin * t, color=GREEN, label="lower bound")
    lengths = np.linalg.norm(path[1:], axis=1)
    bound_axes.plot(range(1, len(path)), lengths, ".-", color=BLUE, label="the run")
    bound_axes.set(xscale="log", yscale="log", xlabel="updates, t", ylabel="length of the weights")


BY_TOPIC = {
    "nfl": [cancellation],
    "bias-variance": [flexibility, boundaries],
    "boundary": [boundary_error],
    "bootstrap": [inclusion],
    "point632": [overfitting],
    "perceptron": [perceptron_path],
}


def draw(topic, folder):
    """Save a topic's figures, and give the markup that shows each."""
    for plot in BY_TOPIC.get(topic, []):
        figure = Figure(figsize=(6.4, 3.6), layout="constrained")
        plot(figure, np.random.default_rng(0))
        figure.legend(loc="outside upper center", ncols=5, frameon=False, columnspacing=1.2)
        figure.savefig(folder / f"{plot.__name__}.png", dpi=200)
        caption = plain(inspect.getdoc(plot))
        yield directive(
            "figure", f"{plot.__name__}.png", caption, alt=plot.__name__.replace("_", " ")
        )
