"""What `theorems.derive` decides, and what it says."""

import dataclasses
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest

import theorems
from theorems.derivations import deciding
from theorems.derivations.report import details
from theorems.kernel import rules
from theorems.kernel.polynomial import Refusal
from theorems.proving.effort import spend

PATIENT = 600  # no verdict here may depend on the machine's speed
MEAN = "assume n >= 1\nlet mean = Sum(x[j], (j, 1, n))/n\n"


def derive(text):
    return theorems.derive(text, timeout=PATIENT)


def only(text):
    (step,) = derive(text).steps
    return step


@pytest.fixture
def brief(monkeypatch):
    """For steps that cannot be decided: give up after two rounds."""
    monkeypatch.setattr(deciding, "ROUNDS", deciding.ROUNDS[:2])
    monkeypatch.setattr(deciding, "MODEL_EFFORT", 20_000)


def test_a_report_mirrors_the_json_and_is_frozen():
    report = derive(MEAN + "Sum(x[i] - mean, (i, 1, n))\n = 0\n = n - 1")
    witness = {"values": {"n": "2"}, "left": "0", "right": "1"}
    steps = report.to_json()["steps"]
    assert [(s["line"], s["outcome"], s["witness"]) for s in steps] == [
        (4, "proved", None),
        (5, "refuted", witness),
    ]
    assert [s["reading"] for s in steps] == ["Sum(x[i] - mean, (i, 1, n)) = 0", "0 = n - 1"]
    assert not report and report.steps[0] and not report.steps[1]
    with pytest.raises(theorems.VerificationError, match=r"line 5: refuted\s+at n = 2"):
        report.raise_for_failure()
    with pytest.raises(dataclasses.FrozenInstanceError):
        report.steps[0].outcome = "refuted"
    assert derive("1 = 1").raise_for_failure() is None


def test_only_the_kernel_makes_a_step_proved(monkeypatch, brief):
    def refuse(*_):
        raise Refusal("no")

    monkeypatch.setattr(rules, "establish", refuse)
    assert only("x = x").outcome == "undecided"


@pytest.mark.parametrize(
    ("text", "values", "left", "right"),
    [
        ("integer n\nassume n >= 0\n2^n >= n^2", {"n": "3"}, "8", "9"),
        ("assume n >= 1\nSum(1/k, (k, 1, n)) < 3", {"n": "11"}, "83711/27720", "3"),
        ("integer n\nassume n >= 1\nn^2 < 5000*n", {"n": "5000"}, "25000000", "25000000"),
        ("1/(7*x - 22) = 1/(7*x - 22)", {"x": "22/7"}, "undefined", "undefined"),
        ("assume a + b = 17\nassume a - b = 4\na = b", {"a": "21/2", "b": "13/2"}, "21/2", "13/2"),
        (
            "exp(1) = 2.718281828459045",
            {},
            "2.71828182845904523536028747135...",
            "543656365691809/200000000000000",
        ),
        ("assume n >= 1\nSum(1, (i, 1, n/2)) <= n", {"n": "1"}, "undefined", "1"),
        ("assume p >= 0\nSum((-1)^r*binomial(p, r), (r, 0, p)) = 0", {"p": "0"}, "1", "0"),
    ],
)
def test_a_witness_is_the_smallest(text, values, left, right, without_advice):
    witness = only(text).witness
    assert (witness.values, witness.left, witness.right) == (values, left, right)


@pytest.mark.parametrize(
    ("text", "added"),
    [
        ("integer n\nassume n >= 1\n(n - 1)/(n - 1) = 1", "assume n >= 2"),
        ("sqrt(x^2) = x", "assume x >= 0"),
        ("assume p >= 0\np^2 <= p", "assume p <= 1"),
        ("(a - b)/(a - b) = 1", "assume a - b != 0"),
        ("assume k >= 1\nSum(KroneckerDelta(i, k)*x[i], (i, 1, n)) = x[k]", "assume k <= n"),
        ("assume n >= 1\nSum(x[i], (i, 1, n)) >= 0", "assume x[i] >= 0 for every i"),
        ("Sum(x[i]/x[i], (i, 1, 2)) = 2", "assume x[i] != 0 for i in 1..2"),
    ],
)
def test_a_suggested_assumption_can_be_pasted_and_repairs_the_step(text, added):
    assert only(text).notes[-1] == f"it is proved if you add: {added}"
    assert derive(f"{added}\n{text}")


def test_an_assumption_may_give_a_name_an_irrational_value():
    assert derive("assume a = log(3)\nassume s^2 = 2\nexp(2*a) = s^4 + 5")


@pytest.mark.parametrize(
    ("assumed", "step", "slip"),
    [
        ("exp(2*a) = (1 - p)/p, 0 < p < 1/2", "p*exp(2*a) = 1 - p", "p*exp(a) = 1 - p"),
        ("s^3 = 2", "s^6 = 4", "s^2 = 2"),
        ("2^a = 3", "2^a + 1 = 4", "a = 3/2"),
        ("n >= 1, Sum(w[i], (i, 1, n)) = 1", "Sum(w[i], (i, 2, n)) = 1 - w[1]", "w[1] = 1"),
        ("0 <= k <= n, Sum(x[i]^2, (i, 1, n)) <= R", "Sum(x[i]^2, (i, 1, k)) <= R", "R > 0"),
        ("a*b = 1", "1/a = b", "a > 0"),
        ("w[i]*v[i] = 2", "2/v[1] = w[1]", "1/v[1] = w[1]"),
        ("a*x + b*y = e, c*x + d*y = f", "x*(a*d - b*c) = e*d - b*f", "x*a*d = e*d - b*f"),
        ("sqrt(a + b) = R, R > 0", "a/R^2 + b/R^2 = 1", "a + b = R"),
        ("Abs(y[i]) = 1", "(y[1]*x)^2 = x^2", "y[1]*x = x"),
        ("n >= 1, Abs(x[i]) <= R", "Sum(x[i]^2, (i, 1, n)) <= n*R^2", "x[1]^2 <= R"),
        ("k > 0, g > 0, k*g <= sqrt(k)*R", "k^2*g^2 <= k*R^2", "k*g <= R"),
        ("n >= 8, k > 0", "k*log(n) > 2*k", "log(n) > 2.1"),
    ],
)
def test_what_follows_from_an_assumption_is_told_from_a_slip(
    assumed, step, slip, brief, without_advice
):
    report = derive(f"assume {assumed}\n{step}\n{slip}")
    assert [each.outcome for each in report.steps] == ["proved", "refuted"]


def test_a_sum_telescopes_before_a_recurrence_rewrites_it(brief):
    assumed = "assume T >= 1, w[1] = 0\nassume w[t + 1] = w[t] + g[t]\n"
    assert derive(assumed + "Sum(w[t + 1]^2 - w[t]^2, (t, 1, T)) = w[T + 1]^2")


def test_the_share_of_rows_in_a_bootstrap_sample_is_bounded(brief):
    assert derive("integer n\nassume n >= 2\n1 - (1 - 1/n)^n > 0.632\n(1 - 1/n)^n < exp(-1)")


def test_standardised_data_is_found(monkeypatch):
    monkeypatch.setattr(deciding, "MODEL_EFFORT", 100_000)
    each = "assume Sum(X[i], (i, 1, n)) = 0, Sum(X[i]^2, (i, 1, n)) = 1\n"
    assert derive("".join(each.replace("X", name) for name in "xyz") + "n = n")


@pytest.mark.parametrize(
    "text",
    [
        "assume 0 < p < 1/2\nlog((1 - p)/p) >= 1e-9",
        "assume 0 < p < 1\n-log(p) <= 40",
        "integer n\nassume n >= 1\nlog(n) < 30",
        "(u - 1/7)^2 + (v - 3/11)^2 > 1e-6",
    ],
)
def test_a_step_that_fails_only_at_an_extreme_is_refuted(text, without_advice, monkeypatch):
    monkeypatch.setattr(deciding, "ROUNDS", [(120_000, 0)])
    assert only(text).outcome == "refuted"


def test_a_quadratic_assumption_is_solved():
    assert derive("assume g^2 = g + 1\ng^3 = 2*g + 1")


def test_a_step_is_refuted_at_an_irrational_value_that_an_assumption_gives(brief):
    witness = only("assume 2*a = log(3)\na > 1").witness
    assert witness.values == {"a": "0.549306144334..."}


def test_an_eliminated_name_is_not_captured_by_an_index(monkeypatch):
    monkeypatch.setattr(deciding, "ROUNDS", [(3_000, 1)])
    text = "assume a = exp(i)\nassume i > 5\nSum(a, (i, 1, 1)) > 100"
    assert only(text).outcome != "refuted"


def test_a_recurrence_may_have_varying_coefficients():
    values = only(
        "assume w[t + 1] = (1 - h[t])*w[t]\nassume 0 < h[t] < 1\nw[2] <= w[1]"
    ).witness.values
    assert Fraction(values["w[2]"]) == (1 - Fraction(values["h[1]"])) * Fraction(values["w[1]"]) < 0


def test_a_denominator_may_be_zero_in_an_empty_sum():
    assert derive("assume n >= 0\nSum(1/n, (i, 1, n)) <= 1")


def test_an_equation_that_rewrites_itself_away_is_no_fault(brief):
    text = "assume p = 1/(1 + exp(-z))\np*(1 - p) = exp(-z)/(1 + exp(-z))^2"
    assert derive(text)


def test_a_smaller_size_is_tried_with_fresh_data():
    text = "assume 1 <= c <= K\nexp(z[c])/Sum(exp(z[k]), (k, 1, K)) >= 1/K"
    assert only(text).witness.values["K"] == "2"


def test_sides_that_are_hard_to_compare_come_with_their_difference():
    assert only("sqrt(2) = 1.4142135623730951").notes == (
        "left - right = -5.12...e-17",
        "the sides agree only to 16 decimal places",
    )
    step = only("Sum(1/k^2, (k, 1, 90)) < 1.6")
    assert details(step)[0] == "left side:  1.63388445551..."
    assert Fraction(step.witness.left) == sum(Fraction(1, k * k) for k in range(1, 91))


def test_a_long_witness_is_printed_short():
    step = only("Sum(x[i], (i, 1, 40)) = Sum(x[i], (i, 2, 40))")
    assert details(step)[0] == "at x[1] = 1, and every other element 0"
    assert len(step.witness.values) == 40


def test_what_is_undefined_is_named_as_the_author_named_it():
    step = only("let S = Sum(x[i]^2, (i, 1, 2))\n1/S > 0")
    assert step.notes[0] == "1/S divides by zero" and step.notes[1].endswith("assume S != 0")
    assert only("0^(-1) = 0").notes[0].endswith("is a negative power of zero")


def test_a_contradiction_through_a_sum_is_named(brief):
    report = derive("assume n >= 2\nassume x[i] > 0\nassume Sum(x[i], (i, 1, n)) = 0\n1 = 1")
    assert report.notes[-1].startswith("No values satisfy") and "rule out" in report.notes[-1]


def test_the_step_itself_is_not_suggested_as_an_assumption():
    assert only("a < b").notes == ()


def test_a_real_exponent_or_position_in_a_witness_suggests_an_integer():
    delta = "assume 1 <= k <= 3\nSum(KroneckerDelta(i, k), (i, 1, 3)) = 1"
    assert only(delta).notes[0].endswith("add: integer k")
    assert only("(-1)^(2*k) = 1").notes[-1].endswith("add: integer k")


def test_a_fault_in_the_prover_costs_no_refutation(monkeypatch):
    monkeypatch.setattr(deciding, "ROUNDS", [(0, 0), (3_000, 0)])
    monkeypatch.setattr(deciding.Setting, "establish", lambda *_: 1 / 0)
    first, second = derive("x = x = x + 1").steps
    assert (first.outcome, second.outcome) == ("undecided", "refuted")
    assert "fault in the checker" in first.notes[0]


def test_no_assumption_is_suggested_that_leaves_one_value():
    assert not any("assume" in note for note in only("assume p >= 0\n2*p = p").notes)


@pytest.mark.parametrize(
    "assumptions",
    [
        "assume n >= 2\nassume n <= 1",
        "integer n\nassume 0 < n < 1",
        "assume n^2 < 0",
        "assume 1/(n - n) = 0",
        "assume x[i] > x[i + 1] + 1\nassume x[i] >= 0",
        "assume x[i] >= i\nassume x[i] <= 1000",
        "assume x[i] = 1/(i - 1000)",
        "assume a = log(b)\nassume b < 0",
        "assume a = log(3)\nassume a^3 < 1",
        "assume sqrt(a) = -2",
        "assume a^(1/3) = -2",
        "assume exp(a) = 0",
        "assume 1/a = 0",
        "assume 1^a = 2",
    ],
)
def test_assumptions_that_nothing_satisfies_decide_nothing(assumptions, brief):
    report = derive(f"{assumptions}\n1 = 1\n1 = 2")
    assert [step.outcome for step in report.steps] == ["undecided", "undecided"]
    assert report.notes[-1].startswith("No values")


@pytest.mark.parametrize(
    "text",
    [
        # Each is true only because of instances far from the elements that it mentions.
        "assume x[i + 1] >= x[i] + c\nassume 0 <= x[i] <= 1000\nc <= 0",
        "assume x[i + 1] = 2*x[i]\nassume -1000 <= x[i] <= 1000\nx[1] = 0",
        "assume x[i + 1] = x[i]^2\nx[1] >= 0",
        "assume x[i + 1] = c*x[i]\nassume c = 0\nx[1] = 0",
        # True, but with equality at irrational values.
        "exp(log(3)/7)^7 >= 3",
        "sqrt(3 + 2*sqrt(2)) = 1 + sqrt(2)",
        "KroneckerDelta(sqrt(2)^2, 2) = 1",
        "(-1)^(sqrt(2)^2) = 1",
        # True for whoever reads the factorial as the gamma function.
        "assume a >= 0\nfactorial(a + 1) = (a + 1)*factorial(a)",
    ],
)
def test_a_true_step_is_not_refuted(text, brief):
    assert only(text).outcome != "refuted"


@pytest.mark.parametrize(
    "text",
    [
        "assume n >= 1\nSum(1/k, (k, 1, n)) <= 100",
        "integer n\n1/(n^3 - 12345678987654321^3) = 1/(n^3 - 12345678987654321^3)",
        "0/(x^2 - 2) = 0",
    ],
)
def test_a_false_step_with_no_witness_in_reach_is_not_proved(text, brief):
    assert only(text).outcome != "proved"


def test_an_undecided_step_shows_what_was_left_over(brief):
    step = only("assume n >= 1\nx + Sum(1/k, (k, 1, n)) <= 100 + x")
    assert step.notes[0] == "left over: 100 - Sum(1/i, (i, 1, n)) >= 0"
    assert only("0/(x^2 - 2) = 0").notes[0].endswith("needs x^2 - 2 != 0")
    assert "add: integer a" in only("assume a >= 0\nfactorial(a) >= 1").notes[-1]


def test_an_earlier_step_helps_a_later_one(monkeypatch):
    monkeypatch.setattr(deciding, "ROUNDS", [(0, depth) for depth in range(3)])
    bound = "Sum(1/k^2, (k, 1, n))"
    assert derive(f"assume n >= 1\n{bound} <= 2 - 1/n\n{bound} < 2")


def test_the_timeout_stops_the_work_off_the_main_thread_too(monkeypatch):
    def endless(*_):
        while True:
            spend(0)

    monkeypatch.setattr(rules, "establish", endless)
    with ThreadPoolExecutor(1) as pool:
        (step,) = pool.submit(theorems.derive, "x = x", timeout=0.05).result().steps
    assert (step.outcome, step.notes[0]) == ("undecided", "stopped after 0.05 s")


@pytest.mark.parametrize("timeout", [0, -1, float("nan"), "3", None])
def test_a_timeout_must_be_a_positive_number(timeout):
    with pytest.raises(theorems.UsageError, match="positive number of seconds"):
        theorems.derive("1 = 1", timeout=timeout)


def test_a_huge_expansion_is_not_attempted(brief):
    power = "(a + b + c + d + e + f + g)"
    assert only(f"{power}^400 = {power}^399*{power}").notes[0] == "too large to multiply out"


def outcomes(text):
    return [step.outcome for step in derive(text).steps]


def test_an_index_is_an_integer_but_its_parts_need_not_be():
    trimmed = "Sum(x[i], (i, a*n + 1, n - a*n))/(n - 2*a*n) = Sum(x[i], (i, 1, n))/n"
    step = only(f"assume n >= 1, 0 <= a < 1/2\n{trimmed}")
    assert step.outcome == "refuted" and "/" in step.witness.values["a"]
    assert only("assume 0 <= k <= 1\nx[k*n]*k*(1 - k) = 0").outcome == "refuted"
    assert only("x[s + u]*(-1)^(2*(s + u)) = x[u + s]").outcome != "refuted"


def test_no_other_chain_changes_a_verdict():
    alone = "assume 0 <= p <= 1\np*(1 - p) = 0\n"
    assert outcomes(alone + "x[p] = x[p]") == ["refuted", "proved"]
    assert outcomes("assume w[i] >= 0\nSum(w[i], (i, 1, n)) >= 0\nw[i] >= 0") == ["proved"] * 2
    assert outcomes("assume n >= 0\nSum(n, (i, 1, n)) = n^2 >= n") == ["proved"] * 2


@pytest.mark.parametrize("text", ["ℓ = l", "𝐱 = x", "ℒ = L", "ϵ = ε", "ϑ = θ", "𝒙 = 𝑥"])
def test_letters_that_differ_are_different_names(text):
    assert only(text).outcome == "refuted"


def test_an_argument_of_a_let_must_be_defined_though_it_is_not_used():
    assert only("let f(t) = 1\nf(1/a) = 1").witness.left == "undefined"
    assert only("assume a > 0\nlet f(t) = 1\nf(1/a) = 1")


def test_assumptions_that_only_an_empty_range_meets_decide_nothing(brief):
    report = derive("assume w[i] = 1, w[i] = 2 for i in 1..n\nSum(w[i], (i, 1, n)) = 0")
    assert report.steps[0].outcome == "undecided" and "empty range" in report.notes[-1]


def test_values_are_found_between_two_close_bounds():
    assert only("assume 3141/1000 < a < 3142/1000\na > 3")


def test_a_value_above_a_positive_bound_is_not_zero():
    assert only("assume N >= 1, a > 0, p >= a/N\n1/p <= N/a")
