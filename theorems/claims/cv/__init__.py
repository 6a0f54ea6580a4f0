"""Cross-validation: score a learner on rows that it was not fitted to.

The rows are split into K folds, and each fold is predicted by a fit on the others. The risk of a
learner at size m is its expected loss on a fresh row after training on m rows.
"""

from theorems.claims.cv import (
    fold_count,
    folds,
    forward_splits,
    groups,
    permutations,
    risk,
    selection,
)

page = (
    folds.page
    + risk.page
    + fold_count.page
    + selection.page
    + groups.page
    + forward_splits.page
    + permutations.page
)
