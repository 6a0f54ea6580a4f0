"""`theorems vectors`."""

import json
from typing import Any

import click

from theorems.outcome import UsageError

_WIDTH = 100


def _laid_out(value: Any, margin: str = "") -> str:
    """JSON with a line for each row of numbers, where `indent` would give one to each number."""
    text, inner = json.dumps(value, allow_nan=False), margin + "  "
    if isinstance(value, dict) and len(margin + text) > _WIDTH:
        lines = [f"{inner}{json.dumps(k)}: {_laid_out(v, inner)}" for k, v in value.items()]
    elif isinstance(value, list) and len(text) > _WIDTH - 30 and isinstance(value[0], dict | list):
        lines = [inner + _laid_out(each, inner) for each in value]
    else:
        return text
    return "\n".join([text[0], ",\n".join(lines), margin + text[-1]])


@click.command()
@click.argument("contract", required=False)
@click.option("--schema", is_flag=True, help="Print the JSON Schema of the vectors instead.")
def vectors(contract: str | None, schema: bool) -> None:
    """Print a contract's test vectors as JSON, for a port to another language."""
    import theorems.vectors
    from theorems.cli.output import say

    if contract is None and not schema:
        raise UsageError("name a CONTRACT, or ask for --schema. `theorems contracts` lists them")
    say(
        _laid_out(theorems.vectors.schema() if schema else theorems.vectors.document(str(contract)))
    )
