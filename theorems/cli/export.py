"""theorems export"""

import shlex
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from theorems.outcome import UsageError, exit_code

if TYPE_CHECKING:
    from theorems.replay.project import Entry

# Not `Makefile`, which the folder may hold already.
BUILD = "coq_makefile -f _CoqProject -o CoqMakefile && make -f CoqMakefile -j2"


@contextmanager
def _writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UsageError(f"cannot write {error.filename or folder}: {error.strerror}") from None


def destination(name: str) -> Path:
    """The folder of a Coq project. Raises `UsageError` now, if it holds someone else's."""
    from theorems.replay.folders import require_ours

    if not name:
        raise UsageError("the folder to export to needs a name")
    folder = Path(name).expanduser()
    with _writing(folder):
        require_ours(folder)
    return folder


def write(folder: Path, entries: "Sequence[Entry]") -> "dict[Entry, str]":
    from theorems.replay import project

    with _writing(folder):
        return project.export(folder, entries)


def build_command(folder: Path) -> str:
    # A name that starts with a dash would be an option of `cd`.
    place = f"./{folder}" if str(folder).startswith("-") else str(folder)
    return f"cd {shlex.quote(place)} && {BUILD}"


@click.command()
@click.argument("folder", metavar="DIR")
@click.argument("patterns", nargs=-1, metavar="[PATTERN]...")
@click.pass_context
def export(context: click.Context, folder: str, patterns: tuple[str, ...]) -> None:
    """Write the proofs as a Coq project in DIR.

    Coq then checks them with no trust in our kernel. A PATTERN is as in `theorems verify`: an id,
    a topic, a glob or a Python file that states claims. With none, the whole catalogue is written.
    """
    from theorems.claims.core.evidence import Refuted
    from theorems.claims.index import select
    from theorems.cli.output import progress, say, say_wrapped
    from theorems.cli.verify import STYLES
    from theorems.kernel.polynomial import Refusal
    from theorems.proving.calculation import Stuck
    from theorems.replay.project import Entry

    path, claims = destination(folder), select(patterns)
    proofs = {claim: claim.proof for claim in claims if claim.proof}
    if not proofs:
        standings = ", ".join(f"{claim.id} is {claim.standing}" for claim in claims)
        raise UsageError(f"there is no proof to export: {standings}")
    entries, failures = [], []
    with progress(len(proofs)) as update:
        for number, (claim, proof) in enumerate(proofs.items()):
            update(claim.id, number)
            try:
                theorems = proof.result.checked.theorems
            except (Stuck, Refusal) as error:
                status = "fails" if isinstance(error, Refuted) else "undecided"
                failures.append((status, claim.id, str(error)))
            else:
                rest = f". Not proved: {claim.unproved}" if claim.unproved else ""
                entries.append(Entry(claim.id, theorems, claim.title + rest, claim.topic))
        update("writing", len(proofs))
        names = write(path, entries) if entries else {}
    width = max(len(claim.id) for claim in proofs)
    for entry, name in names.items():
        say(("written   ", "green"), f"{entry.name:<{width}}  {name}")
    for status, claim_id, reason in failures:
        say((f"{status:<10}", STYLES[status]), claim_id)
        say(textwrap.indent(reason, " " * 10))
    say()
    if others := [claim.id for claim in claims if claim not in proofs]:
        say_wrapped(f"Left out, having no proof in the kernel: {', '.join(others)}.", style="dim")
    if entries:
        say(
            (f"{len(entries)} of {len(proofs)} proofs written", "bold"), ". To have Coq check them:"
        )
        say("  ", build_command(path))
    else:
        say("Nothing was written.")
    false = any(status == "fails" for status, _, _ in failures)
    context.exit(exit_code(false=false, undecided=bool(failures)))
