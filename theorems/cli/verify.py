"""theorems verify"""

import gc
import signal
from collections import Counter
from contextlib import ExitStack
from typing import TYPE_CHECKING, get_args

import click

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from theorems.claims.verification import ClaimReport

STYLES = {"holds": "green", "fails": "bold red", "undecided": "yellow"}
_WORTH_A_POOL = 16  # claims; each worker has to load sympy for itself


@click.command()
@click.argument("patterns", nargs=-1, metavar="[PATTERN]...")
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON, and nothing else.")
@click.option("--seed", default=0, show_default=True, help="Seed of properties and simulations.")
@click.option(
    "--examples", type=click.IntRange(min=1), help="Inputs for each property [default: 50]."
)
@click.pass_context
def verify(
    context: click.Context,
    patterns: tuple[str, ...],
    as_json: bool,
    seed: int,
    examples: int | None,
) -> None:
    """Prove and test the claims of the lectures.

    A PATTERN is an id (jackknife.mean), a topic (jackknife) or a glob ('*.variance'). With none,
    every claim is run.
    """
    from theorems.claims.index import select
    from theorems.claims.verification import EXAMPLES, VerificationReport, reports
    from theorems.cli.output import progress, say_json

    # Proofs build many small terms and no cycles; the collector would take a quarter of the time.
    gc.set_threshold(100_000)
    claims, done = select(patterns), []
    with ExitStack() as stack:
        mapper = map if len(claims) < _WORTH_A_POOL else _pool(stack).map
        # The workers start here, before the progress display has a thread that they would inherit.
        running = reports(claims, seed, examples or EXAMPLES, mapper)
        update = stack.enter_context(progress(len(claims)))
        for number, claim in enumerate(claims):
            update(claim.id, number)
            done.append(next(running))
            if not as_json:
                _say_claim(done[-1])
    report = VerificationReport(tuple(done))
    if as_json:
        say_json(report.to_json())
    else:
        _say_summary(done)
    context.exit(report.exit_code)


def _pool(stack: ExitStack) -> "Executor":
    from concurrent.futures import ProcessPoolExecutor

    from joblib import cpu_count

    # Only this process answers Ctrl-C.
    quiet = (signal.SIGINT, signal.SIG_IGN)
    pool = ProcessPoolExecutor(min(cpu_count(), 8), initializer=signal.signal, initargs=quiet)
    stack.callback(pool.shutdown, cancel_futures=True)
    return pool


def _say_claim(claim: "ClaimReport") -> None:
    from theorems.cli.output import say, say_wrapped

    standing = f"  ({claim.standing})" if claim.standing else ""
    status = f"{claim.status:<9} ", STYLES[claim.status]
    say(status, (claim.id, "bold"), f"  {claim.title}", (standing, "dim"))
    if claim.unproved:
        say_wrapped(claim.unproved, f"  {'not proved':<16}", style="yellow")
    for each in claim.evidence:
        holds = each.status == "holds"
        detail = each.detail if holds else f"{each.status.upper()}: {each.detail}"
        # A failing input keeps a line of its own, unbroken, so that it can be copied.
        problem, marker, inputs = detail.partition("; smallest input: ")
        say_wrapped(problem, f"  {each.kind:<16}", style="dim" if holds else STYLES[each.status])
        if marker:
            say(f"  {'smallest input':<16}", inputs)


def _say_summary(claims: "list[ClaimReport]") -> None:
    from theorems.claims.core.claim import Standing
    from theorems.cli.output import say

    held = [[each.kind for each in claim.evidence] for claim in claims if claim]
    standings = Counter(claim.standing for claim in claims)
    counts = ", ".join(f"{standings[each]} {each}" for each in get_args(Standing))
    say()
    say((f"{len(held)} of {len(claims)} claims hold", "bold"), f": {counts}.")
    if errata := sum("counterexample" in kinds for kinds in held):
        say(f"In corrected form, the printed one refuted: {errata}. See `theorems list --errata`.")
    for status in ("fails", "undecided"):
        if ids := [claim.id for claim in claims if claim.status == status]:
            say((f"{status.capitalize()}: ", STYLES[status]), ", ".join(ids))
