"""Terms and propositions as LaTeX, exactly as they are written."""

import re
from typing import assert_never

from theorems.expressions.functions import FUNCTIONS
from theorems.expressions.printing import (
    ATOM,
    POWER,
    PRODUCT,
    SUM,
    as_index,
    number_text,
    quantifiers,
    quotient,
    readable_index,
    signed,
)
from theorems.kernel.propositions import Either, ForAll, Proposition
from theorems.kernel.terms import (
    Apply,
    Definition,
    Derivative,
    Element,
    Number,
    Product,
    Relation,
    Sum,
    Symbol,
    Term,
    Use,
)

SIGNS = {"=": "=", "!=": r"\neq", "<": "<", "<=": r"\leq", ">": ">", ">=": r"\geq"}
_GREEK = re.compile(
    "alpha|beta|gamma|delta|epsilon|eta|theta|kappa|lambda|mu|nu|pi|rho|sigma|tau|phi|omega"
)


def latex(subject: Term | Proposition) -> str:
    match subject:
        case Relation(left, sign, right):
            return f"{latex(left)} {SIGNS[sign]} {latex(right)}"
        case Either(first, second):
            return rf"{latex(first)} \quad\text{{or}}\quad {latex(second)}"
        case ForAll():
            body, binders = quantifiers(subject)
            return rf"{latex(body)} \quad ({', '.join(map(_range, binders))})"
    return _typeset(subject)[0]


def escaped(prose: str) -> str:
    """Plain words, safe in LaTeX's text mode."""
    names = {"\\": "backslash", "^": "asciicircum", "~": "asciitilde"}
    names |= {"<": "less", ">": "greater", "|": "bar"}
    return re.sub(
        r"[\\^~<>|#$%&_{}]",
        lambda found: rf"\text{names[c]}{{}}" if (c := found[0]) in names else f"\\{c}",
        prose,
    )


def _range(binder: ForAll) -> str:
    if binder.lower is None and binder.upper is None:
        return rf"\text{{all }} {latex(binder.index)}"
    ends = (binder.lower, binder.index, binder.upper)
    return r" \leq ".join(_index(end) for end in ends if end is not None)


def _name(name: str) -> str:
    """mu is Greek, s2 a square, y_bar has a bar, loss_v a mark, and a word is set upright."""
    if name.endswith(("_bar", "_hat")):
        return rf"\{name[-3:]}{{{_name(name[:-4])}}}"
    if name[-2:-1] == "_" and len(name) > 2:
        return f"{{{_name(name[:-2])}^{{({name[-1]})}}}}"
    if name.endswith("2") and (len(name) == 2 or _GREEK.fullmatch(name[:-1])):
        return f"{{{_name(name[:-1])}^2}}"
    if _GREEK.fullmatch(name):
        return f"\\{name}"
    return name if len(name) == 1 else rf"\mathrm{{{escaped(name)}}}"


def _index(term: Term) -> str:
    return latex(as_index(term))


def _tight(term: Term, level: int) -> str:
    typeset, binding = _typeset(term)
    return typeset if binding >= level else rf"\left({typeset}\right)"


def _subscripted(name: str, indices: tuple[Term, ...]) -> str:
    return f"{_name(name)}_{{{','.join(map(_index, indices))}}}" if indices else _name(name)


def _called(name: str, args: tuple[Term, ...]) -> str:
    return rf"{_name(name)}\left({', '.join(map(latex, args))}\right)"


def _ends_in_sum(term: Term) -> bool:
    match term:
        case Apply("mul" | "whole", args):
            return _ends_in_sum(args[-1])
        case Apply("div", (Sum(), _)):
            return True
        case Use(Definition(name="")):
            return _ends_in_sum(term.value)
    return isinstance(term, Sum | Product | Derivative)


def _product(factors: list[Term]) -> str:
    if len(factors) == 1:
        return latex(factors[0])
    # A sum would seem to swallow the factors after it.
    *leading, last = factors
    parts = [_tight(factor, ATOM if _ends_in_sum(factor) else PRODUCT) for factor in leading]
    first, *rest = [*parts, _tight(last, PRODUCT)]
    # Side by side, two numerals or two words would read as one.
    runs_on = re.compile(r"\d|\\frac\{\d|\\mathrm")
    return first + "".join((r" \cdot " if runs_on.match(p) else r" \, ") + p for p in rest)


def _typeset(term: Term) -> tuple[str, int]:
    negative, size = signed(term)
    if negative:
        return f"-{_tight(size, PRODUCT)}", SUM
    match term:
        case Number(value) if "/" in number_text(value):
            return rf"\frac{{{value.numerator}}}{{{value.denominator}}}", POWER
        case Number(value):
            return number_text(value), ATOM
        case Symbol(name):
            return _name(name), ATOM
        case Element(array, indices):
            return (_called if array.real_arguments else _subscripted)(array.name, indices), ATOM
        case Use(Definition(name="")):
            return _typeset(term.value)
        case Use(definition, args) if all(p.integer for p in definition.parameters):
            return _subscripted(definition.name, args), ATOM
        case Use(definition, args):
            return _called(definition.name, args), ATOM
        case Sum() | Product():
            s = readable_index(term)
            limits = f"_{{{latex(s.index)}={_index(s.lower)}}}^{{{_index(s.upper)}}}"
            sign = r"\sum" if isinstance(s, Sum) else r"\prod"
            return f"{sign}{limits} {_tight(s.body, PRODUCT)}", PRODUCT
        case Derivative(body, variable, point):
            slope = rf"\frac{{\partial}}{{\partial {latex(variable)}}} {_tight(body, ATOM)}"
            at = rf"\left.{slope}\right|_{{{latex(variable)} = {latex(point)}}}"
            return slope if point == variable else at, PRODUCT
        case Apply("add", (first, *rest)):
            parts = map(signed, rest)
            later = (
                f" - {_tight(t, PRODUCT)}" if minus else f" + {latex(t)}" for minus, t in parts
            )
            return latex(first) + "".join(later), SUM
        case Apply("mul", (only,)):
            return _typeset(only)
        case Apply("mul"):
            above, below = quotient(term)
            if below:
                return rf"\frac{{{_product(above)}}}{{{_product(below)}}}", POWER
            return _product(above), PRODUCT
        case Apply("div", (Sum() as s, denominator)):
            return rf"\frac{{1}}{{{latex(denominator)}}} {latex(s)}", PRODUCT
        case Apply("div", (numerator, denominator)):
            return rf"\frac{{{latex(numerator)}}}{{{latex(denominator)}}}", POWER
        case Apply("pow", (base, exponent)):
            return f"{_tight(base, ATOM)}^{{{_index(exponent)}}}", POWER
        case Apply("factorial", (k,)):
            return f"{_tight(k, ATOM)}!", POWER
        case Apply("whole", (value,)):
            return _typeset(value)
        case Apply(function, args):
            return FUNCTIONS[function].latex.format(*map(_index, args)), ATOM
    assert_never(term)
