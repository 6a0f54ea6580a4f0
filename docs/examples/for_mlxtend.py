"""mlxtend needs an adapter only where an option selects the method.

theorems check point632-plus for_mlxtend.py:point632_plus
"""

from mlxtend.evaluate import bias_variance_decomp, bootstrap_point632_score, permutation_test


def point632_plus(learner, X, y, n_resamples, seed):
    scores = bootstrap_point632_score(learner, X, y, n_resamples, ".632+", random_seed=seed)
    return {"accuracy": scores.mean()}


def zero_one_decomposition(learner, X_train, y_train, X_test, y_test, n_resamples, seed):
    data = X_train, y_train, X_test, y_test
    loss, bias, variance = bias_variance_decomp(learner, *data, "0-1_loss", n_resamples, seed)
    return {"loss": loss, "bias": bias, "variance": variance}


def sampled_permutations(x, y, n_resamples, seed):
    return permutation_test(x, y, method="approximate", num_rounds=n_resamples, seed=seed)


def sampled_swaps(x, y, n_resamples, seed):
    options = {"method": "approximate", "num_rounds": n_resamples, "seed": seed}
    return permutation_test(x, y, paired=True, **options)
