"""The bootstrap, from the statistic `observed` on the data and `replicate[b]` on resample b."""

from theorems.formulas.notation import arrays, define, integers, mean_over, reals, sum_over

B, b, c, n, ddof = integers("B b c n ddof")
(observed,) = reals("observed")
(replicate,) = arrays("replicate")

replicate_mean = define("replicate_mean", mean_over(replicate[c], c, B))()
bias = replicate_mean - observed
corrected = 2 * observed - replicate_mean
variance = sum_over((replicate[b] - replicate_mean) ** 2, (b, 1, B)) / (B - ddof)

# The chance that a given one of n rows is in a resample of n.
inclusion = 1 - (1 - 1 / n) ** n
