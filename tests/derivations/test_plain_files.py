"""The file format: what a text means, and what is said about one that means nothing."""

import re
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import theorems
from theorems.derivations.checking import Checker
from theorems.derivations.lowering.problem import lowered
from theorems.expressions.evaluate import evaluate
from theorems.expressions.printing import text

CLEAN = """\
# Shrinkage
assume 0 <= lambda <= 1
assume n != 0
lambda*(x - y)^2/n - z
  >= -z + 1/2
"""


def read(source):
    return [(step.place.line, lowered(step)) for step in Checker(source).source.steps]


def stated(source):
    steps = read(source)
    return [*map(text, steps[0][1].assumptions)], [(n, text(each.goal)) for n, each in steps]


def integers(source):
    return {v.name for _, problem in read(source) for v in problem.variables if v.integer}


def hints(source):
    return [note[6:] for note in Checker(source).notes if note.startswith("Hint: ")]


@pytest.mark.parametrize(
    "variant",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(" ", "\t"),
        CLEAN.replace(" ", "\u00a0").replace("x", "x\u200b").replace("assume n", "\fassume n"),
        CLEAN.replace("<=", "≤").replace(">=", "≥").replace("!=", "=\u0338"),
        CLEAN.replace("-", "−").replace("*", "·").replace("^2", "²").replace("1/2", "½"),
        CLEAN.replace("lambda*", "λ×").replace("x", "𝑥").replace("(", "（"),
        CLEAN.replace("^", "**").replace("\n", "  # so ≈ |x|\n").rstrip(),
    ],
)
def test_a_file_as_people_save_or_paste_it_reads_like_a_clean_one(variant):
    assert stated(variant) == stated(CLEAN)


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("-2^2", -4),
        ("2^3^2", 512),
        ("2^-1*4", 2),
        ("2*3^2 + 1", 19),
        ("8/4/2", 1),
        ("8/4*2", 4),
        ("1 - 2 - 3", -4),
        ("0.632 + 1e-12", Fraction(632 * 10**9 + 1, 10**12)),
        (".5 + 2.", Fraction(5, 2)),
        ("2⁻¹ + 10¹²", 10**12 + Fraction(1, 2)),
        ("0^0", 1),
        ("Sum(i, (i, 5, 2))", 0),
        ("Sum(j, (j, 1, i), (i, 1, 3))", 10),
        ("Sum(i*Sum(i, (i, 1, i)), (i, 1, 3))", 25),
        ("Max(1, 3, 2) + min(4, 5) + Rational(1, 2)", Fraction(15, 2)),
        ("Sum(\n  i,\n  (i, 1, 3),\n)", 6),
        ("(1 +\n 2)\n  + 3 -\n 4", 2),
    ],
)
def test_an_expression_has_its_usual_value(expression, value):
    ((_, step),) = read(f"{expression} = 0")
    assert evaluate(step.goal.left, {}) == value


def test_each_relation_is_a_step_with_its_own_line():
    assert stated("a == b < c\n\n  # why\n  <= d\ne\n!= f")[1] == [
        (1, "a = b"),
        (1, "b < c"),
        (4, "c <= d"),
        (6, "e != f"),
    ]


def test_a_plus_after_a_blank_line_starts_a_chain():
    assert stated("a = b\n\n# next\n+c = c")[1] == [(1, "a = b"), (4, "c = c")]
    assert stated("a = b\n# more\n+c")[1] == [(1, "a = b + c")]


def test_a_let_that_is_an_integer_anyway_may_be_declared_one():
    assert integers("integer m, n\nlet m = n - 1\nm = m") == {"n"}


def test_integers_are_found_once_lets_are_expanded():
    source = "integer a\nlet f(m, c) = c*Sum(x[j + s], (j, 1, m))\nf(n, b) = a + E + x[y[1]]"
    assert integers(source) == {"a", "n", "s", "y"}
    assert integers("Sum(x[i], (i, 1, 3)) = i") == set()


@pytest.mark.parametrize(
    ("source", "assumed"),
    [
        ("assume w[i] >= 0\nw[1] = 0", ["w[i] >= 0 for every i"]),
        ("assume 0 <= w[i] <= 1\nw[1] = 0", ["0 <= w[i] for every i", "w[i] <= 1 for every i"]),
        ("assume w[i] >= 0\nw[i] = 0", ["w[i] >= 0"]),
        ("assume w[i] >= 0\nassume i >= 1\nw[1] = 0", ["w[i] >= 0", "i >= 1"]),
        ("assume w[i] >= 0 for i in 1..n\nw[i] = 0", ["w[i] >= 0 for i in 1..n"]),
        ("w[1] = 0\nassume a > 0 and b > 0, c > 0", ["a > 0", "b > 0", "c > 0"]),
        ("assume n >= 1, w[i] > 0 for i in 1..n\n1 = 1", ["n >= 1", "w[i] > 0 for i in 1..n"]),
        (
            "assume Sum(w[i], (i, 1, n)) = 1 and w[i] > 0 for i in 1..n\n1 = 1",
            ["Sum(w[i], (i, 1, n)) = 1", "w[i] > 0 for i in 1..n"],
        ),
        (
            "assume u[i] > 0, v[j] > 0 for i in 1..n, j in 1..i\n1 = 1",
            ["u[i] > 0 for i in 1..n", "v[j] > 0 for i in 1..n, j in 1..i"],
        ),
        ("assume c > 0 for i in 1..n\n1 = 1", ["c > 0 for i in 1..n"]),
        ("assume 0 < w[i], for i = 1..n\n1 = 1", ["0 < w[i] for i in 1..n"]),
        ("assume n, w[i] > 0 for i in 1..n\n1 = 1", ["n > 0", "w[i] > 0 for i in 1..n"]),
        ("assume 0 < p, p < 1, 0 < a, a + b < 1\n1 = 1", ["0 < p", "p < 1", "0 < a", "a + b < 1"]),
        ("assume 0 < a and b < 1, 0 < c, 0 < d\n1 = 1", ["0 < a", "b < 1", "0 < c", "0 < d"]),
    ],
)
def test_an_index_in_an_assumption_is_for_every_value_unless_fixed(source, assumed):
    assert stated(source)[0] == assumed


def test_an_assumption_about_one_fixed_index_of_a_sum_gets_a_hint():
    (hint,) = hints("assume w[i] >= 0\nSum(w[i], (i, 1, n)) >= w[i]")
    assert hint.startswith("line 1: i is free on line 2")
    assert not hints("assume w[i] >= 0\nSum(w[i], (i, 1, n)) >= 0")


def test_a_plain_name_that_looks_like_more_gets_a_hint():
    euler, element = hints("E^a = log(E)\nSum(x_i, (i, 1, n)) = 0")
    assert euler.startswith("line 1: E is a plain name") and element.endswith("write x[i]")
    assert not hints("e^2 = x_i + Sum(y_j, (i, 1, n))")


def test_a_let_captures_nothing():
    source = "let f(k) = Sum(x[j]*x[k], (j, 1, 2))\nlet r = x[i]\nf(j) = Sum(r, (i, 1, 2))"
    step = read(source)[0][1].goal
    values = {"x": [1, 10, 100], "j": 3, "i": 3}
    assert (evaluate(step.left, values), evaluate(step.right, values)) == (1100, 200)
    (hint,) = hints(source)
    assert hint.startswith("line 2") and "let r(i) =" in hint


TOWER = "let f0(u) = u*u + 1\n" + "".join(f"let f{k + 1}(u) = f{k}(f{k}(u))\n" for k in range(30))
LADDER = "let a0 = x\n" + "".join(f"let a{k + 1} = a{k}\n" for k in range(2000))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("", "line 1: there is no step"),
        ("x\ny\n = y", "line 1: no step follows"),
        ("x\n = x\n y", "line 3: no step follows"),
        ("assume n > 0\n = 1", "line 2: this step has no expression above"),
        ("\nSum(x[i], (i, 1, n)\n = 1", r"line 2: a '\(' is not closed"),
        ("x = y)", r"line 1: this '\)' has no bracket"),
        ("x = 2x", r"line 1: an operator, such as \*, is missing between '2' and 'x'"),
        ("x =\n", "line 1: expected a number"),
        ("x\n  = y\n    - z\n  = w", "line 3: this could continue the line above"),
        ("|x| = x", r"write Abs\(x\)"),
        ("xᵢ = 1", r"write x\[i\]"),
        ("x.real = x", "unexpected character '.'"),
        ("exec('1') = 1", "unexpected character"),
        ("Sqrt(x) = x", "did you mean sqrt"),
        ("n(n + 1) = 1", r"n\*\(...\) for a product"),
        ("Sum(x[i], i, 1, n) = 1", "a sum is written"),
        ("Sum(x[i], (i, 1, oo)) = 1", "no infinity"),
        ("x[1] = 1\nx = 1", "line 2: x has no index here but one index on line 1"),
        ("let f(k) = k\nf = 1", "line 2: f takes one argument, not 0"),
        ("let f(k) = f(k - 1)\n1 = 1", "line 1: f is defined in terms of itself"),
        ("let a = b\nlet b = a\na = 1", "defined in terms of itself"),
        ("let a = 1\nlet a = 2\na = 1", "line 2: a is already defined, on line 1"),
        ("let h = n/2\ninteger h, n\nx[h] = 1", "line 2: h is a let"),
        ("assume n\n1 = 1", "line 1: expected a relation"),
        ("assume 1 <= i, j <= n\n1 = 1", "line 1: .* can be read in two ways"),
        ("assume 0 < a, b, c < 1\n1 = 1", "line 1: .* can be read in two ways"),
        ("f(x) = 1", "f is not a function: .* declare function f"),
        ("assume 0,5 < p\np > 0", "line 1: 0,5 may be one number or two"),
        ("4!=25", "factorial or an inequality"),
        ("(n + 1)!= n", "factorial or an inequality"),
        ("(a - b)^2\n= a^2 + b^2\n- 2*a*b\n= (b - a)^2", "line 3: this could continue"),
        ("(a - b)^2\n= a^2 + b^2\n-2*a*b\n= (b - a)^2", "line 3: this could continue"),
        ("x = a^2\n- 2*a*b = y", "line 2: this could continue"),
        (r"\frac{a}{b} = c", "for LaTeX, end the file's name in .tex"),
        ("vector u\nu*u = 1", "line 2: in u.u, a vector cannot be multiplied by a vector"),
        ("use jackknife.maen\n1 = 1", "line 1: unknown claim .* 'jackknife.mean'"),
        ("[a + b]^2 = 1", "square brackets are only for"),
        ("a =< b", "write <="),
        ("7^7^77 = 1", "an exponent may be at most"),
        ("1e999999999 = 1", "at most 1,000 digits"),
        ("(" * 500 + "x" + ")" * 500 + " = x", "nested more than 50 deep"),
        ("x" + "/x" * 2000 + " = x", "nested more than 50 deep"),
        ("x" + "+x" * 6000 + " = x", "more than 5,000 parts"),
        (
            "assume x[" + ",".join(f"i{k}" for k in range(999)) + "] > 0\n1 = 1",
            "at most 50 indices",
        ),
        (TOWER + "f30(x) = x", "with its lets written out"),
        (LADDER + "a2000 = x", "with its lets written out"),
        ("#" * 200_001, "past the limit of 200,000 characters"),
    ],
    ids=lambda value: value[:30],
)
def test_a_malformed_text_is_refused_with_its_line_and_cause(source, message):
    with pytest.raises(theorems.UsageError, match=message):
        theorems.derive(source)


PIECES = [
    *[
        "x",
        "y",
        "n",
        "i",
        "f",
        "0",
        "1",
        "2",
        "0.5",
        "1e3",
        "+",
        "-",
        "*",
        "/",
        "^",
        "(",
        ")",
        "[",
        "]",
        ",",
        "=",
        "<=",
        ">",
        "!=",
        "..",
        "#",
        "²",
        "−",
        "\\",
        "Sum(",
        "sqrt(",
        "log(",
    ],
    *[
        "binomial(",
        "factorial(",
        "Max(",
        "x[i]",
        "f(i)",
        "(i,1,n)",
        "assume",
        "let",
        "integer",
        "for",
        "in",
        "and",
    ],
    *["\n", "\n = ", "\nassume ", "\nlet f(i) = ", " for i in 1..n"],
]
SOUND = [
    "assume",
    "n",
    ">=",
    "1",
    "\n",
    "let",
    "f(i)",
    "=",
    "x[i]",
    "/",
    "n",
    "\n",
    "Sum(",
    "f(i)",
    ",",
    "(i,1,n)",
    ")",
    "\n",
    "<=",
    "sqrt(",
    "y",
    ")",
    "+",
    "2",
]


@st.composite
def damaged(draw):
    words = list(SOUND)
    for _ in range(draw(st.integers(1, 2))):
        at = draw(st.integers(0, len(words) - 1))
        words[at : at + draw(st.integers(0, 1))] = draw(
            st.lists(st.sampled_from(PIECES), max_size=2)
        )
    return " ".join(words)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.text() | st.lists(st.sampled_from(PIECES)).map(" ".join) | damaged())
def test_any_text_gives_a_report_or_a_message_with_a_line(source):
    try:
        steps = theorems.derive(source, timeout=0.2).steps
        assert steps and not any("fault" in note for step in steps for note in step.notes)
    except theorems.UsageError as error:
        assert re.match(r"line \d+: ", str(error))
