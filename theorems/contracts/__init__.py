"""The laws of each kind of implementation, one module per kind. Start with `model`."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points

from theorems.contracts import (
    adaboost,
    bagging,
    bias_variance,
    bootstrap,
    criteria,
    cross_validation,
    evaluation,
    interval,
    jackknife,
    k_fold,
    perceptron,
    permutation,
    point632,
    time_series_split,
)
from theorems.contracts.model import Contract
from theorems.outcome import UsageError, unknown_name

CONTRACTS = {
    contract.name: contract
    for contract in (
        jackknife.CONTRACT,
        bootstrap.CONTRACT,
        interval.CONTRACT,
        permutation.CONTRACT,
        k_fold.CONTRACT,
        time_series_split.CONTRACT,
        cross_validation.CONTRACT,
        point632.PLAIN,
        point632.PLUS,
        bias_variance.CONTRACT,
        criteria.AIC,
        criteria.AICC,
        criteria.BIC,
        perceptron.PERCEPTRON,
        perceptron.POCKET,
        bagging.CONTRACT,
        adaboost.CONTRACT,
        evaluation.CONTRACT,
    )
}


@cache
def _offered() -> dict[str, EntryPoint]:
    return {point.name: point for point in entry_points(group="theorems.contracts")}


def contract_names() -> list[str]:
    """Ours, then those that installed packages offer."""
    return [*(CONTRACTS | _offered())]


def contract_named(name: str) -> Contract:
    if name in CONTRACTS:
        return CONTRACTS[name]
    if (point := _offered().get(name)) is None:
        raise unknown_name("contract", name, contract_names())
    try:
        found = point.load()
    except Exception as error:
        raise UsageError(f"the contract {name} does not load: {error!r}") from None
    if not isinstance(found, Contract) or found.name != name:
        raise UsageError(f"the entry point {point.value} is not a contract called {name}")
    return found
