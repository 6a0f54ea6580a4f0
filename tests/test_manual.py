"""Every example in the README and the manual is run, page by page, in a scratch folder.

A block whose first line is `# name.ext` is saved as that file. Other `python` blocks run in order
in one namespace, and `pycon` blocks by doctest. In a `console` block each `$ theorems` line is run
and its output compared, with `...` as a wildcard.
"""

import doctest
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)
FILE = re.compile(r"# ([\w/]+\.\w+)\n")
LENIENT = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def run_session(session):
    for command, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", session, re.M):
        program, *args = shlex.split(command, comments=True)
        assert program in ("theorems", "pytest"), f"nothing would run {command!r}"
        done = subprocess.run(
            [sys.executable, "-m", program, *args],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        assert doctest.OutputChecker().check_output(expected, done.stdout, LENIENT), done.stdout


def run_examples(page):
    namespace, count = {"__name__": "manual"}, 0
    blocks = BLOCK.findall(page)
    if page.startswith("# learning-theorems"):  # the README shows results before their files
        blocks.sort(key=lambda block: not FILE.match(block[1]))
    for language, code in blocks:
        if name := FILE.match(code):
            Path(name[1]).parent.mkdir(exist_ok=True)
            Path(name[1]).write_text(code, encoding="utf-8")
        elif language == "python":
            exec(code, namespace)
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(code, {}, "example", None, 0)
            test.globs = namespace
            assert (
                not doctest.DocTestRunner(optionflags=LENIENT).run(test, clear_globs=False).failed
            )
        elif language == "console":
            run_session(code)
        else:
            continue
        count += 1
    return count


@pytest.mark.parametrize(
    "page",
    [
        page
        for page in PAGES
        if re.search("```(python|pycon|console)", page.read_text(encoding="utf-8"))
    ],
    ids=lambda page: page.name,
)
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run_examples(page.read_text(encoding="utf-8")) > 0


@pytest.mark.parametrize(
    "page",
    ["```console\n$ theorems --version\nversion -1\n```", "```pycon\n>>> 1 + 1\n3\n```"],
)
def test_a_stale_example_is_noticed(page):
    with pytest.raises(AssertionError):
        run_examples(page)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http|book/)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
