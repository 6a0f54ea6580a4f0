"""The bootstrap: recompute a statistic on rows, groups or blocks drawn with replacement."""

import copy
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np

from estimators import checks
from estimators.arithmetic import (
    Array,
    Number,
    Value,
    average,
    frozen,
    result,
    square_root,
    sum_of_squares,
    to_fraction,
)
from estimators.data import Data
from estimators.draws import Batch, Resamples, resamples
from estimators.parallel import Runner
from estimators.resampling import intervals, shortcuts
from estimators.resampling.given_indices import check_row_by_row
from estimators.resampling.group_labels import with_copies_apart
from estimators.resampling.jackknife import Deletions, Estimate, leave_out
from estimators.resampling.sample import Sample, Statistic, as_schemes, as_tables, observe
from estimators.schemes import Rows, Scheme

_METHODS = ("normal", "basic", "percentile", "bca", "studentized")


@dataclass(frozen=True, eq=False)
class BootstrapEstimate(Estimate):
    """An `Estimate` from bootstrap replicates, which also give confidence intervals."""

    _sample: Sample = field(repr=False)
    _draws: Resamples = field(repr=False)  # not yet drawn: a copy of them repeats the resamples
    _runner: Runner = field(repr=False)

    @cached_property
    def acceleration(self) -> Value:
        """The skewness term of the BCa interval. First use runs a jackknife of what was drawn."""
        components = zip(*map(_columns, self._jackknife.shifts), strict=True)
        return self._shaped([intervals.acceleration(list(strata)) for strata in components])

    def interval(
        self,
        confidence: Number = 0.95,
        method: str = "bca",
        *,
        alternative: str = "two-sided",
        standard_error: Statistic | None = None,
    ) -> tuple[Value, Value]:
        """A confidence interval ``(low, high)``.

        ``method`` is "normal" (observed +- z standard errors), "percentile" (quantiles of the
        replicates), "basic" (those, reflected in the observed value), "bca" (bias-corrected
        and accelerated, with ties counted half) or "studentized" (quantiles of each replicate's
        shift over its own standard error). On Fractions, "percentile" and "basic" are exact.

        The tails are equal, unless ``alternative`` is "less", which makes ``low`` minus infinity,
        or "greater", which makes ``high`` infinity. "studentized" runs a jackknife on every
        resample, unless ``standard_error`` is a function to call as the statistic is called.
        """
        checks.one_of(method, "method", _METHODS)
        checks.one_of(alternative, "alternative", intervals.ALTERNATIVES)
        if standard_error is not None and method != "studentized":
            raise ValueError(checks.must_be("method", "'studentized' for standard_error", method))
        tail = 1 - to_fraction(checks.proper_fraction(confidence, "confidence"))
        if alternative == "two-sided":
            tail /= 2
        bounds = self._bounds(method, standard_error)
        low = [-math.inf if alternative == "less" else bound(tail) for bound in bounds]
        high = [math.inf if alternative == "greater" else bound(1 - tail) for bound in bounds]
        return self._shaped(low), self._shaped(high)

    def _bounds(self, method: str, standard_error: Statistic | None) -> list[intervals.Bound]:
        """For each component of the statistic, its upper confidence bound at any level."""
        observed, replicates = np.ravel(self.observed), _columns(self.replicates)
        if method == "normal":
            return list(map(intervals.normal, observed, np.ravel(self.standard_error)))
        if method == "bca":
            return list(map(intervals.bca, observed, replicates, np.ravel(self.acceleration)))
        if method == "studentized":
            own, each = self._standard_errors(standard_error)
            return list(map(intervals.studentized, observed, replicates, own, _columns(each)))
        rule = intervals.basic if method == "basic" else intervals.percentile
        return list(map(rule, observed, replicates))

    def _standard_errors(self, function: Statistic | None) -> tuple[Array, Array]:
        """On the data, and on each resample."""
        if function is None:
            return np.ravel(square_root(self._jackknife.variance())), self._jackknife_errors
        own = self._sample.standard_errors(function, [self._sample.all_rows()])
        return own.ravel(), self._on_each_resample(partial(self._sample.standard_errors, function))

    @cached_property
    def _jackknife(self) -> Deletions:
        schemes, given = self._draws.schemes, self._draws.source
        rows = zip(schemes, self._sample.all_rows(), strict=False)
        deletions = leave_out(self._sample, [scheme.units(r) for scheme, r in rows], self._runner)
        if isinstance(given, np.ndarray) and isinstance(schemes[0], Rows):
            check_row_by_row(given, deletions.shifts[0])
        return deletions

    @cached_property
    def _jackknife_errors(self) -> Array:
        return self._on_each_resample(partial(_jackknife_errors, self._sample, self._draws.schemes))

    def _on_each_resample(self, work: Callable[[Batch], Array]) -> Array:
        draws = copy.deepcopy(self._draws)
        return np.concatenate(list(_in_tasks(work, draws, self._runner, "standard errors")))

    def _shaped(self, components: list[Number]) -> Value:
        return frozen(np.array(components).reshape(np.shape(self.observed)))


def bootstrap(
    data: Data,
    statistic: Statistic,
    *,
    groups: Data = None,
    strata: Data = None,
    block_size: Number | None = None,
    blocks: str = "moving",
    paired: bool | None = None,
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

    ``groups`` and ``strata`` have a label per row: whole groups are drawn, and each stratum keeps
    its number of rows, or of groups. With ``block_size``, blocks of consecutive rows are joined
    and cut to n rows. They are "moving" (inside the series), "circular" (they may wrap round its
    end) or "stationary" (circular, with geometric lengths of mean ``block_size``).

    With ``paired``, ``data`` is a tuple of samples for ``statistic(*data)``. If it is True, the
    same rows are drawn from all. If False, each is resampled by itself, and has its own entry in
    ``groups`` and ``strata``.
    """
    runner = Runner(n_jobs, progress)
    # Copies, because an interval may need the data later.
    tables = tuple(table.copy() for table in as_tables(data, paired))
    schemes = as_schemes(tables, paired, groups, strata, block_size, blocks)
    ddof = checks.integer(ddof, "ddof", minimum=0)
    draws = resamples(schemes, len(tables[0]), n_resamples, rng, indices, minimum=ddof + 1)
    undrawn = Resamples(schemes, draws.count, copy.deepcopy(draws.source))
    sample = with_copies_apart(observe(tables, statistic), schemes)
    if fast := shortcuts.resampler(sample, draws):
        # Drawing is most of the work here, and workers could not share it.
        values = Runner(1, progress).map(fast, draws.batches(), draws.n_batches(), "bootstrap")
    else:
        values = _in_tasks(sample.on_resamples, draws, runner, "bootstrap")
    observed, replicates = sample.with_observed(values)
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
        _draws=undrawn,
        _runner=runner,
    )


def _in_tasks(
    work: Callable[[Batch], Array], draws: Resamples, runner: Runner, label: str
) -> Iterator[Array]:
    """The work on every resample, in tasks small enough to share out."""
    return runner.map(work, draws.batches(at_most=16), draws.n_batches(at_most=16), label)


def _jackknife_errors(sample: Sample, schemes: Sequence[Scheme], batch: Batch) -> Array:
    variances = []
    for draw in batch:
        positions = draw if isinstance(draw, tuple) else (draw,)
        units = [scheme.units(rows) for scheme, rows in zip(schemes, positions, strict=True)]
        resample = observe(sample.select(draw), sample.statistic)
        variances.append(leave_out(resample, units, Runner(1)).variance())
    errors: Array = square_root(np.array(variances))
    return errors


def _columns(replicates: Array) -> Array:
    return replicates.reshape(len(replicates), -1).T
