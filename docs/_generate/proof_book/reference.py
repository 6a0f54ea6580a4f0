"""The command reference, from the commands' own help."""

import click

from proof_book.rst import directive, heading
from theorems.cli import main


def commands():
    root = click.Context(main, info_name="theorems", terminal_width=76)
    yield heading("Commands", 0)
    yield "``python -m theorems`` is the same program as ``theorems``."
    yield directive("code-block", "text", main.get_help(root))
    for name, command in main.commands.items():
        context = click.Context(command, info_name=name, parent=root)
        yield heading(f"theorems {name}", 1)
        yield directive("code-block", "text", command.get_help(context))
