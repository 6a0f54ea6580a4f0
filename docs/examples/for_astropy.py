"""astropy's jackknife and criteria need no adapter. Its bootstrap has `bootfunc` for the statistic.

theorems check bootstrap for_astropy.py:bootstrap
"""

from astropy import stats


def bootstrap(data, statistic, n_resamples):
    return {"replicates": stats.bootstrap(data, n_resamples, bootfunc=statistic)}
