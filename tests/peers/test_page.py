"""The reasons, the record, the pins and the page agree with one another."""

import configparser
from runpy import run_path

import pytest

from tests.peers import page, stored

RECORD = stored.recorded()


def test_the_page_has_not_drifted():
    assert stored.PAGE.read_text(encoding="utf-8") == page.text(RECORD)


def test_every_deviation_has_one_reason_and_every_reason_its_deviation():
    explained = [seen for finding in stored.FINDINGS for seen in stored.laws_seen(finding)]
    results = RECORD["results"]
    assert list(results) == stored.EVERY_CHECK
    assert sorted(explained) == sorted(
        (check, law) for check, result in results.items() for law in result["deviations"]
    )
    assert {finding["kind"] for finding in stored.FINDINGS} <= set(page.KINDS)


def test_tox_pins_the_recorded_versions():
    tox = configparser.ConfigParser()
    tox.read(stored.ROOT / "tox.ini")
    pins = [line.split("==") for line in tox["testenv:peers"]["deps"].split() if "==" in line]
    assert dict(pins) == RECORD["versions"]


@pytest.mark.parametrize("path", sorted(stored.ADAPTERS.glob("for_*.py")), ids=lambda p: p.name)
def test_every_adapter_is_checked(path):
    defined = {
        f"{path.name}:{name}"
        for name, value in run_path(str(path), run_name="adapter").items()
        if getattr(value, "__module__", None) == "adapter" and not name.startswith("_")
    }
    targets = {check.split()[1] for check in stored.EVERY_CHECK}
    assert defined == {target for target in targets if target.startswith(path.name)}
