"""The batch perceptron, which adds up all its mistakes before it moves."""

from fractions import Fraction

import numpy as np
from hypothesis import strategies as st

import estimators as est
from theorems.claims.core import Page, Proof, Source, at_least, equals, lemma, putting
from theorems.claims.core.checks import Checks, compare
from theorems.claims.core.draws import fractions
from theorems.claims.perceptron import examples
from theorems.claims.perceptron.examples import CLASSES, final, signed, trained
from theorems.claims.perceptron.setting import (
    bounded,
    dot,
    length2,
    mistakes,
    pull,
    separated,
    wrong,
)
from theorems.formulas.notation import (
    arrays,
    define,
    equal,
    for_all,
    integers,
    reals,
    step,
    sum_over,
)
from theorems.kernel.rules import add_up

page = Page()

N, D, T, i, j, k, t = integers("N D T i j k t")
R2, x, r, top, vs, us, ss, m = reals("R2 x r top vs us ss m")
u, v, rho, level, fall = arrays("u v rho level fall")
w, z = arrays("w z", rank=2)
samples, coordinates, updates = (i, 1, N), (j, 1, D), (t, 1, T)
A = define("A", top * N * R2)()

against = dot(v[j], pull(j)) <= 0
along = dot(u[j], pull(j)) >= mistakes
short = length2(pull(j)) <= mistakes**2 * R2


@lemma(
    "what is known of the sum s of the m mistakes",
    given=[N >= 0, separated, bounded],
    then=[against, along, short, mistakes >= 0, mistakes <= N],
)
def of_the_mistakes(p: Proof) -> None:
    counted = for_all(wrong(i) * dot(v[j], z[i, j]) <= 0, samples)
    each = p.have(counted, "only scores of 0 or less count")
    p.have(against, "add up, and swap the sums", add_up(each))
    one = for_all(wrong(i) * dot(u[j], z[i, j]) >= wrong(i), samples)
    with p.for_each(one, "Each mistake points along u.") as q:
        q.have(q.goal, "u.z >= 1", q.times(q.at(separated, i), wrong(i)))
    p.have(along, "add up, and swap the sums", add_up(q.theorem))
    both, overlap = wrong(i) * wrong(k), dot(z[i, j], z[k, j])
    inner = sum_over(both * overlap, (k, 1, N)) <= sum_over(both * R2, (k, 1, N))
    with p.for_each(for_all(inner, samples), "Take a sample i.") as first:
        with first.for_each(
            for_all(both * overlap <= both * R2, (k, 1, N)), "And a sample k."
        ) as q:
            square = q.have(length2(z[i, j] - z[k, j]) >= 0, "a sum of squares")
            close = q.have(overlap <= R2, "expand it", square, q.at(bounded, i), q.at(bounded, k))
            q.have(q.goal, "if both are mistakes", q.times(close, both))
        first.have(inner, "add up over k", add_up(q.theorem))
    p.have(short, "add up over i", add_up(first.theorem))
    p.have(mistakes >= 0, "no sample counts less than 0")
    each = p.use("step-at-most-one", "nor more than 1", a=-dot(v[j], z[i, j]), over=[samples])
    p.have(mistakes <= N, "add up", add_up(each))


@lemma(
    "what a step gains, where vs, us and ss stand for v.s, u.s and s.s",
    given=[R2 > 0, r > 0, r <= top, vs <= 0, us >= m, ss <= m**2 * R2, m >= 0, m <= N],
    then=[2 * r * vs - 2 * A * r * us + r**2 * ss <= -A * r * m],
)
def gain(p: Proof) -> None:
    p.chain(
        -A * r * m - (2 * r * vs - 2 * A * r * us + r**2 * ss),
        equals(
            2 * r * -vs
            + 2 * A * r * (us - m)
            + r**2 * (m**2 * R2 - ss)
            + r**2 * m * R2 * (N - m)
            + r * m * N * R2 * (top - r),
            "multiply out",
        ),
        at_least(0, "no factor is negative"),
    )


nears = length2(v[j] + r * pull(j) - A * u[j]) <= length2(v[j] - A * u[j]) - A * r * mistakes


@lemma(
    "one step nears A u",
    given=[N >= 0, R2 > 0, r > 0, r <= top, separated, bounded],
    then=[nears],
)
def one_step(p: Proof) -> None:
    known = [p.use(of_the_mistakes, "as shown", part=part) for part in range(5)]
    vs, us, ss = dot(v[j], pull(j)), dot(u[j], pull(j)), length2(pull(j))
    nearer = p.use(gain, "by the last lemma", *known, m=mistakes, vs=vs, us=us, ss=ss)
    p.have(nears, "expand the square on the left", nearer)


@lemma(
    "a level that cannot go below 0 pays for only so many falls",
    given=[
        T >= 0,
        x > 0,
        level[T + 1] >= 0,
        for_all(level[t + 1] <= level[t] - x * fall[t], updates),
    ],
    then=[sum_over(fall[t], updates) <= level[1] / x],
)
def falls_add_up(p: Proof) -> None:
    ends = p.use("telescope", "the changes of level add up", f=define("", level[t + 1], t), m=T)
    paid = add_up(p.at(falls_add_up.hypotheses[-1]))
    total = p.have(x * sum_over(fall[t], updates) <= level[1], "they pay for the falls", ends, paid)
    p.have(p.goal, "divide by x", p.times(total, 1 / x))


wrong_at = define("wrong_at", step(-dot(w[t, j], z[i, j])), t, i)
count_at = define("m_at", sum_over(wrong_at(t, i), samples), t)
pull_at = define("s_at", sum_over(wrong_at(t, i) * z[i, j], samples), t, j)
V = define("V", length2(w[t, j] - A * u[j]), t)
spent = define("spent", rho[t] * count_at(t), t)
descent = V(t + 1) <= V(t) - A * spent(t)
unsolved = for_all(count_at(t) >= 1, updates)
update = for_all(equal(w[t + 1, j], w[t, j] + rho[t] * pull_at(t, j)), coordinates, updates)

batch_convergence = page.claim(
    "perceptron.batch-convergence",
    "On separable data, the steps of the batch perceptron have a bounded sum",
    Source(sections=("2",)),
    """If a plane separates the two classes, correcting all mistakes at once also comes to an end,
    provided that the steps do not shrink too fast. Let u.z >= 1 and |z|^2 <= R2 for each of N
    signed samples. From any start w[1], and while there is a mistake, update t adds rho[t] times
    the sum of all mistakes, where 0 < rho[t] <= top. The squared distance V to the point A u then
    falls by at least A rho[t] for each mistake. So the steps add up to at most V(1)/A, and if their
    series diverges, the updates must end. From 0 with a constant step, this reads T <= N R2 |u|^2.
    An example exceeds the online bound R2 |u|^2.""",
    given=[
        N >= 1,
        T >= 0,
        R2 > 0,
        top > 0,
        separated,
        bounded,
        for_all(rho[t] > 0, updates),
        for_all(rho[t] <= top, updates),
        unsolved,
        update,
    ],
    then=[
        for_all(descent, updates),
        sum_over(spent(t), updates) <= V(1) / A,
        sum_over(rho[t], updates) <= V(1) / A,
    ],
)


@batch_convergence.proof(
    instance={
        "N": 3,
        "D": 2,
        "T": 2,
        "R2": 10,
        "top": 1,
        "u": [1, 2],
        "z": [[3, -1], [-1, 1], [-1, 1]],
        "rho": [1, Fraction(1, 2)],
        "w": [[0, 0], [1, 1], [0, 2]],
    },
    neighbour=for_all(V(t + 1) <= V(t) - 2 * A * spent(t), updates),
)
def _(p: Proof) -> None:
    with p.for_each(p.goal, "Take one update.") as falls:
        nearer = falls.use(one_step, "by the lemma", v=define("", w[t, j], j), r=rho[t])
        updated = falls.chain(V(t + 1), putting("the update is that step", falls.at(update, t)))
        falls.have(descent, "together", nearer, updated)
    floor = p.have(V(T + 1) >= 0, "a sum of squares")
    total = p.use(falls_add_up, "the falls add up", floor, falls.theorem, x=A, level=V, fall=spent)
    with p.for_each(for_all(rho[t] <= spent(t), updates), "Each update has a mistake.") as q:
        q.have(q.goal, "times rho[t]", q.times(q.at(unsolved, t), rho[t]))
    p.have(sum_over(rho[t], updates) <= V(1) / A, "add up", total, add_up(q.theorem))


@batch_convergence.exact
def _() -> Checks:
    """25 copies of x = 3 in class 1 and one x = 1 in class 2, where u = (1, -2) and R2 = 10."""
    X, y, plane = fractions([[3]] * 25 + [[1]]), np.array([1] * 25 + [-1]), np.array([1, -2])
    values = signed(X, y)
    yield compare("the least u.z", min(values["z"] @ plane), "=", 1)
    made, online_bound = est.BatchPerceptron().fit(X, y).n_updates_, values["R2"] * (plane @ plane)
    yield compare("the updates exceed the online bound", made, ">", online_bound)
    yield compare("but not N times it", made, "<=", values["N"] * online_bound)


@batch_convergence.tested(
    data=examples.separable(),
    start=st.tuples(*[st.integers(-2, 2)] * 3),
    schedule=st.sampled_from(["constant", "inverse"]),
)
def _(data: examples.Separable, start: tuple[int, ...], schedule: str) -> Checks:
    """BatchPerceptron's first three updates meet the hypotheses and obey the inequalities."""
    model = est.BatchPerceptron(max_epochs=3, schedule=schedule, classes=CLASSES)
    trained(model, data.X, data.y, start[: len(data.u)])
    values = {**signed(data.X, data.y), "u": data.u, "top": 1}
    values |= {"T": model.n_updates_, "w": model.weight_path_, "rho": model.steps_}
    total = model.steps_ @ [len(rows) for rows in model.update_rows_]
    statement = batch_convergence.statement
    yield from statement.at("the fall of V", values)
    yield from statement.conclusion_at("the sum", values, part=1, left=total)
    yield from statement.conclusion_at("the steps", values, part=2, left=sum(model.steps_))
    solved = all(values["z"] @ final(model) > 0)
    yield compare("it stops early only when done", solved or model.n_updates_ == 3, "=", True)
