"""The text of docs/findings.md, from what is stored."""

import textwrap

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

A finding holds for the version in [the table](#every-check), and each is shown by a direct call
that needs nothing of ours. `conforms` is evidence from examples, not a proof. In the calls, `np` is
numpy, and warnings are not shown.
"""
TABLE = """\
## Every check

Run a row as `theorems check CONTRACT TARGET` in `docs/examples`, where the adapters `for_*.py` are.
Variants are the conventions that the checker recognised; `theorems contracts CONTRACT` explains
them. The results are for seed 0, with numpy {numpy} and pandas {pandas}.
"""
CLOSING = """\
## Keeping it true

`tox -e peers` installs these versions, repeats every check and every call on this page, and replays
the stored input of each law that fails or warns. It fails if a deviation appears, changes or goes
away. After a change of versions or laws, `tox -e peers -- python -m tests.peers.record` stores the
new results and writes this page again. A new deviation also needs its reason in
`tests/peers/findings.toml`.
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


def _row(check, result):
    contract, target = check.split()
    laws = ", ".join(f"`{law.split('.')[1]}`" for law in result["deviations"])
    # Robustness laws do not run after a failure, so the laws of one check all fail or all warn.
    verdict = result["verdict"] + (", but warns of" if result["verdict"] == "conforms" else "")
    verdict = f"{verdict} {laws}" if laws else result["verdict"]
    return f"| `{contract}` | `{target}` | {verdict} | {', '.join(result['variants'])} |"


def text(record):
    versions, results = record["versions"], record["results"]
    parts = [OPENING.format(summary=_summary(results))]
    for kind, (heading, meaning) in KINDS.items():
        parts.append(f"## {heading}\n\n{meaning}\n")
        parts += [_finding(finding) for finding in stored.FINDINGS if finding["kind"] == kind]
    parts.append(TABLE.format_map(versions))
    for library, checks in stored.CHECKS.items():
        header = "| contract | target | verdict | variants |\n|---|---|---|---|"
        rows = "\n".join(_row(check, results[check]) for check in checks)
        parts.append(f"### {library} {versions[library]}\n\n{header}\n{rows}\n")
    return "\n".join([*parts, CLOSING])
