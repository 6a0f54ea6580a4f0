"""The six claims that stand for the catalogue where all of it would take too long."""

HEADLINES = [
    "nfl.cancellation",
    "duckling.shared-predicates",
    "bias-variance.identity",
    "jackknife.mean",
    "bootstrap.inclusion-limit",
    "perceptron.convergence",
]
