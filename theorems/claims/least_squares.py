"""Least squares on the first d columns of X[1..n, ...], by its matrix X (X'X)^-1 X'."""

from typing import Any

import numpy as np

from estimators.linear_algebra import generalized_inverse
from theorems.claims.core import Proof, equals, lemma, putting
from theorems.claims.core.draws import Array
from theorems.formulas.notation import arrays, define, delta, equal, for_all, integers, sum_over
from theorems.kernel.propositions import Proposition
from theorems.kernel.terms import Term

n, c, d, a, i, j, k, r, s = integers("n c d a i j k r s")
(X,) = arrays("X", rank=2)
(V,) = arrays("V", rank=3)
rows = (i, 1, n)

gram = define("gram", sum_over(X[i, r] * X[i, s], rows), r, s)
hat = define("hat", sum_over(X[i, r] * V[d, r, s] * X[j, s], (s, 1, d), (r, 1, d)), d, i, j)


def inverts(count: Term) -> Proposition:
    """V[count] is the inverse of X'X, for the first so many columns."""
    entry = sum_over(gram(a, r) * V[count, r, s], (r, 1, count))
    return for_all(equal(entry, delta(a, s)), (s, 1, count), (a, 1, count))


_entry = sum_over(gram(a, r) * V[d, r, s], (r, 1, d))


@lemma(
    "the trace of least squares counts its columns",
    given=[d >= 0, inverts(d)],
    then=[equal(sum_over(hat(d, i, i), rows), d)],
)
def trace_counts(p: Proof) -> None:
    diagonal = _entry.replace({a: s})
    p.chain(
        p.left,
        equals(sum_over(diagonal, (s, 1, d)), "sum over the rows first"),
        putting("V is the inverse", p.at(inverts(d), s, s, over=[(s, 1, d)]), giving=d),
    )


@lemma(
    "least squares leaves nothing that its columns explain",
    given=[a >= 1, a <= d, inverts(d)],
    then=[equal(sum_over(X[i, a] * hat(d, i, j), rows), X[j, a])],
)
def normal_equations(p: Proof) -> None:
    p.chain(
        p.left,
        equals(sum_over(_entry * X[j, s], (s, 1, d)), "sum over the rows first"),
        putting("V is the inverse", p.at(inverts(d), a), giving=X[j, a]),
    )


def absorbs(H: Any, more: Term, fewer: Term) -> Proposition:
    """H(more)' H(fewer) = H(fewer)."""
    product = sum_over(H(more, i, j) * H(fewer, i, k), rows)
    return for_all(equal(product, H(fewer, j, k)), (k, 1, n), (j, 1, n))


@lemma(
    "a fit with more columns repeats any fit with fewer",
    given=[c <= d, inverts(d)],
    then=[absorbs(hat, d, c)],
)
def nested(p: Proof) -> None:
    columns, explained = [(s, 1, c), (r, 1, c)], sum_over(X[i, r] * hat(d, i, j), rows)
    with p.for_each(p.goal, "Take two rows.") as q:
        q.chain(
            q.left,
            equals(sum_over(explained * V[c, r, s] * X[k, s], *columns), "sum over the rows first"),
            putting("by the lemma, for each column", q.rule(normal_equations, a=r), giving=q.right),
        )


def design(columns: Array) -> dict[str, Any]:
    """The values of n, d, X and V, for a table whose columns are independent."""
    size, count = columns.shape
    inverses = np.zeros((count, count, count), dtype=object)
    for kept in range(1, count + 1):
        first = columns[:, :kept]
        inverses[kept - 1, :kept, :kept] = generalized_inverse(first.T @ first)[0]
    return {"n": size, "d": count, "X": columns, "V": inverses}
