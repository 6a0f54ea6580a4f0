"""What is found in files as people write them, and what comes of checking it."""

import ast
import json
from dataclasses import replace

import pytest
from click.testing import CliRunner

from tests.conformance.discovery.cases import cases, save
from theorems.cli import main
from theorems.conformance.discovery import finding
from theorems.conformance.discovery.finding import candidates_in
from theorems.conformance.targets.lifting.feeding import lifts
from theorems.conformance.targets.source import SourceFile
from theorems.contracts import CONTRACTS
from theorems.contracts.signs import DEEDS, NEVER, Sign, deed
from theorems.syntax.nodes import number

CASES = {case.name: case for case in cases()}
# One for each way of lifting, with the text of the line that a fault must be reported at.
LIFTED = {
    "jack.py": "for x in xs",
    "plaquette.py": "for k in range(N)",
    "se_global.py": "bootstrap SE",
    "Untitled3.ipynb": "idx =",
    "gate.py": "for epoch",
    "orders.py": "bic =",
    "crossval_script.py": "for k in range(K)",
    "iris_knn.py": "knn.fit",
}


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_a_file_is_taken_for_what_it_is_with_or_without_its_fault(case, tmp_path):
    for text in filter(None, [case.text, case.faulty]):
        found = candidates_in(SourceFile.read(save(tmp_path, case.name, text)))
        assert sorted({each.contract for each in found}) == sorted(case.contracts)


def test_every_contract_has_signs_and_every_deed_is_in_one():
    signs = [sign for each in CONTRACTS.values() for sign in each.signs]
    terms = " ".join(f"{sign.needs} {sign.never} {sign.adds}" for sign in signs)
    used = {each for each in terms.replace("|", " ").replace("&", " ").split() if ":" not in each}
    assert {*used, *NEVER} == set(DEEDS)
    assert all(each.signs for each in CONTRACTS.values())


def test_a_new_contract_is_found_by_a_deed_of_its_own(tmp_path, monkeypatch):
    monkeypatch.setitem(DEEDS, "halves", None)  # so that it is removed afterwards

    @deed("/2")
    def halves(code):
        return any(number(node.right) == 2 for node in code.operations(ast.Div))

    new = replace(CONTRACTS["aic"], name="midrange", signs=(Sign("halves calls:max"),))
    monkeypatch.setattr(finding, "CONTRACTS", {new.name: new})
    text = "def f(x):\n    return (min(x) + max(x)) / 2\ndef g(x):\n    return max(x) / 20\n"
    (found,) = candidates_in(SourceFile.read(save(tmp_path, "a.py", text)))
    assert (found.contract, found.name) == ("midrange", "f")


def reports_on(folder, name, text, *flags):
    path = save(folder, name, text)
    result = CliRunner().invoke(main, ["check", *flags, str(path), "--json", "--timeout", "300"])
    return json.loads(result.stdout)["reports"], SourceFile.read(path)


@pytest.mark.corpus
@pytest.mark.parametrize(("name", "line"), LIFTED.items())
def test_a_script_conforms_and_its_fault_is_found_at_its_line(name, line, tmp_path):
    reports, _ = reports_on(tmp_path, name, CASES[name].text)
    assert {each["verdict"] for each in reports} == {"conforms"}
    reports, source = reports_on(tmp_path, name, CASES[name].faulty)
    (fault,) = (each for each in reports if each["verdict"] == "violates")
    assert line in source.cells[fault["cell"]].splitlines()[fault["line"] - 1]


@pytest.mark.corpus
def test_a_leak_in_a_notebook_is_shown_on_noise_in_place_of_its_table(tmp_path):
    (report,), _ = reports_on(tmp_path, "heart.ipynb", CASES["heart.ipynb"].faulty)
    assert (report["verdict"], report["cell"], report["line"]) == ("violates", 7, 2)


def test_a_number_that_may_suit_only_the_scripts_own_data_is_a_doubt(tmp_path):
    def doubt(text):
        source = SourceFile.read(save(tmp_path, "jack.py", text))
        (found,) = candidates_in(source)
        return lifts(CONTRACTS["jackknife"], source, found.excerpt)[0].doubts_failure

    text = CASES["jack.py"].text
    assert doubt(text) is None
    written_in = text.replace("sqrt((N - 1) / N", "sqrt(24 / 25")
    assert doubt(written_in) == "the 24 in line 10 may suit its own data only"


def test_variables_can_be_named_where_nothing_is_recognised(tmp_path):
    text = "import numpy as np\nv = np.load('v.npy')\nu = v.var() / (len(v) - 1)\n"
    flags = "jackknife", "--input", "v", "--output", "u"
    (report,), _ = reports_on(tmp_path, "a.py", text, *flags)
    assert report["verdict"] == "conforms"


def test_the_test_to_paste_for_a_script_repeats_the_options(tmp_path):
    flags = "bic", "--seed", "7"
    (report,), _ = reports_on(tmp_path, "orders.py", CASES["orders.py"].faulty, *flags)
    assert "'--seed', '7'" in report["laws"][0]["counterexample"]["test"]
