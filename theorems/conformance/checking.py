"""A whole check of one implementation against one contract."""

import math
import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Any

from theorems.conformance import remedies, variants
from theorems.conformance.calls.binding import Binding, Unbound, bindings
from theorems.conformance.calls.calling import Caller, Interrupted, OutOfTime
from theorems.conformance.calls.workspace import Workspace
from theorems.conformance.explanation import explain
from theorems.conformance.judging import Doubt, ReadingJudge
from theorems.conformance.options import Options as Options
from theorems.conformance.options import listed as listed
from theorems.conformance.outcomes import Outcome
from theorems.conformance.probing import Prober
from theorems.conformance.report import CheckReport, LawReport, Verdict
from theorems.conformance.reproduction import Origin, first_line
from theorems.conformance.running import Examination, Finding
from theorems.conformance.subject import Subject
from theorems.contracts import contract_named
from theorems.contracts.model import Contract
from theorems.contracts.names import has_words
from theorems.outcome import UsageError, unknown_name

# Calls for shrinking the root cause, and each failure after it.
_SHRINKING = 150, 25
_PLAIN_VALUES = {"count": 1, "number": 1, None: 1, "flag": False}


def inconclusive(
    contract: Contract, target: str, cause: str, file: str | None = None, remedy: str | None = None
) -> CheckReport:
    laws = tuple(
        LawReport(law.id, law.statement, law.claim, "skipped", 0, None, "nothing could be run")
        for law in contract.laws
    )
    report = CheckReport(contract.name, target, "inconclusive", None, (), laws, cause, file)
    return replace(report, remedy=remedy)


def _apply_laws(examination: Examination, options: Options) -> None:
    contract = examination.subject.caller.contract
    if options.replay is None:
        examination.apply_all(contract.laws, options.seed)
        return
    law_id, case = options.replay
    case = replace(examination.subject.caller, dialect={}).coded(case)
    laws = [law for law in contract.laws if law.id == law_id]
    if laws[0].quantity and not examination.subject.returns(laws[0].quantity):
        # A wrong value was taken for the nearest quantity. Once fixed it may be another.
        laws = [law for law in contract.laws if law.quantity]
    for law in laws:
        examination.apply(law, lambda: [case])


def _built_in(contract: Contract, options: Options, ways: Sequence[Binding]) -> dict[str, Any]:
    """What `--arg` says of the roles that have no parameter, as in `--arg statistic=median`."""
    names = [p.name for way in ways for stage in way.stages for p in stage.parameters]
    found = {n: role.fallback for n, role in options.pins(contract).items() if n not in names}
    for name, value in found.items():
        if name not in contract.built_in:
            raise unknown_name("parameter", name, names)
        known = [*contract.built_in[name], *contract.roles[name].doubtful]
        if value not in known and not (
            isinstance(value, float) and isinstance(known[0], float) and 0 < value < 1
        ):
            raise UsageError(f"a built-in {name} is one such as {', '.join(map(str, known))}")
    return found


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

    def examined(subject: Subject, screening: bool) -> Examination:
        strict = options.strict or bool(options.replay)
        examination = Examination(subject, pins, options.waivers(contract), strict, screening)
        _apply_laws(examination, options)
        return examination

    def holds_throughout(subject: Subject) -> bool:
        examination = Examination(subject, pins, options.waivers(contract), screening=True)
        examination.apply_all(contract.laws, options.seed)
        return not examination.failed

    nearest: Binding | None
    workspace = Workspace()
    try:
        ways = bindings(contract, implementation, options.pins(contract), options.method)
        nearest = ways[0]
        prober = Prober(name, options.returns, _built_in(contract, options, ways), show_progress)
        caller = Caller(contract, implementation, workspace, ways[0], {}, deadline)
        examination, doubt = ReadingJudge(
            prober, caller, ways, options, examined, holds_throughout
        ).verdict()
        report = _report(examination, doubt, pins, origin, target, options)
        nearest = examination.subject.caller.binding
    except Unbound as refusal:
        cause = f"{refusal}. `theorems contracts {contract.name}` lists the arguments"
        plain = {name: _PLAIN_VALUES.get(use.kind) for name, use in refusal.unknown.items()}
        option = remedies.values(plain) if plain and None not in plain.values() else None
        report, nearest = inconclusive(contract, target, cause, remedy=option), refusal.nearest
    except Interrupted as cause:
        option = remedies.MORE_TIME if isinstance(cause, OutOfTime) else cause.option
        report = inconclusive(contract, target, str(cause), remedy=option)
    finally:
        workspace.close()
    if report.verdict == "inconclusive" and not report.remedy:
        report = replace(report, remedy=remedies.adapter(contract, origin.name, nearest))
    line = first_line(implementation, options.method)
    return replace(report, file=origin.file, line=line, waived=options.waivers(contract))


def _report(
    examination: Examination,
    doubt: Doubt | None,
    pins: variants.Profiles,
    origin: Origin,
    target: str,
    options: Options,
) -> CheckReport:
    subject, contract = examination.subject, examination.subject.caller.contract
    root = next((finding for finding in examination.findings if finding.failures), None)
    is_unfounded = doubt is not None and bool(examination.failed)

    def law_report(finding: Finding) -> LawReport:
        law, counterexample, diagnosis = finding.law, None, finding.note
        outcome: Outcome = "passed" if finding.passed else "skipped"
        if finding.failures and is_unfounded:
            diagnosis = "it would fail under this reading"
        elif finding.failures:
            outcome = "warned" if law.kind == "robustness" and not options.strict else "failed"
            outcome = "waived" if law.id in examination.waived else outcome
            repeated = options.keywords(strict=law.kind == "robustness")
            calls = 0 if options.replay else _SHRINKING[finding is not root]
            counterexample, diagnosis = explain(finding, subject, pins, origin, repeated, calls)
        return LawReport(
            law.id, law.statement, law.claim, outcome, finding.examples, counterexample, diagnosis
        )

    reading = subject.reading()
    laws = tuple(map(law_report, examination.findings))
    verdict: Verdict = "inconclusive" if doubt else "conforms"
    if any(law.outcome == "failed" for law in laws):
        verdict, doubt = "violates", None
    names = variants.named(contract, examination.profiles, examination.mentioned)
    return CheckReport(
        contract.name,
        target,
        verdict,
        str(reading),
        () if examination.failed else names,
        laws,
        doubt.cause if doubt else None,
        binding=reading,
        remedy=doubt.option if doubt else None,
    )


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
    given = (arguments,) if isinstance(arguments, str) else tuple(arguments)
    options = Options(
        listed(returns), listed(variant), strict, seed, replay, given, listed(waive), method
    )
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
