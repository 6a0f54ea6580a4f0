"""Steps that tempt the trusted reader into a wrong verdict."""

import pytest

import theorems

HOLDS, FAILS = {"proved", "conditional"}, {"gap", "refuted"}


def last_step(declarations, formula):
    comments = "".join(f"% {each}\n" for each in declarations.split("; ") if each)
    return theorems.derive(f"{comments}\\[ {formula} \\]", format="latex", timeout=600).steps[-1]


@pytest.mark.parametrize(
    ("declarations", "formula"),
    [
        (r"random X; assume E[X] = \mu", r"\frac{d}{d\mu} E[X] = 0"),
        (r"random X; assume E[X] = \mu; let m = E[X]", r"\frac{d}{d\mu} m^2 = 0"),
        (r"vector x \in \mathbb{R}^n; assume x_{i+1} \ge x_i", r"\|x\|^2 + n \ge 2"),
        ("assume x^2 = y", r"\frac{d}{dx}(xy) = y"),
        ("matrix A_i; vector x, b_i; assume A_i^{-1} x = b_i", "b_1 = b_2"),
        ("function f", r"f(\mathbf{1}_n) = f(\mathbf{1}_m)"),
        ("independent X_1, X_2", "E[X_1 X_3] = E[X_1] E[X_3]"),
        ("random X_i; independent X_1, X_2", "E[X_1 X_3] = E[X_1] E[X_3]"),
        ("random X_i; independent X_1, Y", "E[X_2 Y] = E[X_2] E[Y]"),
        (
            r"iid X_1, \dots, X_n; assume n \ge 1; assume E[X_i] = 1 for i = n + 1, \dots, 2n",
            "E[X_1] = 1",
        ),
        ("", r"\mathbb{E}_{x \sim p}[f(x)] = \mathbb{E}_{x \sim q}[f(x)]"),
        ("", r"y_i = 1 \implies y_j^2 = 1 + y_j - y_i"),
        ("", r"x_k \ge x_j \implies x_j \ge x_k"),
        ("", r"\frac{\Delta y}{\Delta x} = \frac{y}{x}"),
        ("", r"\mathrm{d}(xy) = x \, \mathrm{d}y"),
    ],
)
def test_a_false_step_does_not_hold(declarations, formula):
    assert last_step(declarations, formula).outcome not in HOLDS


@pytest.mark.parametrize(
    ("declarations", "formula"),
    [
        ("iid X_{ij}", "E[X_{1,1} X_{1,2}] = E[X_{1,1}] E[X_{1,2}]"),
        ("independent X, Z; random Y; assume Y = X + Z", r"\mathrm{Var}(Y) \ge \mathrm{Var}(X)"),
        (r"iid X, Y; assume Y \ge 0", r"E[Y] \ge 0"),
        (r"iid X_i; assume X_2 \ge 0", r"E[X_2] \ge 0"),
        ("function f; assume f(x) = x^2", "f'(x) = 2x"),
        ("", r"\frac{2}{3} = 0.\overline{6}"),
    ],
)
def test_a_true_step_has_no_witness(declarations, formula):
    assert last_step(declarations, formula).outcome not in FAILS


@pytest.mark.parametrize(
    ("declarations", "formula", "outcome"),
    [
        ("random X_i; independent X_1, X_2", "E[X_1 X_2] = E[X_1] E[X_2]", "proved"),
        (r"iid X_i; assume X_i \ge 0", "E[X_1 X_2] = E[X_1^2]", "gap"),
        ("", r"(x + \Delta x)^2 = x^2 + 2x \Delta x + \Delta x^2", "proved"),
        ("", r"x_i > 0 \implies x_i^3 > 0", "proved"),
    ],
)
def test_their_neighbours_are_decided(declarations, formula, outcome):
    assert last_step(declarations, formula).outcome == outcome


def test_a_premise_is_no_definition_for_later_steps():
    step = last_step("", r"y = 2x \implies y^2 = 4x^2 \] \[ y + x = 3x")
    assert (step.outcome, step.needs) == ("conditional", ("y = 2x (line 1)",))


def test_a_premise_is_about_every_index_only_as_a_condition():
    step = last_step("", r"x_i = 0 \implies \sum_{j=1}^n x_j = 0")
    assert (step.outcome, step.needs) == ("conditional", ("x[i] = 0 holds for every i",))
