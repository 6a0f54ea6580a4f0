"""mlxtend needs an adapter only for .632+, which an option selects. It gives a score per round.

theorems check point632-plus for_mlxtend.py:point632_plus
"""

from mlxtend.evaluate import bootstrap_point632_score


def point632_plus(learner, X, y, n_resamples, seed):
    scores = bootstrap_point632_score(learner, X, y, n_resamples, ".632+", random_seed=seed)
    return {"accuracy": scores.mean()}
