"""Coq checks the export. `tox -e coq` runs this; its name keeps `pytest` off it.

It needs coqc, coq_makefile and make. The checker is built once, with the headline claims.
"""

import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.headlines import HEADLINES
from tests.kernel.random_terms import a, b, i, n, x
from tests.replay.samples import hostile_names, random_steps, spellings
from theorems.cli.export import BUILD
from theorems.formulas.notation import absolute, equal, step
from theorems.kernel import rules
from theorems.kernel.terms import Derivative, Sum, lift
from theorems.replay.project import Entry, export

# What the standard library assumes to construct the reals, and classical logic.
STANDARD = {"sig_forall_dec", "sig_not_dec", "functional_extensionality_dep", "classic"}


@pytest.fixture(scope="module")
def headlines(tmp_path_factory):
    """The folder in which they are built, and their names in Coq."""
    folder = tmp_path_factory.mktemp("coq")
    return folder, replay(folder, *HEADLINES)


@pytest.fixture
def folder(headlines, tmp_path):
    """A copy, with the dates that tell `make` what is built already."""
    return shutil.copytree(headlines[0], tmp_path / "coq")


def run(command, folder):
    done = subprocess.run(command, shell=True, cwd=folder, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


def build(folder):
    code, output = run(BUILD, folder)
    assert code == 0, output[-3000:]


def coqc(folder, text):
    (folder / "Trial.v").write_text(text, encoding="utf-8")
    return run("coqc -Q . LearningTheorems Trial.v", folder)


def replay(folder, *patterns):
    """Export and build as a user would, and ask Coq what the theorems rest on."""
    done = subprocess.run(
        [sys.executable, "-m", "theorems", "export", folder, *patterns],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    names = re.findall(r"^written +\S+ +(\S+)$", done.stdout, re.M)
    build(folder)
    modules = " ".join({name.partition(".")[0] for name in names})
    code, output = coqc(
        folder,
        f"From LearningTheorems Require {modules}.\n"
        f"Definition all := ({', '.join(names)}).\nPrint Assumptions all.",
    )
    assert code == 0, output
    assert set(re.findall(r"^\S*\.(\w+)", output, re.M)) == STANDARD, output
    return names


def test_the_laws_and_the_headline_claims(headlines):
    assert len(headlines[1]) == len(HEADLINES)


@pytest.mark.skipif(os.environ.get("REPLAY") == "headlines", reason="REPLAY=headlines")
def test_the_whole_catalogue(folder):
    from theorems import catalogue

    assert len(replay(folder)) == sum(bool(claim.proof) for claim in catalogue().values())


def test_random_steps_and_awkward_names(folder):
    export(folder, [*random_steps(4), *spellings(), *hostile_names()])
    build(folder)


@pytest.mark.parametrize(
    ("file", "forgeries"),
    [
        (
            "steps/JackknifeSteps.v",
            {
                "a number": (r":= number \(-1 # 1\)", ":= number (-2 # 1)"),
                "a step left out": (r":= cut (step\d+) step\d+", r":= \1"),
            },
        ),
        ("Jackknife.v", {"a weaker hypothesis": (r"n >= 2 ->", "n >= 1 ->")}),
    ],
)
def test_tampering_is_refused(folder, file, forgeries):
    text = (folder / file).read_text(encoding="utf-8")
    assert coqc(folder, text)[0] == 0
    for name, (pattern, forged) in forgeries.items():
        code, output = coqc(folder, re.sub(pattern, forged, text))
        assert code == 1 and "expected to have type" in output, name


def forged(rule, *arguments):
    """What the rule would give if the kernel had lost its checks."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(rules, "_require", lambda condition, reason: None)
        patch.setattr(rules, "cleared", lambda leftover, denominators: None)
        return rule(*arguments)


KINK = equal(Derivative(absolute(a), a, lift(0)), 2 * step(0) - 1)


@pytest.mark.parametrize(
    "make",
    [
        lambda: forged(rules.combine, equal(a / a, 1)),
        lambda: forged(rules.combine, a >= 0, [(-1, rules.assume(-a >= 0))]),
        lambda: forged(rules.constant_sum, Sum(x[i], i, lift(1), n)),
        lambda: forged(rules.establish, [], b > 0, [rules.assume(b > 0)]),
        lambda: forged(rules.establish, [], KINK, [rules.combine(KINK)]),
    ],
    ids=["a/a", "a negative weight", "a summand that varies", "a hidden hypothesis", "a kink"],
)
def test_a_fault_in_the_kernel_is_refused(folder, make):
    export(folder, [Entry("false", [make()])])
    code, output = run(BUILD, folder)
    assert code != 0
    assert '"true = true" while it is expected' in " ".join(output.split())
