import pytest

from theorems.derivations import judging


@pytest.fixture
def without_advice(monkeypatch):
    """The search for a repair is slow, and changes no verdict."""
    monkeypatch.setattr(judging.Judge, "_advice", lambda *_: ((), []))
