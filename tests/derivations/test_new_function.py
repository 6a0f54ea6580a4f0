"""A new function is its signature, its axioms with its domain and slope, and one row of the table.

The sine and the cosine are added to a copy of the package, in those places and no others.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import theorems

pytestmark = pytest.mark.corpus

KERNEL = """
SIGNATURES |= {"sin": "r", "cos": "r"}
"""
AXIOMS = """
sin, cos = partial(apply, "sin"), partial(apply, "cos")
_AXIOMS |= {
    "sin-zero": (equal(sin(0), 0),),
    "sin-odd": (equal(sin(-a), -sin(a)),),
    "sin-sum": (equal(sin(a + b), sin(a) * cos(b) + cos(a) * sin(b)),),
    "cos-square": (equal(cos(a) ** 2, 1 - sin(a) ** 2),),
    "sin-at-most-one": (sin(a) <= 1,),
    "sin-increasing": (a >= -1, a < b, b <= 1, sin(a) < sin(b)),
}
_CALCULUS |= {
    "sin": Calculus(_everywhere, lambda u: [Slope(cos(u), [])]),
    "cos": Calculus(_everywhere, lambda u: [Slope(-sin(u), [])]),
}
"""
ROWS = r"""
    "sin": Function(
        ("sin",),
        r"\sin\left({}\right)",
        lambda sympy, x: sympy.sin(x),
        exact=_rational_only_at(ZERO, ZERO),
        interval=intervals.widened(lambda iv, x: iv.sin(x)),
        irrational=True,
    ),
    "cos": Function(
        ("cos",),
        r"\cos\left({}\right)",
        lambda sympy, x: sympy.cos(x),
        exact=_rational_only_at(ZERO, ONE),
        interval=intervals.widened(lambda iv, x: iv.cos(x)),
        irrational=True,
    ),
"""

STEPS = {
    "sin(x - x) = 0": "proved",
    "sin(x) + sin(-x) = 0": "proved",
    "sin(2*x) = 2*sin(x)*cos(x)": "proved",
    "Sum(sin(x[i])^2 + cos(x[i])^2, (i, 1, 3)) = 3": "proved",
    "assume n >= 0\nSum(sin(x[i]), (i, 1, n)) <= n": "proved",
    "assume 0 < x < 1\nsin(x) > 0": "proved",
    "diff(sin(x^2), x) = 2*x*cos(x^2)": "proved",
    "diff(sin(x^2), x) = cos(x^2)": "refuted",
    "sin(x + y) = sin(x) + sin(y)": "refuted",
    "assume a = sin(1)\na > 1": "refuted",
    r"$$\sin^2 x + \cos^2 x = 1$$": "proved",
    r"$$\frac{d}{dx} \sin(3x) = 3 cos(3x)$$": "proved",
    r"$$2 \sin x = \sin(2x)$$": "refuted",
}
SCRIPT = """
import json, sys, sympy, theorems

found = {}
for text in json.load(sys.stdin):
    (step,) = theorems.derive(text, format="latex" if "$" in text else "plain", strict=True).steps
    found[text] = step.outcome
x = sympy.Symbol("x", real=True)
true, false = (theorems.prove(sympy.sin(x) <= bound) for bound in (1, 0))
stated = theorems.claim("sine", "A bound", sympy.sin(x) <= 1).claim.statement
print(json.dumps({
    "steps": found,
    "sympy": [true.outcome, false.outcome, str(stated.to_sympy())],
    "printed": [true.reading, true._repr_latex_()],
    "witness": [dict(false.witness.values), false.witness.left],
}))
"""


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    folder = tmp_path_factory.mktemp("with_sine")
    package = shutil.copytree(Path(theorems.__file__).parent, folder / "theorems")
    for name, added in (("terms", KERNEL), ("axioms", AXIOMS)):
        with (package / "kernel" / f"{name}.py").open("a", encoding="utf-8") as file:
            file.write(added)
    table = package / "expressions" / "functions.py"
    source = table.read_text(encoding="utf-8")
    table.write_text(source.replace("FUNCTIONS = {", "FUNCTIONS = {" + ROWS, 1), encoding="utf-8")

    def run(*arguments, given=""):
        command = [sys.executable, *arguments]
        return subprocess.run(command, input=given, cwd=folder, capture_output=True, text=True)

    return run


def test_it_is_read_printed_evaluated_and_decided(python):
    done = python("-c", SCRIPT, given=json.dumps([*STEPS]))
    assert done.returncode == 0, done.stderr
    found = json.loads(done.stdout)
    assert found["steps"] == STEPS
    assert found["sympy"] == ["proved", "refuted", "sin(x) <= 1"]
    plain, typeset = found["printed"]
    assert plain == "sin(x) <= 1" and r"\sin\left(x\right) \leq 1" in typeset
    assert found["witness"] == [{"x": "1"}, "0.841470984808..."]


@pytest.mark.parametrize(
    ("step", "refusal"),
    [
        ("sin(x) = sin(x)", "does not know sin"),
        ("sin(x) <= 1", "no proof of the axiom sin_at_most_one"),
        ("x^2 >= 0", ""),
    ],
)
def test_the_export_refuses_just_the_proofs_that_coq_lacks_it_for(python, tmp_path, step, refusal):
    done = python("-m", "theorems", "derive", "-", "--export", tmp_path / "coq", given=step)
    assert (done.returncode, (tmp_path / "coq").exists()) == ((2, False) if refusal else (0, True))
    assert refusal in done.stderr
