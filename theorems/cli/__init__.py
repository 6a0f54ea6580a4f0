"""The `theorems` command. Each command imports its heavy machinery only when it runs."""

import gc
import io
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn

import click

from theorems.cli.check import check
from theorems.cli.contracts import contracts
from theorems.cli.derive import derive
from theorems.cli.export import export
from theorems.cli.listing import list_claims
from theorems.cli.show import show
from theorems.cli.vectors import vectors
from theorems.cli.verify import verify
from theorems.outcome import ExitCode, UsageError


def _stop(code: ExitCode, message: str) -> NoReturn:
    from theorems.cli.output import discard, say

    with suppress(OSError):
        say(("error: ", "bold red"), message, error=True)
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            discard(stream)
    raise SystemExit(code)


@contextmanager
def _exit_codes() -> Iterator[None]:
    """Python and click both exit 1 on an accident, and here 1 means that something is false."""
    try:
        yield
    except (click.exceptions.Exit, click.UsageError):
        raise
    except (UsageError, click.ClickException) as error:
        _stop(ExitCode.USAGE, str(error))
    except (KeyboardInterrupt, click.Abort):
        _stop(ExitCode.UNDECIDED, "interrupted")
    except OSError as error:
        _stop(ExitCode.UNDECIDED, str(error))
    except Exception:
        _stop(ExitCode.UNDECIDED, f"theorems itself failed.\n{traceback.format_exc().rstrip()}")


class _Commands(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")  # as standard error does
        with _exit_codes():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        with _exit_codes():
            return super().invoke(ctx)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="learning-theorems")
def main() -> None:
    """Verify the theorems of learning theory, an implementation, or a derivation.

    Every command exits 0 if all holds, 1 if something is false, 2 on wrong usage and 3 if it
    could not decide.
    """
    # Imports, proofs and syntax trees are many small objects with few cycles among them.
    gc.set_threshold(100_000)


main.add_command(verify)
main.add_command(list_claims)
main.add_command(show)
main.add_command(export)
main.add_command(derive)
main.add_command(check)
main.add_command(contracts)
main.add_command(vectors)
