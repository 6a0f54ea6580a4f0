"""Laws of factorials and binomials, up to the moments of the binomial theorem."""

from theorems.formulas.notation import binomial, factorial, for_all, two_to
from theorems.kernel import rules
from theorems.kernel.propositions import equal
from theorems.kernel.terms import Operand, Term, lift
from theorems.proving.calculation import Proof
from theorems.proving.derived import summed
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
    with p.induction_on(k, (t, 0, m), "On k.") as proof:
        proof.step.use("factorial-successor", "one factor fewer", k=m - t - 1)
        proof.step.use("binomial-successor", "the recursion", a=m, k=t)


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


def _next_row(p: Proof) -> None:
    powers, row = a**i * b ** (t + 1 - i), total(_term(t + 1, i), 0, t + 1)
    same, lower = binomial(t, i) * powers, binomial(t, i - 1) * powers
    pascal = p.use("binomial-pascal", "Pascal's rule", a=t, k=i - 1)
    halves = rules.combine(equal(row.body, same + lower), [(powers, pascal)])
    parts = [summed(row, i, halves)]
    for body, point, kept, simpler, factor, rest in (
        (same, t, (0, t), _term(t, i), b, t - i),
        (lower, lift(0), (1, t + 1), _term(t, i - 1), a, i - 1),
    ):
        ends = p.split(total(body, 0, t + 1), point, "one end is zero")
        above = p.use("binomial-above-top", "beyond the row", m=t, k=t + 1)
        parts.append(p.have(equal(total(body, 0, t + 1), total(body, *kept)), "so", above, ends))
        with p.for_each(for_all(equal(body, factor * simpler), (i, *kept)), "A factor.") as each:
            each.use("power-successor", "", a=factor, k=rest)
        parts.append(rules.add_up(each.theorem))
    p.have(equal(row, (a + b) * total(_term(t, i), 0, t)), "together", *parts)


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
        first = p.split(p.left, 0, "the first term is zero")
        with p.for_each(throughout(equal(body, shifted)), "Absorb the factor i.") as each:
            each.use("binomial-absorption", "", a=m, k=i)
            each.use("power-successor", "", k=i - 1)
        earlier = p.use(earlier_lemma, "one row up", m=m - 1)
        parts = (1, first), (1, rules.add_up(each.theorem)), (m * a, earlier)
        p.combine(equal(p.left, value), "together", *parts)


_moment("binomial-mean", lift(1), m * a * (a + b) ** (m - 1), "binomial-theorem", 1)
_moment("binomial-pairs", i - 1, m * (m - 1) * a**2 * (a + b) ** (m - 2), "binomial-mean", 2)


@lemma("binomial-row", given=[m >= 0], then=[equal(total(binomial(m, i), 0), two_to(m))])
def _(p: Proof) -> None:
    ones = [p.use("power-of-one", "a power of 1", over=[(i, 0, m)], b=each) for each in (i, m - i)]
    row = p.use("binomial-theorem", "at a = b = 1", a=1, b=1)
    rest = p.have(equal(total(binomial(m, i) * (1 - 1**i * 1 ** (m - i)), 0), 0), "each", *ones)
    p.have(equal(p.left, 2**m), "drop the ones", row, rest)
    p.use("whole-power", "it is an integer", m=2, k=m)
