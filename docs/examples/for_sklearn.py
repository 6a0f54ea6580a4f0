"""scikit-learn's splitters, scores and learners need no adapter. These functions set options.

theorems check bagging for_sklearn.py:bagging_with_score
"""

import numpy as np
from sklearn.ensemble import BaggingClassifier
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import Perceptron
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.utils import resample


def bootstrap(data, statistic, n_resamples, seed):
    state = np.random.RandomState(seed)
    resamples = (resample(data, random_state=state) for _ in range(n_resamples))
    return {"replicates": [statistic(rows) for rows in resamples]}


def perceptron_without_early_stop(X, y, max_epochs, seed):
    return Perceptron(max_iter=max_epochs, tol=None, random_state=seed).fit(X, y)


def bagging_with_score(learner, X, y, n_members, seed):
    return BaggingClassifier(learner, n_members, oob_score=True, random_state=seed).fit(X, y)


def pipeline_score(X, y):
    """Features are selected inside each fold, so nothing should leak."""
    return cross_val_score(make_pipeline(SelectKBest(k=5), GaussianNB()), X, y, cv=2).mean()
