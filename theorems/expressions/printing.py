"""Terms and propositions as plain text, spelled as in a derivation file."""

from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from itertools import count
from typing import Any, TypeVar, assert_never

from theorems.expressions.functions import FUNCTIONS
from theorems.expressions.walk import subterms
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

SUM, PRODUCT, POWER, ATOM = range(4)  # how tightly a printed term binds

_Binder = TypeVar("_Binder", bound=Sum | Product | ForAll)


@lru_cache(maxsize=1 << 10)  # a property names its hypotheses again for each example
def text(subject: Term | Proposition) -> str:
    match subject:
        case Relation(left, sign, right):
            return f"{text(left)} {sign} {text(right)}"
        case Either(first, second):
            return f"{text(first)} or {text(second)}"
        case ForAll():
            body, binders = quantifiers(subject)
            return f"{text(body)} for {', '.join(map(_range, binders))}"
    return _printed(subject)[0]


def _range(binder: ForAll) -> str:
    name, lower, upper = binder.index.name, binder.lower, binder.upper
    if lower is None:
        return f"every {name}" if upper is None else f"{name} <= {text(upper)}"
    return (
        f"{name} >= {text(lower)}"
        if upper is None
        else f"{name} in {_index(lower)}..{_index(upper)}"
    )


def quantifiers(proposition: Proposition) -> tuple[Proposition, list[ForAll]]:
    """The body under all the quantifiers, and these, outermost first."""
    binders = []
    while isinstance(proposition, ForAll):
        binders.append(readable_index(proposition))
        proposition = binders[-1].body
    return proposition, binders


def definitions(*subjects: Term | Proposition) -> list[Definition]:
    """The definitions in use, each after those that it uses."""
    found: dict[Definition, None] = {}
    for subject in subjects:
        for term, _ in subterms(subject):
            if isinstance(term, Use) and term.definition.name and term.definition not in found:
                found.update(
                    dict.fromkeys([*definitions(term.definition.body, *term.args), term.definition])
                )
    return list(found)


def number_text(value: Fraction) -> str:
    """A short decimal such as 0.632 where the fraction would be harder to read."""
    if value.denominator > 20 and 10**6 % value.denominator == 0 and abs(value) < 10**6:
        return f"{float(value):.6f}".rstrip("0")
    return str(value)


def signed(term: Term) -> tuple[bool, Term]:
    """Whether the term is written with a leading minus, and what follows that."""
    match term:
        case Number(value) if value < 0:
            return True, Number(-value)
        case Apply("mul", (Number(value), *rest)) if value < 0 and rest:
            factors = rest if value == -1 else [Number(-value), *rest]
            return True, factors[0] if len(factors) == 1 else Apply("mul", tuple(factors))
    return False, term


def quotient(term: Apply) -> tuple[list[Term], list[Term]]:
    """The factors of a product, with the 1/q of a normal form moved below the line."""
    above, below = [], []
    for factor in term.args:
        match factor:
            case Apply("div", (Number(1), q)):
                below.append(q)
            case Apply("pow", (Apply("div", (Number(1), q)), Number() as k)):
                below.append(q**k)
            case _:
                above.append(factor)
    return above or [Number(Fraction(1))], below


def readable_index(s: _Binder) -> _Binder:
    """With a new letter for an index whose name is canonical, or means something else there too."""
    if s.index.name[:1].isalpha() and all(s.index.name != other.name for other in s.free):
        return s
    parts = [part for part, _ in subterms(s)]
    taken = {part.name for part in parts if isinstance(part, Symbol)}
    taken |= {part.definition.name for part in parts if isinstance(part, Use)}
    taken |= {variable.name for variable in s.free}
    letters = (f"{letter}{number or ''}" for number in count() for letter in "ijklrs")
    index = Symbol(next(name for name in letters if name not in taken), integer=True)
    renamed: dict[str, Any] = {"body": s.body.replace({s.index: index}), "index": index}
    return replace(s, **renamed)


def as_index(term: Term) -> Term:
    """An index or limit with its numbers gathered last: substitution leaves t + 1 + 1 behind."""
    if not isinstance(term, Apply) or term.function != "add":
        return term
    parts = [part for arg in map(as_index, term.args) for part in _summands(arg)]
    symbolic = [part for part in parts if not isinstance(signed(part)[1], Number)]
    numbers = ((minus, size) for minus, size in map(signed, parts) if isinstance(size, Number))
    offset = sum((-size.value if minus else size.value for minus, size in numbers), Fraction(0))
    if offset or not symbolic:
        symbolic.insert(0 if symbolic and signed(symbolic[0])[0] else len(symbolic), Number(offset))
    return symbolic[0] if len(symbolic) == 1 else Apply("add", tuple(symbolic))


def _summands(term: Term) -> tuple[Term, ...]:
    return term.args if isinstance(term, Apply) and term.function == "add" else (term,)


def _index(term: Term) -> str:
    return text(as_index(term))


def _tight(term: Term, level: int) -> str:
    printed, binding = _printed(term)
    return printed if binding >= level else f"({printed})"


def _printed(term: Term) -> tuple[str, int]:
    negative, size = signed(term)
    if negative:
        return f"-{_tight(size, PRODUCT)}", SUM
    match term:
        case Number(value):
            return number_text(value), PRODUCT if "/" in number_text(value) else ATOM
        case Symbol(name):
            return name, ATOM
        case Element(array, indices):
            if array.real_arguments:
                return _call(array.name, indices), ATOM
            return f"{array.name}[{', '.join(map(_index, indices))}]", ATOM
        case Use(Definition(name="")):
            return _printed(term.value)
        case Use(definition, args):
            return _call(definition.name, args) if args else definition.name, ATOM
        case Sum() | Product():
            s = readable_index(term)
            limits = f"({s.index.name}, {_index(s.lower)}, {_index(s.upper)})"
            return f"{type(s).__name__}({text(s.body)}, {limits})", ATOM
        case Derivative(body, variable, point):
            slope = f"diff({text(body)}, {variable.name})"
            at = f"Subs({slope}, {variable.name}, {text(point)})"
            return slope if point == variable else at, ATOM
        case Apply("add", (first, *rest)):
            later = (
                f" - {_tight(t, PRODUCT)}" if minus else f" + {text(t)}"
                for minus, t in map(signed, rest)
            )
            return text(first) + "".join(later), SUM
        case Apply("mul"):
            above, below = quotient(term)
            printed = "*".join(_tight(factor, PRODUCT) for factor in above)
            return printed + "".join(f"/{_tight(q, POWER)}" for q in below), PRODUCT
        case Apply("div", (numerator, denominator)):
            return f"{_tight(numerator, PRODUCT)}/{_tight(denominator, POWER)}", PRODUCT
        case Apply("pow", (base, exponent)):
            return f"{_tight(base, ATOM)}^{_tight(as_index(exponent), ATOM)}", POWER
        case Apply("whole", (value,)):
            return _printed(value)
        case Apply(function, args):
            return _call(FUNCTIONS[function].spellings[0], args), ATOM
    assert_never(term)


def _call(name: str, args: tuple[Term, ...]) -> str:
    return f"{name}({', '.join(map(_index, args))})"
