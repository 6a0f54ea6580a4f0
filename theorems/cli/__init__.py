"""The `theorems` command. Each command imports its heavy machinery only when it runs."""

import click

from theorems.cli.check import check
from theorems.cli.contracts import contracts
from theorems.cli.derive import derive
from theorems.cli.listing import list_claims
from theorems.cli.show import show
from theorems.cli.vectors import vectors
from theorems.cli.verify import verify
from theorems.outcome import ExitCode, UsageError


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except UsageError as error:
            from theorems.cli.output import say

            say(("error: ", "bold red"), str(error), error=True)
            ctx.exit(ExitCode.USAGE)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="learning-theorems")
def main() -> None:
    """Verify the theorems of learning theory, an implementation, or a derivation.

    Every command exits 0 if all holds, 1 if something is false, 2 on wrong usage and 3 if it
    could not decide.
    """


main.add_command(verify)
main.add_command(list_claims)
main.add_command(show)
main.add_command(derive)
main.add_command(check)
main.add_command(contracts)
main.add_command(vectors)
