"""theorems verify"""

import signal
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, redirect_stdout
from functools import partial
from typing import TYPE_CHECKING, Any, get_args

import click

from theorems.cli.destinations import Format

if TYPE_CHECKING:
    from theorems.claims.core.claim import Claim
    from theorems.claims.verification import ClaimReport, Mapper, VerificationReport

STYLES = {"holds": "green", "fails": "bold red", "undecided": "yellow"}
BOOK_TITLE = "A book of claims"
BOOK = Format("--book", "a book", (".html",), lambda start: f"<title>{BOOK_TITLE}<" in start)
MAX_LISTED = 24  # claims that get a row each; more are counted by topic
_WORTH_A_POOL = 16  # claims; each worker has to load sympy for itself


@click.command()
@click.argument("patterns", nargs=-1, metavar="[PATTERN]...")
@click.option("--details", is_flag=True, help="Print each piece of evidence of every claim.")
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON, and nothing else.")
@click.option("--book", metavar="FILE", help="Also write the claims, typeset, as one HTML file.")
@click.option("--seed", default=0, show_default=True, help="Seed of properties and simulations.")
@click.option(
    "--examples", type=click.IntRange(min=1), help="Inputs for each property [default: 50]."
)
@click.pass_context
def verify(
    context: click.Context,
    patterns: tuple[str, ...],
    details: bool,
    as_json: bool,
    book: str | None,
    seed: int,
    examples: int | None,
) -> None:
    """Prove and test the claims of the lectures, or your own.

    A PATTERN is an id (jackknife.mean), a topic (jackknife), a glob ('*.variance') or a Python
    file that states claims (my_claims.py). With none, every claim of the catalogue is run.
    """
    from theorems.claims.index import select
    from theorems.claims.verification import EXAMPLES, VerificationReport, reports
    from theorems.cli.output import progress, say_json

    destination = BOOK.destination(book) if book is not None else None
    claims, done = select(patterns), []
    with ExitStack() as stack:
        stack.enter_context(redirect_stdout(sys.stderr))  # a user's function may print
        alone = len(claims) < _WORTH_A_POOL or any(each.endswith(".py") for each in patterns)
        # The workers start here, before the progress display has a thread that they would inherit.
        running = reports(claims, seed, examples or EXAMPLES, map if alone else _pool(stack))
        update = stack.enter_context(progress(len(claims)))
        for number, claim in enumerate(claims):
            update(claim.id, number)
            done.append(next(running))
    report = VerificationReport(tuple(done))
    if destination:
        from theorems.claims.book import book as typeset

        BOOK.replace(destination, typeset(BOOK_TITLE, claims, report).encode(errors="replace"))
    if as_json:
        say_json(report.to_json())
    else:
        _say_report(report, details or len(claims) == 1)
    context.exit(report.exit_code)


def _pool(stack: ExitStack) -> "Mapper":
    from concurrent.futures import ProcessPoolExecutor

    from joblib import cpu_count

    # Only this process answers Ctrl-C.
    quiet = (signal.SIGINT, signal.SIG_IGN)
    pool = ProcessPoolExecutor(min(cpu_count(), 8), initializer=signal.signal, initargs=quiet)
    stack.callback(pool.shutdown, cancel_futures=True)

    def mapper(function: Callable[["Claim"], Any], claims: list["Claim"]) -> Iterable[Any]:
        return pool.map(partial(_by_id, function), [claim.id for claim in claims])

    return mapper


def _by_id(function: Callable[["Claim"], Any], claim_id: str) -> Any:
    """Evidence holds closures, which cannot be sent to another process."""
    from theorems.claims.index import find

    with redirect_stdout(sys.stderr):
        return function(find(claim_id))


def _say_report(report: "VerificationReport", details: bool) -> None:
    from theorems.cli.output import say

    held = [claim for claim in report.claims if claim]
    for status in ("fails", "undecided"):
        for claim in report.claims:
            if claim.status == status:
                _say_claim(claim)
                _say_evidence(claim)
                say()
    if details or len(report.claims) <= MAX_LISTED:
        for claim in held:
            _say_claim(claim)
            if details:
                _say_evidence(claim)
    else:
        _say_topics(report.claims)
    if held:
        say()
    say((report.totals, "bold"))
    if errata := sum(any(e.kind == "counterexample" for e in claim.evidence) for claim in held):
        say(f"Corrections to the lectures: {errata}. `theorems list --errata` shows them.")
    for status in ("fails", "undecided"):
        if ids := [claim.id for claim in report.claims if claim.status == status]:
            say((f"{status.capitalize()}: ", STYLES[status]), ", ".join(ids))
    if held and not details:
        say(("--details prints the evidence, and `theorems show ID` a proof.", "dim"))


def _say_topics(claims: Sequence["ClaimReport"]) -> None:
    from theorems.claims.core.claim import Standing
    from theorems.cli.output import say

    counts: dict[str, Counter[str]] = {}
    for claim in claims:
        topic = claim.id.partition(".")[0]
        counts.setdefault(topic, Counter()).update(["claims", claim.standing or claim.status])
    kinds = ("claims", *get_args(Standing), "undecided", "fails")
    columns = [kind for kind in kinds if any(each[kind] for each in counts.values())]
    width = max(map(len, ["topic", *counts]))
    say(("  ".join(["topic".ljust(width), *columns]), "bold"))
    for topic, count in counts.items():
        cells = (str(count[kind] or "").rjust(len(kind)) for kind in columns)
        say("  ".join([topic.ljust(width), *cells]).rstrip())


def _say_claim(claim: "ClaimReport") -> None:
    from theorems.cli.output import say, say_wrapped

    standing = f"  ({claim.standing})" if claim.standing else ""
    status = f"{claim.status:<9} ", STYLES[claim.status]
    say(status, (claim.id, "bold"), f"  {claim.title}", (standing, "dim"))
    if claim.unproved:
        say_wrapped(claim.unproved, f"  {'not proved':<16}", style="yellow")


def _say_evidence(claim: "ClaimReport") -> None:
    from theorems.cli.output import say, say_wrapped

    for each in claim.evidence:
        holds = each.status == "holds"
        detail = each.detail if holds else f"{each.status.upper()}: {each.detail}"
        # A failing input keeps a line of its own, unbroken, so that it can be copied.
        problem, marker, inputs = detail.partition("; smallest input: ")
        for number, line in enumerate(problem.splitlines()):
            lead = f"  {'' if number else each.kind:<16}"
            say_wrapped(line, lead, style="dim" if holds else STYLES[each.status])
        if marker:
            say(f"  {'smallest input':<16}", inputs)
