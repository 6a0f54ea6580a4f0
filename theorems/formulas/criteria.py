"""Information criteria of a model with `d` parameters, fitted to `n` rows."""

from theorems.formulas.notation import integers, log, reals

n, d = integers("n d")
(log_likelihood,) = reals("log_likelihood")

aic = -2 * log_likelihood + 2 * d
aicc = aic + 2 * d * (d + 1) / (n - d - 1)
bic = -2 * log_likelihood + d * log(n)
