"""theorems derive"""

import gc
from collections import Counter
from typing import TYPE_CHECKING, BinaryIO

import click

from theorems.outcome import UsageError

if TYPE_CHECKING:
    from theorems.derivations.report import StepReport

STYLES = {"proved": "green", "refuted": "bold red", "undecided": "yellow"}
QUOTED = 72  # characters of each line


@click.command()
@click.argument("file", type=click.File("rb"))
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON, and nothing else.")
@click.option(
    "--timeout", default=60.0, show_default=True, metavar="S", help="Most seconds for a step."
)
@click.pass_context
def derive(context: click.Context, file: BinaryIO, as_json: bool, timeout: float) -> None:
    """Check a derivation, step by step, for every n.

    Each step is proved, refuted with values, or undecided. FILE may be - for standard input.
    It reads like this:

    \b
      assume n >= 1
      let mean = Sum(x[j], (j, 1, n)) / n
      Sum(x[i] - mean, (i, 1, n))
        = Sum(x[i], (i, 1, n)) - n*mean
        = 0
    """
    from theorems.cli.output import progress, say, say_json
    from theorems.derivations.checking import Checker
    from theorems.derivations.parsing.tokens import lines
    from theorems.derivations.report import DerivationReport

    gc.set_threshold(100_000, 20, 100)  # a search keeps what it builds, so collecting is futile
    text = _text(file)
    checker, written = Checker(text, timeout), lines(text)
    if not as_json and checker.notes:
        say("\n".join([*checker.notes, ""]))
    elif checker.obstacle:
        say(checker.obstacle, error=True)
    steps, done = checker.steps(), []
    with progress(len(checker.derivation.steps)) as update:
        for number, (line, _) in enumerate(checker.derivation.steps):
            update(f"line {line}", number)
            done.append(next(steps))
            if not as_json:
                _say_step(done[-1], written[line - 1])
    report = DerivationReport(tuple(done), checker.notes)
    if as_json:
        say_json(report.to_json())
    else:
        counts: Counter[str] = Counter(step.outcome for step in done)
        say()
        say((", ".join(f"{counts[outcome]} {outcome}" for outcome in STYLES) + ".", "bold"))
    context.exit(report.exit_code)


def _text(file: BinaryIO) -> str:
    from theorems.derivations.limits import MAX_CHARACTERS

    most = 4 * MAX_CHARACTERS + 3  # in UTF-8, with a byte-order mark
    data = file.read(most + 1)
    if len(data) > most:
        raise UsageError(f"{file.name} is longer than the limit of {MAX_CHARACTERS:,} characters")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UsageError(f"line {line}: {file.name} is not UTF-8 text; save it as UTF-8") from None


def _say_step(step: "StepReport", written: str) -> None:
    from theorems.cli.output import say
    from theorems.derivations.report import details

    quoted = " ".join(written.partition("#")[0].split())
    quoted = quoted if len(quoted) <= QUOTED else f"{quoted[: QUOTED - 4]} ..."
    say(f"line {step.line:<4}", (f"{step.outcome:<11}", STYLES[step.outcome]), quoted)
    for detail in details(step):
        say(" " * 9, detail)
