import json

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
