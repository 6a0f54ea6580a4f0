# theorems check jackknife --command 'Rscript jackknife.R'
source("theorems.R")

jackknife <- function(data, statistic) {
  n <- length(data)
  replicates <- vapply(seq_len(n), function(i) statistic(data[-i]), numeric(1))
  list(
    bias = (n - 1) * (mean(replicates) - statistic(data)),
    standard_error = sqrt((n - 1) / n * sum((replicates - mean(replicates))^2))
  )
}

serve(jackknife)
