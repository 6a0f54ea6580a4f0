# R's boot package, against two contracts:
#   theorems check bootstrap --command 'Rscript boot.R'
#   theorems check interval --command 'Rscript boot.R perc'      (or basic, norm or bca)
source("theorems.R")

resampled <- function(data, statistic, n_resamples) {
  boot::boot(data, function(rows, chosen) statistic(rows[chosen]), R = n_resamples)
}

estimates <- function(data, statistic, n_resamples) {
  fit <- resampled(data, statistic, n_resamples)
  # The bias and the standard error are those that print(fit) shows.
  list(
    observed = fit$t0,
    replicates = fit$t[, 1],
    bias = mean(fit$t) - fit$t0,
    standard_error = sd(fit$t)
  )
}

interval <- function(data, statistic, n_resamples, confidence) {
  fit <- resampled(data, statistic, n_resamples)
  ends <- tail(boot::boot.ci(fit, conf = confidence, type = type)[[4]][1, ], 2)
  list(low = ends[[1]], high = ends[[2]])
}

type <- commandArgs(trailingOnly = TRUE)
serve(if (length(type)) interval else estimates)
