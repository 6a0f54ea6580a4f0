"""`theorems check`."""

from pathlib import Path

import click

from theorems.outcome import UsageError, exit_code


@click.command()
@click.argument("contract")
@click.argument("targets", metavar="TARGET...", nargs=-1, required=True)
@click.option("--function", metavar="NAME", help="The callable, where a target is a file alone.")
@click.option(
    "--returns",
    metavar="NAMES",
    help="What a bare value or tuple holds, such as corrected,bias,_ where _ skips a place.",
)
@click.option("--variant", metavar="NAME", multiple=True, help="Accept only this variant.")
@click.option("--strict", is_flag=True, help="Fail the robustness laws instead of warning.")
@click.option("--json", "as_json", is_flag=True, help="Print the reports as JSON.")
@click.option("--seed", metavar="N", default=0, help="Draw other examples.")
@click.option(
    "--timeout",
    metavar="S",
    type=click.FloatRange(0, 1e6, min_open=True),
    default=60.0,
    help="Seconds for each target (default 60).",
)
def check(
    contract: str,
    targets: tuple[str, ...],
    function: str | None,
    returns: str | None,
    variant: tuple[str, ...],
    strict: bool,
    as_json: bool,
    seed: int,
    timeout: float,
) -> None:
    """Check implementations against a contract.

    TARGET is file.py:name, package.module:name, or a file alone. `theorems contracts` lists the
    contracts.

    Each target runs in a child process, in a scratch folder, with its output captured. That
    contains accidents. It is not a sandbox: check only code that you would run.
    """
    from theorems.cli.output import progress, say, say_json
    from theorems.conformance.checking import Options, inconclusive, listed
    from theorems.conformance.loading import Target
    from theorems.conformance.process import check_in_child
    from theorems.conformance.wording import screen
    from theorems.contracts import contract_named

    chosen = contract_named(contract)
    options = Options(listed(returns), listed(variant), strict, seed)
    options.validate(chosen)
    for target in targets:
        Target.parse(target, function, Path.cwd())
    reports = []
    for done, target in enumerate(targets):
        with progress(len(targets)) as update:

            def show(stage: str, target: str = target, done: int = done) -> None:
                update(f"{target}: {stage}", done)

            try:
                report = check_in_child(chosen, target, function, options, timeout, show)
            except UsageError as error:
                if len(targets) == 1:
                    raise
                # One file without the function must not cost the others their verdicts.
                report = inconclusive(chosen, target, str(error))
        reports.append(report)
        for line in () if as_json else [*([[]] if done else []), *screen(report)]:
            say(*line)
    verdicts = [report.verdict for report in reports]
    if as_json:
        say_json({"format": 1, "reports": [report.to_json() for report in reports]})
    elif len(reports) > 1:
        counts = [f"{verdict}: {verdicts.count(verdict)}" for verdict in sorted(set(verdicts))]
        say("\n", (", ".join(counts), "bold"))
    raise SystemExit(exit_code(false="violates" in verdicts, undecided="inconclusive" in verdicts))
