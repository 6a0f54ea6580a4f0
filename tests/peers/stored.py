"""What is stored about the libraries: the reasons, which are written, and the recorded results."""

import json
import tomllib
from pathlib import Path

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
ADAPTERS = ROOT / "docs" / "examples"
PAGE = ROOT / "docs" / "findings.md"
RECORD = HERE / "record.json"

_WRITTEN = tomllib.loads((HERE / "findings.toml").read_text(encoding="utf-8"))
CHECKS, FINDINGS = _WRITTEN["checks"], _WRITTEN["findings"]
EVERY_CHECK = [check for checks in CHECKS.values() for check in checks]
# Their versions bear on the results too.
PACKAGES = [*CHECKS, "numpy", "pandas"]


def recorded():
    return json.loads(RECORD.read_text(encoding="utf-8"))


def laws_seen(finding):
    """(check, law id) for each law that shows the finding."""
    return [
        (check, f"{check.split()[0]}.{law}")
        for check, laws in finding.get("seen", {}).items()
        for law in laws
    ]
