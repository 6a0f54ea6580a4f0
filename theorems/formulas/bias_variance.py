"""Squared loss against `truth[i]`, where `prediction[b, i]` is round b of B at point i of m."""

from theorems.formulas.notation import arrays, define, integers, mean_over

B, b, m, i = integers("B b m i")
(prediction,) = arrays("prediction", rank=2)
(truth,) = arrays("truth")

mean_prediction = define("mean_prediction", mean_over(prediction[b, i], b, B), i)
loss = mean_over(mean_over((prediction[b, i] - truth[i]) ** 2, b, B), i, m)
bias_squared = mean_over((mean_prediction(i) - truth[i]) ** 2, i, m)
variance = mean_over(mean_over((prediction[b, i] - mean_prediction(i)) ** 2, b, B), i, m)
