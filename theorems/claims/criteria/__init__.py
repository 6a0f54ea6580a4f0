"""Information criteria: correct the training error by formula, with no data held out.

A fit looks better on its own rows than it will on new ones, and the more so the more parameters it
has. Each criterion adds a penalty for that to -2 log L, and the smallest total wins. Logarithms are
natural. A model has d parameters and is fitted to n rows.
"""

from theorems.claims.criteria import capacity, fit, penalties, small_samples

page = fit.page + penalties.page + small_samples.page + capacity.page
