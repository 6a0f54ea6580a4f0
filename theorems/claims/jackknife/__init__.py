"""The jackknife: bias and variance from leaving out one observation at a time.

The sample is x[1..n]. Replicate i is the statistic computed without x[i]. Where the sample is
random, outcome w = 1..W has chance P[w], and an expectation is a sum with those weights.
"""

from theorems.claims.jackknife import bias, classifiers, groups, means, median

page = means.page + bias.page + median.page + classifiers.page + groups.page
