# theorems check cross-validation --command 'Rscript cross_validation.R'
source("theorems.R")

serve(function(learner, X, y, k) {
  fold <- sample(rep_len(seq_len(k), length(y)))
  errors <- vapply(seq_len(k), function(held_out) {
    test <- fold == held_out
    predict <- learner(X[!test, , drop = FALSE], y[!test])
    mean(predict(X[test, , drop = FALSE]) != y[test])
  }, numeric(1))
  list(error = mean(errors), fold_errors = errors)
})
