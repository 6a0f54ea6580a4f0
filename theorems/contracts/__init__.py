"""The laws of each kind of implementation, one module per kind. Start with `model`."""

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
    point632,
)
from theorems.contracts.model import Contract
from theorems.outcome import unknown_name

CONTRACTS = {
    contract.name: contract
    for contract in (
        jackknife.CONTRACT,
        bootstrap.CONTRACT,
        interval.CONTRACT,
        k_fold.CONTRACT,
        cross_validation.CONTRACT,
        point632.PLAIN,
        point632.PLUS,
        bias_variance.CONTRACT,
        criteria.AIC,
        criteria.BIC,
        perceptron.PERCEPTRON,
        perceptron.POCKET,
        bagging.CONTRACT,
        adaboost.CONTRACT,
        evaluation.CONTRACT,
    )
}


def contract_named(name: str) -> Contract:
    if name not in CONTRACTS:
        raise unknown_name("contract", name, CONTRACTS)
    return CONTRACTS[name]
