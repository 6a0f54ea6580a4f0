"""Checked proofs and property tests for the algorithm-independent side of machine learning."""

from importlib import import_module
from typing import TYPE_CHECKING

from theorems.outcome import UsageError, VerificationError

if TYPE_CHECKING:
    from theorems.claims.index import catalogue
    from theorems.claims.verification import verify
    from theorems.conformance.checking import check
    from theorems.derivations.checking import derive
    from theorems.derivations.sympy_goals import prove
    from theorems.derivations.user_claims import claim
    from theorems.user_contracts import contract

__all__ = [
    "UsageError",
    "VerificationError",
    "catalogue",
    "check",
    "claim",
    "contract",
    "derive",
    "prove",
    "verify",
]

# Loaded on first use: `import theorems` must stay quick and must not import `estimators`.
_HOMES: dict[str, str] = {
    "catalogue": "theorems.claims.index",
    "check": "theorems.conformance.checking",
    "claim": "theorems.derivations.user_claims",
    "contract": "theorems.user_contracts",
    "derive": "theorems.derivations.checking",
    "prove": "theorems.derivations.sympy_goals",
    "verify": "theorems.claims.verification",
}


def __getattr__(name: str) -> object:
    if name == "strategies":
        return import_module("theorems.strategies")
    if name not in _HOMES:
        raise AttributeError(f"module 'theorems' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return list(__all__)
