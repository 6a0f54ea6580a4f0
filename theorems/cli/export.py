"""theorems export"""

import gc
import shlex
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


@click.command()
@click.argument("folder", metavar="DIR")
@click.argument("patterns", nargs=-1, metavar="[PATTERN]...")
@click.pass_context
def export(context: click.Context, folder: str, patterns: tuple[str, ...]) -> None:
    """Write the proofs as a Coq project in DIR.

    Coq then checks them with no trust in our kernel. A PATTERN is as in `theorems verify`.
    """
    from theorems.claims.index import select
    from theorems.cli.output import progress, say, say_wrapped
    from theorems.kernel.polynomial import Refusal
    from theorems.proving.calculation import Stuck
    from theorems.replay.project import Entry

    gc.set_threshold(100_000)  # as in `verify`
    path, claims = destination(folder), select(patterns)
    proofs = {claim: claim.proof for claim in claims if claim.proof}
    if not proofs:
        raise UsageError(
            f"no proof to export: {', '.join(f'{c.id} is {c.standing}' for c in claims)}"
        )
    entries = []
    with progress(len(proofs)) as update:
        for number, (claim, proof) in enumerate(proofs.items()):
            update(claim.id, number)
            try:
                theorems = proof.result.checked.theorems
            except (Stuck, Refusal) as refusal:
                say(("undecided ", "yellow"), (claim.id, "bold"), f"  {refusal}")
                continue
            title = (
                f"{claim.title}. Not proved: {claim.unproved}" if claim.unproved else claim.title
            )
            entries.append(Entry(claim.id, theorems, title, claim.topic))
        update(f"writing {path}", len(proofs))
        names = write(path, entries)
    width = max(len(claim.id) for claim in proofs)
    for entry, name in names.items():
        say(f"{entry.name:<{width}}  {name}")
    say()
    if others := [claim.id for claim in claims if claim not in proofs]:
        say_wrapped(f"Left out, having no proof in the kernel: {', '.join(others)}.", style="dim")
    say((f"Wrote {len(entries)} of {len(proofs)} proofs", "bold"), ". To have Coq check them:")
    say(f"  cd {shlex.quote(str(path))} && {BUILD}")
    context.exit(exit_code(false=False, undecided=len(entries) < len(proofs)))
