"""Check every library afresh, store the results and write docs/findings.md."""

import json
from importlib import import_module
from importlib.metadata import version
from runpy import run_path

import theorems
from tests.peers import page, stored


def report_of(check, **options):
    contract, target = check.split()
    place, name = target.split(":")
    if place.endswith(".py"):
        return theorems.check(contract, run_path(str(stored.ADAPTERS / place))[name], **options)
    return theorems.check(contract, getattr(import_module(place), name), **options)


def result_of(report):
    return {
        "verdict": report.verdict,
        "variants": list(report.variants),
        "passed": [law.id for law in report.laws if law.outcome == "passed"],
        "deviations": {
            law.id: {
                "outcome": law.outcome,
                "input": law.counterexample.input,
                "what": law.counterexample.what,
                "got": law.counterexample.got,
            }
            for law in report.laws
            if law.counterexample
        },
    }


def _lines(entries):
    """An object with a line for each entry, so that a difference shows which check changed."""
    lines = (f"{json.dumps(name)}: {json.dumps(value)}" for name, value in entries.items())
    return "{\n" + ",\n".join(lines) + "\n}"


if __name__ == "__main__":
    versions = _lines({package: version(package) for package in stored.PACKAGES})
    results = _lines({check: result_of(report_of(check)) for check in stored.EVERY_CHECK})
    stored.RECORD.write_text(f'{{"versions": {versions}, "results": {results}}}\n', "utf-8")
    stored.PAGE.write_text(page.text(stored.recorded()), "utf-8")
