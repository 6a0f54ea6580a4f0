"""statsmodels' jackknife, criteria and GAM folds need no adapter. Its older KFold is an iterable.

theorems check k-fold for_statsmodels.py:sandbox_folds
"""

from statsmodels.sandbox.tools.cross_val import KFold


def sandbox_folds(n, k):
    return list(KFold(n, k))
