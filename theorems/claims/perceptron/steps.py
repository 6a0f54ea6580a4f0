"""The sizes of the batch perceptron's steps: which ones converge, and how fast."""

from fractions import Fraction
from itertools import accumulate, count
from typing import Any

import numpy as np

import estimators as est
from theorems.claims.core import Page, Source
from theorems.claims.core.checks import Checks, compare
from theorems.claims.core.draws import fractions
from theorems.claims.perceptron.batch import batch_convergence
from theorems.claims.perceptron.examples import CLASSES, trained

page = Page()

step_sizes = page.claim(
    "perceptron.step-sizes",
    "To converge from any start, the steps need a divergent sum, but not summable squares",
    Source(sections=("2",)),
    """The steps may shrink, but not so fast that all of them together cover only a limited
    distance. The usual conditions are positive steps whose sum diverges while the sum of their
    squares converges. In the text of the notes the square is missing, probably through OCR, so that
    the two conditions contradict each other. The steps 1/t, from t = 1, meet both: that is
    computed. An example shows that the first is needed. The second is not: a constant step
    converges too.""",
    uses=[batch_convergence],
)


@step_sizes.calculus
def _() -> Checks:
    """The squares of 1/t have a finite sum. The first n steps exceed the area under 1/t to n."""
    import sympy

    from theorems.claims.core import calculus

    time, end = sympy.symbols("t n", positive=True)
    yield from calculus.series("the squares", 1 / time**2, time, 1, sympy.pi**2 / 6)
    area = sympy.log(end)
    yield from calculus.integral("the area", 1 / time, (time, 1, end), area, at={end: 10})
    yield from calculus.limit("one over it", 1 / area, end, sympy.oo, 0, near=10**500, within=1e-3)


@step_sizes.exact
def _() -> Checks:
    """The one sample z = 1 from w = -1, for up to 40 updates: steps 2^-t never add up to 1."""

    def run(schedule: Any) -> Any:
        model = est.BatchPerceptron(
            max_epochs=40, schedule=schedule, fit_intercept=False, classes=CLASSES
        )
        return trained(model, fractions([[1]]), np.array([1]), [-1, 0])

    halving = run(lambda time: Fraction(1, 2**time)).weight_path_[:, 0]
    yield compare("w stays at -2^-t", halving, "=", [Fraction(-1, 2**time) for time in range(41)])
    for schedule in ("inverse", "constant"):
        yield compare(f"the updates with {schedule} steps", run(schedule).n_updates_, "=", 2)


slow = page.claim(
    "perceptron.slow",
    "With steps c/t, two rows can take 12367 updates where a constant step takes 11",
    Source(sections=("2",)),
    """Shrinking steps reach a solution in the end, but can take very much longer than constant
    ones. Put x = K in class 1 and x = 1 in class 2, for an odd K >= 5, and start from 0. With steps
    c/t the batch perceptron stops once 1 + 1/2 + ... + 1/T exceeds (K + 1)/2, so T grows about
    e-fold when K grows by 2. A constant step needs (K + 3)/2 updates. This is computed for K = 5,
    7, 9, 11 and 19, and not proved for every K.""",
)


def terms_to_exceed(target: int) -> int:
    """Of the harmonic series. Each term is rounded down, then up, so the two counts enclose it."""
    unit = 10**30
    counts = {
        next(n for n, total in enumerate(accumulate(terms), 1) if total > target * unit)
        for terms in ((unit // n for n in count(1)), (-(-unit // n) for n in count(1)))
    }
    (agreed,) = counts
    return agreed


@slow.exact
def _() -> Checks:
    """BatchPerceptron itself, exactly: with steps c/t up to K = 11, and constant ones up to 19."""
    for far in (5, 7, 9, 11, 19):
        X, y = fractions([[far], [1]]), [1, -1]
        made = est.BatchPerceptron().fit(X, y).n_updates_
        yield compare(f"constant steps at K = {far}", made, "=", (far + 3) // 2)
        for scale in (1, Fraction(1, 7)) if far <= 11 else ():
            made = est.BatchPerceptron(schedule="inverse", learning_rate=scale).fit(X, y).n_updates_
            yield compare(
                f"steps {scale}/t at K = {far}", made, "=", terms_to_exceed((far + 1) // 2)
            )


@slow.exact
def _() -> Checks:
    """At K = 19 the series is summed with rigorous rounding, and BatchPerceptron run in floats."""
    yield compare("the terms that exceed 10", terms_to_exceed(10), "=", 12367)
    model = est.BatchPerceptron(schedule="inverse", max_epochs=20000).fit([[19.0], [1.0]], [1, -1])
    yield compare("the updates", model.n_updates_, "=", 12367)
