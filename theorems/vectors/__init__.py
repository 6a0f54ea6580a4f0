"""Test vectors for each contract. Inputs are written here; every answer is computed.

`schema.json` is the one description of the format.
"""

import json
from importlib.resources import files
from typing import Any

from theorems.contracts import contract_named
from theorems.contracts.model import Contract
from theorems.vectors import assessment, dependent, learning, resampling

FORMAT = 1
_SUITES = {**resampling.SUITES, **assessment.SUITES, **learning.SUITES, **dependent.SUITES}


def schema() -> Any:
    return json.loads(files(__name__).joinpath("schema.json").read_bytes())


def document(named: str | Contract) -> dict[str, Any]:
    contract = contract_named(named) if isinstance(named, str) else named
    suite = getattr(contract, "suite", None) or _SUITES[contract.name]  # a user's brings its own
    vectors = list(suite.vectors())
    used = {variant for each in vectors for answer in each.answers for variant in answer.variants}
    choices = [
        {variant: meaning for variant, meaning in choice.items() if variant in used}
        for choice in contract.variants
    ]
    return {
        "format": FORMAT,
        "contract": contract.name,
        "notes": suite.notes,
        "variants": [choice for choice in choices if choice],
        "cases": [each.to_json() for each in vectors],
    }
