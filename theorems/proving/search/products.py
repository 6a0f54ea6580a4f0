"""A product over a range: through logarithms if its factors are positive, else factor by factor."""

from collections.abc import Iterator
from fractions import Fraction

from theorems.kernel.propositions import equal
from theorems.kernel.rules import Theorem
from theorems.kernel.terms import Array, Definition, Product, Term
from theorems.proving.context import Context
from theorems.proving.derived import law, multiplied, opened, relation, restated, transitive
from theorems.proving.search.factors import Factorisation, evident, identity, oriented
from theorems.proving.signs import quick


def products(context: Context, p: Product) -> Iterator[Theorem | None]:
    """Equations `p = simpler`. One with no data in it is left to induction."""
    if not any(isinstance(v, Array) for v in p.body.free):
        return
    index, inside, factor = opened(context, p)

    def of(term: Term) -> Definition:
        return Definition("", (index,), term)

    if logarithms := law(context, "product-by-logarithms", evident, f=of(factor), m=p.upper):
        yield restated(equal(p, relation(logarithms).right), logarithms)
    whole = oriented(inside, factor)
    if not whole.powers:
        return
    (base, k), *others = whole.powers
    if whole.scale == 1 and not others and k == -1:
        new, split = 1 / base, law(context, "product-of-reciprocals", quick, f=of(base), m=p.upper)
    elif whole.scale != 1 or others or k != 1:
        way = 1 if k > 0 else -1
        first = base**way
        rest = Factorisation(Fraction(whole.scale), ((base, k - way), *others)).term
        new = first * rest
        split = law(context, "product-of-products", quick, f=of(first), h=of(rest), m=p.upper)
    else:
        return
    pointwise = identity(inside, factor, new)
    same = pointwise and multiplied(context, "product-congruence", p, index, pointwise)
    yield same and split and restated(equal(p, relation(split).right), transitive(same, split))
