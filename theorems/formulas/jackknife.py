"""The jackknife, from the statistic `observed` on all n rows and `replicate[i]` without row i."""

from theorems.formulas.notation import arrays, define, delta, integers, mean_over, reals, sum_over
from theorems.formulas.sample import x

n, i, j = integers("n i j")
(observed,) = reals("observed")
(replicate,) = arrays("replicate")

replicate_mean = define("replicate_mean", mean_over(replicate[j], j, n))()
bias = (n - 1) * (replicate_mean - observed)
corrected = n * observed - (n - 1) * replicate_mean
variance = (n - 1) / n * sum_over((replicate[i] - replicate_mean) ** 2, (i, 1, n))

# The replicates of the mean of x[1..n]: the sum that omits row i, over n - 1.
leave_one_out_mean = define("loo", sum_over((1 - delta(i, j)) * x[j], (j, 1, n)) / (n - 1), i)
