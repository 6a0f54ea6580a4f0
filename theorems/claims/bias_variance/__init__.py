"""Bias and variance: the two parts of squared error.

A training set is random, so the prediction made from it is too. Chance is a finite list of
outcomes b = 1..B with weights p[b] that add up to 1, and an expectation is a weighted sum.
"""

from theorems.claims.bias_variance import decomposition, learners, zero_one

page = decomposition.page + learners.page + zero_one.page
