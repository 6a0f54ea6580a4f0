"""`theorems check`: its options. `checking` does the work, and is imported only when it runs."""

from typing import Any

import click


@click.command()
@click.argument("words", metavar="[CONTRACT] [TARGET]...", nargs=-1)
@click.option("--list", "only_list", is_flag=True, help="Say what would be checked; run nothing.")
@click.option(
    "--command",
    "commands",
    metavar="COMMAND",
    multiple=True,
    help="Check a program in any language, such as 'Rscript impl.R', through JSON lines.",
)
@click.option("--function", metavar="NAME", help="The callable, where a target is a file alone.")
@click.option(
    "--arg",
    "arguments",
    metavar="NAME=VALUE",
    multiple=True,
    help="Give a parameter a literal, or a role such as @data.",
)
@click.option(
    "--input",
    "inputs",
    metavar="NAME",
    multiple=True,
    help="A variable that holds the data of top-level code.",
)
@click.option(
    "--output",
    "outputs",
    metavar="NAME",
    multiple=True,
    help="A variable that holds a result of top-level code.",
)
@click.option(
    "--returns",
    metavar="NAMES",
    help="What a bare value or tuple holds, such as corrected,bias,_ where _ skips a place.",
)
@click.option("--variant", metavar="NAME", multiple=True, help="Accept only this variant.")
@click.option("--strict", is_flag=True, help="Fail the robustness laws instead of warning.")
@click.option(
    "--allow-undecided", is_flag=True, help="Exit 0 in place of 3, so that only a violation fails."
)
@click.option("--python", metavar="PATH", help="Run the code under this interpreter.")
@click.option("--seed", metavar="N", default=0, help="Draw other examples.")
@click.option(
    "--timeout",
    metavar="S",
    type=click.FloatRange(0, 1e6, min_open=True),
    help="Seconds for each target (default 60).",
)
@click.option(
    "--definitions-only",
    is_flag=True,
    help="Load only what the callable needs, even of a file that could be imported whole.",
)
@click.option(
    "--jobs",
    metavar="N",
    type=click.IntRange(1),
    help="Targets to check at once (default: one for each core, at most 8).",
)
@click.option("--details", is_flag=True, help="Print the whole report on each of many targets.")
@click.option("--json", "as_json", is_flag=True, help="Print the reports as JSON.")
@click.option("--csv", metavar="FILE", help="Write a row for each target to this file.")
@click.option("--sarif", metavar="FILE", help="Write the findings as SARIF 2.1.0.")
@click.option("--junit", metavar="FILE", help="Write a test case for each target, as JUnit XML.")
def check(**given: Any) -> None:
    """Find implementations, and check them against their contracts.

    `theorems check .` looks through a folder. TARGET is a folder, a file, a notebook, a pattern of
    files or FILE::NAME; after a CONTRACT, also package.module:name. With no target, it checks what
    [tool.theorems] in pyproject.toml lists. `theorems contracts` lists the contracts.

    Each target runs in a child process with its output captured, a Python one in a scratch folder.
    That contains accidents. It is not a sandbox: check only code that you would run.
    """
    from theorems.cli.checking import Flags, run

    raise SystemExit(run(Flags(**given)))
