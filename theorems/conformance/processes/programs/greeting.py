"""The first exchange: which arguments a program takes, and whether numbers survive the trip."""

import math
from dataclasses import dataclass
from typing import Any

from theorems.conformance.processes.programs.channel import Channel
from theorems.contracts.model import Contract

PROTOCOL = 1
# Fifteen significant digits are enough, which is what many JSON writers give.
PRECISION = 1e-14
ECHO = [1 / 7, -1e9 - 1 / 7, 1e-7 / 7]
# Of the settings that a Python function may have, these make sense for a program.
_SETTINGS = ("shuffle", "y", "X_test", "max_updates", "groups", "block_size", "gap")


@dataclass(frozen=True)
class Greeting:
    arguments: tuple[str, ...]
    first_index: int


def forms(contract: Contract) -> list[dict[str, bool]]:
    """For each way to call a program, its arguments and whether it must take them."""
    found = []
    for form in contract.forms:
        offered = [*form.arguments, *(each for each in form.settings if each.name in _SETTINGS)]
        found.append(
            {
                # A predictor cannot be sent as JSON, so it is asked for its predictions.
                each.label or each.name: each.required or each.name == "X_test"
                for each in offered
                if each.name != "seed" and (each.name, contract.answer) != ("X_test", "weights")
            }
        )
    return [form for form in found if "samples" not in form]  # a tuple of arrays is Python's own


def spelled(contract: Contract) -> str:
    return "; or ".join(
        ", ".join(name if required else f"{name}?" for name, required in form.items())
        for form in forms(contract)
    )


def _is_echo(values: Any) -> bool:
    try:
        pairs = list(zip(values, ECHO, strict=True))
        return all(math.isclose(got, sent, rel_tol=PRECISION) for got, sent in pairs)
    except (TypeError, ValueError, OverflowError):
        return False


def greet(channel: Channel, contract: Contract) -> Greeting:
    offered = sorted({"seed"}.union(*forms(contract)))
    reply = channel.exchange(
        {"protocol": PROTOCOL, "contract": contract.name, "echo": ECHO, "offered": offered}
    )
    if isinstance(reply.get("error"), str):
        raise channel.refusal("that declines the contract")
    if reply.get("protocol") != PROTOCOL:
        raise channel.refusal(f'it must hold "protocol": {PROTOCOL}')
    if not _is_echo(reply.get("echo")):
        raise channel.refusal(
            '"echo" must come back as it was sent, with 15 significant digits or more'
        )
    given = reply.get("arguments")
    given = [given] if isinstance(given, str) else given
    names = [str(name) for name in given if name != "seed"] if isinstance(given, list) else []
    if not any(
        {name for name in form if form[name]} <= set(names) <= set(form) for form in forms(contract)
    ):
        raise channel.refusal(f'"arguments" must list {spelled(contract)}, where ? may be absent')
    first_index = reply.get("first_index", None if contract.answer == "folds" else 0)
    if first_index not in (0, 1):
        raise channel.refusal('"first_index" must say whether it counts rows from 0 or from 1')
    # No generator in another process can be seeded from here, so a seed is always sent.
    known = [each for form in contract.forms for each in (*form.arguments, *form.settings)]
    tabular = {"predictions", "training_error"} & set(names)
    seeded = any(each.name == "seed" for each in known) and not tabular
    return Greeting((*dict.fromkeys(names), *["seed"] * seeded), int(first_index))
