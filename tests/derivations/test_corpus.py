"""Steps from statistics and learning theory, with model-labelled truth.

A step is true unless its line ends in `# false`. Those marked `# open` are true, and not proved.
"""

from collections import Counter
from pathlib import Path

import pytest

import theorems
from theorems.derivations import judging
from theorems.derivations.parsing.syntax import parse

ROOT = Path(__file__).parents[2]
FILES = sorted((Path(__file__).parent / "corpus").glob("*.txt"))


def expected(line):
    return {"false": "refuted", "open": "undecided"}.get(line.rpartition("# ")[2], "proved")


@pytest.mark.corpus
@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_each_step_gets_the_right_verdict(path, monkeypatch):
    monkeypatch.setattr(judging.Judge, "_advice", lambda *_: ((), []))  # it changes no verdict
    text = path.read_text(encoding="utf-8")
    lines = text.splitlines()
    outcomes = {lines[s.line - 1]: s.outcome for s in theorems.derive(text, timeout=600).steps}
    assert outcomes == {line: expected(line) for line in outcomes}


@pytest.mark.corpus
def test_the_manual_has_the_figures_of_the_corpus():
    counts = Counter()
    for path in FILES:
        text = path.read_text(encoding="utf-8")
        lines = text.splitlines()
        counts.update(expected(lines[step.place.line - 1]) for step in parse(text).steps)
    proved, refuted = counts["proved"], counts["refuted"]
    manual = (ROOT / "docs" / "derive.md").read_text(encoding="utf-8")
    assert f"{refuted} of {refuted}" in manual
    assert f"{proved} of {proved + counts['undecided']}" in manual
