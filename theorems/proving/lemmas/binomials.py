"""Laws of factorials and binomials, up to the moments of the binomial theorem."""

from theorems.formulas.notation import binomial, factorial, for_all, two_to
from theorems.kernel import rules
from theorems.kernel.propositions import ForAll, Proposition, equal
from theorems.kernel.rules import Theorem
from theorems.kernel.terms import Operand, Term, lift
from theorems.proving.calculation import Proof
from theorems.proving.lemmas.letters import a, b, i, k, m, t, throughout, total
from theorems.proving.lemmas.library import lemma
from theorems.proving.lemmas.tactics import Tactic, cases, induction, inspection, steps, using

lemma("factorial-monotone", given=[k >= 0, k <= m], then=[factorial(k) <= factorial(m)]).by(
    induction(m, k, using("product-nonnegative", a=t, b=factorial(t)))
)


@lemma(
    "binomial-factorials",
    given=[k >= 0, k <= m],
    then=[equal(binomial(m, k), factorial(m) / (factorial(k) * factorial(m - k)))],
)
def _(p: Proof) -> None:
    claim = equal(binomial(m, t), factorial(m) / (factorial(t) * factorial(m - t)))
    with p.induction(for_all(claim, (t, 0, m)), "On k.") as proof:
        proof.step.use("factorial-successor", "one factor fewer", k=m - t - 1)
        proof.step.use("binomial-successor", "the recursion", a=m, k=t)
    p.derived.append(p.at(proof.theorem, k))


lemma("binomial-positive", given=[k >= 0, k <= m], then=[binomial(m, k) > 0]).by(
    using("binomial-factorials")
)


def _within_or_beyond(within: Tactic, beyond: Tactic) -> Tactic:
    return cases(k < 0, beyond, cases(k > m, using("binomial-above-top"), within))


lemma("binomial-nonnegative", given=[m >= 0], then=[binomial(m, k) >= 0]).by(
    _within_or_beyond(using("binomial-positive"), inspection)
)
lemma("binomial-symmetry", given=[m >= 0], then=[equal(binomial(m, k), binomial(m, m - k))]).by(
    _within_or_beyond(
        steps(using("binomial-factorials"), using("binomial-factorials", k=m - k)),
        using("binomial-above-top", k=m - k),
    )
)


def _term(n: Operand, index: Operand) -> Term:
    return binomial(n, index) * a**index * b ** (n - lift(index))


def _next_row(p: Proof, goal: Proposition) -> None:
    same, lower = (
        binomial(t, i) * a**i * b ** (t + 1 - i),
        binomial(t, i - 1) * a**i * b ** (t + 1 - i),
    )
    pascal = p.use("binomial-pascal", "Pascal's rule", a=t, k=i - 1)
    halves = rules.combine(
        equal(_term(t + 1, i), same + lower), [(a**i * b ** (t + 1 - i), pascal)]
    )
    parts = [
        rules.add_up(rules.generalise(ForAll(halves.conclusion, i, lift(0), t + 1), i, halves))
    ]
    for body, point, kept, simpler in (
        (same, t, (0, t), b * _term(t, i)),
        (lower, lift(0), (1, t + 1), a * _term(t, i - 1)),
    ):
        ends = p.apply(rules.split_sum(total(body, 0, t + 1), point), "one end is zero")
        above = p.use("binomial-above-top", "beyond the row", m=t, k=t + 1)
        parts.append(p.have(equal(total(body, 0, t + 1), total(body, *kept)), "so", above, ends))
        with p.for_each(for_all(equal(body, simpler), (i, *kept)), "Take out a factor.") as each:
            each.body.use(
                "power-successor", "", a=a if kept[0] else b, k=i - 1 if kept[0] else t - i
            )
        parts.append(rules.add_up(each.theorem))
    row = equal(total(_term(t + 1, i), 0, t + 1), (a + b) * total(_term(t, i), 0, t))
    p.derived.append(rules.combine(row, [(1, part) for part in parts]))


lemma("binomial-theorem", given=[m >= 0], then=[equal(total(_term(m, i), 0), (a + b) ** m)]).by(
    induction(m, 0, _next_row)
)


lemma("binomial-absorption", then=[equal(k * binomial(a, k), a * binomial(a - 1, k - 1))]).by(
    using("binomial-pascal", a=a - 1, k=k - 1), using("binomial-successor", a=a - 1, k=k - 1)
)


lemma("binomial-next-row", then=[equal(a * binomial(a - 1, k), (a - k) * binomial(a, k))]).by(
    using("binomial-absorption", k=k + 1), using("binomial-successor")
)


def _moment(name: str, weight: Term, value: Term, earlier_lemma: str, least: int) -> None:
    """Sum(i * weight(i) * term(m, i)) = value, from the lemma for weight(i + 1) and m - 1."""
    body, shifted = i * weight * _term(m, i), m * a * weight * _term(m - 1, i - 1)

    @lemma(name, given=[m >= least], then=[equal(total(body, 0), value)])
    def _(p: Proof) -> None:
        first = p.apply(rules.split_sum(total(body, 0), lift(0)), "the first term is zero")
        with p.for_each(throughout(equal(body, shifted)), "Absorb the factor i.") as each:
            each.body.use("binomial-absorption", "", a=m, k=i)
            each.body.use("power-successor", "", k=i - 1)
        earlier = p.use(earlier_lemma, "one row up", m=m - 1)
        parts: list[tuple[Operand, Theorem]] = [
            (1, first),
            (1, rules.add_up(each.theorem)),
            (m * a, earlier),
        ]
        p.derived.append(rules.combine(equal(total(body, 0), value), parts))


_moment("binomial-mean", lift(1), m * a * (a + b) ** (m - 1), "binomial-theorem", 1)
_moment("binomial-pairs", i - 1, m * (m - 1) * a**2 * (a + b) ** (m - 2), "binomial-mean", 2)


@lemma("binomial-row", given=[m >= 0], then=[equal(total(binomial(m, i), 0), two_to(m))])
def _(p: Proof) -> None:
    ones = [p.use("power-of-one", "a power of 1", over=[(i, 0, m)], b=each) for each in (i, m - i)]
    row = p.use("binomial-theorem", "at a = b = 1", a=1, b=1)
    p.have(
        equal(total(binomial(m, i), 0), 2**m),
        "drop the ones",
        row,
        p.have(
            equal(total(binomial(m, i) * (1 - 1**i * 1 ** (m - i)), 0), 0), "term by term", *ones
        ),
    )
    p.use("whole-power", "it is an integer", m=2, k=m)
