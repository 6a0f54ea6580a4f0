"""No Free Lunch: off the training set, and averaged over all targets, every learner ties.

The inputs are finite and a target labels each of them 0 or 1. A learner sees the target only on
its training set. Its off-training-set error is the probability of the unseen inputs that it gets
wrong. Nothing here limits what can be learnt once some targets are likelier than others.
"""

from theorems.claims.nfl import averages, consequences, limits, one_training_set, priors

page = one_training_set.page + averages.page + priors.page + consequences.page + limits.page
