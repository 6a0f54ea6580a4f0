# Code in R's own idioms. The command line names the function to serve.
source("../../docs/examples/r/theorems.R")

variance <- function(data, statistic, ...) {
  replicates <- sapply(seq_along(data), function(i) statistic(data[-i], ...))
  (length(data) - 1) * mean((replicates - mean(replicates))^2)
}
named <- function(data, statistic) c(statistic(data), se = sqrt(variance(data, statistic)))
misnamed <- function(data, statistic) c(statistic(data), se = variance(data, statistic))
misnamed_column <- function(data, statistic) cbind(n = 0L, se = variance(data, statistic))
options <- function(data, statistic, verbose = FALSE, ...) variance(data, statistic, na.rm = TRUE)
classed <- function(data, statistic) {
  fields <- list(var = variance(data, statistic), call = match.call(), method = "delete one")
  structure(fields, class = "jackknife")
}
framed <- function(data, statistic) data.frame(term = "x", variance = variance(data, statistic))
Estimate <- setClass("Estimate", representation(variance = "numeric"))
formal <- function(data, statistic) Estimate(variance = variance(data, statistic))

validate <- function(learner, X, y, k) {
  tests <- split(sample(length(y)), rep_len(seq_len(k), length(y)))
  c(error = mean(sapply(tests, function(test) {
    predict <- learner(X[-test, , drop = FALSE], y[-test])
    mean(predict(X[test, , drop = FALSE]) != y[test])
  })))
}
factors <- function(learner, X, y, k) validate(learner, data.frame(X), as.factor(y), k)
design <- function(learner, X, y, k) validate(learner, model.matrix(~X), y, k)
lettered <- function(learner, X, y, k) validate(learner, X, factor(y, labels = c("b", "a")), k)

ends <- function(data, statistic, n_resamples, confidence) {
  replicates <- boot::boot(data, statistic, n_resamples)$t
  c(lower = quantile(replicates, 1 - confidence), upper = quantile(replicates, confidence))
}

serve(get(commandArgs(trailingOnly = TRUE)))
