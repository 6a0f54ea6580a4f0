import gc
from pathlib import Path

import pytest

# Proofs and checks build many small objects and few cycles.
gc.set_threshold(100_000, 20, 100)

# These need libraries at pinned versions. `tox -e peers` names the folder, which collects it.
collect_ignore = ["peers"]

# Slow, and about mathematics or wording more than about the version of Python.
ON_ONE_PYTHON = {
    Path(__file__).parent / name
    for name in (
        "claims/test_catalogue.py",
        "cli/test_check_class.py",
        "cli/test_check_command.py",
        "conformance/test_judging.py",
        "contracts/test_estimators.py",
        "derivations/test_random_steps.py",
        "derivations/test_verdicts.py",
        "kernel/test_rules.py",
        "test_manual.py",
        "test_notebook.py",
        "test_user_contracts.py",
    )
}


def pytest_itemcollected(item):
    if item.path in ON_ONE_PYTHON:
        item.add_marker(pytest.mark.corpus)
