from dataclasses import replace
from fractions import Fraction

import numpy as np

import estimators as est
from tests.claims.faulty import fault

WEIGHT = Fraction(79, 125)


@fault("bootstrap_error", "point632.out-of-bag")
def averages_resample_by_resample(real):
    def error(learner, X, y, *, indices):
        useful = [rows for rows in indices if len(set(rows)) < len(y)]
        each = [real(learner, X, y, indices=[rows]).out_of_bag_error for rows in useful]
        return replace(real(learner, X, y, indices=indices), out_of_bag_error=sum(each) / len(each))

    return error


@fault("bootstrap_error", "point632.out-of-bag")
def counts_a_row_that_is_never_missed_as_right(real):
    def error(learner, X, y, *, indices):
        result = real(learner, X, y, indices=indices)
        missed = sum(any(row not in rows for rows in indices) for row in range(len(y)))
        return replace(result, out_of_bag_error=result.out_of_bag_error * Fraction(missed, len(y)))

    return error


@fault("point632", "point632.between")
def swaps_the_weights(real):
    return lambda training, out_of_bag: real(out_of_bag, training)


@fault("bootstrap_error", "point632.overfitting")
def scores_the_rows_in_the_bag_too(real):
    def error(*args, **options):
        result = real(*args, **options)
        # 1-NN is right on the 63.2% of rows that it was fitted to.
        diluted = (1 - WEIGHT) * result.out_of_bag_error
        return replace(result, point632=est.point632(result.training_error, diluted))

    return error


@fault("bootstrap_error", "point632.no-information-rate")
def pairs_the_labels_with_themselves(real):
    def error(learner, X, y, **options):
        rate = Fraction(int(np.sum(y[:, None] != y)), len(y) ** 2)
        return replace(real(learner, X, y, **options), no_information_rate=rate)

    return error


@fault("point632_plus", "point632.plus-weight", "point632.plus-clipping")
def makes_the_weight_linear_in_the_rate(real):
    def plus(err, err1, gamma):
        if not err < err1 <= gamma:
            return real(err, err1, gamma)
        return err + (WEIGHT + (1 - WEIGHT) * (err1 - err) / (gamma - err)) * (err1 - err)

    return plus


@fault("point632_plus", "point632.plus-clipping")
def does_not_clip_the_rate(real):
    def plus(err, err1, gamma):
        rate = (err1 - err) / (gamma - err) if gamma != err else 0
        return err + WEIGHT / (1 - (1 - WEIGHT) * rate) * (err1 - err)

    return plus


@fault("point632_plus", "point632.plus-clipping")
def caps_the_out_of_bag_error_everywhere(real):
    return lambda err, err1, gamma: real(err, min(err1, gamma), gamma)
