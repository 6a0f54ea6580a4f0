"""`theorems contracts`."""

import textwrap
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from theorems.contracts.model import Contract

Rows = Iterable[tuple[str, str]]


@click.command()
@click.argument("contract", required=False)
def contracts(contract: str | None) -> None:
    """List the contracts, or show one in full."""
    from theorems.cli.output import say
    from theorems.contracts import contract_named, contract_names

    if contract is None:
        _table((name, contract_named(name).summary) for name in contract_names())
        say("\n`theorems contracts NAME` shows its arguments, quantities, laws and variants.")
        return
    chosen = contract_named(contract)
    say((chosen.name, "bold"), ": ", chosen.summary)
    for heading, rows in _sections(chosen):
        if rows := list(rows):
            say("\n", (heading, "bold"))
            _table(rows)


def _spellings(name: str, spellings: str) -> str:
    return ", ".join(each for each in dict.fromkeys(spellings.split()) if each != name)


def _sections(contract: "Contract") -> Iterator[tuple[str, Rows]]:
    from theorems.conformance.processes.programs.greeting import spelled
    from theorems.contracts.model import Numbers, shape_of

    for index, form in enumerate(contract.forms):
        yield (
            f"{'Or arguments' if index else 'Arguments'}, in default order (? may be absent)",
            [
                (f"{a.label or a.name}{'' if a.required else '?'}", _spellings(a.name, a.spellings))
                for a in form.arguments
            ],
        )
    settings = {argument.name: argument for form in contract.forms for argument in form.settings}
    yield (
        "Also known by name",
        [(role, _spellings(role, a.spellings)) for role, a in settings.items()],
    )
    yield "Arguments of a program", [("--command", spelled(contract))]
    if isinstance(answer := contract.answer, Numbers):
        checked = [quantity for quantity in answer.quantities if not quantity.companion]
        vague = _spellings("", " ".join(answer.ambiguous))
        rows = [(q.name, _spellings(q.name, q.spellings)) for q in checked]
        yield "Quantities", [*rows, ("(told by value)", vague)] if vague else rows
    else:
        yield "Result", [(", ".join(contract.quantities), shape_of(answer).accepted)]
    for heading, robustness in (
        ("Laws", False),
        ("Robustness laws (warn; fail under --strict)", True),
    ):
        laws = [law for law in contract.laws if (law.kind == "robustness") == robustness]
        yield heading, [(w.id, w.statement + (f" [{w.claim}]" if w.claim else "")) for w in laws]
    for index, choice in enumerate(contract.variants):
        yield f"{'And' if index else 'Variants:'} one of", choice.items()


def _table(rows: Rows) -> None:
    from theorems.cli.output import say

    rows = list(rows)
    width = max(len(name) for name, _ in rows) + 4
    for name, text in rows:
        for index, line in enumerate(
            textwrap.wrap(text, 100 - width, break_on_hyphens=False) or [""]
        ):
            say((f"  {'' if index else name}".ljust(width), "cyan"), line)
