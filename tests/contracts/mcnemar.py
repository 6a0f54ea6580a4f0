"""McNemar's statistic, from the rows that only the first, or only the second, classifier misses."""

import ast
from fractions import Fraction

from theorems.contracts.model import (
    Contract,
    Expected,
    Form,
    Numbers,
    Quantity,
    Right,
    Role,
    Run,
    Suite,
    Vector,
)
from theorems.contracts.shared import values, vectors
from theorems.contracts.shared.shrinks import fewer
from theorems.contracts.signs import Sign, deed

CORRECTION = {"plain": "(b - c)**2 / (b + c)", "corrected": "|b - c| is less by 1"}


def expect(run, quantity):
    b, c = run.case["b"], run.case["c"]
    rights = [
        Right(Fraction((abs(b - c) - less) ** 2, b + c), (name,))
        for less, name in enumerate(CORRECTION)
    ]
    return Expected(rights, b + c, [("It divides by half of b + c.", 2 * rights[0].value)])


def cases(rng, trial):
    return [{"b": rng.randint(1, 40), "c": rng.randint(1, 40)} for _ in range(20)]


def suite():
    case = {"b": 7, "c": 2}
    answers = vectors.answers("statistic", expect(Run(case, {}), "statistic"))
    yield Vector("halved", "It divides by half of b + c.", case, answers)


@deed(hints="/")
def divides_a_square(code):
    return any(isinstance(getattr(n.left, "op", None), ast.Pow) for n in code.operations(ast.Div))


NUMBERS = Numbers((Quantity("statistic", "statistic chi2"),), expect)
COUNTS = tuple(Role(name, name, "count", True, shrinks=(fewer(name, 1),)) for name in "bc")

CONTRACT = Contract(
    "mcnemar",
    "McNemar's statistic for two classifiers.",
    (Form(COUNTS),),
    NUMBERS,
    lambda takes: [{"b": 17, "c": 6}, {"b": 5, "c": 26}],
    (values.value_law(NUMBERS, cases, "statistic", "statistic = (b - c)**2 / (b + c)"),),
    (CORRECTION,),
    signs=(Sign("divides-a-square named:mcnemar"),),
    suite=Suite("b and c count the rows that one classifier alone gets wrong.", suite),
)
