"""The text of docs/findings.md, from what is stored."""

import textwrap
from collections import defaultdict

from tests.peers import stored

KINDS = {
    "fault": ("Faults", "The input is of the documented kind, and the answer is wrong or missing."),
    "input": (
        "Input that the library does not promise to take",
        "These are traps for a caller more than faults. Robustness laws warn of them.",
    ),
    "convention": ("Conventions", "The library documents this behaviour. It may still surprise."),
}
OPENING = """\
<!-- Generated from tests/peers. Edit findings.toml there, not this page. -->

# Findings in published libraries

{summary}

A finding holds for the version [listed below](#every-check), and each is shown by a direct call
that needs nothing of ours. `conforms` is evidence from examples, not a proof. In the calls, `np` is
numpy, and warnings are not shown.
"""
LISTS = """\
## Every check

Run one as `theorems check CONTRACT TARGET` in `docs/examples`, where the adapters `for_*.py` are.
Its report also names the library's conventions. The results are for seed 0, with numpy {numpy} and
pandas {pandas}.
"""
CLOSING = """\
## Keeping it true

`tox -e peers` repeats every check and call on this page, and compares the values of `estimators`
with these libraries'. After a change of versions or laws,
`tox -e peers -- python -m tests.peers.record` writes the page again. A new deviation needs its
reason in `tests/peers/findings.toml`.
"""


def _wrapped(paragraph):
    return textwrap.fill(paragraph, 100, break_on_hyphens=False)


def _summary(results):
    conforming = [result for result in results.values() if result["verdict"] == "conforms"]
    warned = sum(bool(result["deviations"]) for result in conforming)
    clean = [
        library
        for library, checks in stored.CHECKS.items()
        if not any(results[check]["deviations"] for check in checks)
    ]
    return _wrapped(
        f"`theorems check` was run {len(results)} times, on the functions of {len(stored.CHECKS)} "
        f"libraries that a contract covers. The verdict is `conforms` for {len(conforming)}, "
        f"of which {warned} have a warning. "
        + (f"Nothing was found in {' or '.join(clean)}." if clean else "")
    )


def _finding(finding):
    laws = ", ".join(dict.fromkeys(f"`{law}`" for _, law in stored.laws_seen(finding)))
    seen = f"Found by {laws}." if laws else "No law looks for this."
    # With tildes, the manual's own tests pass over it: they run without these libraries.
    return (
        f"### {finding['title']}\n\n{_wrapped(finding['reason'])}\n\n"
        f"~~~pycon\n{finding['reproduction']}~~~\n\n{_wrapped(seen)}\n"
    )


def _verdict(result):
    warned = result["verdict"] == "conforms" and result["deviations"]
    return "conforms, with a warning" if warned else result["verdict"]


def _by_verdict(checks, results):
    lists = defaultdict(list)
    for check in checks:
        lists[_verdict(results[check])].append(f"`{check}`")
    return "".join(f"- **{verdict}**: {', '.join(lists[verdict])}\n" for verdict in sorted(lists))


def text(record):
    versions, results = record["versions"], record["results"]
    parts = [OPENING.format(summary=_summary(results))]
    for kind, (heading, meaning) in KINDS.items():
        parts.append(f"## {heading}\n\n{meaning}\n")
        parts += [_finding(finding) for finding in stored.FINDINGS if finding["kind"] == kind]
    parts.append(LISTS.format_map(versions))
    for library, checks in stored.CHECKS.items():
        parts.append(f"### {library} {versions[library]}\n\n{_by_verdict(checks, results)}")
    return "\n".join([*parts, CLOSING])
