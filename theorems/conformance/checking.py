"""A whole check of one implementation against one contract."""

import math
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Any

from theorems.conformance import variants
from theorems.conformance.calls.binding import Unbound, bindings
from theorems.conformance.calls.calling import Caller, Interrupted, OutOfTime
from theorems.conformance.explanation import explain
from theorems.conformance.options import Options as Options
from theorems.conformance.options import listed as listed
from theorems.conformance.outcomes import Outcome
from theorems.conformance.report import CheckReport, LawReport, Verdict
from theorems.conformance.reproduction import Origin
from theorems.conformance.running import Examination, Finding
from theorems.conformance.subject import Subject, introduce
from theorems.contracts import contract_named
from theorems.contracts.model import Contract, Numbers
from theorems.contracts.names import has_words, words
from theorems.outcome import UsageError, unknown_name

# CPU seconds for shrinking the root cause, and each failure after it.
_SHRINKING = 1.5, 0.2


def inconclusive(
    contract: Contract, target: str, cause: str, file: str | None = None
) -> CheckReport:
    laws = tuple(
        LawReport(law.id, law.statement, law.claim, "skipped", 0, None, "nothing could be run")
        for law in contract.laws
    )
    return CheckReport(contract.name, target, "inconclusive", None, (), laws, cause, file)


def _cause_of_doubt(examination: Examination, options: Options) -> str | None:
    findings, replay = examination.findings, bool(options.replay)
    for finding in findings:
        only_warns = finding.law.kind == "robustness" and not options.strict
        if finding.undecided and not finding.failures and not only_warns:
            return f"{finding.law.id} could not be decided: {finding.note}"
    settled = [f for f in findings if f.passed or (f.failures and f.law.id in examination.waived)]
    if any((replay or each.law.kind == "value") for each in settled):
        return None
    skipped = [f for f in findings if f.note != "not returned" and not f.examples]
    reasons = [f.note for f in sorted(skipped, key=lambda f: f.law.kind != "value")]
    subject, answer = examination.subject, examination.subject.caller.contract.answer
    quantities = answer.quantities if isinstance(answer, Numbers) else ()
    if any(each.trivial and subject.decoder.quantities == {each.name} for each in quantities):
        reasons = ["it returns only the statistic of the data"]
    return "no law that checks values could run" + (f": {reasons[0]}" if reasons else "")


def _fits_replay(caller: Caller, options: Options) -> bool:
    return not options.replay or caller.coded(options.replay[1]) == options.replay[1]


def _apply_laws(
    examination: Examination, options: Options, to_beat: tuple[int, int] | None
) -> None:
    contract = examination.subject.caller.contract
    if options.replay is None:
        examination.apply_all(contract.laws, options.seed, to_beat)
        return
    law_id, case = options.replay
    case = replace(examination.subject.caller, dialect={}).coded(case)
    laws = [law for law in contract.laws if law.id == law_id]
    if laws[0].quantity and not examination.subject.returns(laws[0].quantity):
        # A wrong value was taken for the nearest quantity. Once fixed it may be another.
        laws = [law for law in contract.laws if law.quantity]
    for law in laws:
        examination.apply(law, lambda: [case])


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
    promised = [v for phrase, v in contract.promised.items() if has_words(origin.name, phrase)]
    pins = variants.pinned(contract, options.variants, promised)
    try:
        ways = bindings(contract, implementation, options.pins(contract), options.method)
    except Unbound as refusal:
        cause = f"{refusal}. `theorems contracts {contract.name}` lists the arguments"
        return inconclusive(contract, target, cause, origin.file)
    names = [p.name for way in ways for stage in way.stages for p in stage.parameters]
    for name in options.pins(contract).keys() - set(names):
        raise unknown_name("parameter", name, names)
    caller = Caller(contract, implementation, ways[0], {}, deadline)
    causes: list[Interrupted] = []

    def readable() -> Iterator[Subject]:
        for meaning in ways[0].dialects(silent=True):
            try:
                if _fits_replay(replace(caller, dialect=meaning), options):
                    yield introduce(
                        caller, ways, meaning, origin.name, options.returns, show_progress
                    )
            except Interrupted as cause:
                causes.append(cause)

    best: Examination | None = None
    subjects = readable()
    for subject in subjects:
        if subject.decoder.merit:
            subject = max([subject, *subjects], key=lambda each: each.decoder.merit or ())
        examination = Examination(subject, pins, options.waivers(contract))
        _apply_laws(examination, options, best.reach if best else None)
        if not examination.failed and not _cause_of_doubt(examination, options):
            best = examination
            break
        # An undecided reading outranks a failed one: it may be the one that was meant.
        if best is None or examination.reach > best.reach:
            best = examination
    late = [cause for cause in causes if isinstance(cause, OutOfTime)]
    # A failure may come of a wrong coding of the labels, until every coding has had its turn.
    if best is None or (late and best.failed):
        return inconclusive(contract, target, str((late or causes)[0]), origin.file)
    if best.failed and (other := set(words(origin.name)) & set(contract.other_methods.split())):
        cause = (
            f"it breaks {best.failed[0].law.id}, but '{min(other)}' in its name suggests a "
            "related method, which has no contract"
        )
        return inconclusive(contract, target, cause, origin.file)
    return _report(best, pins, origin, target, options)


def _report(
    examination: Examination, pins: variants.Profiles, origin: Origin, target: str, options: Options
) -> CheckReport:
    subject, contract = examination.subject, examination.subject.caller.contract
    root = next((finding for finding in examination.findings if finding.failures), None)

    def law_report(finding: Finding) -> LawReport:
        law, counterexample, diagnosis = finding.law, None, finding.note
        outcome: Outcome = "passed" if finding.passed else "skipped"
        if finding.failures:
            outcome = "warned" if law.kind == "robustness" and not options.strict else "failed"
            outcome = "waived" if law.id in examination.waived else outcome
            repeated = options.keywords(strict=law.kind == "robustness")
            seconds = 0 if options.replay else _SHRINKING[finding is not root]
            counterexample, diagnosis = explain(finding, subject, pins, origin, repeated, seconds)
        return LawReport(
            law.id, law.statement, law.claim, outcome, finding.examples, counterexample, diagnosis
        )

    laws = tuple(map(law_report, examination.findings))
    cause = _cause_of_doubt(examination, options)
    verdict: Verdict = "inconclusive" if cause else "conforms"
    if any(law.outcome == "failed" for law in laws):
        verdict, cause = "violates", None
    names = (
        ()
        if examination.failed
        else variants.named(contract, examination.profiles, examination.mentioned)
    )
    reading = subject.reading()
    report = CheckReport(contract.name, target, verdict, str(reading), tuple(names), laws, cause)
    return replace(report, file=origin.file, binding=reading, waived=examination.waived)


def check(
    contract: str,
    implementation: Any,
    *,
    returns: str | Sequence[str] | None = None,
    variant: str | Sequence[str] | None = None,
    arguments: Sequence[str] = (),
    method: str | None = None,
    strict: bool = False,
    seed: int = 0,
    replay: tuple[str, Mapping[str, Any]] | None = None,
) -> CheckReport:
    """Check a function or class against a contract, in this process.

    `returns` names a bare value or tuple, with `_` for a place to skip. `variant` pins variants.
    Under `strict`, robustness laws fail where they would warn. `replay` is a law's id and the
    input of a counterexample, and runs that alone. What the implementation prints is dropped.

    The report is true only if the verdict is `conforms`.
    """
    chosen, origin = contract_named(contract), Origin.of(implementation)
    if isinstance(implementation, str | Path):
        raise UsageError(
            "pass the function or class itself; the command `theorems check` takes files"
        )
    options = Options(
        listed(returns), listed(variant), strict, seed, replay, tuple(arguments), method=method
    )
    target = f"{origin.module}:{origin.name}" if origin.module else origin.name
    with (
        Path(os.devnull).open("w", encoding="utf-8") as void,
        redirect_stdout(void),
        redirect_stderr(void),
    ):
        return examine(chosen, implementation, origin, target, options)
