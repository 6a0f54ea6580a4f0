"""The notebook of the manual runs, and what it displays is typeset."""

import re
import subprocess
import sys
from pathlib import Path

NOTEBOOK = Path(__file__).parent.parent / "docs" / "examples" / "running_variance.ipynb"

# In a process of its own, since a shell takes over `__main__`.
RUN = """
import sys, nbformat
from IPython.core.interactiveshell import InteractiveShell

shell = InteractiveShell.instance()
for cell in nbformat.read(sys.argv[1], 4).cells:
    if cell.cell_type == "code":
        done = shell.run_cell(cell.source)
        done.raise_error()
        print(shell.display_formatter.format(done.result)[0].get("text/html", ""))
"""


def test_it_runs_and_displays_mathematics(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    command = [sys.executable, "-X", "utf8", "-c", RUN, str(NOTEBOOK)]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    verdicts = [f">{word}</b>" for word in ("refuted", "proved", "fails")]
    assert all(each in done.stdout for each in verdicts) and done.stdout.count("<math") >= 6
    assert re.search(r"smallest input: x = \[(0, 1|1, 0)\]", done.stdout)
