"""Statistics of a sample x[1..n]."""

from theorems.formulas.notation import arrays, define, integers, mean_over, sum_over

n, i, j = integers("n i j")
(x,) = arrays("x")

mean = define("mean", mean_over(x[j], j, n))()
plug_in_variance = define("v", mean_over((x[i] - mean) ** 2, i, n))()
sample_variance = define("s2", sum_over((x[i] - mean) ** 2, (i, 1, n)) / (n - 1))()
