"""Laws of products, about arbitrary arrays."""

from theorems.kernel.axioms import exp, log
from theorems.kernel.propositions import equal
from theorems.proving.calculation import Proof
from theorems.proving.lemmas.letters import f, h, i, m, product, t, throughout, total
from theorems.proving.lemmas.library import lemma
from theorems.proving.lemmas.tactics import term_by_term, using

lemma("product-of-products", then=[equal(product(f[i] * h[i]), product(f[i]) * product(h[i]))]).by(
    term_by_term()
)
lemma("product-of-reciprocals", then=[equal(product(1 / f[i]), 1 / product(f[i]))]).by(
    term_by_term()
)


@lemma(
    "log-of-factors",
    given=[m >= 0, throughout(f[i] > 0)],
    then=[equal(total(log(f[i])), log(product(f[i])))],
)
def _(p: Proof) -> None:
    with p.induction_on(m, (t, 0, m), "By induction.") as proof:
        proof.base.use("log-one", "the empty product")
        proof.step.use("log-of-product", "one more factor", a=product(f[i], t), b=f[t + 1])


lemma(
    "product-by-logarithms",
    given=[m >= 0, throughout(f[i] > 0)],
    then=[equal(product(f[i]), exp(total(log(f[i]))))],
).by(using("log-of-factors"), using("product-of-positive"), using("exp-log", a=product(f[i])))
