"""Race `estimators` against its peers on one thread, and measure its memory.

    python tests/benchmarks/estimators.py [WORD...] [--scale 10]

Prints Markdown tables. Exits with 1 if a target is missed or an answer differs from the peer's.
"""

import argparse
import os
import subprocess
import sys
import time
import tracemalloc
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

# This file would otherwise be found in place of the package that it measures.
if str(Path(__file__).resolve().parent) in sys.path:
    sys.path.remove(str(Path(__file__).resolve().parent))
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")

import numpy as np
from arch.bootstrap import CircularBlockBootstrap, MovingBlockBootstrap, StationaryBootstrap
from mlxtend.evaluate import bootstrap_point632_score
from resample import jackknife as resample_jackknife
from scipy import stats
from sklearn import linear_model, model_selection, tree

import estimators as est

RESAMPLES = 2000
MEGABYTE = 1e6


@dataclass(frozen=True)
class Race:
    work: str
    peer: str
    target: float | None
    n: int
    # From n, our call and the peer's. Both return numbers that must agree within `tolerance`.
    prepare: Callable
    tolerance: float = 1e-8
    # False where the peer would need minutes, or tens of gigabytes, at ten times the size.
    peer_scales: bool = True


def jackknife(statistic):
    def prepare(n):
        x = np.random.default_rng(0).normal(size=n)
        return (
            lambda: est.jackknife(x, statistic).replicates,
            lambda: resample_jackknife.jackknife(statistic, x),
        )

    return prepare


def bootstrap(statistic, method):
    def prepare(n):
        x = np.random.default_rng(0).exponential(size=n)
        options = {"n_resamples": RESAMPLES, "rng": 1}
        return (
            lambda: est.bootstrap(x, statistic, **options).interval(method=method),
            lambda: stats.bootstrap((x,), statistic, method=method, **options).confidence_interval,
        )

    return prepare


def block_bootstrap(statistic, blocks):
    peer = {
        "moving": MovingBlockBootstrap,
        "circular": CircularBlockBootstrap,
        "stationary": StationaryBootstrap,
    }[blocks]

    def prepare(n):
        x = np.random.default_rng(0).exponential(size=n)
        options = {"block_size": 20, "blocks": blocks, "n_resamples": RESAMPLES, "rng": 1}
        # The logarithm makes the tolerance a relative one.
        return (
            lambda: np.log(est.bootstrap(x, statistic, **options).standard_error),
            lambda: np.log(peer(20, x, seed=1).apply(statistic, RESAMPLES).std()),
        )

    return prepare


def permutation_test(statistic):
    def prepare(n):
        samples = tuple(np.random.default_rng(0).normal(size=(2, n // 2)))
        return (
            lambda: est.permutation_test(samples, statistic, rng=1).p_value,
            lambda: stats.permutation_test(samples, statistic, rng=1).pvalue,
        )

    return prepare


def any_function(x):
    """A statistic that no library has a fast path for."""
    return np.std(x)


def mean_difference(x, y):
    return x.mean() - y.mean()


def mean_differences(x, y, axis):
    return x.mean(axis=axis) - y.mean(axis=axis)


def leave_one_out(n):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, 20))
    y = X @ rng.normal(size=20) + rng.normal(size=n)
    options = {"cv": model_selection.LeaveOneOut(), "scoring": "neg_mean_squared_error"}
    return (
        lambda: est.leave_one_out(est.LeastSquares(), X, y, loss="squared").fold_errors,
        lambda: -model_selection.cross_val_score(linear_model.LinearRegression(), X, y, **options),
    )


def point632_plus(n):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, 5))
    y = (X[:, 0] + X[:, 1] + rng.normal(size=n) > 0).astype(int)
    learner = tree.DecisionTreeClassifier(random_state=0)
    return (
        lambda: est.bootstrap_error(learner, X, y, n_resamples=200, rng=1).point632_plus,
        lambda: 1 - bootstrap_point632_score(learner, X, y, 200, ".632+", random_seed=1).mean(),
    )


def perceptron(n):
    """Standard normal rows, each moved 0.1 further from a plane through the origin."""
    rng = np.random.default_rng(0)
    X, normal = rng.normal(size=(n, 50)), rng.normal(size=50)
    normal /= np.linalg.norm(normal)
    y = np.where(X @ normal > 0, 1, -1)
    X += 0.1 * np.outer(y, normal)
    # scikit-learn cannot stop at convergence. It is told the epochs, less our last, clean one.
    epochs = est.Perceptron().fit(X, y).n_epochs_ - 1
    theirs = linear_model.Perceptron(max_iter=epochs, tol=None, shuffle=False)

    def weights(model):
        return np.append(model.fit(X, y).coef_, model.intercept_)

    return lambda: weights(est.Perceptron()), lambda: weights(theirs)


# fmt: off
RACES = [
    Race("jackknife of the mean", "resample", 500, 10_000, jackknife(np.mean)),
    Race("jackknife of the median", "resample", 2000, 10_000, jackknife(np.median),
         peer_scales=False),
    Race("jackknife of any function", "resample", 1, 10_000, jackknife(any_function)),
    # The worst case: a statistic that takes little longer than the copy that protects the data.
    Race("jackknife of the cheapest: `np.sum`", "resample", None, 10_000, jackknife(np.sum)),
    Race("bootstrap of the mean", "scipy", 1.5, 10_000, bootstrap(np.mean, "percentile")),
    Race("bootstrap of the median", "scipy", 3, 10_000, bootstrap(np.median, "percentile")),
    Race("bootstrap of the mean, BCa", "scipy", 5, 10_000, bootstrap(np.mean, "bca"),
         peer_scales=False),
    Race("moving block bootstrap of the mean", "arch", 8, 10_000,
         block_bootstrap(np.mean, "moving")),
    Race("circular block bootstrap of any function", "arch", 1, 10_000,
         block_bootstrap(any_function, "circular")),
    # arch draws other resamples here.
    Race("stationary bootstrap of the mean", "arch", 8, 10_000,
         block_bootstrap(np.mean, "stationary"), tolerance=0.1),
    Race("stationary bootstrap of any function", "arch", 1, 10_000,
         block_bootstrap(any_function, "stationary"), tolerance=0.1),
    Race("permutation test of any function", "scipy", 1.2, 1000, permutation_test(mean_difference)),
    Race("permutation test of a function with `axis`", "scipy", 1.2, 1000,
         permutation_test(mean_differences)),
    Race("leave-one-out least squares", "scikit-learn", 2000, 2000, leave_one_out,
         peer_scales=False),
    # mlxtend draws other resamples, and applies the .632+ rule to each round.
    Race(".632+ of a tree", "mlxtend", 20, 500, point632_plus, tolerance=0.05, peer_scales=False),
    Race("perceptron to convergence", "scikit-learn", 1.2, 100_000, perceptron),
]
# fmt: on


def fastest(call, budget=0.1):
    """The least processor time of the calls that fit in the budget, and the answer."""
    times = []
    while sum(times) < budget:
        start = time.process_time()
        answer = call()
        times.append(time.process_time() - start)
    return min(times), answer


def peak_memory(call):
    tracemalloc.start()
    call()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / MEGABYTE


def run(race, scale):
    """Print a row of the table, and say whether all is well."""
    n = race.n * scale
    ours, theirs = race.prepare(n)
    calls = [ours, theirs] if scale == 1 or race.peer_scales else [ours]
    rounds, start = [], time.process_time()
    while len(rounds) < 5 and time.process_time() - start < 3:
        rounds.append([fastest(call) for call in calls])
    times = [min(seconds for seconds, _ in column) for column in zip(*rounds, strict=True)]
    cells = [race.work, f"{n:,}", duration(times[0]), f"{peak_memory(ours):.1f} MB"]
    if len(calls) == 1:
        row(*cells, "not run", "", "", "")
        return True
    (_, our_answer), (_, their_answer) = rounds[0]
    agree = np.allclose(our_answer, their_answer, rtol=race.tolerance, atol=race.tolerance)
    ratio = times[1] / times[0]
    met = race.target is None or ratio >= race.target
    verdict = f"{race.target}x" if race.target else "none"
    verdict += ("" if met else ", MISSED") + ("" if agree else ", WRONG ANSWER")
    # Tracing slows a peer that is slow already many times over.
    their_memory = f"{peak_memory(theirs):.1f} MB" if times[1] < 1 else ""
    speed_up = f"{ratio:,.0f}x" if ratio >= 100 else f"{ratio:.3g}x"
    row(*cells, f"{race.peer}, {duration(times[1])}", their_memory, speed_up, verdict)
    return agree and (met or scale > 1)


def in_new_interpreter(*lines):
    command = [sys.executable, "-c", "\n".join(lines)]
    return float(subprocess.run(command, capture_output=True, check=True, text=True).stdout)


def resident_growth(n):
    """How far BCa raises the peak resident memory of a new interpreter (Linux only)."""
    return in_new_interpreter(
        "import pathlib, re, numpy as np, estimators as est",
        "status = pathlib.Path('/proc/self/status')",
        r"peak = lambda: 1024 * int(re.search(r'VmHWM:\s*(\d+)', status.read_text())[1])",
        "before = peak()",
        f"x = np.random.default_rng(0).exponential(size={n})",
        f"est.bootstrap(x, np.mean, n_resamples={RESAMPLES}, rng=1).interval()",
        f"print((peak() - before) / {MEGABYTE})",
    )


def import_time(module):
    return in_new_interpreter(
        "from time import process_time",
        "start = process_time()",
        f"import {module}",
        "print(process_time() - start)",
    )


def footprint(scale):
    n = 100_000 * scale
    growth = resident_growth(n)
    pairs = [(import_time("estimators"), import_time("numpy")) for _ in range(10)]
    ours, numpys = np.min(pairs, axis=0)
    print()
    header("cost", "measured", "limit")
    row(f"resident memory, BCa of the mean, n = {n:,}", f"{growth:.0f} MB", f"{100 * scale} MB")
    imports = f"{duration(ours)}, {ours / numpys:.2f} times numpy's"
    row("`import estimators`", imports, "2 times")
    return growth < 100 * scale and ours <= 2 * numpys


def duration(seconds):
    return f"{seconds:.3g} s" if seconds >= 1 else f"{1000 * seconds:.3g} ms"


def row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def header(*cells):
    row(*cells)
    row(*["---"] * len(cells))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("words", nargs="*", help="run only the races whose name has one of these")
    parser.add_argument(
        "--scale", type=int, default=1, help="multiply each n; speed targets bind only at 1"
    )
    options = parser.parse_args()
    races = [r for r in RACES if not options.words or any(w in r.work for w in options.words)]
    if not races:
        parser.error(f"no race is named by {options.words}")
    warnings.filterwarnings("ignore", "the jackknife is inconsistent")
    packages = ("numpy", "scipy", "scikit-learn", "arch", "resample", "mlxtend")
    print(f"Python {sys.version.split()[0]}", *(f"{p} {version(p)}" for p in packages), sep=", ")
    print()
    header("work", "n", "our time", "our memory", "peer", "its memory", "speed-up", "target")
    well = [run(race, options.scale) for race in races]
    if not options.words:
        well.append(footprint(options.scale))
    return 0 if all(well) else 1


if __name__ == "__main__":
    sys.exit(main())
