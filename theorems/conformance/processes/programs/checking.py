"""A whole check of one program, by the engine that checks Python functions."""

from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import replace

from theorems.conformance.checking import examine
from theorems.conformance.processes.programs.channel import Breakdown, Channel
from theorems.conformance.processes.programs.greeting import greet
from theorems.conformance.processes.programs.proxy import Proxy
from theorems.conformance.processes.request import Request
from theorems.conformance.report import CheckReport
from theorems.conformance.reproduction import Origin
from theorems.contracts import contract_named
from theorems.contracts.model import Case, Comparison, Inapplicable, Trial


def _not_over_json(trial: Trial, case: Case) -> Iterable[Comparison]:
    """A law about Python's own objects could not fail here, so it must not count as passed."""
    raise Inapplicable("JSON cannot show this")


def check_program(
    request: Request, deadline: float, show_progress: Callable[[str], None]
) -> CheckReport:
    """The program starts in the current folder. Only the caller can end one that stalls."""
    contract = contract_named(request.contract)
    laws = [replace(w, compare=_not_over_json) if w.needs_python else w for w in contract.laws]
    contract = replace(contract, laws=tuple(laws))
    show_progress("its greeting")
    try:
        with closing(Channel(request.target)) as channel:
            proxy = Proxy(channel, greet(channel, contract), gives_folds=contract.answer == "folds")
            show_progress("its first calls")
            origin, target, options = Origin("program"), request.target, request.options
            report = examine(contract, proxy, origin, target, options, deadline, show_progress)
    except Breakdown as breakdown:
        return request.obstructed(breakdown.obstacle, str(breakdown))
    if "def adapted" in (report.remedy or ""):  # Python cannot wrap a program
        names = ", ".join(contract.quantities)
        report = replace(report, remedy=f"# Let the program give its results by name: {names}")
    return request.with_tests(report)
