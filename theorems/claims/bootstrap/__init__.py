"""The bootstrap: bias and variance from resamples, each n draws with replacement from n rows.

The resamples are numbered w = 1..n^n. Written in base n, the number w - 1 spells out the rows that
resample w draws, and an expectation is a sum over w in which each resample has its chance. Unless a
claim says otherwise, the data stays fixed.
"""

from theorems.claims.bootstrap import blocks, dependence, estimates, groups, resamples, uses

page = resamples.page + estimates.page + dependence.page + uses.page + groups.page + blocks.page
