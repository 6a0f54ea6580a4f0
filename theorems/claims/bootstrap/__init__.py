"""The bootstrap: bias and variance from resamples, each n draws with replacement from n rows.

Outcome w = 1..W has chance P[w], and an expectation is a sum with those weights. Unless a claim
says otherwise, the data stays fixed and an outcome is one resample of it.
"""

from theorems.claims.bootstrap import blocks, dependence, estimates, groups, resamples, uses

page = resamples.page + dependence.page + estimates.page + uses.page + groups.page + blocks.page
