"""theorems show"""

from contextlib import suppress

import click

from theorems.outcome import ExitCode, UsageError, unknown_name


@click.command()
@click.argument("words", nargs=-1, required=True, metavar="ID | WORD...")
@click.option("--latex", is_flag=True, help="Print LaTeX that needs only amsmath.")
@click.pass_context
def show(context: click.Context, words: tuple[str, ...], latex: bool) -> None:
    """Show a claim: its statement, its proof step by step, and what it trusts.

    Name it by its id (jackknife.mean), or by words of its title or statement (ugly duckling).
    If several claims have those words, they are listed.
    """
    from theorems.claims.exposition import exposition
    from theorems.claims.index import catalogue, find, mentioning
    from theorems.cli.layout import as_latex, say_exposition
    from theorems.cli.output import say
    from theorems.proving.calculation import Stuck

    phrase, found = " ".join(words), []
    with suppress(UsageError):
        found = [find(phrase)]
    if not (found := found or mentioning(phrase)):
        raise unknown_name("claim", phrase, catalogue())
    if len(found) > 1:
        if latex:
            raise UsageError(f"--latex needs one claim: {', '.join(each.id for each in found)}")
        width = max(len(claim.id) for claim in found) + 2
        for claim in found:
            say((claim.id.ljust(width), "bold"), claim.title)
        say()
        say(f"{len(found)} claims have these words. For one: theorems show {found[0].id}")
        return
    try:
        parts = exposition(found[0])
    except Stuck as stuck:
        say(("not proved: ", "yellow"), str(stuck), error=True)
        context.exit(ExitCode.UNDECIDED)
    if latex:
        click.echo(as_latex(parts, found[0]))
    else:
        say_exposition(parts)
