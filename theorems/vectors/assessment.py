"""Vectors for folds, estimates of a learner's error, and information criteria."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import product
from statistics import mean

from theorems.contracts import bias_variance, criteria, cross_validation
from theorems.contracts.model import Case, Fit, Run
from theorems.contracts.shared import point632_rules
from theorems.contracts.shared.folds import fold_sizes
from theorems.contracts.shared.learners import misses
from theorems.expressions.evaluate import evaluate
from theorems.expressions.sympy_forms import to_sympy
from theorems.formulas import criteria as criteria_formulas
from theorems.formulas import cross_validation as fold_formulas
from theorems.vectors.model import (
    NEAREST,
    Answer,
    Suite,
    Vector,
    answers,
    labelled,
    resamples,
    rounding,
    table,
)

_LABELS = [0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1]


def _run(case: Case, training_sets: Sequence[Sequence[int]]) -> Run:
    """What the contract would have recorded of an implementation that fits these rows."""
    fits = [Fit(tuple(rows), tuple(case["y"][row] for row in rows)) for rows in training_sets]
    return Run({**case, "learner": "graded"}, {}, fits=fits)


def _outside(n: int, test: Sequence[int]) -> list[int]:
    return [row for row in range(n) if row not in test]


def _splits() -> Iterator[Vector]:
    for name, catches, n, k in [
        ("remainder-lost", "The n % k rows left over by n // k are never tested.", 11, 3),
        ("fixed-chunks", "Chunks of ceil(n/k) rows make fewer than k folds.", 9, 4),
        ("end-included", "Each fold ends one row too far.", 10, 5),
        ("trains-on-test", "Test rows are also trained on.", 5, 5),
    ]:
        folds = [range(fold, n, k) for fold in range(k)]
        found = [
            Answer("sorted_test_sizes", sorted(right.value), right.variants)
            for right in fold_sizes(folds, None).expected.rights
        ]
        tested = [sum(row in fold for fold in folds) for row in range(n)]
        found.append(Answer("times_tested", tested))
        found.append(Answer("times_trained", [k - times for times in tested]))
        yield Vector(name, catches, {"n": n, "k": k}, found)
    groups = [0, 1, 0, 2, 3, 2, 4, 1, 2, 4]
    found = [Answer("times_tested", [1] * len(groups)), Answer("groups_split", 0)]
    case = {"n": len(groups), "k": 3, "groups": groups}
    yield Vector("groups-ignored", "Rows are dealt out without regard to groups.", case, found)


def _cross_validations() -> Iterator[Vector]:
    for name, catches, k in [
        ("scored-on-training", "Each fit is scored on its own training rows.", 3),
        ("last-fold", "Only the last fold counts.", 4),
        ("nominal-size", "A fold's mistakes are divided by n // k, not by its size.", 3),
    ]:
        n = len(_LABELS)
        folds = [list(range(fold, n, k)) for fold in range(k)]
        case = {**labelled(_LABELS), "test_folds": folds}
        run = _run({**case, "k": k}, [_outside(n, test) for test in folds])
        losses = [int(misses(run.case, _outside(n, test))[test].sum()) for test in folds]
        known = {"size": list(map(len, folds)), "loss": losses}
        rates = [evaluate(fold_formulas.fold_error(fold + 1), known) for fold in range(k)]
        found = [
            *answers("error", cross_validation.expect(run, "error")),
            *answers("accuracy", cross_validation.expect(run, "accuracy")),
            Answer("fold_errors", rates, (), rounding()),
            Answer("fold_accuracies", [1 - rate for rate in rates], (), rounding()),
        ]
        yield Vector(name, catches, case, found)
    labels, folds = [*_LABELS, 1, 1, 0, 1, 0, 0, 0, 1], [list(range(f, 19, 3)) for f in range(3)]
    case = {**labelled(labels), "test_folds": folds}
    run = _run(case, [_outside(len(labels), test) for test in folds])
    found = [a for q in ("r2", "auc") for a in answers(q, cross_validation.expect(run, q))]
    yield Vector("auc-of-classes", "The AUC is taken of predicted classes.", case, found)
    yield Vector("r2-swapped", "R2 has its targets and predictions swapped.", case, found)


def _error(plus: bool, name: str, catches: str, given: Sequence[float] | None) -> Vector:
    """From the errors that are given, or else from a learner."""
    if given:
        roles = ("training_error", "out_of_bag_error", "no_information_rate")
        run = Run(case := dict[str, object](zip(roles, given, strict=False)), {})
    else:
        indices = resamples(len(_LABELS), 3, seed=1)
        run = _run(case := {**labelled(_LABELS), "indices": indices}, indices)
    found = [
        # 1 - 1/e is a fraction there only because a float is one.
        replace(each, value=float(each.value)) if "weight-1-1/e" in each.variants else each
        for each in answers("error", point632_rules.expect(plus, run, "error"))
    ]
    return Vector(name, catches, case, found)


_NEVER_OUT = "A row that is never out of bag counts as correct, instead of being left out."


def _plain_errors() -> Iterator[Vector]:
    for name, catches, given in [
        ("weights-swapped", "0.632 weighs the training error.", (0.125, 0.375)),
        ("never-out-of-bag", _NEVER_OUT, None),
        ("all-rows", "The out-of-bag error is taken on all rows, fitted ones included.", None),
    ]:
        yield _error(False, name, catches, given)


def _plus_errors() -> Iterator[Vector]:
    for name, catches, given in [
        ("no-correction", "This is the plain .632 estimate.", (0.125, 0.25, 0.5)),
        ("rate-above-one", "The overfitting rate R is not capped at 1.", (0, 1, 0.5)),
        ("rate-below-zero", "R is negative where Err1 is below err.", (0.25, 0.125, 0.5)),
        ("zero-over-zero", "R is 0/0 where gamma equals err.", (0.25, 0.25, 0.25)),
        ("never-out-of-bag", _NEVER_OUT, None),
    ]:
        yield _error(True, name, catches, given)


def _decompositions() -> Iterator[Vector]:
    for seed, (name, catches, rounds, points) in enumerate(
        [
            ("wrong-axis", "The variance is taken across points, not across rounds.", 4, 4),
            ("squared-late", "The bias is squared after the mean over points.", 5, 3),
            ("loss-of-mean", "The loss is that of the mean prediction.", 3, 5),
        ]
    ):
        truth, *predictions = table(rounds + 1, points, 10, seed)
        case = {"predictions": predictions, "truth": truth}
        found = [
            answer
            for quantity in ("loss", "bias_squared", "variance")
            for answer in answers(quantity, bias_variance.expect(Run(case, {}), quantity))
        ]
        yield Vector(name, catches, case, found)
    truth, *predictions = table(6, 8, 2, 1)
    case = {"predictions": predictions, "truth": truth, "loss": "zero-one"}
    run, quantities = Run(case, {}), ("loss", "bias_squared", "variance")
    found = [answer for q in quantities for answer in answers(q, bias_variance.expect(run, q))]
    yield Vector("terms-added", "Zero-one loss is taken to be bias plus variance.", case, found)


def _criteria(criterion: str, *own: tuple[str, str]) -> Iterator[Vector]:
    for (name, catches), fit, d, n in [
        *((mistake, -12.5, 3 + 2 * i, 50 + i) for i, mistake in enumerate(own)),
        (("fit-not-doubled", "The log-likelihood lacks its factor 2."), -140.25, 2, 100),
        (("absolute-fit", "A positive log-likelihood loses its sign."), 7.5, 4, 30),
    ]:
        case = {"log_likelihood": fit, "n_parameters": d, "n": n}
        answer, *_ = answers("value", criteria.expect(criterion, Run(case, {}), "value"))
        known = {"log_likelihood": Fraction(fit), "d": d, "n": n}
        formula = to_sympy(getattr(criteria_formulas, criterion))
        exact = formula.subs({s: known[s.name] for s in formula.free_symbols}).doit()
        answer = replace(answer, value=float(answer.value), variants=(), closed_form=str(exact))
        yield Vector(name, catches, case, [answer])


def _evaluations() -> Iterator[Vector]:
    n, folds = 6, [[0, 1], [2, 3], [4, 5]]
    labelings = [list(labels) for labels in product((0, 1), repeat=n)]
    # By No Free Lunch, every honest learner gives the same mean as this one.
    accuracy = mean(
        Fraction(int(not misses({"learner": "nearest", "y": y}, _outside(n, test))[row]))
        for y in labelings
        for test in folds
        for row in test
    )
    for name, catches, columns in [
        ("trains-on-test", "The learner is fitted on all rows, the tested ones included.", 2),
        ("selects-first", "Features are selected on all rows, before the split.", 12),
    ]:
        case = {"X": table(n, columns, 100, columns), "labelings": labelings, "test_folds": folds}
        yield Vector(name, catches, case, [Answer("mean_accuracy", accuracy, (), rounding())])


_OUT_OF_BAG = (
    "A case gives either the errors themselves, or X, y and the rows indices[b] of each resample. "
    f"{NEAREST} Loss is zero-one, and accuracy is 1 - error."
)
SUITES = {
    "k-fold": Suite(
        "There is no single right split, so the answers hold for every one: the sizes of the test "
        "folds in rising order, and for each row how many folds test it and how many train on it. "
        "groups_split counts the groups that have rows in two test folds.",
        _splits,
    ),
    "cross-validation": Suite(
        f"Each of test_folds is held out in turn. {NEAREST} Loss is zero-one. "
        "For the AUC, it gives its class at row i the probability 1/2 + (1 + 5i mod 7)/16.",
        _cross_validations,
    ),
    "point632": Suite(_OUT_OF_BAG, _plain_errors),
    "point632-plus": Suite(_OUT_OF_BAG, _plus_errors),
    "bias-variance": Suite(
        "predictions[b][i] is round b at point i. Each term is a mean over the points. "
        "Loss is squared, unless the case says zero-one.",
        _decompositions,
    ),
    "aic": Suite(
        "Smaller is better. n plays no part.",
        partial(_criteria, "aic", ("penalty-halved", "The penalty is k, not 2k.")),
    ),
    "aicc": Suite(
        "Smaller is better.",
        partial(_criteria, "aicc", ("term-doubled", "The small-sample term is doubled.")),
    ),
    "bic": Suite(
        "Smaller is better. log is the natural logarithm.",
        partial(
            _criteria,
            "bic",
            ("aic-penalty", "The penalty is 2k, not k log n."),
            ("base-ten", "The logarithm has base 10."),
        ),
    ),
    "evaluation": Suite(
        "No single accuracy is right, but their mean over all labelings is. Run the procedure "
        "once with each of labelings as y, holding out test_folds, and average its accuracies. "
        "The folds must not depend on y, and a training set may have one class only.",
        _evaluations,
    ),
}
