"""The vectors, as the command prints them: their format, their answers, and what they catch."""

import json
import re
from fractions import Fraction
from functools import cache
from itertools import product
from statistics import mean

import numpy as np
import pytest
import sympy
from click.testing import CliRunner
from jsonschema import Draft202012Validator

import estimators as est
from tests.contracts.ours import CHECKS
from tests.vectors import ports
from theorems.cli import main
from theorems.contracts import CONTRACTS

every_contract = pytest.mark.parametrize("contract", CONTRACTS)
# The estimators take no given resamples of several sizes, and have no R2.
BY_PORTS_ALONE = {"group-once", "acceleration-by-rows", "auc-of-classes", "r2-swapped"}
STATISTICS = {"mean": est.mean, "median": est.median, "variance": est.plug_in_variance}


@cache
def printed(*arguments):
    result = CliRunner().invoke(main, ["vectors", *arguments], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def applying(case, quantity, chosen):
    return [a for a in case["answers"] if a["quantity"] == quantity and {*a["variants"]} <= chosen]


def is_near(got, answer):
    return np.shape(got) == np.shape(answer["decimal"]) and bool(
        np.all(np.abs(np.array(got, float) - answer["decimal"]) <= answer["tolerance"])
    )


def passes(contract, case, results):
    """Under some choice of variants."""
    return any(
        all(
            any(is_near(got, a) for a in applying(case, q, {*chosen})) for q, got in results.items()
        )
        for chosen in product(*printed(contract)["variants"])
    )


@every_contract
def test_the_schema_describes_them(contract):
    document = printed(contract)
    Draft202012Validator(printed("--schema")).validate(document)
    ids = [case["id"] for case in document["cases"]]
    assert len(set(ids)) == len(ids)
    typed = printed("--schema")["$defs"]["input"]["properties"]
    described = {*typed, *re.findall(r"\w+", document["notes"])}
    assert all(set(case["input"]) <= described for case in document["cases"])


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ('"format": 1', '"format": 2'),
        ('"catches"', '"caught"'),
        ('"tolerance": ', '"tolerance": -'),
        ('"exact": "', '"exact": "0.'),
        ('"indices": [[', '"indices": [[-1, '),
    ],
)
def test_the_schema_refuses_a_damaged_document(right, wrong):
    Draft202012Validator.check_schema(printed("--schema"))
    damaged = json.loads(json.dumps(printed("bootstrap")).replace(right, wrong, 1))
    assert not Draft202012Validator(printed("--schema")).is_valid(damaged)


@every_contract
def test_exact_and_decimal_agree(contract):
    for answer in (a for case in printed(contract)["cases"] for a in case["answers"]):
        if answer["exact"] is not None:
            terms = np.ravel(answer["exact"]).tolist()
            values = [float(sympy.sympify(t) if "(" in t else Fraction(t)) for t in terms]
            assert values == pytest.approx(np.ravel(answer["decimal"]), rel=1e-14, abs=0)


@every_contract
def test_each_case_catches_its_mistake_under_every_variant(contract):
    port = getattr(ports, contract.replace("-", "_"))
    for case in printed(contract)["cases"]:
        assert passes(contract, case, port(None, **case["input"])), case["id"]
        assert not passes(contract, case, port(case["id"], **case["input"])), case["id"]


def fractions(values):
    return np.vectorize(lambda value: Fraction(str(value)), [object])(values)


def fields(result, names):
    return {name: getattr(result, name) for name in names}


def pairs(n, test_folds):
    return [(np.setdiff1d(range(n), test), np.array(test)) for test in test_folds]


class Recalled:
    """A learner that predicts a row of the table in each round."""

    def __init__(self, table):
        self.row = lambda first: table[first]

    def fit(self, X, y):
        self.first = int(X[0][0])
        return self

    def predict(self, X):
        return self.row(self.first)


def by_estimators(contract, given):
    """(the variants that our estimators follow, what they give), in fractions where they can."""
    skipped = "statistic", "test_folds", "indices", "loss"
    exact = {name: fractions(v) for name, v in given.items() if name not in skipped}
    X, y, rows = exact.get("X"), given.get("y"), given.get("indices")
    sample = exact.get("data"), STATISTICS.get(given.get("statistic"))
    match contract:
        case "jackknife":
            result = est.jackknife(*sample, groups=given.get("groups"))
            usual = "centre-replicate-mean equal-weights"
            yield usual, fields(result, CONTRACTS[contract].quantities)
        case "bootstrap":
            for ddof, divisor in enumerate(["divisor-B", "divisor-B-1"]):
                result = est.bootstrap(*sample, indices=rows, ddof=ddof)
                yield divisor, fields(result, CONTRACTS[contract].quantities)
        case "interval" if "second" in given:
            result = est.bootstrap(exact["data"] - exact["second"], est.mean, indices=rows)
            for method in "percentile", "bca":
                low, high = result.interval(exact["confidence"].item(), method)
                yield f"paired {method} quantile-linear", {"low": low, "high": high}
        case "permutation-test":
            samples = exact["data"], exact["second"]
            sides = {"two-sided": "doubled", "greater": "first-larger", "less": "second-larger"}
            for alternative, side in sides.items():
                result = est.permutation_test(
                    samples, lambda x, y: est.mean(x) - est.mean(y), alternative=alternative
                )
                yield f"two-sample {side}", {"p_value": result.p_value}
        case "time-series-split":
            yield "", ports.rows_between(est.forward_splits(**given))
        case "k-fold" if "groups" in given:
            yield "", ports.groups_split(given["groups"], [t for _, t in est.k_fold(**given)])
        case "aicc":
            fit = exact["log_likelihood"].item()
            yield "", {"value": est.aicc(fit, given["n_parameters"], given["n"])}
        case "interval":
            result = est.bootstrap(*sample, indices=rows)
            assert result.observed not in result.replicates
            for method in "percentile", "basic", "normal", "bca":
                low, high = result.interval(exact["confidence"].item(), method)
                yield f"{method} quantile-linear divisor-B critical-z", {"low": low, "high": high}
            tail = (1 - given["confidence"]) / 2
            for rule in "weibull", "hazen":
                low, high = np.quantile(
                    result.replicates.astype(float), [tail, 1 - tail], method=rule
                )
                yield f"percentile quantile-{rule}", {"low": low, "high": high}
        case "k-fold":
            yield "even-folds", ports.split_summary(given["n"], list(est.k_fold(**given)))
        case "cross-validation":
            result = est.cross_validate(
                ports.Nearest(), X, y, cv=pairs(len(y), given["test_folds"])
            )
            yield "per-fold", fields(result, ["error", "fold_errors"])
            yield "pooled", {"error": result.pooled_error, "accuracy": 1 - result.pooled_error}
        case "point632" | "point632-plus":
            name = contract.replace("-", "_")
            if rows:
                error = getattr(est.bootstrap_error(ports.Nearest(), X, y, indices=rows), name)
            else:
                error = getattr(est, name)(*(value.item() for value in exact.values()))
            usual = "out-of-bag-per-row training-full-fit rate-full-fit combine-means"
            yield f"weight-0.632 clip-correction {usual}", {"error": error}
        case "bias-variance":
            rounds, truth = len(given["predictions"]), exact["truth"]
            train, test = [[b] for b in range(rounds)], [[0]] * len(truth)
            indices = [[b] * rounds for b in range(rounds)]
            learner = Recalled(exact["predictions"])
            split, loss = (train, [0] * rounds, test, truth), given.get("loss", "squared")
            result = est.bias_variance(learner, *split, loss=loss, indices=indices)
            bias = result.bias_squared if loss == "squared" else result.bias
            yield (
                f"divisor-B {loss}",
                {**fields(result, ["loss", "variance"]), "bias_squared": bias},
            )
        case "aic":
            yield "", {"value": est.aic(exact["log_likelihood"].item(), given["n_parameters"])}
        case "bic":
            yield "", {"value": est.bic(**given)}
        case "pocket" if "max_updates" in given:
            limits = range(1, given["max_updates"] + 1)
            counts = [est.Pocket(max_updates=t, rng=0).fit(given["X"], y).n_errors_ for t in limits]
            assert min(counts) > 0
            yield "", ports.rises(counts)
        case "perceptron" | "pocket":
            model = est.Perceptron() if contract == "perceptron" else est.Pocket(rng=0)
            yield "", {"training_errors": np.sum(model.fit(X, y).predict(X) != y)}
        case "bagging":
            for rule in "vote", "mean":
                model = est.Bagging(ports.Nearest(), indices=rows, aggregate=rule).fit(X, y)
                yield rule, {"predictions": model.predict(exact["X_test"])}
        case "adaboost":
            model = est.AdaBoost(n_estimators=given["n_rounds"]).fit(X, y)
            found = {"predictions": model.predict(exact["X_test"])}
            if len(set(y)) == 2:
                found["weighted_errors"] = model.estimator_errors_
            yield "least-error-or-constant samme", found
        case "evaluation":
            cv, learner = pairs(len(X), given["test_folds"]), est.NearestNeighbor()
            runs = [est.cross_validate(learner, given["X"], y, cv=cv) for y in given["labelings"]]
            yield "", {"mean_accuracy": 1 - mean(run.error for run in runs)}


@pytest.mark.parametrize("contract", dict.fromkeys(contract for contract, *_ in CHECKS))
@pytest.mark.filterwarnings("ignore::estimators.EstimatorWarning")  # the jackknife of a median
def test_the_answers_are_those_of_the_estimators(contract):
    for case in printed(contract)["cases"]:
        if case["id"] in BY_PORTS_ALONE:
            continue
        found = list(by_estimators(contract, case["input"]))
        assert found
        for variants, results in found:
            for quantity, got in results.items():
                (answer,) = applying(case, quantity, {*variants.split()})
                assert is_near(got, answer), (case["id"], got, answer)
                terms = np.ravel(got).tolist()
                if all(isinstance(term, Fraction) for term in terms) and "(" not in answer["exact"]:
                    assert list(map(str, terms)) == np.ravel(answer["exact"]).tolist()


@pytest.mark.parametrize(("arguments", "said"), [([], "--schema"), (["jacknife"], "'jackknife'")])
def test_wrong_usage(arguments, said):
    result = CliRunner().invoke(main, ["vectors", *arguments])
    assert (result.exit_code, said in result.output) == (2, True)
