"""Laws of sums, about arbitrary arrays."""

from theorems.formulas.notation import define, for_all, sum_over
from theorems.kernel import rules
from theorems.kernel.propositions import equal
from theorems.kernel.terms import Operand, Term
from theorems.proving.calculation import Proof
from theorems.proving.lemmas.letters import a, f, g, h, i, j, k, m, t, throughout, total, u
from theorems.proving.lemmas.library import lemma
from theorems.proving.lemmas.tactics import induction, inspection, noting, splitting

lemma("telescope", given=[m >= 0], then=[equal(total(f[i] - f[i - 1]), f[m] - f[0])]).by(
    splitting(total(f[i], 0), 0), splitting(total(f[i], 0), m - 1)
)
lemma("sum-positive", given=[m >= 1, throughout(f[i] > 0)], then=[total(f[i]) > 0]).by(inspection)
lemma(
    "term-below-sum", given=[k >= 1, k <= m, throughout(f[i] >= 0)], then=[f[k] <= total(f[i])]
).by(
    noting(total(f[i], 1, k - 1) + f[k] + total(f[i], k + 1) >= f[k]),
    splitting(total(f[i]), k),
    splitting(total(f[i], 1, k), k - 1),
)


@lemma("squares-vanish", given=[total(f[i] ** 2) <= 0], then=[throughout(equal(f[i], 0))])
def _(p: Proof) -> None:
    with p.for_each(p.goal, "Take one.") as q:
        small = q.use("term-below-sum", "no square is negative", f=define("", f[i] ** 2, i), k=i)
        for way in 1, -1:
            q.use("root-monotone", "take roots", small, a=way * f[i], b=0)


_mean = total(f[i]) / m
_squares = total((f[j] - _mean) ** 2, index=j)

lemma(
    "squares-about",
    given=[m >= 1],
    then=[equal(_squares, m * (total((f[i] - a) ** 2) / m - (_mean - a) ** 2))],
).by(inspection)
lemma(
    "squares-by-pairs",
    given=[m >= 1],
    then=[equal(_squares, total(total((f[i] - f[j]) ** 2, index=j)) / (2 * m))],
).by(inspection)


@lemma(
    "cauchy-schwarz",
    given=[throughout(f[i] >= 0), throughout(h[i] >= 0), throughout(equal(u[i] ** 2, f[i] * h[i]))],
    then=[total(u[i]) ** 2 <= total(f[i]) * total(h[i])],
)
def _(p: Proof) -> None:
    pair = 2 * u[i] * u[j] <= f[i] * h[j] + f[j] * h[i]
    with p.for_each(for_all(pair, (j, 1, m), (i, 1, m)), "For each pair.") as pairs:
        square = pairs.use("square", "of the difference", a=f[i] * h[j] - f[j] * h[i])
        pairs.use("root-monotone", "compare squares", square, a=pair.left, b=pair.right)
    row = rules.add_up(rules.specialise(pairs.theorem, i))
    p.derived.append(rules.add_up(p.apply(row, "for each row", over=[(i, 1, m)])))


def _rising(n: Operand) -> Term:
    return sum_over(g[i, j], (j, 1, i), (i, 1, n))


def _by_columns(n: Operand) -> Term:
    return sum_over(g[i, j], (i, j, n), (j, 1, n))


def _last_row(p: Proof) -> None:
    column = total(g[i, j], j, t + 1)
    longer = p.apply(rules.split_sum(column, t), "the last row", over=[(j, 1, t + 1)])
    p.derived.append(rules.add_up(longer))


lemma("rising-triangle", given=[m >= 0], then=[equal(_rising(m), _by_columns(m))]).by(
    induction(
        m,
        0,
        _last_row,
        splitting(total(total(g[i, j], j, t), 1, t + 1, j), t),
        splitting(total(total(g[i, j], 1, i, j), 1, t + 1), t),
    )
)


@lemma(
    "strict-triangle",
    given=[m >= 1],
    then=[
        equal(
            sum_over(g[i, j], (j, 1, i - 1), (i, 1, m)),
            sum_over(g[i, j], (i, j + 1, m), (j, 1, m - 1)),
        )
    ],
)
def _(p: Proof) -> None:
    p.split(p.left, 1, "split the range")
    p.use("rising-triangle", "from row 2", g=define("", g[i + 1, j], i, j), m=m - 1)


@lemma(
    "falling-triangle",
    given=[m >= 0, m <= k],
    then=[
        equal(
            sum_over(g[i, j], (j, 1, m - i + 1), (i, 1, k)),
            sum_over(g[j, i - j + 1], (j, 1, i), (i, 1, m)),
        )
    ],
)
def _(p: Proof) -> None:
    row = total(g[i, j], 1, m - i + 1, j)
    p.derived.append(rules.add_up(p.apply(rules.empty_sum(row), "", over=[(i, m + 1, k)])))
    p.split(p.left, m, "split the range")
    p.use("rising-triangle", "along diagonals", g=define("", g[j, i - j + 1], i, j))
