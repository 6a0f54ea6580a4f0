"""From a separating plane to a loss, and from the loss to the update."""

from fractions import Fraction

import numpy as np
from hypothesis import strategies as st

import estimators as est
from theorems.claims.core import (
    Erratum,
    Page,
    Proof,
    Source,
    above,
    at_least,
    at_most,
    equals,
    lemma,
    putting,
)
from theorems.claims.core.checks import Checks, compare, refuted
from theorems.claims.core.draws import Array, Table, chances, fractions
from theorems.claims.perceptron import examples
from theorems.claims.perceptron.examples import CLASSES, augmented, final, signed, trained
from theorems.claims.perceptron.setting import dot, length2, mistakes, pull, samples, u, v, z
from theorems.expressions.evaluate import evaluate
from theorems.formulas.notation import (
    arrays,
    define,
    equal,
    for_all,
    integers,
    maximum,
    reals,
    step,
    sum_over,
    unequal,
)
from theorems.kernel.propositions import Either
from theorems.kernel.rules import add_up
from theorems.kernel.terms import Derivative, Term, lift
from theorems.proving.lemmas.tactics import inspection

page = Page()

a, b, c, gap, rho, share = reals("a b c gap rho share")
N, D, i, j, k = integers("N D i j k")
w, y = arrays("w y")
(x,) = arrays("x", rank=2)


def loss(vector: Term) -> Term:
    return sum_over(maximum(0, -dot(vector, z[i, j])), samples)


loss_u, loss_v = define("loss_u", loss(u[j]))(), define("loss_v", loss(v[j]))()
score = dot(v[j], x[i, j]) - c
longer = (j, 1, D + 1)
clears_the_gap = for_all(y[i] * score >= gap, samples)

augmentation = page.claim(
    "perceptron.augmentation",
    "A threshold is one more weight, and any gap between the classes can be scaled to 1",
    Source(sections=("2",)),
    """A threshold needs no treatment of its own: it is the weight of an input that is always one.
    Append 1 to each row x, and -c to the weights v. The score v.x - c is then a plain dot product.
    Suppose that each score, times the sign y of its class, is at least some gap > 0, as holds for
    finitely many strictly separated rows. Then u = v/gap has u.z >= 1 for every signed sample z = y
    x.""",
    given=[
        D >= 0,
        for_all(equal(x[i, D + 1], 1), samples),
        equal(v[D + 1], -c),
        gap > 0,
        clears_the_gap,
    ],
    then=[
        for_all(equal(sum_over(v[j] * x[i, j], longer), score), samples),
        for_all(sum_over(v[j] / gap * (y[i] * x[i, j]), longer) >= 1, samples),
    ],
)


@augmentation.proof(
    instance={
        "N": 3,
        "D": 2,
        "x": [[3, 1, 1], [0, 1, 1], [2, 4, 1]],
        "y": [1, -1, 1],
        "v": [1, 2, -4],
        "c": 4,
        "gap": 1,
    },
    neighbour=for_all(equal(sum_over(v[j] * x[i, j], longer), dot(v[j], x[i, j]) + c), samples),
)
def _(p: Proof) -> None:
    plain, scaled = p.goals
    with p.for_each(plain, "Take one row.") as same:
        same.chain(
            sum_over(v[j] * x[i, j], longer),
            equals(dot(v[j], x[i, j]) + v[D + 1] * x[i, D + 1], "the last term apart"),
            equals(score, "it is -c times 1"),
        )
    with p.for_each(scaled, "And scale it.") as q:
        q.chain(
            q.left,
            equals(y[i] * score / gap, "as shown", q.at(same.theorem, i)),
            at_least(1, "it clears the gap", q.times(q.at(clears_the_gap, i), 1 / gap)),
        )


@augmentation.tested(data=examples.separable())
def _(data: examples.Separable) -> Checks:
    """Perceptron without an intercept, on rows with a 1 appended, scores as it does with one."""
    rows = augmented(data.X)
    usual = trained(est.Perceptron(classes=CLASSES), data.X, data.y)
    plain = trained(est.Perceptron(classes=CLASSES, fit_intercept=False), rows, data.y)
    yield compare("the weights", final(usual), "=", plain.coef_)
    scores = usual.decision_function(data.X)
    values = {"N": len(rows), "D": data.X.shape[1], "x": rows, "y": data.y, "v": plain.coef_}
    values |= {"c": -usual.intercept_, "gap": min(data.y * scores)}
    yield from augmentation.statement.at("the score", values, right=scores)


sign = page.claim(
    "perceptron.sign",
    "The loss and the update of the notes have the wrong sign",
    Source(sections=("2",)),
    """With the signs as printed, training moves away from a solution instead of towards one. Let s
    be the sum of the signed samples that the weights v get wrong. The loss is -v.s, which is the
    sum of max(0, -v.z), and the update is v + rho s. The notes have v - rho s. After that step the
    scores of the same samples still add up to 0 or less, so if there was a mistake, one is left,
    and so on for ever.""",
    given=[rho > 0],
    then=[equal(loss_v, -dot(v[j], pull(j))), dot(v[j] - rho * pull(j), pull(j)) <= 0],
    erratum=Erratum(
        printed="E is the sum of k w.x over the mistakes, with k = +1 in class 1, where w.x should "
        "be positive, and k = -1 in class 2. The update subtracts rho times the sum of k x.",
        correction="Take k = -1 in class 1 and k = +1 in class 2.",
        remark="Loss, gradient and update all agree with each other, so OCR is an unlikely cause.",
    ),
)
INSTANCE = {"N": 3, "D": 2, "z": [[3, 1], [-1, -1], [1, 1]], "v": [-1, 2], "u": [2, -1]}


@sign.proof(instance={**INSTANCE, "rho": 1}, neighbour=dot(v[j] + rho * pull(j), pull(j)) <= 0)
def _(p: Proof) -> None:
    missed = -dot(v[j], z[i, j])
    each = p.have(for_all(equal(maximum(0, missed), step(missed) * missed), samples), "by its sign")
    same = p.have(equal(loss_v, -dot(v[j], pull(j))), "add up, and swap the sums", add_up(each))
    positive = p.have(loss_v >= 0, "no term is negative")
    squares = p.have(length2(pull(j)) >= 0, "a sum of squares")
    p.chain(
        dot(v[j] - rho * pull(j), pull(j)),
        equals(-loss_v - rho * length2(pull(j)), "expand", same),
        at_most(0, "by those signs", positive, p.times(squares, rho)),
    )


@sign.counterexample
def _() -> Checks:
    """The one row x = 1 in class 1, from w = -1, with steps of 1 and no intercept."""
    path = [Fraction(-1)]
    for _ in range(3):
        values = {"N": 1, "D": 1, "z": [[1]], "v": path[-1:], "rho": 1}
        path.append(evaluate(v[1] - rho * pull(1), values))
    yield compare("as printed, w goes", path, "=", [-1, -2, -3, -4])
    yield refuted(compare("it should rise towards w > 0", path[-1], ">", path[0]))
    model = est.BatchPerceptron(classes=CLASSES, fit_intercept=False)
    model.fit(fractions([[1]]), [1], coef_init=[-1])
    yield compare("with the sign corrected", model.weight_path_[:, 0], "=", [-1, 0, 1])


@sign.tested(data=examples.labelled(), start=examples.weights(), rate=st.integers(1, 3))
def _(data: Table, start: Array, rate: int) -> Checks:
    """perceptron_loss is that loss, and a step of BatchPerceptron adds rho s."""
    values = {**signed(*data), "v": start, "rho": rate}
    yield from sign.statement.at("the loss", values, left=est.perceptron_loss(start, *data))
    model = est.BatchPerceptron(max_epochs=1, learning_rate=rate, classes=CLASSES)
    corrected = [evaluate(v[k] + rho * pull(k), values) for k in (1, 2, 3)]
    yield compare("the next weights", final(trained(model, *data, start)), "=", corrected)


blend, chord = share * a + (1 - share) * b, share * maximum(0, a) + (1 - share) * maximum(0, b)


@lemma(
    "the loss of one sample is convex",
    given=[share >= 0, share <= 1],
    then=[maximum(0, blend) <= chord],
)
def hinge_is_convex(p: Proof) -> None:
    first, second = (p.use("max-above-second", "a maximum", a=0, b=each) for each in (a, b))
    over = p.have(blend <= chord, "blend them", p.times(first, share), p.times(second, 1 - share))
    positive = p.have(chord >= 0, "no factor is negative")
    with p.cases(p.goal, blend >= 0, "A maximum is one of the two.") as which:
        which.if_so.have(p.goal, "as shown", over, which.if_so.fact("max-is-second", a=0, b=blend))
        which.if_not.have(
            p.goal, "as shown", positive, which.if_not.fact("max-is-first", a=0, b=blend)
        )


loss_between = define("loss_between", loss(share * u[j] + (1 - share) * v[j]))()

convex_loss = page.claim(
    "perceptron.convex-loss",
    "The perceptron loss is convex, so it has no local minima to escape",
    Source(sections=("2",)),
    """The loss of the perceptron is shaped like a bowl, so training cannot get stuck in a false
    dip. Between any two weight vectors u and v, the loss lies on or below the straight line that
    joins its values there. So every local minimum is global, and the better minima that the notes
    expect from a random order cannot be minima of this loss. The count of mistakes does have false
    minima, as an example shows. That the loss scales with the weights, and is 0 at w = 0 on any
    data, is tested.""",
    given=[share >= 0, share <= 1],
    then=[loss_between <= share * loss_u + (1 - share) * loss_v],
)


@convex_loss.proof(
    instance={**INSTANCE, "share": Fraction(1, 3)},
    neighbour=equal(loss_between, share * loss_u + (1 - share) * loss_v),
)
def _(p: Proof) -> None:
    at_u, at_v = -dot(u[j], z[i, j]), -dot(v[j], z[i, j])
    each = p.use(hinge_is_convex, "by the lemma", a=at_u, b=at_v, over=[samples])
    p.have(p.goal, "add up over the samples", add_up(each))


@convex_loss.exact
def _() -> Checks:
    """The mistakes of a threshold as it passes the inputs 1..5, labelled -, +, -, -, +."""
    data = signed(fractions([[1], [2], [3], [4], [5]]), np.array([-1, 1, -1, -1, 1]))
    counts = [evaluate(mistakes, {**data, "v": [2, -2 * passed - 1]}) for passed in range(6)]
    yield compare("a false minimum at 2, and the true one at 1", counts, "=", [3, 2, 3, 2, 1, 2])


@convex_loss.tested(
    data=examples.labelled(),
    first=examples.weights(),
    second=examples.weights(),
    part=chances(interior=True),
)
def _(data: Table, first: Array, second: Array, part: Fraction) -> Checks:
    """perceptron_loss lies below that line, and scales with the weights."""
    values = {**signed(*data), "u": first, "v": second, "share": part}
    between = est.perceptron_loss(part * first + (1 - part) * second, *data)
    yield from convex_loss.statement.at("the loss in between", values, left=between)
    whole = evaluate(loss_u, values)
    for scale in (0, part):
        shrunk = est.perceptron_loss(scale * first, *data)
        yield compare(f"the loss at {scale} u", shrunk, "=", scale * whole)


@lemma("a term, kept or dropped, is at most its positive part", then=[step(b) * a <= maximum(0, a)])
def part_of_hinge(p: Proof) -> None:
    p.have(p.goal, "the left side is a or 0")


tangent = loss_v + dot(-pull(j), u[j] - v[j])
pull_w = define("s_w", sum_over(step(-dot(w[j], z[i, j])) * z[i, j], samples), j)
towards_u = define("loss_towards_u", loss(w[j] + a * u[j]), a)
slope = Derivative(towards_u(a), a, lift(0))
pull_0 = define("s_0", sum_over(z[i, j], samples), j)
after_step = define("loss_after_step", loss(a * pull_0(j)), a)
uphill = Either(dot(pull_0(j), z[k, j]) >= 0, after_step(rho) > after_step(0))

gradient = page.claim(
    "perceptron.gradient",
    "The update follows a subgradient, which need not lead downhill",
    Source(sections=("2",)),
    """The update moves against the slope of the loss, but the loss has corners, and from a corner
    the update can make it worse. At any weights v, the plane through the loss with slope -s lies
    nowhere above the loss: -s is a subgradient, also where a sample has v.z = 0 and no derivative
    exists. At weights w where no sample has that, it is the gradient: the derivative in any
    direction u is -s.u. At the weights 0 every sample is a mistake, and if their sum gets one of
    them strictly wrong, a step of any size rho raises the loss.""",
    given=[for_all(unequal(dot(w[j], z[i, j]), 0), samples), rho > 0],
    then=[tangent <= loss_u, equal(slope, -dot(pull_w(j), u[j])), for_all(uphill, (k, 1, N))],
    uses=[sign],
)

off_the_kink = lemma(
    "a score that is not 0 has one sign", given=[unequal(a, 0)], then=[equal(1 - step(a), step(-a))]
).by(inspection)


@gradient.proof(
    instance={**INSTANCE, "w": [1, -2], "rho": Fraction(1, 10)},
    neighbour=for_all(Either(uphill.first, uphill.second.negation), (k, 1, N)),
)
def _(p: Proof) -> None:
    at_v = p.use(sign.result, "the loss at v")
    each = p.use(
        part_of_hinge, "by the lemma", a=-dot(u[j], z[i, j]), b=-dot(v[j], z[i, j]), over=[samples]
    )
    p.chain(
        tangent,
        equals(-dot(u[j], pull(j)), "the terms in v cancel", at_v),
        at_most(loss_u, "add up over the samples", add_up(each)),
    )
    at_w = dot(w[j], z[i, j])
    p.chain(
        slope,
        equals(-sum_over((1 - step(at_w)) * dot(u[j], z[i, j]), samples), "differentiate"),
        putting("no score is 0", p.rule(off_the_kink, a=at_w), giving=-dot(pull_w(j), u[j])),
    )
    with (
        p.for_each(p.goals[2], "Take one sample.") as one,
        one.cases(uphill, uphill.first, "Let the sum get it wrong.") as case,
    ):
        q, missed = case.if_not, define("", -dot(rho * pull_0(j), z[i, j]), i)
        its_term = q.use(
            "term-below-sum", "no term is negative", f=define("", maximum(0, missed(i)), i), m=N
        )
        q.chain(
            uphill.second.left,
            at_least(maximum(0, missed(k)), "keep its term", its_term),
            at_least(missed(k), "a maximum", q.fact("max-above-second", a=0, b=missed(k))),
            above(0, "it is wrong", q.times(q.at(uphill.first.negation), rho)),
            equals(uphill.second.right, "the loss at 0 is 0"),
        )


@gradient.exact
def _() -> Checks:
    """BatchPerceptron from 0, with x = 2 in class 1 and x = 1 in class 2."""
    X, labels = fractions([[2], [1]]), [1, -1]
    path = est.BatchPerceptron().fit(X, labels).weight_path_
    losses = [est.perceptron_loss(each, X, labels) for each in path[:6]]
    yield compare("the first six losses", losses, "=", [0, 1, 1, 2, 0, 2])


@gradient.tested(data=examples.labelled(), here=examples.weights(), there=examples.weights())
def _(data: Table, here: Array, there: Array) -> Checks:
    """perceptron_gradient is -s, gives such a plane, and off the kinks is the slope of the loss."""
    # The scores are whole, so adding a half takes the weights off every kink.
    nearby = here + fractions([0, 0, 1]) / 2
    values = {**signed(*data), "u": there, "v": here, "w": nearby, "rho": 1}
    found, height = est.perceptron_gradient(here, *data), est.perceptron_loss(here, *data)
    yield compare("the gradient", found, "=", [evaluate(-pull(k), values) for k in (1, 2, 3)])
    yield from gradient.statement.at("the plane", values, left=height + found @ (there - here))
    # This move changes no score by more than 1/10.
    rise = est.perceptron_loss(nearby + there / 100, *data) - est.perceptron_loss(nearby, *data)
    yield compare("the slope", est.perceptron_gradient(nearby, *data) @ there, "=", 100 * rise)
    yield from gradient.statement.conclusion_at("the derivative", values, part=1, right=100 * rise)
