"""Laws of products, about arbitrary arrays."""

from theorems.formulas.notation import for_all, product_over
from theorems.kernel.axioms import exp, log
from theorems.kernel.propositions import equal
from theorems.kernel.terms import Operand, Term
from theorems.proving.calculation import Proof
from theorems.proving.lemmas.letters import f, h, i, m, t, throughout, total
from theorems.proving.lemmas.library import lemma
from theorems.proving.lemmas.tactics import term_by_term, using


def _product(body: Operand, upper: Operand = m) -> Term:
    return product_over(body, i, 1, upper)


lemma(
    "product-of-products", then=[equal(_product(f[i] * h[i]), _product(f[i]) * _product(h[i]))]
).by(term_by_term())
lemma("product-of-reciprocals", then=[equal(_product(1 / f[i]), 1 / _product(f[i]))]).by(
    term_by_term()
)


@lemma(
    "log-of-factors",
    given=[m >= 0, throughout(f[i] > 0)],
    then=[equal(total(log(f[i])), log(_product(f[i])))],
)
def _(p: Proof) -> None:
    claim = equal(total(log(f[i]), 1, t), log(_product(f[i], t)))
    with p.induction(for_all(claim, (t, 0, m)), "By induction.") as proof:
        proof.base.use("log-one", "the empty product")
        proof.step.use("log-of-product", "one more factor", a=_product(f[i], t), b=f[t + 1])
    p.derived.append(p.at(proof.theorem, m))


lemma(
    "product-by-logarithms",
    given=[m >= 0, throughout(f[i] > 0)],
    then=[equal(_product(f[i]), exp(total(log(f[i]))))],
).by(using("log-of-factors"), using("product-of-positive"), using("exp-log", a=_product(f[i])))
