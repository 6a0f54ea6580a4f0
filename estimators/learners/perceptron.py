"""The online perceptron, and the pocket algorithm that keeps its best weights."""

import itertools
import math
from array import array
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from estimators import checks
from estimators.arithmetic import Array, Indices, Number
from estimators.data import Data
from estimators.learners.base import Randomized
from estimators.learners.hyperplane import Hyperplane, Schedule, Training

# The overhead of scoring a stretch of rows, in multiplications.
_CALL_COST = 14_000


class _OnlineRule:
    """The weights as the online rule moves them, with the row and step of each update."""

    def __init__(self, training: Training, rng: "np.random.Generator | None", t: int = 0) -> None:
        self.training, self.rng, self.t = training, rng, t
        self.weights = training.start.copy()
        self.rows = array("q")
        self.steps: list[Number] = []
        # The usual number of rows between mistakes of late, and the number since the last.
        self.gap, self.streak = 1, 0

    def present(self, order: Indices | None) -> Iterator[None]:
        """Present n rows, by default all in turn, pausing after each update.

        The weights stand still between mistakes, so a stretch of rows can be scored at once.
        A long one wastes the rows after its first mistake, and a short one wastes calls; the
        two balance at a length of sqrt(2 overhead gap). It has no effect on the result.
        """
        samples = self.training.samples
        n, d = samples.X.shape
        overhead = 0 if self.weights.dtype == object else _CALL_COST // (d + 8)
        position = 0
        # In a fixed order, a streak of n correct rows has covered them all: training is over.
        while position < n and (self.rng is not None or self.streak < n):
            # The longer there has been no mistake, the further off the next is likely to be.
            length = 1 + math.isqrt(2 * overhead * max(self.gap, self.streak))
            ahead = slice(position, position + length)
            right = samples.margins(self.weights, ahead if order is None else order[ahead]) > 0
            first = int(right.argmin())
            if right[first]:
                position += length
                self.streak += len(right)
                continue
            position += first
            self._update(position if order is None else int(order[position]))
            position += 1
            self.gap, self.streak = (3 * max(self.gap, self.streak) + first) // 4 + 1, 0
            yield

    def epoch(self) -> int:
        """Present every row once, and count the updates."""
        order = None if self.rng is None else self.rng.permutation(len(self.training.samples))
        return sum(1 for _ in self.present(order))

    def random_updates(self) -> Iterator[None]:
        """Present rows drawn with replacement until none is a mistake, pausing after each update.

        Shuffled epochs would not do: on XOR each one brings the weights back to 0.
        """
        n, before = len(self.training.samples), None
        while before != self.t:
            before = self.t
            if self.rng is not None:
                yield from self.present(self.rng.integers(n, size=n))
            if before == self.t:
                yield from self.present(None)

    def _update(self, row: int) -> None:
        samples, d = self.training.samples, self.training.samples.X.shape[1]
        self.t += 1
        step = self.training.step(self.t)
        signed_step = step * samples.signs[row]
        self.weights[:d] += signed_step * samples.X[row]
        if samples.has_intercept:
            self.weights[d] += signed_step
        self.rows.append(row)
        self.steps.append(step)


class _Online(Hyperplane, Randomized):
    shuffle: bool

    @property
    def weight_path_(self) -> Array:
        """The start, then the weights after each update: a row each, the intercept last."""
        self._check_fitted()
        moves = self._vectors[self._vector_of_update] * self.steps_[:, np.newaxis]
        return np.cumsum(np.vstack([self._origin, moves]), axis=0)

    def _online_rule(self, training: Training) -> _OnlineRule:
        rng = self._generator()
        return _OnlineRule(training, rng if checks.flag(self.shuffle, "shuffle") else None)

    def _keep_updates(self, X: Data, rule: _OnlineRule, weights: Array) -> None:
        self.update_rows_: Indices = np.array(rule.rows, dtype=np.intp)
        # Each row that caused an update is stored once, which is enough to rebuild the path.
        used, self._vector_of_update = np.unique(self.update_rows_, return_inverse=True)
        self._vectors = rule.training.samples.vectors(used)
        self._origin = rule.training.start
        self._keep(X, rule.training, weights, rule.steps)


@dataclass(kw_only=True, eq=False, repr=False)
class Perceptron(_Online):
    """The online perceptron: at each row with w.z <= 0, add a step times z to w.

    z is the row, with a 1 appended if ``fit_intercept``, times its sign: +1 for the larger class.
    Update t has the step ``learning_rate`` times 1 (``schedule="constant"``), 1/t ("inverse") or
    ``schedule(t)``. Naming the two ``classes`` allows training data that shows only one.

    Fitted: ``coef_``, ``intercept_``, ``classes_``, ``converged_`` (no row is a mistake),
    ``n_epochs_``, ``n_updates_``, and the record ``update_rows_``, ``steps_``, ``weight_path_``.
    """

    max_epochs: int = 1000
    shuffle: bool = False
    rng: checks.Seed = None
    random_state: checks.Seed = None
    learning_rate: Number = 1
    schedule: Schedule = "constant"
    fit_intercept: bool = True
    classes: Data = None

    def fit(self, X: Data, y: Data, *, coef_init: Data = None, intercept_init: Number = 0) -> Self:
        """Train from the given weights, or zero, until no mistake is left; warn if one is."""
        limit = checks.integer(self.max_epochs, "max_epochs")
        rule = self._online_rule(self._training(X, y, coef_init, intercept_init, self.classes))
        self._train(X, rule, limit)
        if not self.converged_:
            self._warn_unconverged(limit)
        return self

    def partial_fit(self, X: Data, y: Data, classes: Data = None) -> Self:
        """One more epoch, on these rows. The counts and the record then cover this call alone."""
        if self.__sklearn_is_fitted__():
            self._features(X)
            training = self._training(X, y, self.coef_, self.intercept_, self.classes_)
            rule = _OnlineRule(training, *self._resume)
        else:
            classes = self.classes if classes is None else classes
            rule = self._online_rule(self._training(X, y, None, 0, classes))
        self._train(X, rule, 1)
        return self

    def _train(self, X: Data, rule: _OnlineRule, limit: int) -> None:
        epochs, clean = 0, False
        while epochs < limit and not clean:
            epochs, clean = epochs + 1, rule.epoch() == 0
        self.n_epochs_ = epochs
        self.converged_ = clean or len(rule.training.samples.mistakes(rule.weights)) == 0
        self._resume: tuple[np.random.Generator | None, int] = rule.rng, rule.t
        self._keep_updates(X, rule, rule.weights)


@dataclass(kw_only=True, eq=False, repr=False)
class Pocket(_Online):
    """An online `Perceptron` that keeps the first weights with the fewest training mistakes.

    It is meant for data that no plane separates, so stopping at ``max_updates`` is no cause for
    a warning. With ``shuffle``, the default, rows are drawn at random with replacement: in a
    fixed order the weights can cycle for ever without meeting the best ones.

    Fitted: as `Perceptron`, without ``n_epochs_``. ``coef_`` and ``intercept_`` are the pocket's,
    ``n_errors_`` counts their mistakes (ties included), and ``n_errors_path_`` is that stored
    count at the start and after each update. ``weight_path_`` is the perceptron's own.
    """

    max_updates: int = 1000
    shuffle: bool = True
    rng: checks.Seed = None
    random_state: checks.Seed = None
    learning_rate: Number = 1
    schedule: Schedule = "constant"
    fit_intercept: bool = True
    classes: Data = None

    def fit(self, X: Data, y: Data, *, coef_init: Data = None, intercept_init: Number = 0) -> Self:
        """Train from the given weights, or zero, until no mistake or no update is left."""
        limit = checks.integer(self.max_updates, "max_updates", minimum=0)
        training = self._training(X, y, coef_init, intercept_init, self.classes)
        rule = self._online_rule(training)
        best, stored = training.start, [len(training.samples.mistakes(training.start))]
        for _ in itertools.islice(rule.random_updates(), limit):
            errors = len(training.samples.mistakes(rule.weights))
            if errors < stored[-1]:
                best = rule.weights.copy()
            stored.append(min(errors, stored[-1]))
        self.n_errors_ = stored[-1]
        self.n_errors_path_ = np.array(stored)
        self.converged_ = self.n_errors_ == 0
        self._keep_updates(X, rule, best)
        return self
