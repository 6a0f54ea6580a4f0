"""`theorems check` with no contract: folders, settings, and the files that it writes."""

import json
import re
import sys
import venv
from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from tests.cli.processes import RIGHT, WRONG, posix_only, write
from theorems.cli import main

HOOKS = (Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text()
RAN = "open(__file__.rpartition('work')[0] + 'ran', 'w').close()\n"
SAVES = """
import pathlib
def aic(loglik, k):
    folder = pathlib.Path(__file__).parent
    (folder / "out").mkdir(exist_ok=True)
    (folder / "out" / "log.txt").write_text("probe")
    (folder / "results.txt").write_text(str(2 * k - 2 * loglik))
    return float((folder / "results.txt").read_text())
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "work" / ".git").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "work")


def check(*arguments):
    return CliRunner().invoke(main, ["check", *arguments])


def listed(*arguments):
    found = json.loads(check("--list", "--json", *arguments).stdout)["candidates"]
    return [each["target"].replace("\\", "/") for each in found]


def test_a_scan_says_faults_then_doubts_then_totals_and_writes_its_files():
    write("a.py", "import absent\n" + RIGHT.replace("2 * k", "absent.TWO * k"))
    write("b.py", f"import absent\n{RAN}\n{WRONG}")
    write("c.py", WRONG.replace(":", ":  # theorems: ignore[aic.value]", 1))
    write("d\x1b.ipynb" if sys.platform != "win32" else "d.ipynb", "{")
    result = check(".", "--sarif", "out.sarif", "--junit", "out.xml")
    headings = [line for line in result.stdout.splitlines() if line[:1].strip()]
    assert result.exit_code == 1
    assert [each for each in headings if "ipynb" not in each] == [
        "b.py:4: aic violates the aic contract",
        "a.py:2: aic could not be judged as aic",
        "c.py:1: aic breaks aic.value, which is waived",
        "conforms: 1, inconclusive: 2, violates: 1",
    ]
    assert "The penalty is k. It should be 2k" in result.stdout
    assert "theorems check aic a.py:aic --python PATH" in result.stdout
    assert not Path("../ran").exists()
    results = json.loads(Path("out.sarif").read_text())["runs"][0]["results"]
    assert [(each["level"], "suppressions" in each) for each in results] == [
        ("note", False),
        ("error", False),
        ("error", True),
        ("note", False),
    ]
    cases = ElementTree.parse("out.xml").iter("testcase")
    assert [[part.tag for part in each] for each in cases] == [
        ["error"],
        ["failure"],
        [],
        ["error"],
    ]


def test_code_that_saves_its_results_leaves_the_folder_as_it_was():
    write("a.py", SAVES)
    write("results.txt", "a week's work")
    assert check("aic", "a.py").exit_code == 0
    assert sorted(path.name for path in Path().iterdir()) == [".git", "a.py", "results.txt"]
    assert Path("results.txt").read_text() == "a week's work"


def test_files_named_like_ours_or_like_pythons_are_the_users_own():
    write("theorems.py", "TWO = 2\n")
    write("estimators.py", "from theorems import TWO\n")
    write("random.py", "raise SystemExit\n" + WRONG)
    imports = "import random\nfrom estimators import TWO\n"
    write("a.py", imports + RIGHT.replace("2 * k", "TWO * k * random.choice([1])"))
    reports = json.loads(check(".", "--json").stdout)["reports"]
    assert [each["verdict"] for each in reports] == ["conforms", "violates"]


@posix_only
def test_code_runs_with_the_packages_of_another_interpreter():
    venv.create("env", symlinks=True)
    (packages,) = Path("env").glob("lib/*/site-packages")
    (packages / "theirs.py").write_text("TWO = 2\n")
    write("a.py", "import theirs\n" + RIGHT.replace("2 * k", "theirs.TWO * k"))
    assert check(".", "--python", "env").exit_code == 0


def test_only_the_users_own_work_is_listed():
    for name in "a.py", "old/a.py", "lab/a.py", "lab/b.py", "tests/a.py", "setup.py", "e/a.py":
        write(name, RAN + RIGHT)
    write("e/pyvenv.cfg", "")
    Path(".gitignore").write_bytes("old/\r\nb.py\r\n[\r\n".encode("utf-8-sig"))
    assert listed(".") == ["a.py:aic", "lab/a.py:aic"]
    assert listed("old", "lab/b.py::aic") == ["old/a.py:aic", "lab/b.py:aic"]
    assert listed("bic", ".") == []
    assert not Path("../ran").exists()


def test_a_routine_that_cannot_be_parsed_is_reported_at_its_own_line():
    write("a.py", "x = 1\n" + RIGHT + "    return (\n")
    result = check(".")
    assert result.exit_code == 3
    assert "SyntaxError" in result.stdout
    assert "(a.py, line 4)" in " ".join(result.stdout.split())


def test_old_encodings_and_mixed_tabs_are_read():
    text = "# größe\r\ndef aic(loglik, k):\r\n\tv = 2 * k\r\n        return v - 2 * loglik\r\n"
    Path("a.py").write_bytes(text.encode("cp1252"))
    assert listed(".") == ["a.py:aic"]


def test_a_huge_file_has_a_row_of_its_own():
    write("a.py", "x = 1\n" * 200_000)
    write("b.py", "x = " + "1 + " * 20_000 + "1\n" + RIGHT)
    assert "a.py is over the limit of 1 MB" in check("--list", ".").stdout
    assert listed(".")[0] == "a.py"


@pytest.mark.parametrize(("flags", "code"), [([], 3), (["--allow-undecided"], 0)])
def test_finding_nothing_is_no_pass(flags, code):
    result = check(write("a.py", "def bootstrap(app): app.start()"), *flags)
    assert (result.exit_code, "Nothing here" in result.stdout) == (code, True)


def test_settings_hold_from_any_folder_of_the_project(monkeypatch):
    for name in "lab/a.py", "lab/draft.py", "other/b.py":
        write(name, WRONG)
    write("c.py", "def score(a, b):\n    return 2 * a - 2 * b\n")
    write(
        "pyproject.toml",
        '[tool.theorems]\npaths = "lab"\nexclude = ["draft.py"]\nignore = ["aic.value"]\n'
        '[[tool.theorems.targets]]\ncontract = "aic"\ntarget = "c.py::score"\n'
        'arg = ["a=@n_parameters", "b=@log_likelihood"]\n',
    )
    monkeypatch.chdir("lab")
    reports = json.loads(check("--json").stdout)["reports"]
    assert [(Path(each["file"]).name, each["laws"][0]["outcome"]) for each in reports] == [
        ("a.py", "waived"),
        ("c.py", "passed"),
    ]
    assert listed("draft.py") == []


@pytest.mark.parametrize(
    ("settings", "arguments", "message"),
    [
        (None, [], "theorems check ."),
        (None, ["jacknife", "a.py"], "Did you mean 'jackknife'"),
        (None, ["a.py::other"], "theorems check CONTRACT a.py::other"),
        (None, [".", "--python", "a.py"], "neither an interpreter nor an environment"),
        (None, [".", "--junit", "pom.xml"], "Choose another name"),
        ("path = ['.']", [], "Did you mean 'paths'"),
        ("timeout = '5'", [], "timeout must be a positive number"),
        ("ignore = ['aic.valeu']", [], "Did you mean 'aic.value'"),
        ("paths = [", [], "pyproject.toml"),
        ("targets = [{contract = 'aic'}]", [], "needs a contract and a target"),
    ],
)
def test_wrong_usage(settings, arguments, message):
    write("a.py", RIGHT)
    write("pom.xml", "<project/>")
    if settings:
        write("pyproject.toml", f"[tool.theorems]\n{settings}\n")
    result = check(*arguments)
    assert (result.exit_code, message in " ".join(result.output.split())) == (2, True)


def test_the_hook_is_given_only_the_users_own_python_files():
    files, exclude = (re.search(rf"{key}: (.*)", HOOKS)[1] for key in ("files", "exclude"))
    names = ["a.py", "lab/b.ipynb", "bootstrap", "vendor/a.py", "lab/tests/a.py", "setup.py"]
    assert [n for n in names if re.search(files, n) and not re.search(exclude, n)] == names[:2]


def test_the_flags_of_the_hooks_exist():
    entries = [line.split()[2:] for line in HOOKS.splitlines() if "entry:" in line]
    assert len(entries) == 2
    for command, flag in entries:
        assert any(flag in each.opts for each in main.commands[command].params)
