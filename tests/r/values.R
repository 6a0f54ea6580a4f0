# What the boot package computes, with the resamples that it drew, for values_with_r.py.
library(boot)
set.seed(1)
x <- rexp(30)
with_variance <- function(x, i) c(mean(x[i]), var(x[i]) / length(i))
plain <- boot(x, with_variance, R = 199)
ends <- boot.ci(plain, 0.9, c("basic", "perc", "stud", "bca"), L = x - mean(x))

strata <- rep(1:2, 15)
gap <- function(x, i) mean(x[i][strata[i] == 1]) - mean(x[i][strata[i] == 2])
stratified <- boot(x, gap, R = 199, strata = strata)

series <- cumsum(rnorm(60))
moments <- function(...) {
  t <- tsboot(series, mean, R = 20000, l = 8, ...)$t
  c(mean(t), sd(t))
}

cat(jsonlite::toJSON(digits = NA, list(
  x = x, indices = boot.array(plain, indices = TRUE),
  basic = ends$basic[4:5], percentile = ends$percent[4:5], studentized = ends$student[4:5],
  bca_ranks = ends$bca[2:3],
  strata = strata, stratified_indices = boot.array(stratified, indices = TRUE),
  stratified = c(stratified$t), influence = empinf(stratified, type = "jack"),
  series = series, moving = moments(sim = "fixed", endcorr = FALSE),
  circular = moments(sim = "fixed"), stationary = moments(sim = "geom")
)))
