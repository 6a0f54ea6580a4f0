"""theorems show"""

import click

from theorems.outcome import ExitCode


@click.command()
@click.argument("claim_id", metavar="ID")
@click.option("--latex", is_flag=True, help="Print LaTeX that needs only amsmath.")
@click.pass_context
def show(context: click.Context, claim_id: str, latex: bool) -> None:
    """Show a claim: its statement, its proof step by step, and what it trusts."""
    from theorems.claims.exposition import exposition
    from theorems.claims.index import find
    from theorems.cli.layout import as_latex, say_exposition
    from theorems.cli.output import say
    from theorems.proving.calculation import Stuck

    try:
        parts = exposition(find(claim_id))
    except Stuck as stuck:
        say(("undecided: ", "yellow"), str(stuck), error=True)
        context.exit(ExitCode.UNDECIDED)
    if latex:
        click.echo(as_latex(parts))
    else:
        say_exposition(parts)
