"""Reference implementations of resampling, model assessment and a few classic learners.

Rows are observations, and Fractions in give Fractions out. The names below are the public
interface; the modules that they come from are internal.
"""

from estimators.assessment.bias_variance import bias_variance
from estimators.assessment.bootstrap_error import (
    bootstrap_accuracy,
    bootstrap_error,
    point632,
    point632_plus,
)
from estimators.assessment.boundary import bayes_error, boundary_error, gaussian_boundary_error
from estimators.assessment.comparison import compare_classifiers, jackknife_accuracy
from estimators.assessment.criteria import aic, aicc, bic, deviance, mdl, nic, srm, vc_bound
from estimators.assessment.cross_validation import cross_validate, leave_one_out
from estimators.assessment.folds import forward_splits, k_fold
from estimators.assessment.hold_out import early_stopping, hold_out
from estimators.assessment.off_training_set import off_training_set_error
from estimators.assessment.predicates import shared_predicates
from estimators.checks import EstimatorWarning
from estimators.learners.adaboost import AdaBoost
from estimators.learners.bagging import Bagging
from estimators.learners.batch_perceptron import BatchPerceptron
from estimators.learners.hyperplane import perceptron_gradient, perceptron_loss
from estimators.learners.least_squares import LeastSquares
from estimators.learners.nearest_neighbor import NearestNeighbor
from estimators.learners.perceptron import Perceptron, Pocket
from estimators.learners.quadratic import QuadraticDiscriminant
from estimators.learners.stump import DecisionStump
from estimators.resampling.bootstrap import bootstrap
from estimators.resampling.ideal import ideal_bootstrap
from estimators.resampling.jackknife import jackknife
from estimators.resampling.permutation import permutation_test
from estimators.resampling.statistics import (
    mean,
    median,
    mode,
    plug_in_variance,
    sample_variance,
    trimmed_mean,
)

__all__ = [
    "AdaBoost",
    "Bagging",
    "BatchPerceptron",
    "DecisionStump",
    "EstimatorWarning",
    "LeastSquares",
    "NearestNeighbor",
    "Perceptron",
    "Pocket",
    "QuadraticDiscriminant",
    "aic",
    "aicc",
    "bayes_error",
    "bias_variance",
    "bic",
    "bootstrap",
    "bootstrap_accuracy",
    "bootstrap_error",
    "boundary_error",
    "compare_classifiers",
    "cross_validate",
    "deviance",
    "early_stopping",
    "forward_splits",
    "gaussian_boundary_error",
    "hold_out",
    "ideal_bootstrap",
    "jackknife",
    "jackknife_accuracy",
    "k_fold",
    "leave_one_out",
    "mdl",
    "mean",
    "median",
    "mode",
    "nic",
    "off_training_set_error",
    "perceptron_gradient",
    "perceptron_loss",
    "permutation_test",
    "plug_in_variance",
    "point632",
    "point632_plus",
    "sample_variance",
    "shared_predicates",
    "srm",
    "trimmed_mean",
    "vc_bound",
]
