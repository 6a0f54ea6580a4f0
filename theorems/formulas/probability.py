"""Probability on finitely many outcomes, where an expectation is a weighted sum."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from theorems.formulas.notation import (
    Range,
    arrays,
    define,
    delta,
    digit,
    equal,
    for_all,
    integers,
    power,
    product_over,
    step,
    sum_over,
)
from theorems.kernel.propositions import Proposition
from theorems.kernel.terms import Definition, Operand, Relation, Symbol, Term, lift

M, i, m, t, w, z = integers("M i m t w z")
P, x = arrays("P x")


@dataclass(frozen=True)
class Space:
    """The outcome runs from 1 to `size`. A random quantity is a term that mentions it."""

    outcome: Symbol
    size: Term
    chance: Term

    @property
    def outcomes(self) -> Range:
        return self.outcome, 1, self.size

    @property
    def certain(self) -> Relation:
        """The chances add up to 1."""
        return equal(sum_over(self.chance, self.outcomes), 1)

    def expected(self, term: Operand) -> Term:
        return sum_over(self.chance * term, self.outcomes)


@dataclass(frozen=True)
class Distribution:
    """A draw is member z = 1..size with chance share(z). Independent draws are built from it.

    The samples of n draws are numbered w = 1..size^n: the draws are the digits of w - 1, each plus
    1, and the chance of a sample is the product of their shares. So an array over w is an
    arbitrary function of the sample. The size and the shares must not mention i, m, t, w or z.
    """

    size: Term
    share: Definition
    suffix: str = ""  # of the names of its definitions, where a statement has two distributions

    @cached_property
    def draw(self) -> Definition:
        """draw(w, t) is the member that sample w has in place t."""
        return define(f"draw{self.suffix}", digit(w - 1, t - 1, self.size) + 1, w, t)

    @cached_property
    def chance(self) -> Definition:
        """chance(w, m) is that of sample w, among the samples of m draws."""
        each = self.share(self.draw(w, t))
        return define(f"chance{self.suffix}", product_over(each, t, 1, m), w, m)

    @cached_property
    def without(self) -> Definition:
        """without(w, i, m) is the number of sample w of m draws once draw i is left out."""
        rest = self.sample_of(self.draw(w, t + step(t - i)), m - 1)
        return define(f"without{self.suffix}", rest, w, i, m)

    @cached_property
    def misses(self) -> Definition:
        """misses(w, z, m) is 1 if none of the first m draws of sample w is member z, else 0."""
        none = product_over(1 - delta(self.draw(w, t), z), t, 1, m)
        return define(f"misses{self.suffix}", none, w, z, m)

    @property
    def nonnegative(self) -> Proposition:
        return for_all(self.share(z) >= 0, self.one().outcomes)

    @property
    def setting(self) -> list[Relation]:
        return [self.size >= 1, self.one().certain]

    @property
    def letters(self) -> dict[str, Any]:
        """With these, a lemma about `population` is about this distribution."""
        return {M.name: self.size, P.name: self.share}

    def one(self, member: Symbol = z) -> Space:
        return Space(member, self.size, self.share(member))

    def draws(self, count: Operand, sample: Symbol = w) -> Space:
        return Space(sample, power(self.size, count), self.chance(sample, count))

    def sample_of(self, member: Term, count: Operand) -> Term:
        """The number of the sample that has this member in each place t = 1..count."""
        return 1 + sum_over((member - 1) * power(self.size, t - 1), (t, 1, count))

    def followed_by(self, sample: Term, member: Operand, count: Operand) -> Term:
        """The number of a sample of `count` draws with one more after them."""
        return sample + (lift(member) - 1) * power(self.size, count)

    def redrawn(self, sample: Term, place: Term, member: Term) -> Term:
        """The number of the sample with another member in that place."""
        return sample + (member - self.draw(sample, place)) * power(self.size, place - 1)


def uniformly(size: Term, suffix: str = "") -> Distribution:
    return Distribution(size, define("", 1 / size, z), suffix)


population = Distribution(M, define("", P[z], z))

# Where member z of the population is the number x[z]: the mean and the variance of one draw.
mu = define("mu", population.one().expected(x[z]))()
sigma2 = define("sigma2", population.one().expected((x[z] - mu) ** 2))()
