"""The jackknife: bias and variance from leaving out one observation at a time.

The sample is x[1..n]. Replicate i is the statistic computed without x[i]. Where the sample is
random, it is n independent draws from a population of M members. Such samples are numbered
w = 1..M^n, so that the digits of w - 1 spell out the draws, and an expectation is a sum over w.
"""

from theorems.claims.jackknife import bias, classifiers, efron_stein, groups, means, median

page = means.page + bias.page + efron_stein.page + median.page + classifiers.page + groups.page
