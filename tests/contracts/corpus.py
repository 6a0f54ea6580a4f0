"""Every specimen, for the tests and the benchmark."""

from tests.contracts.specimens import (
    assessment,
    conventions,
    dependent,
    ensembles,
    evaluation,
    folds,
    habits,
    linear,
    point632,
    resampling,
    styles,
)

_MODULES = resampling, folds, point632, assessment, linear, ensembles, evaluation, styles, habits
_MODULES += dependent, conventions
CORRECT = [each for module in _MODULES for each in module.CORRECT]
FAULTS = [each for module in _MODULES for each in module.FAULTS]
