"""Steps from statistics and learning theory, with model-labelled truth.

A step is true unless its line ends in `# false`. Those marked `# slow` are true, and left to
`tests/benchmarks/derive.py --corpus`: they take long, or are not yet proved.
"""

from pathlib import Path

import pytest

import theorems
from theorems.derivations import checking as check

FILES = sorted((Path(__file__).parent / "corpus").glob("*.txt"))


@pytest.mark.corpus
@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_each_step_gets_the_right_verdict(path, monkeypatch):
    monkeypatch.setattr(check, "repair", lambda *_: None)
    monkeypatch.setattr(check, "MAX_LEMMAS", 0)
    written = path.read_text(encoding="utf-8").splitlines()
    lines = ["" if line.endswith("# slow") else line for line in written]
    steps = theorems.derive("\n".join(lines), timeout=600).steps
    outcomes = {lines[step.line - 1]: step.outcome for step in steps}
    assert outcomes == {
        line: "refuted" if line.endswith("# false") else "proved" for line in outcomes
    }
