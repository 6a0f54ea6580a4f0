"""LaTeX, Markdown and notebooks: how they are read, and what each step then gets.

In `documents/`, a line of `%%%` parts one case from the next, and each step ends in its
model-labelled truth. A `context` step is true by a fact in the prose.
"""

import json
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import theorems
from theorems.derivations import deciding
from theorems.derivations.checking import Checker
from theorems.derivations.limits import NotUnderstood
from theorems.derivations.lowering.problem import lowered
from theorems.derivations.parsing.latex.steps import parse_document
from theorems.derivations.report import details

CASES = [
    pytest.param(path, case, id=f"{path.name}-{number}")
    for path in sorted((Path(__file__).parent / "documents").iterdir())
    for number, case in enumerate(path.read_text(encoding="utf-8").split("%%%\n"))
]
DECLARED = {"true": {"proved"}, "false": {"refuted"}}
UNDECLARED = {"true": {"proved", "conditional"}, "false": {"gap", "refuted"}, "context": {"gap"}}


@pytest.mark.corpus
@pytest.mark.parametrize(("path", "case"), CASES)
def test_each_step_gets_the_right_verdict(path, case, without_advice):
    strict, language = path.stem != "undeclared", "markdown" if path.suffix == ".md" else "latex"
    steps = theorems.derive(case, format=language, strict=strict, timeout=600).steps
    marks = (re.search(r"% (true|false|context)$", line) for line in case.split("\n"))
    truths = {line: mark[1] for line, mark in enumerate(marks, start=1) if mark}
    assert [step.line for step in steps] == [*truths]
    allowed = DECLARED if strict else UNDECLARED
    assert [(s.line, s.outcome) for s in steps if s.outcome not in allowed[truths[s.line]]] == []


def only(text, **options):
    (step,) = theorems.derive(text, format="latex", timeout=600, **options).steps
    return step


def readings(text, language="latex"):
    return [str(step.relation or step.problem) for step in parse_document(text, language).steps]


@pytest.mark.corpus
@pytest.mark.parametrize(
    ("formula", "lenient", "strict"),
    [
        (r"(a + b)^2 = a^2 + 2ab + b^2", "proved", "proved"),
        (r"\frac{ab}{a} = b", "conditional", "refuted"),
        (r"(1 - 1/n)^n \le e^{-1}", "conditional", "refuted"),
        (r"\sum_{i=1}^n 1 = n", "conditional", "refuted"),
        (r"\mathbb{E}[aX] = a\mathbb{E}[X]", "conditional", "undecided"),
        (r"(a + b)^2 = a^2 + b^2", "gap", "refuted"),
        (r"\frac13 + \frac13 = \frac26", "refuted", "refuted"),
        (r"\frac13 = 0.333", "gap", "refuted"),
        (r"\frac{1}{a - a} = 2", "gap", "refuted"),
        (r"2x + 1 \approx 2x", "unread", "unread"),
        (r"2x \stackrel{d}{=} 2x", "unread", "unread"),
        (r"\int_0^1 x\,dx = 1", "unread", "unread"),
        (r"\frac{dy}{dx} = 0", "unread", "unread"),
        (r"\sqrt{x^2} = x \quad \text{for } x > 0", "proved", "proved"),
        (r"x > 0 \quad\text{or}\quad |x| = -x", "proved", "proved"),
        (r"\frac{a}{2e^b} = a/2e^b", "undecided", "undecided"),
        (r"2\pi > 6.2831", "undecided", "undecided"),
        (r"2\pi > 6.3", "gap", "refuted"),
        (r"\log(x / \sqrt{2\pi}) = \log(x) - \log(2\pi)", "gap", "refuted"),
        (r"2 abs(x) = 2|x|", "proved", "proved"),
        (r"\Gamma(x + 1) = x\Gamma(x)", "undecided", "undecided"),
    ],
)
def test_outcomes(formula, lenient, strict):
    assert only(f"$${formula}$$").outcome == lenient
    assert only(f"$${formula}$$", strict=True).outcome == strict


def test_a_conditional_step_lists_only_what_it_uses():
    assert only(r"\[ \frac{1}{c} \sum_{i=1}^n c x_i = \sum_{i=1}^n x_i \]").needs == ("c != 0",)
    (need,) = only("With $b > 0$ and $c > 0$,\n\\[ |b| = b \\]").needs
    assert need == "b > 0, as at line 1"


def test_a_gap_says_what_it_would_need_and_what_small_change_closes_it():
    step = only(r"\[ \sum_{k=1}^K w_k (m_k + c) = c + \sum_{k=1}^K w_k m_k \]")
    assert step.needs == ("Sum(w[i], (i, 1, K)) = 1",)
    step = only(r"\[ (\alpha - b)^2 = \alpha^2 + 2 \alpha b + b^2 \]")
    assert r"it is proved with - for the + before 2 \alpha b" in details(step)


def test_what_follows_an_arrow_is_checked_given_what_precedes_it():
    text = r"\[ 2x + 2 = 6 \implies 3x = 6 \implies 2x = 6 \]"
    steps = theorems.derive(text, format="latex").steps
    assert [step.outcome for step in steps] == ["gap", "proved", "gap"]


@pytest.mark.corpus
def test_independence_reaches_only_what_is_declared_independent():
    def outcome(declarations, formula):
        comments = "".join(f"% {each}\n" for each in declarations.split("; "))
        return only(f"{comments}$${formula}$$", strict=True).outcome

    three = "E[XYZ] = E[X] E[Y] E[Z]"
    assert outcome("independent X, Y, Z", three) == "proved"
    assert outcome("independent X, Y; random Z", "E[XZ] = E[X] E[Z]") == "refuted"
    assert outcome("independent X_i", "E[X_1^2] = E[X_2^2]") == "refuted"
    assert outcome("iid X_i", "E[X_i X_j] = E[X_i] E[X_j]") == "refuted"
    assert outcome(r"iid X_i; assume i \ne j", "E[X_i X_j] = E[X_i]^2") == "proved"


@pytest.mark.corpus
@pytest.mark.parametrize(
    "text",
    [
        "% independent X, Y\n% independent Y, Z\n% independent X, Z\n$$E[XYZ] = E[X] E[Y] E[Z]$$",
        "% iid X_1, \\dots, X_n\n% assume n \\ge 1\n$$E[X_{n+1}] = E[X_1]$$",
        "% independent X, Y\n$$E[(X + Y)^2]^0 E|X - Y| = E|X - Y| E[X Y] / (E[X] E[Y])$$",
        "$X \\sim N(0, 1)$ $$E[X^4] = 3$$",
        "% assume \\det A > x\n$$x^2 < 0$$",
    ],
)
def test_no_verdict_rests_on_what_could_not_be_used(text, monkeypatch):
    monkeypatch.setattr(deciding, "ROUNDS", deciding.ROUNDS[:2])
    assert only(text, strict=True).outcome == "undecided"


def test_a_declaration_ends_at_reset_or_when_it_is_declared_again():
    step = "\\[ 2c = 4 \\]\n"
    text = f"% let c = 2\n{step}% let c = 3\n{step}% skip\n{step}% reset\n{step}"
    report = theorems.derive(text, format="latex")
    assert [s.outcome for s in report.steps] == ["proved", "gap", "gap"]
    assert [d["reading"] for d in report.to_json()["declarations"]] == ["let c = 2", "let c = 3"]


def test_what_is_assumed_of_a_let_holds_where_its_body_is_written_out():
    assert only("% let S = a + b\n% assume S > 1\n\\[ a + b > 0 \\]", strict=True)


def test_e_is_a_name_where_an_assumption_is_about_it():
    assert only("\\[ 1/e < 0.4 \\]", strict=True)
    assert only("% assume 0 < e < 1\n\\[ 1/e > 1 \\]", strict=True)


@pytest.mark.corpus
@pytest.mark.parametrize(
    ("lead", "outcome"),
    [
        ("In the case $a = 2b$ all is well. In general,", "conditional"),
        ("Consider the case where $a = 2b$.", "conditional"),
        ("Let $c > 0$. It is simpler for $a = 2b$.", "conditional"),
        ("Let $a = 2b$ in this special case.", "conditional"),
        ("Im Fall $a = 2b$ gilt", "conditional"),
        ("Suppose that $$a = 2b$$ Then", "conditional"),
        ("If $a = 3b$ it fails, but if $a = 2b$ then", "conditional"),
        (r"If $a = 2b$ all is well. \section{In general}", "gap"),
        ("If in doubt, ask. Let $c = 3b$ and $a = 2b$.", "proved"),
        ("In this case $a := 2b$.", "proved"),
        ("If $b$ is known, we define $$a = 2b$$", "proved"),
    ],
)
def test_a_special_case_is_a_condition_and_no_definition(lead, outcome):
    step = only(f"{lead} $$(a + b)^2 = 9b^2$$")
    assert step.outcome == outcome
    assert outcome != "conditional" or step.needs == ("a = 2b (line 1)",)


@pytest.mark.corpus
@pytest.mark.parametrize(
    ("formula", "outcome"),
    [
        (r"d(xy) = x\,dy + y\,dx", "unread"),
        (r"d(xy) = y\,dx", "unread"),
        (r"d\log x = x^{-1} d^1x", "unread"),
        (r"\mathrm{d}(x + y) = (x + y)\mathrm{d}", "unread"),
        (r"d(uv) = u\,d(v) + v\,d(u)", "undecided"),
        (r"d(x + y) = xd + dy", "proved"),
        (r"\frac{dx}{2} + \frac{x}{2} d = dx", "proved"),
        (r"\frac{d}{dx} x^2 = 2x", "proved"),
    ],
)
def test_an_italic_d_is_a_factor_only_where_it_is_also_a_number(formula, outcome):
    assert only(f"$${formula}$$", strict=True).outcome == outcome


@pytest.mark.corpus
@pytest.mark.parametrize(
    ("formula", "outcome"),
    [
        (r"\sum_i \sum_j x_i y_j = \sum_j y_j \sum_i x_i", "proved"),
        (r"\sum_i x_i + \sum_j y_j = \sum_k (x_k + y_k)", "proved"),
        (r"\sum_i \sum_j \delta_{ij} x_i = \sum_i x_i", "proved"),
        (r"\sum_{i=1}^n x_i = \sum_j x_j", "proved"),
        (r"\sum_{i=0}^n x_i = \sum_j x_j", "conditional"),
        (r"\sum_{i=1}^{n-1} x_i = \sum_j x_j", "conditional"),
        (r"\sum_{i=1}^{n-1} x_i = \sum_i x_i", "conditional"),
        (r"\sum_{i=1}^{n-1} x_i + \sum_{k=1}^n y_k = \sum_j x_j + \sum_{k=1}^n y_k", "gap"),
        (r"\sum_i (x_i + 1) - \sum_j (y_j + 1) = \sum_i x_i - \sum_j y_j", "undecided"),
        (r"\sum_{i=1}^n \sum_j x_i = n \sum_{i=1}^n x_i", "undecided"),
        (r"\sum_i \sum_j x_i y_j = \sum_i x_i + \sum_j y_j", "gap"),
    ],
)
def test_sums_without_limits_share_a_range_only_where_their_indices_show_it(formula, outcome):
    assert only(f"$${formula}$$").outcome == outcome


@pytest.mark.corpus
@pytest.mark.parametrize(
    ("declarations", "formula", "outcome"),
    [
        ("random X, X_i", "E[X_1 | X] = X_1", "refuted"),
        ("random X, X_i", "E[X X_1 | X] = X E[X_1 | X]", "proved"),
        ("random X", "E[X X_i | X] = X X_i", "refuted"),
        ("random X_i", "E[X_1 | X] = X_1", "proved"),
        ("independent X, Y; random X_i", "E[X_1 Y] = E[X_1] E[Y]", "refuted"),
        ("independent X, Y; random X_i", "E[X_1] + E[X Y] = E[X_1] + E[X] E[Y]", "proved"),
        ("iid X_i; random X", "E[X] + E[X_1] = E[X] + E[X_2]", "proved"),
    ],
)
def test_a_variable_and_a_family_of_one_name_are_unrelated(declarations, formula, outcome):
    comments = "".join(f"% {each}\n" for each in declarations.split("; "))
    assert only(f"{comments}$${formula}$$", strict=True).outcome == outcome


@pytest.mark.corpus
@pytest.mark.parametrize(
    "text",
    [
        r"$$\sum_{i=1}^n x_i = \sum_{i=n}^1 x_i$$",
        r"$$(1 - n)! = n$$",
        r"$$\sqrt{x} + \sqrt{-x} = x$$",
        r"$$\sum_{i=k}^n x_i = \sum_{i=n}^k x_i$$",
        r"Here $n < 2$. $$\sum_{i=1}^n x_i = n x_1$$",
    ],
)
def test_conditions_never_force_a_value(text):
    assert only(text).outcome == "gap"


def test_comments_in_prose_declare_nothing():
    text = "% let us see\n% random thoughts on this\n% use this later\n\\[ 2x = x + x \\]"
    source = parse_document(text, "latex")
    assert (source.declarations, source.warnings) == ((), ())


def test_an_unknown_citation_is_refused():
    with pytest.raises(theorems.UsageError, match=r"line 1: unknown claim"):
        only("% use jackknife.maen\n\\[ 2 = 2 \\]")


MARKDOWN = "# Title\n\n$5 or $6\n\n```r\nx$a = y$b\n```\n\n$$\n(a + b) c\n= a c + b c\n$$\n"


@pytest.mark.parametrize(
    "variant",
    [
        MARKDOWN,
        "\ufeff" + MARKDOWN.replace("\n", "\r\n"),
        MARKDOWN.replace("\n", "\r"),
        MARKDOWN.replace(" + ", "\u00a0+\u200b\t"),
        MARKDOWN.replace("$$\n(", "```math\n(").replace("c\n$$", "c\n```"),
        MARKDOWN.replace("$$\n(", "\\\\[\n(").replace("c\n$$", "c\n\\\\]"),
        MARKDOWN.replace("\n", "\n> ").replace("c\n> $$", "c\n> $$ {#eq-label}"),
    ],
)
def test_markdown_as_people_save_it_reads_like_the_clean_one(variant):
    (step,) = parse_document(variant, "markdown").steps
    assert (step.place.line, str(step.relation)) == (11, "(a + b)*c = a*c + b*c")


def test_a_notebook_counts_all_cells_and_runs_none():
    cells = [
        {"cell_type": "code", "source": ["raise SystemExit('$$1 = 2$$')"], "metadata": {}},
        {"cell_type": "markdown", "source": ["So\n", "$$1 + 1 = 2$$"], "metadata": {}},
    ]
    text = json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 2})
    (step,) = theorems.derive(text, format="notebook").steps
    assert (step.cell, step.line, step.outcome) == (2, 2, "proved")


def test_what_is_not_typeset_is_not_read():
    hidden = "% $$1 = 2$$\n\\begin{verbatim}$$1 = 2$$\\end{verbatim}\\iffalse $$1 = 2$$ \\fi\n"
    assert readings(hidden + "$$1 = 1$$\\end{document}$$1 = 2$$") == ["1 = 1"]


def test_input_stays_within_the_folder(tmp_path):
    folder = tmp_path / "notes"
    folder.mkdir()
    (tmp_path / "outside.tex").write_text("$$1 = 2$$")
    (folder / "part.tex").write_text("\n$$2 = 2$$")
    (folder / "loop.tex").write_text(r"\input{loop}")
    (folder / "link.tex").symlink_to(tmp_path / "outside.tex")
    (step,) = Checker(r"\input{part}", "latex", folder / "main.tex").source.steps
    assert str(step.place) == f"{folder / 'part.tex'}:2"
    for name in ("../outside", "link", tmp_path / "outside", "loop"):
        with pytest.raises(theorems.UsageError, match=r"outside the document|inputs itself"):
            Checker(rf"\input{{{name}}}", "latex", folder / "main.tex")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (r"\def\a{\a}$$\a = 1$$", "never stops expanding"),
        (r"\newcommand\a[1]{\a{#1#1}}$$\a x = 1$$", "never stops expanding"),
        ("x " * 600_000, "past the limit of 1,000,000"),
        ("% integer " + ", ".join(f"a_{{{k}}}" for k in range(501)) + "\n% integer b", "in force"),
        ("No formula.", "no step"),
    ],
    ids=["loop", "doubling", "long", "declarations", "empty"],
)
def test_a_document_past_a_limit_is_refused(text, message):
    with pytest.raises(theorems.UsageError, match=message):
        theorems.derive(text, format="latex")


@pytest.mark.parametrize(
    "formula",
    [
        "(" * 400 + "x" + ")" * 400,
        r"\frac{1}{" * 400 + "x" + "}" * 400,
        r"\hat{" * 400 + "x" + "}" * 400,
        "|" * 200 + "x",
        r"\log " * 400 + "x",
        "7^{7^{77}}",
        r"\sum_i x_i + " * 400 + "x",
    ],
    ids=lambda formula: formula[:8],
)
def test_a_formula_past_a_limit_does_not_stop_the_rest(formula):
    steps = theorems.derive(f"$${formula} + 1 = 1$$ $$1 = 1$$", format="latex").steps
    assert [step.outcome for step in steps] == ["unread", "proved"]


WORDS = sorted({word for case in CASES for word in re.findall(r"\\[A-Za-z]+|\\?.", case.values[1])})


@st.composite
def damaged(draw):
    words = re.findall(r"\\[A-Za-z]+|\\.|\s|\S", draw(st.sampled_from(CASES)).values[1][:420])
    for _ in range(draw(st.integers(1, 6))):
        at = draw(st.integers(0, len(words) - 1))
        new = draw(st.lists(st.sampled_from(WORDS), max_size=2))
        words[at : at + draw(st.integers(0, 2))] = new
    return "".join(words) + "\\end{align*}\\end{align}"


@settings(max_examples=80, derandomize=True, deadline=None, database=None)
@given(damaged() | st.text().map("$${}$$".format), st.sampled_from(["latex", "markdown"]))
def test_any_text_is_read_or_unread_or_refused(text, language):
    try:
        steps = parse_document(text, language).steps
    except theorems.UsageError as error:
        assert re.match(r"line \d+: ", str(error))
        return
    for step in steps:
        try:
            assert step.problem or lowered(step, lenient=True).goal.sign
        except NotUnderstood as error:
            assert error.problem


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        ("E[X + Y] = E[X] + E[Y]", "proved"),
        ("assume E[t + 1] = E[t]/2\n2*E[t + 1] = E[t]", "proved"),
        ("random X\nVar(a*X + b) = a*Var(X)", "refuted"),
        ("assume n >= 1\niid X[i]\nVar(Sum(X[i], (i, 1, n))) = n*Var(X[1])", "proved"),
        ("random X, Y\nE(E(Y | X)) = E(Y)", "proved"),
        ("event A, B\nP(A & ~B) = P(A) - P(A, B)", "proved"),
        ("random X\nP(X > a) = 1 - P(X < a)", "refuted"),
        ("function f\ndiff(f(x^2), x) = 2*x*f'(x^2)", "proved"),
        ("assume x = 0\ndiff(x + x^2, x) = 0", "refuted"),
        ("matrix X in R^(n, d)\nvector w\ngrad(norm(X*w)^2, w) = 2*X^T*X*w", "proved"),
        ("matrix A, B\nA*B = B*A", "refuted"),
        (
            "Product(a[i]*b[i], (i, 1, n)) = Product(a[i], (i, 1, n))*Product(b[j], (j, 1, n))",
            "proved",
        ),
        ("vector*random = random*vector", "proved"),
    ],
)
def test_plain_files_have_the_same_vocabulary(text, outcome):
    (step,) = theorems.derive(text, timeout=600).steps
    assert step.outcome == outcome
