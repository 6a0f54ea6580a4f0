"""The laws of each kind of implementation, one module per kind. Start with `model`."""

from collections.abc import Iterator, Mapping
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pkgutil import resolve_name

from theorems.contracts.model import Contract
from theorems.outcome import UsageError, unknown_name

_REGISTRY = {
    "jackknife": "jackknife:CONTRACT",
    "bootstrap": "bootstrap:CONTRACT",
    "interval": "interval:CONTRACT",
    "permutation-test": "permutation:CONTRACT",
    "k-fold": "k_fold:CONTRACT",
    "time-series-split": "time_series_split:CONTRACT",
    "cross-validation": "cross_validation:CONTRACT",
    "point632": "point632:PLAIN",
    "point632-plus": "point632:PLUS",
    "bias-variance": "bias_variance:CONTRACT",
    "aic": "criteria:AIC",
    "aicc": "criteria:AICC",
    "bic": "criteria:BIC",
    "perceptron": "perceptron:PERCEPTRON",
    "pocket": "perceptron:POCKET",
    "bagging": "bagging:CONTRACT",
    "adaboost": "adaboost:CONTRACT",
    "evaluation": "evaluation:CONTRACT",
}


class _Contracts(Mapping[str, Contract]):
    """Each is imported when it is first needed, for a process that checks code needs only one."""

    def __getitem__(self, name: str) -> Contract:
        contract: Contract = resolve_name(f"{__name__}.{_REGISTRY[name]}")
        return contract

    def __iter__(self) -> Iterator[str]:
        return iter(_REGISTRY)

    def __len__(self) -> int:
        return len(_REGISTRY)


CONTRACTS = _Contracts()


@cache
def _offered() -> dict[str, EntryPoint]:
    return {point.name: point for point in entry_points(group="theorems.contracts")}


def contract_names() -> list[str]:
    """Ours, then those that installed packages offer."""
    return [*{**_REGISTRY, **_offered()}]


def contract_named(name: str) -> Contract:
    if name in _REGISTRY:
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
