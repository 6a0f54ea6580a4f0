"""A contract's test vectors as JSON. `schema.json` is the one description of the format."""

import json
from collections.abc import Callable
from fractions import Fraction
from importlib.resources import files
from typing import Any

from theorems.conformance.agreement import tolerance
from theorems.contracts import contract_named
from theorems.contracts.model import Answer, Contract, Expected

FORMAT = 1


def schema() -> Any:
    return json.loads(files(__name__).joinpath("schema.json").read_bytes())


def _each(convert: Callable[[Any], Any], value: Any) -> Any:
    return [convert(item) for item in value] if isinstance(value, list) else convert(value)


def _entry(answer: Answer) -> dict[str, Any]:
    terms = answer.value if isinstance(answer.value, list) else [answer.value]
    rational = all(isinstance(term, int | Fraction) for term in terms)
    # The room that `theorems check` leaves for float64, among numbers of this size.
    rounding = 0.0 if answer.scale is None else tolerance(Expected([], answer.scale), None)
    return {
        "quantity": answer.quantity,
        "variants": list(answer.variants),
        "exact": _each(str, answer.value) if rational else answer.closed_form,
        "decimal": _each(float, answer.value),
        "tolerance": float(f"{rounding + answer.margin:.1e}"),
    }


def document(named: str | Contract) -> dict[str, Any]:
    contract = contract_named(named) if isinstance(named, str) else named
    vectors = list(contract.suite.vectors())
    used = {variant for each in vectors for answer in each.answers for variant in answer.variants}
    choices = [
        {variant: meaning for variant, meaning in choice.items() if variant in used}
        for choice in contract.variants
    ]
    return {
        "format": FORMAT,
        "contract": contract.name,
        "notes": contract.suite.notes,
        "variants": [choice for choice in choices if choice],
        "cases": [{**vars(each), "answers": [*map(_entry, each.answers)]} for each in vectors],
    }
