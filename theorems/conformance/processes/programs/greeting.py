"""The first exchange: which arguments a program takes, and whether numbers survive the trip."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from theorems.conformance.processes.programs.channel import Channel
from theorems.contracts.model import Contract, Role

PROTOCOL = 1
# Fifteen significant digits are enough, which is what many JSON writers give.
PRECISION = 1e-14
ECHO = [1 / 7, -1e9 - 1 / 7, 1e-7 / 7]
# No generator in another process can be seeded from here, so a seed is sent unasked.
SEED = "seed"


@dataclass(frozen=True)
class Greeting:
    arguments: Mapping[str, Role]  # by the names that the protocol has for them
    first_index: int


def _forms(contract: Contract) -> list[dict[str, Role]]:
    """For each way to call a program, the arguments that it may take."""
    found = []
    for form in contract.forms:
        settings = [role for role in form.settings if role.for_programs not in (None, "absent")]
        if all(role.for_programs != "absent" for role in form.arguments):
            found.append({role.label or role.name: role for role in (*form.arguments, *settings)})
    return found


def _required(form: Mapping[str, Role]) -> set[str]:
    return {name for name, role in form.items() if role.required or role.for_programs == "required"}


def spelled(contract: Contract) -> str:
    return "; or ".join(
        ", ".join(name if name in _required(form) else f"{name}?" for name in form if name != SEED)
        for form in _forms(contract)
    )


def _is_echo(values: Any) -> bool:
    try:
        pairs = list(zip(values, ECHO, strict=True))
        return all(math.isclose(got, sent, rel_tol=PRECISION) for got, sent in pairs)
    except (TypeError, ValueError, OverflowError):
        return False


def greet(channel: Channel, contract: Contract) -> Greeting:
    forms = _forms(contract)
    offered = sorted({SEED}.union(*forms))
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
    names = [str(name) for name in given if name != SEED] if isinstance(given, list) else []
    form = next((each for each in forms if _required(each) <= set(names) <= set(each)), None)
    if form is None:
        raise channel.refusal(f'"arguments" must list {spelled(contract)}, where ? may be absent')
    first_index = reply.get("first_index", None if contract.answer == "folds" else 0)
    if first_index not in (0, 1):
        raise channel.refusal('"first_index" must say whether it counts rows from 0 or from 1')
    return Greeting({name: form[name] for name in [*names, SEED] if name in form}, int(first_index))
