"""A whole check of one implementation against one contract."""

import math
import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Any

from theorems.conformance import remedies, variants
from theorems.conformance.calls.assigning import Unbound
from theorems.conformance.calls.binding import Binding, bindings
from theorems.conformance.calls.calling import Caller, Interrupted, OutOfTime
from theorems.conformance.calls.workspace import Workspace
from theorems.conformance.doubts import UNFOUNDED, Doubt, doubt_of_promise
from theorems.conformance.explanation import explain
from theorems.conformance.judging import Judge
from theorems.conformance.options import Options, listed
from theorems.conformance.outcomes import LawReport, Outcome
from theorems.conformance.probing import Prober
from theorems.conformance.report import CheckReport, inconclusive
from theorems.conformance.reproduction import Origin, first_line
from theorems.conformance.running import Examination, Finding
from theorems.contracts import contract_named
from theorems.contracts.model import Contract
from theorems.contracts.names import has_words
from theorems.outcome import UsageError, unknown_name

# Attempts at shrinking the root cause, and each failure after it.
_SHRINKING = 150, 25
# What is suggested for a parameter that has no role, by its kind.
_PLAIN_VALUES = {"count": 1, "number": 1, None: 1, "flag": False}


def examine(
    contract: Contract,
    implementation: Any,
    origin: Origin,
    target: str,
    options: Options,
    deadline: float = math.inf,
    show_progress: Callable[[str], None] = lambda text: None,
) -> CheckReport:
    """`deadline` is by `time.monotonic`. Raises `UsageError` if the options do not fit."""
    options.validate(contract)
    name = f"{origin.name}.{options.method}" if options.method else origin.name
    promised = [v for phrase, v in contract.promised.items() if has_words(name, phrase)]
    pins = variants.pinned(contract, options.variants, promised)
    nearest: Binding | None
    workspace = Workspace()
    try:
        ways = bindings(contract, implementation, options.pins(contract), options.method)
        nearest = ways[0]
        parameters = [p.name for way in ways for stage in way.stages for p in stage.parameters]
        built_in = options.built_in(contract, parameters)
        prober = Prober(name, options.returns, built_in, show_progress)
        caller = Caller(contract, implementation, workspace, nearest, {}, deadline)
        examination, doubt = Judge(prober, caller, ways, options, pins).verdict()
        doubt = doubt or (None if examination.failed else doubt_of_promise(examination))
        report = _report(examination, doubt, origin, target)
        nearest = examination.subject.caller.binding
    except Unbound as refusal:
        cause = f"{refusal}. `theorems contracts {contract.name}` lists the arguments"
        plain = {name: _PLAIN_VALUES.get(use.kind) for name, use in refusal.unknown.items()}
        remedy = remedies.values(plain) if plain and None not in plain.values() else None
        report, nearest = inconclusive(contract, target, cause, remedy), refusal.nearest
    except Interrupted as cause:
        remedy = remedies.MORE_TIME if isinstance(cause, OutOfTime) else cause.remedy
        report = inconclusive(contract, target, str(cause), remedy)
    finally:
        workspace.close()
    if report.verdict == "inconclusive" and not report.remedy:
        report = replace(report, remedy=remedies.adapter(contract, origin.name, nearest))
    line = first_line(implementation, options.method)
    return replace(report, file=origin.file, line=line, waived=options.waivers(contract))


def _law_report(
    examination: Examination, finding: Finding, doubt: Doubt | None, origin: Origin
) -> LawReport:
    law, counterexample, diagnosis = finding.law, None, finding.note
    outcome: Outcome = "passed" if finding.passed else "skipped"
    if finding.failures and doubt and examination.failed:
        diagnosis = UNFOUNDED
    elif finding.failures:
        outcome = "warned" if examination.options.only_warns(law) else "failed"
        outcome = "waived" if law.id in examination.waived else outcome
        root = next(each for each in examination.findings if each.failures)
        attempts = 0 if examination.options.replay else _SHRINKING[finding is not root]
        counterexample, diagnosis = explain(examination, finding, origin, attempts)
    return LawReport(
        law.id, law.statement, law.claim, outcome, finding.examples, counterexample, diagnosis
    )


def _report(
    examination: Examination, doubt: Doubt | None, origin: Origin, target: str
) -> CheckReport:
    contract, reading = examination.subject.contract, examination.subject.reading()
    laws = tuple(_law_report(examination, each, doubt, origin) for each in examination.findings)
    names = () if examination.failed else examination.variants
    report = CheckReport(
        contract.name, target, "conforms", str(reading), names, laws, binding=reading
    )
    if report.root_cause:
        return replace(report, verdict="violates")
    if doubt:
        return replace(report, verdict="inconclusive", cause=doubt.cause, remedy=doubt.remedy)
    return report


def check(
    contract: str | Contract,
    implementation: Any,
    *,
    returns: str | Sequence[str] | None = None,
    variant: str | Sequence[str] | None = None,
    arguments: str | Sequence[str] = (),
    method: str | None = None,
    waive: str | Sequence[str] | None = None,
    strict: bool = False,
    seed: int = 0,
    replay: tuple[str, Mapping[str, Any]] | None = None,
) -> CheckReport:
    """Check a function or class against a contract, or the name of one, in this process.

    `returns` names a bare value or tuple, with `_` for a place to skip. `variant` pins variants.
    Each of `arguments` is "NAME=VALUE" or "NAME=@role". `method` is the one of a class that gives
    the answer. The laws in `waive` may fail. Under `strict`, robustness laws fail where they would
    warn. `replay` is a law's id and the input of a counterexample, and runs that alone. What the
    implementation prints is dropped.

    The report is true only if the verdict is `conforms`.
    """
    chosen = contract_named(contract) if isinstance(contract, str) else contract
    if isinstance(implementation, str | Path):
        raise UsageError(
            "pass the function or class itself; the command `theorems check` takes files"
        )
    if method is not None and not callable(getattr(implementation, method, None)):
        raise unknown_name("method", method, dir(implementation))
    options = Options.of_keywords(returns, variant, arguments, waived=listed(waive), method=method)
    options = replace(options, strict=strict, seed=seed, replay=replay)
    for law in options.waived:
        if not replace(options, waived=(law,)).waivers(chosen):
            raise unknown_name("law", law, [each.id for each in chosen.laws])
    origin = replace(Origin.of(implementation), by_name=isinstance(contract, str))
    target = f"{origin.module}:{origin.name}" if origin.module else origin.name
    with (
        Path(os.devnull).open("w", encoding="utf-8") as void,
        redirect_stdout(void),
        redirect_stderr(void),
    ):
        report = examine(chosen, implementation, origin, target, options)
    return replace(report, remedy=report.remedy and remedies.in_python(report.remedy))
