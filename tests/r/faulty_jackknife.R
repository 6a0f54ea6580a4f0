# A jackknife with the mistake that the command line names.
source("../../docs/examples/r/theorems.R")
mistake <- commandArgs(trailingOnly = TRUE)

serve(function(data, statistic) {
  n <- length(data)
  print("this must not reach the protocol")
  if (mistake == "quits" && n > 20) {
    message("out of patience")
    quit(status = 4)
  }
  rest <- function(i) if (mistake == "by-value") data[data != data[i]] else data[-i]
  replicates <- sapply(seq_len(n), function(i) statistic(rest(i)))
  list(variance = var(replicates) * if (mistake == "plain-variance") 1 else (n - 1)^2 / n)
})
