import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from theorems.cli import main

TRUE = "assume n >= 1\nSum(x[i]/n, (i, 1, n))\n  = Sum(x[i], (i, 1, n))/n\n"
FALSE = "integer n\nassume n >= 1\n(n - 1)/(n - 1)\n  = 1\n"
EMPTY = "assume n >= 2\nassume n <= 1\nn = 0\n"


@pytest.fixture
def run(tmp_path):
    def run(content, *options):
        path = tmp_path / "steps.txt"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return CliRunner().invoke(main, ["derive", str(path), "--timeout", "600", *options])

    return run


@pytest.mark.parametrize(("text", "code"), [(TRUE, 0), (FALSE, 1), ("x +", 2), (EMPTY, 3)])
def test_exit_codes(run, text, code):
    assert run(text).exit_code == code


def test_a_refuted_step_shows_line_values_sides_and_repair(run):
    assert [" ".join(line.split()) for line in run(FALSE).output.splitlines()] == [
        "Integers: n",
        "",
        "line 4 refuted = 1",
        "at n = 1",
        "left side: undefined",
        "right side: 1",
        "(n - 1)/(n - 1) divides by zero",
        "it is proved if you add: assume n >= 2",
        "",
        "0 proved, 1 refuted, 0 undecided.",
    ]


def test_json_is_all_of_standard_output(run):
    report = json.loads(run("assume a > 0\na = a", "--json").stdout)
    (step,), (declaration,) = report["steps"], report["declarations"]
    assert report["format"] == 1 and declaration["reading"] == "assume a > 0"
    assert (step["line"], step["outcome"], step["witness"]) == (2, "proved", None)
    assert "No values satisfy the assumptions" in run(EMPTY, "--json").output


def test_a_file_from_windows_gives_the_same_output(run):
    saved = TRUE.replace("\n", "\r\n").replace("  ", "\t").replace(">=", "≥").encode("utf-8-sig")
    assert run(saved).output == run(TRUE).output


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"x\n = x # caf\xe9", "line 2"),
        (TRUE.encode("utf-16"), "save it as UTF-8"),
        (b"#" * 900_000, "longer than the limit"),
        (b"x = \x1b[2J", r"line 1: unexpected character '\x1b'"),
    ],
    ids=["latin-1", "utf-16", "long", "escape"],
)
def test_a_file_that_cannot_be_read_gets_a_message(run, content, message):
    result = run(content)
    assert result.exit_code == 2 and message in result.output and "\x1b" not in result.output


def test_a_missing_file_is_wrong_usage(tmp_path):
    assert CliRunner().invoke(main, ["derive", str(tmp_path / "none.txt")]).exit_code == 2


def test_standard_input():
    result = CliRunner().invoke(main, ["derive", "-", "--timeout", "600"], input=TRUE)
    assert result.exit_code == 0


DOCUMENT = "\\[ 2x = x + x \\]\n\\[ 2x = x \\text{ (<script>) } \\]\n\\[ <b> x \\approx y \\]\n"


def derive(*arguments):
    return CliRunner().invoke(main, ["derive", "--timeout", "600", *map(str, arguments)])


@pytest.fixture
def notes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("notes.tex").write_text(DOCUMENT)
    return "notes.tex"


def test_a_document_is_reported_by_file_and_line(notes):
    result = derive(notes)
    assert result.exit_code == 3 and "notes.tex:2: gap" in result.output
    assert derive(notes, "--allow-undecided").exit_code == 0
    assert derive(notes, "--strict", "--allow-undecided").exit_code == 1


def test_a_plain_file_stays_one_under_any_name(notes):
    Path("plain.md").write_text(FALSE)
    steps = json.loads(derive("plain.md", notes, "--json").stdout)["steps"]
    assert [(s["file"], s["outcome"]) for s in steps[:2]] == [
        ("plain.md", "refuted"),
        ("notes.tex", "proved"),
    ]


def test_the_page_is_typeset_and_its_text_stays_text(notes):
    for _ in range(2):
        assert derive(notes, "--html", "page.html").exit_code == 3
    page = Path("page.html").read_text(encoding="utf-8")
    assert "<math" in page and "&lt;b&gt;" in page and "<script" not in page
    Path("page.html").write_text("Somebody's own page")
    assert derive(notes, "--html", "page.html").exit_code == 2


def test_the_log_has_what_is_not_proved(notes):
    derive(notes, "--sarif", "log.sarif")
    first, *_ = json.loads(Path("log.sarif").read_text())["runs"][0]["results"]
    assert (first["ruleId"], first["level"]) == ("gap", "warning")
    assert first["locations"][0]["physicalLocation"]["region"] == {"startLine": 2}


def test_the_proved_steps_are_exported(notes):
    derive(notes, "--export", "coq")
    exported = "".join(path.read_text(encoding="utf-8") for path in Path("coq").glob("*.v"))
    assert "line_1" in exported and "line_2" not in exported


@pytest.mark.parametrize("claim", ["jackknife.mean", "duckling.shared-predicates"])
def test_a_claim_as_it_is_shown_reads_back_and_is_proved(notes, claim):
    shown = CliRunner().invoke(main, ["show", claim, "--latex"]).output
    Path(notes).write_text(shown, encoding="utf-8")
    assert derive(notes, "--strict").exit_code == 0
    Path(notes).write_text(shown.replace("\\[ ", "\\[ 1 + "), encoding="utf-8")
    assert derive(notes, "--strict").exit_code == 1
