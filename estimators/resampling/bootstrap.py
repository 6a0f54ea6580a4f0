"""The bootstrap: recompute a statistic on rows drawn with replacement."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from estimators import checks
from estimators.arithmetic import (
    Array,
    Number,
    Value,
    average,
    frozen,
    like,
    result,
    square_root,
    sum_of_squares,
    to_fraction,
)
from estimators.data import Data
from estimators.draws import resamples
from estimators.parallel import Runner
from estimators.resampling import intervals, shortcuts
from estimators.resampling.jackknife import Estimate, leave_rows_out
from estimators.resampling.sample import Sample, Statistic, observe, read


@dataclass(frozen=True, eq=False)
class BootstrapEstimate(Estimate):
    """An `Estimate` from bootstrap replicates, which also give confidence intervals."""

    _sample: Sample = field(repr=False)
    _runner: Runner = field(repr=False)

    @cached_property
    def acceleration(self) -> Value:
        """The skewness term of the BCa interval. First use runs a jackknife."""
        _, _, shifts = leave_rows_out(self._sample, self._runner)
        return self._shaped([intervals.acceleration(column) for column in _columns(shifts)])

    def interval(self, confidence: Number = 0.95, method: str = "bca") -> tuple[Value, Value]:
        """A two-sided confidence interval ``(low, high)``, with equal tails.

        ``method`` is "normal" (observed +- z standard errors), "percentile" (quantiles of the
        replicates), "basic" (those, reflected in the observed value) or "bca" (bias-corrected
        and accelerated, with ties counted half). On Fractions, "percentile" and "basic" are exact.
        """
        checks.one_of(method, "method", ("normal", "basic", "percentile", "bca"))
        tail = (1 - to_fraction(checks.proper_fraction(confidence, "confidence"))) / 2
        z = -intervals.normal_quantile(tail)
        if method == "normal":
            center, margin = np.asarray(self.observed, dtype=np.float64), z * self.standard_error
            return frozen(center - margin), frozen(center + margin)
        ends = []
        for j, ordered in enumerate(_columns(np.sort(self.replicates, axis=0))):
            observed = np.ravel(self.observed)[j]
            levels = like([tail, 1 - tail], ordered).tolist()
            if method == "bca":
                z0, a = intervals.median_bias(ordered, observed), np.ravel(self.acceleration)[j]
                levels = [intervals.bca_level(score, z0, float(a)) for score in (-z, z)]
            low, high = (intervals.quantile(ordered, level) for level in levels)
            if method == "basic":
                low, high = 2 * observed - high, 2 * observed - low
            ends.append((low, high))
        return self._shaped([low for low, _ in ends]), self._shaped([high for _, high in ends])

    def _shaped(self, components: list[Number]) -> Value:
        return frozen(np.array(components).reshape(np.shape(self.observed)))


def bootstrap(
    data: Data,
    statistic: Statistic,
    *,
    n_resamples: int = 2000,
    rng: checks.Seed = None,
    indices: Data = None,
    ddof: int = 0,
    n_jobs: int | None = None,
    progress: bool = False,
) -> BootstrapEstimate:
    """Estimate the bias and variance of ``statistic(data)`` from resamples of the rows.

    With B replicates t_b of mean t, ``bias`` is t - observed, ``corrected`` is observed - bias
    and ``variance`` is sum (t_b - t)^2 / (B - ddof). The resamples are the rows of
    ``default_rng(rng).integers(n, size=(n_resamples, n))``, or of ``indices`` if it is given.
    """
    runner = Runner(n_jobs, progress)
    # A copy, because a BCa interval reads the data later.
    table = read(data).copy()
    ddof = checks.integer(ddof, "ddof", minimum=0)
    draws = resamples(len(table), n_resamples, rng, indices, minimum=ddof + 1)
    sample = observe(table, statistic)
    if found := shortcuts.find(sample):
        shortcut, x = found
        # Drawing is most of the work here, and workers could not share it.
        work, height, pool = shortcut.resampler(x), draws.block_height, Runner(1, progress)
    else:
        work, height, pool = sample.on_resamples, min(draws.block_height, 16), runner
    blocks = pool.map(work, draws.blocks(height), -(-draws.count // height), "bootstrap")
    observed, replicates = sample.with_observed(blocks)
    bias = average(replicates - observed)
    variance = result(sum_of_squares(replicates) / (draws.count - ddof), "variance")
    return BootstrapEstimate(
        observed=frozen(observed),
        replicates=frozen(replicates),
        replicate_mean=frozen(observed + bias),
        bias=frozen(bias),
        corrected=frozen(observed - bias),
        variance=variance,
        standard_error=square_root(variance),
        _sample=sample,
        _runner=runner,
    )


def _columns(replicates: Array) -> Array:
    return replicates.reshape(len(replicates), -1).T
