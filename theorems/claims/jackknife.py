"""The jackknife: bias and variance from leaving out one observation at a time.

The sample is x[1..n]. Replicate i is the statistic computed without x[i].
"""

from collections.abc import Callable
from typing import Any

from hypothesis import strategies as st

import estimators as est
from theorems.claims.core import Checks, Page, Proof, Source, compare, equals
from theorems.claims.core.draws import Array, samples
from theorems.formulas.jackknife import leave_one_out_mean as loo
from theorems.formulas.notation import equal, for_all, mean_over, sum_over
from theorems.formulas.sample import i, j, mean, n, x
from theorems.proving.evaluate import evaluate

page = Page()

# The estimators know their own mean and take a shortcut for it; a stranger gets the general path.
MEANS: dict[str, Callable[[], Callable[[Array], Any]]] = {
    "estimators.mean": lambda: est.mean,
    "sum / len": lambda: lambda rows: sum(rows) / len(rows),
}

jackknife_mean = page.claim(
    "jackknife.mean",
    "The leave-one-out means average to the sample mean",
    Source(equations=(22,)),
    """Let loo(i) be the mean of the n - 1 observations other than x[i]. The mean of these n
    leave-one-out means is the mean of the sample, so the jackknife finds no bias in it.""",
    given=[n >= 2],
    then=[equal(mean_over(loo(i), i, n), mean)],
)


@jackknife_mean.proof(
    instance={"n": 3, "x": [1, 2, 6]}, neighbour=equal(mean_over(loo(i), i, n), (n - 1) / n * mean)
)
def _(p: Proof) -> None:
    total = sum_over(x[j], (j, 1, n))
    omitted = p.have(
        for_all(equal(loo(i), (total - x[i]) / (n - 1)), (i, 1, n)),
        "the delta takes the one term j = i out of the total",
    )
    p.chain(
        mean_over(loo(i), i, n),
        equals(mean_over((total - x[i]) / (n - 1), i, n), "put that in", omitted),
        equals((n * total - total) / (n * (n - 1)), "n copies of the total, less each x[i] once"),
        equals(mean, "cancel n - 1"),
    )


@jackknife_mean.tested(data=samples(), statistic=st.sampled_from(list(MEANS)))
def _(data: Array, statistic: str) -> Checks:
    """jackknife's replicates of the mean are loo(i), and their mean is the sample mean."""
    result, values = est.jackknife(data, MEANS[statistic]()), {"n": len(data), "x": data}
    yield from jackknife_mean.statement.at("replicate_mean", values, left=result.replicate_mean)
    replicates = [evaluate(loo(k + 1), values) for k in range(len(data))]
    yield compare("replicates", result.replicates, "=", replicates)
    yield compare("bias", result.bias, "=", 0)
