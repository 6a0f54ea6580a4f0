"""theorems list"""

from typing import TYPE_CHECKING, Any

import click

from theorems.outcome import exit_code

if TYPE_CHECKING:
    from theorems.claims.core.claim import Claim


@click.command("list")
@click.option("--errata", is_flag=True, help="Only what is false as printed, with the witnesses.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, and nothing else.")
@click.pass_context
def list_claims(context: click.Context, errata: bool, as_json: bool) -> None:
    """List the claims, with the standing and the kinds of evidence of each."""
    from theorems.claims.index import catalogue
    from theorems.cli.output import say_json

    claims = [claim for claim in catalogue().values() if claim.erratum or not errata]
    entries = [_entry(claim) | (_erratum(claim) if errata else {}) for claim in claims]
    if as_json:
        say_json({"format": 1, "claims": entries})
    elif errata:
        _say_errata(entries)
    else:
        _say_table(entries)
    statuses = {entry["erratum"]["status"] for entry in entries if errata}
    context.exit(exit_code(false="fails" in statuses, undecided="undecided" in statuses))


def _entry(claim: "Claim") -> dict[str, Any]:
    return {
        "id": claim.id,
        "title": claim.title,
        "source": claim.source,
        "statement": claim.statement.words,
        "evidence": [{"kind": kind} for kind in dict.fromkeys(e.kind for e in claim.evidence)],
        "uses": list(claim.uses),
        "standing": claim.standing,
        "unproved": claim.unproved,
    }


def _erratum(claim: "Claim") -> dict[str, Any]:
    from dataclasses import asdict

    from theorems.claims.verification import witness

    assert claim.erratum
    found = witness(claim)
    return {"erratum": {**asdict(claim.erratum), "witness": found.detail, "status": found.status}}


def _say_table(entries: list[dict[str, Any]]) -> None:
    from theorems.cli.output import say

    width = max(len(entry["id"]) for entry in entries) + 2
    for entry in entries:
        kinds = ", ".join(evidence["kind"] for evidence in entry["evidence"])
        name, standing = entry["id"].ljust(width), entry["standing"].ljust(16)
        say((name, "bold"), standing, entry["title"], (f"  ({kinds})", "dim"))


def _say_errata(entries: list[dict[str, Any]]) -> None:
    from theorems.cli.output import say, say_wrapped

    for entry in entries:
        erratum = entry["erratum"]
        trouble = "" if erratum["status"] == "holds" else f"{erratum['status'].upper()}: "
        say((entry["id"], "bold"))
        say_wrapped(entry["source"], "  source      ", style="dim")
        say_wrapped(erratum["printed"], "  as printed  ")
        say_wrapped(trouble + erratum["witness"], "  witness     ")
        say_wrapped(erratum["correction"], "  correction  ")
        say_wrapped(erratum["remark"], "  remark      ")
        say()
