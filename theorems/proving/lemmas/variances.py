"""Variances of weighted sums and of independent draws, up to the Efron-Stein inequality."""

from theorems.formulas.notation import (
    absolute,
    define,
    delta,
    equal,
    for_all,
    mean_over,
    reals,
    sum_over,
)
from theorems.formulas.probability import M, P, population, t, w, z
from theorems.kernel.terms import Relation, Term, lift
from theorems.proving.calculation import Proof, at_least, at_most, equals, putting
from theorems.proving.derived import relation
from theorems.proving.lemmas.draws import (
    another,
    c,
    expected,
    induction_with_offset,
    last_apart,
    one,
    setting,
    y,
)
from theorems.proving.lemmas.letters import a, b, d, f, i, j, k
from theorems.proving.lemmas.library import lemma
from theorems.proving.lemmas.samples import draw, followed_by, n

(e,) = reals("e")
nonnegative = population.nonnegative
_variance = one.expected(f[z] ** 2) - one.expected(f[z]) ** 2
_pairs = one.expected(another.expected((f[z] - f[y]) ** 2))


@lemma("variance-by-pairs", given=[one.certain], then=[equal(_pairs, 2 * _variance)])
def _(p: Proof) -> None:
    expanded = 2 * (one.certain.left * one.expected(f[z] ** 2) - one.expected(f[z]) ** 2)
    p.chain(_pairs, equals(expanded, "expand"), putting("the chances", p.at(one.certain)))


@lemma("variance-nonnegative", given=[one.certain, nonnegative], then=[_variance >= 0])
def _(p: Proof) -> None:
    squares = p.use("square", "", a=f[z] - f[y], over=[another.outcomes, one.outcomes])
    p.derived.append(p.average(squares, nonnegative, nonnegative))
    p.use("variance-by-pairs", "it is half of that")


@lemma("chance-nonnegative", given=[M >= 1, nonnegative], then=[population.chance(w, n) >= 0])
def _(p: Proof) -> None:
    factors = p.at(nonnegative, draw(w, t), over=[(t, 1, n)])
    p.use("product-of-nonnegative", "", factors, f=define("", P[draw(w, t)], t), m=n)


@lemma(
    "squared-mean-below-mean-square",
    given=[*setting, nonnegative, n >= 0],
    then=[expected(n, f[w] ** 2) >= expected(n, f[w]) ** 2],
)
def _(p: Proof) -> None:
    space = population.draws(n)
    facts = p.use("total-chance", ""), p.use("chance-nonnegative", "", over=[space.outcomes])
    p.use("variance-nonnegative", "", *facts, M=space.size, P=define("", space.chance, w))


# The mean of n draws of f, whose mean is a and whose variance is b

_drawn = define("", f[draw(w, i)], i)
_mean = mean_over(_drawn(i), i, n)
_squares = sum_over((_drawn(j) - _mean) ** 2, (j, 1, n))
_about_a = mean_over((_drawn(i) - a) ** 2, i, n)
_moments = [equal(one.expected(f[z]), a), equal(one.expected((f[z] - a) ** 2), b)]


@lemma("mean-of-draws", given=[*setting, n >= 1, _moments[0]], then=[equal(expected(n, _mean), a)])
def _(p: Proof) -> None:
    p.chain(
        expected(n, _mean),
        equals(mean_over(expected(n, _drawn(i)), i, n), "swap the sums"),
        putting("each draw has that mean", p.rule("one-draw"), p.at(_moments[0]), giving=a),
    )


@lemma(
    "variance-of-mean",
    given=[*setting, n >= 1, *_moments],
    then=[equal(expected(n, (_mean - a) ** 2), b / n)],
)
def _(p: Proof) -> None:
    off, places = define("", f[z] - a, z), [(j, 1, n), (i, 1, n)]
    covariance = expected(n, off(draw(w, j)) * off(draw(w, i)))
    centred, goal = p.have(equal(one.expected(off(z)), 0), "a is the mean"), b * delta(i, j)
    with (
        p.for_each(for_all(equal(covariance, goal), *places), "Take two places.") as each,
        each.cases(equal(covariance, goal), equal(i, j), "They may be the same.") as case,
    ):
        q, square = case.if_so, define("", off(z) ** 2, z)
        q.chain(
            covariance,
            putting("they are", q.have(equal(j, i), "by the case")),
            putting("one draw", q.rule("one-draw", f=square), q.at(_moments[1]), giving=goal),
        )
        q = case.if_not
        q.chain(
            covariance,
            putting("two draws", q.rule("two-draws", g=define("", off(y) * off(z), y, z))),
            equals(relation(centred).left ** 2, "the sums separate"),
            putting("each is 0", centred, giving=goal),
        )
    deviation = p.have(equal(_mean - a, mean_over(off(draw(w, i)), i, n)), "n equal terms")
    p.chain(
        expected(n, (_mean - a) ** 2),
        putting("multiply out", deviation, giving=sum_over(covariance, *places) / n**2),
        putting("only the diagonal is left", each.theorem, giving=b / n),
    )


@lemma(
    "expected-squares",
    given=[*setting, n >= 1, *_moments],
    then=[equal(expected(n, _squares), (n - 1) * b)],
)
def _(p: Proof) -> None:
    apart = n * (expected(n, _about_a) - expected(n, (_mean - a) ** 2))
    about_a = p.rule("mean-of-draws", f=define("", (f[z] - a) ** 2, z), a=b)
    p.chain(
        expected(n, _squares),
        putting("measure from a", p.rule("squares-about", f=_drawn, m=n), giving=apart),
        putting("as shown", about_a, p.rule("variance-of-mean"), giving=(n - 1) * b),
    )


@lemma(
    "abs-below-parabola", given=[e > 0, d >= 0], then=[absolute(a - d) <= e + a**2 / (4 * e) + d]
)
def _(p: Proof) -> None:
    for way in 1, -1:
        room = e + a**2 / (4 * e) - way * a
        p.chain(room, equals((a - 2 * way * e) ** 2 / (4 * e), "a square"), at_least(0, "so"))


@lemma(
    "plug-in-variance-converges",
    given=[
        *setting,
        nonnegative,
        n >= 1,
        e > 0,
        *_moments,
        equal(one.expected(((f[z] - a) ** 2 - b) ** 2), d),
    ],
    then=[expected(n, absolute(_squares / n - b)) <= e + (d / (4 * e) + b) / n],
)
def _(p: Proof) -> None:
    samples, noise, shift = [population.draws(n).outcomes], _about_a - b, (_mean - a) ** 2
    about = p.rule("squares-about", f=_drawn, m=n)
    split = p.chain(_squares / n - b, putting("", about, giving=noise - shift))
    square = p.use("square", "", over=samples, a=_mean - a)
    each = p.use("abs-below-parabola", "", square, over=samples, a=noise, d=shift)
    bound = p.average(each, p.use("chance-nonnegative", "", over=samples))
    apart = e * expected(n, 1) + expected(n, noise**2) / (4 * e) + expected(n, shift)
    squared = p.rule("variance-of-mean", f=define("", (f[z] - a) ** 2, z), a=b, b=d)
    p.chain(
        expected(n, absolute(_squares / n - b)),
        putting("measure from a", split),
        at_most(apart, "at each sample", bound),
        putting("two variances of means", squared, p.rule("variance-of-mean")),
        putting("and the chances add up to 1", p.rule("total-chance")),
    )


# The Efron-Stein inequality


def _change(offset: Term, place: Term) -> Term:
    """The mean squared change of f when one draw of sample w is made again."""
    return another.expected((f[offset + w] - f[offset + population.redrawn(w, place, y)]) ** 2)


def _efron_stein(count: Term, offset: Term) -> Relation:
    variance = expected(count, f[offset + w] ** 2) - expected(count, f[offset + w]) ** 2
    return sum_over(expected(count, _change(offset, i)), (i, 1, count)) >= 2 * variance


@lemma("efron-stein", given=[*setting, nonnegative, n >= 0], then=[_efron_stein(n, lift(0))])
def _(p: Proof) -> None:
    ending = define("", f[followed_by(c + w, z, k)], z)  # f, given the last draw
    mean, gap = define("", expected(k, ending(z)), z), ending(z) - ending(y)
    with induction_with_offset(p, _efron_stein, 0, n) as (base, q, hypothesis):
        for term in f[c + w], f[c + w] ** 2:
            base.use("no-draws", "there is one sample", f=define("", term, w))
            q.chain(expected(k + 1, term), last_apart(q, k, term))
        moments = list(q.derived)
        # The variance given the last draw is bounded by the induction hypothesis...
        within = q.average(q.apply(hypothesis, "given it", over=[one.outcomes]), nonnegative)
        # ...and the variance of the mean given that draw, by the change that it makes.
        jensen = q.use(
            "squared-mean-below-mean-square",
            "for each two values of the last draw",
            over=[another.outcomes, one.outcomes],
            n=k,
            f=define("", gap, w),
        )
        between = q.average(jensen, nonnegative, nonnegative)
        whole = _efron_stein(k + 1, c)
        q.chain(
            whole.left,
            putting("the last place apart", q.split_last(whole.left)),
            last_apart(q, k, _change(c, i)),
            last_apart(q, k, _change(c, k + 1)),
            putting("read the draws", q.rule("earlier-draw", n=k, j=i), q.rule("last-draw", n=k)),
            at_least(relation(within).right + relation(between).right, "", within, between),
            putting("the second is a variance", q.rule("variance-by-pairs", f=mean)),
        )
        q.chain(whole.right, putting("the last draw apart", *moments))
        q.have(whole, "compare", *q.derived[-2:])
