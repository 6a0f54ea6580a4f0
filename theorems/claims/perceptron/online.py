"""The online perceptron, which corrects one mistake at a time."""

import estimators as est
from theorems.claims.core import Page, Proof, Source, at_least, at_most, equals, lemma
from theorems.claims.core.checks import Checks, compare
from theorems.claims.perceptron import examples
from theorems.claims.perceptron.examples import CLASSES, final, signed, trained
from theorems.claims.perceptron.setting import R2, bounded, coordinates, dot, length2, separated
from theorems.formulas.notation import arrays, define, equal, for_all, integers

page = Page()

N, T, j, t = integers("N T j t")
u, v = arrays("u v")
w, z = arrays("w z", rank=2)
(row,) = arrays("row", integer=True)
updates = (t, 1, T)

progress = define("progress", dot(u[j], w[t, j]), t)
size = define("size", length2(w[t, j]), t)


@lemma(
    "a short vector cannot reach far along u",
    given=[R2 > 0, dot(u[j], v[j]) >= T, length2(v[j]) <= T * R2],
    then=[R2 * length2(u[j]) >= T],
)
def squeeze(p: Proof) -> None:
    squeezed = p.chain(
        0,
        at_most(length2(v[j] - R2 * u[j]), "a sum of squares"),
        equals(length2(v[j]) - 2 * R2 * dot(u[j], v[j]) + R2**2 * length2(u[j]), "expand it"),
        at_most(T * R2 - 2 * R2 * T + R2**2 * length2(u[j]), "by the two bounds"),
        equals(R2 * (R2 * length2(u[j]) - T), "collect the terms"),
    )
    p.have(R2 * length2(u[j]) >= T, "divide by R2", p.times(squeezed, 1 / R2))


convergence = page.claim(
    "perceptron.convergence",
    "On separable data the online perceptron makes at most R^2 |u|^2 updates",
    Source(sections=("2",)),
    """If a plane separates the two classes, the perceptron finds one after a limited number of
    corrections. Let u.z >= 1 and |z|^2 <= R2 for each of N signed samples, in any dimension. Start
    from w = 0. Update t takes a sample, number row[t], that the weights w[t] get wrong, and adds it
    to them. In whatever order the mistakes are met, there are T <= R2 |u|^2 updates.""",
    given=[
        T >= 0,
        R2 > 0,
        separated,
        bounded,
        for_all(equal(w[1, j], 0), coordinates),
        for_all(row[t] >= 1, updates),
        for_all(row[t] <= N, updates),
        for_all(dot(w[t, j], z[row[t], j]) <= 0, updates),
        for_all(equal(w[t + 1, j], w[t, j] + z[row[t], j]), coordinates, updates),
    ],
    then=[R2 * length2(u[j]) >= T],
)


@convergence.proof(
    instance={
        "N": 3,
        "D": 2,
        "T": 3,
        "R2": 10,
        "u": [1, 2],
        "row": [1, 2, 3],
        "z": [[3, -1], [-1, 1], [-1, 1]],
        "w": [[0, 0], [3, -1], [2, 0], [1, 1]],
    },
    neighbour=length2(u[j]) / R2 >= T,
)
def _(p: Proof) -> None:
    rising, mistake = for_all(progress(t + 1) >= t, (t, 0, T)), z[row[t + 1], j]
    with p.induction(rising, "The weights make steady progress along u.") as along:
        q = along.step
        q.chain(
            progress(t + 2),
            equals(progress(t + 1) + dot(u[j], mistake), "the update adds the sample"),
            at_least(
                t + 1, "by the induction hypothesis, and u.z >= 1", q.at(separated, row[t + 1])
            ),
        )
    with p.induction(for_all(size(t + 1) <= t * R2, (t, 0, T)), "Yet they grow slowly.") as slowly:
        q, short = slowly.step, slowly.step.at(bounded, row[t + 1])
        q.chain(
            size(t + 2),
            equals(size(t + 1) + 2 * dot(w[t + 1, j], mistake) + length2(mistake), "expand it"),
            at_most(size(t + 1) + length2(mistake), "the sample was a mistake"),
            at_most((t + 1) * R2, "by the induction hypothesis, and |z|^2 <= R2", short),
        )
    bounds = p.at(along.theorem, T), p.at(slowly.theorem, T)
    p.use(squeeze, "by the lemma, with both bounds at t = T", *bounds, v=define("", w[T + 1, j], j))


@convergence.tested(data=examples.separable())
def _(data: examples.Separable) -> Checks:
    """Perceptron's recorded updates meet the hypotheses, obey the bound and separate the data."""
    values = signed(data.X, data.y)
    # One epoch more than the bound allows updates, so that only a fault can run out of them.
    epochs = int(values["R2"] * (data.u @ data.u)) + 1
    model = trained(est.Perceptron(max_epochs=epochs, classes=CLASSES), data.X, data.y)
    rows, path = model.update_rows_ + 1, model.weight_path_
    values |= {"T": len(rows), "u": data.u, "w": path, "row": rows}
    yield from convergence.statement.at("n_updates_", values, right=model.n_updates_)
    yield compare("the final weights", final(model), "=", path[-1])
    yield compare("w.z for every sample at the end", values["z"] @ final(model), ">", 0)
    yield compare("converged_", model.converged_, "=", True)
