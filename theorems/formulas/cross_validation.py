"""Cross-validation over K folds, where fold k has `size[k]` rows and total loss `loss[k]`."""

from theorems.formulas.notation import arrays, define, integers, mean_over, sum_over

K, k = integers("K k")
size, loss = arrays("size loss")

fold_error = define("fold_error", loss[k] / size[k], k)
mean_error = mean_over(fold_error(k), k, K)
pooled_error = sum_over(loss[k], (k, 1, K)) / sum_over(size[k], (k, 1, K))
