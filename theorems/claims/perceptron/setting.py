"""The notation that the perceptron's claims share."""

from theorems.formulas.notation import arrays, define, for_all, integers, reals, step, sum_over
from theorems.kernel.terms import Term

N, D, i, j = integers("N D i j")
(R2,) = reals("R2")
u, v = arrays("u v")
(z,) = arrays("z", rank=2)
samples, coordinates = (i, 1, N), (j, 1, D)


def dot(first: Term, second: Term) -> Term:
    return sum_over(first * second, coordinates)


def length2(vector: Term) -> Term:
    return sum_over(vector**2, coordinates)


# Of the weights v: whether they get sample i wrong, how many they do, and the sum of those.
wrong = define("wrong", step(-dot(v[j], z[i, j])), i)
mistakes = define("m", sum_over(wrong(i), samples))()
pull = define("s", sum_over(wrong(i) * z[i, j], samples), j)

separated = for_all(dot(u[j], z[i, j]) >= 1, samples)
bounded = for_all(length2(z[i, j]) <= R2, samples)
