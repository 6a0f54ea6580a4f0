"""Expressions to the kernel's terms, with every `let` written out and nothing captured."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from fractions import Fraction
from functools import partial, reduce

from theorems.derivations import limits
from theorems.derivations.limits import malformed
from theorems.derivations.parsing.syntax import Expression, Let, number
from theorems.expressions.functions import Undefined
from theorems.expressions.intervals import Unknown, compare
from theorems.expressions.valuation import Valuation
from theorems.kernel.terms import (
    SIGNATURES,
    Apply,
    Array,
    Element,
    Number,
    Sum,
    Symbol,
    Term,
    apply,
    free_in,
    fresh,
)

FUNCTIONS = {
    **{name: name for name in ("binomial", "factorial", "sqrt", "exp", "log", "abs", "min", "max")},
    "KroneckerDelta": "delta",
    "Abs": "abs",
    "Min": "min",
    "Max": "max",
    "ln": "log",
    "Rational": "div",
}


@dataclass(frozen=True)
class Scope:
    line: int  # of the statement that is being expanded
    names: Mapping[str, Term] = field(default_factory=dict)  # parameters and indices
    lets: tuple[str, ...] = ()  # those that are being expanded, outermost first
    hidden: frozenset[str] = frozenset()  # indices of sums around the use of the innermost let
    indices: frozenset[str] = frozenset()  # indices of all the sums around this point
    depth: int = 0


class Expander:
    """`integers` says which free names are integers."""

    def __init__(self, lets: Mapping[str, Let], integers: frozenset[str]) -> None:
        self.lets, self.integers = lets, integers
        self.uncaptured: dict[tuple[str, str], None] = {}  # a let, and an index it does not take
        self._ranks: dict[str, tuple[int, int]] = {}  # by name, with the line that first used it
        self._extents: dict[Term, tuple[int, int]] = {}
        self._work = 0

    def term(self, expression: Expression, scope: Scope) -> Term:
        self._work += 1
        if self._work > limits.MAX_TOTAL_PARTS:
            raise _too_large(scope, f"the file has more than {limits.MAX_TOTAL_PARTS:,} parts")
        if scope.depth > 2 * limits.MAX_DEPTH:
            raise _too_deep(scope)
        return self._measured(self._term(expression, replace(scope, depth=scope.depth + 1)), scope)

    def integer(self, expression: Expression, scope: Scope) -> Term:
        return _whole(self.term(expression, scope))

    def placeholder(self, name: str) -> Symbol:
        """An index that no name in the file can be confused with."""
        self._work += 1
        return Symbol(f"{name} {self._work}", integer=True)

    def _term(self, expression: Expression, scope: Scope) -> Term:
        name = expression.text
        match expression.kind:
            case "number":
                return Number(number(expression))
            case "tuple":
                raise malformed(
                    expression.line, "a list in brackets belongs only in Sum(..., (i, 1, n))"
                )
            case "name" if name in scope.names:
                return scope.names[name]
            case "element" | "call" if name in scope.names:
                raise malformed(
                    expression.line, f"{name} is an index or a parameter here, so it is a number"
                )
            case "name" | "element" | "call" if name in self.lets:
                return self._let(expression, scope)
            case "name" | "element":
                return self._variable(expression, scope)
            case "call" if name in ("Sum", "sum", "Sigma"):
                return self._sum(expression, scope)
            case "call" if name not in FUNCTIONS:
                raise self._unknown(expression)
        parts = [self.term(part, scope) for part in expression.parts]
        match expression.kind:
            case "minus":
                return -parts[0]
            case "power":
                _check_exponent(parts[1], expression.line)
                return parts[0] ** parts[1]
            case "sum":
                signs = "+" + expression.text
                terms = (p if sign == "+" else -p for sign, p in zip(signs, parts, strict=True))
                return Apply("add", tuple(terms))
            case "product":
                factors = parts[:1]
                for operator, part in zip(expression.text, parts[1:], strict=True):
                    if operator == "*":
                        factors.append(part)
                    else:
                        factors = [self._measured(_product(factors) / part, scope)]
                return _product(factors)
        return self._function(expression, parts, scope)

    def _variable(self, expression: Expression, scope: Scope) -> Term:
        name, rank = expression.text, len(expression.parts)
        if name == "oo":
            raise malformed(expression.line, "there is no infinity: sum up to a name such as n")
        earlier, line = self._ranks.setdefault(name, (rank, expression.line))
        if earlier != rank:
            raise malformed(
                expression.line,
                f"{name} has {_indices(rank)} here but {_indices(earlier)} on line {line}",
            )
        if rank:
            indices = tuple(self.integer(part, scope) for part in expression.parts)
            return Element(Array(name, rank, name in self.integers), indices)
        if name in scope.hidden:
            self.uncaptured[scope.lets[-1], name] = None
        return Symbol(name, name in self.integers)

    def _let(self, use: Expression, scope: Scope) -> Term:
        name, let = use.text, self.lets[use.text]
        if name in scope.lets:
            raise malformed(let.line, f"{name} is defined in terms of itself")
        if len(use.parts) != len(let.parameters):
            raise _wrong_count(use, len(let.parameters))
        args = {p: self.term(arg, scope) for p, arg in zip(let.parameters, use.parts, strict=True)}
        inside = replace(scope, names=args, lets=(*scope.lets, name), hidden=scope.indices)
        return self.term(let.body, inside)

    def _sum(self, call: Expression, scope: Scope) -> Term:
        body, *ranges = call.parts
        if not ranges or any(
            each.kind != "tuple" or len(each.parts) != 3 or each.parts[0].kind != "name"
            for each in ranges
        ):
            raise malformed(call.line, "a sum is written Sum(x[i], (i, 1, n))")
        binders = []
        for each in reversed(ranges):
            name = each.parts[0].text
            index = self.placeholder(name)
            lower, upper = (self.integer(end, scope) for end in each.parts[1:])
            binders.append((name, index, lower, upper))
            scope = replace(scope, names={**scope.names, name: index})
            scope = replace(scope, indices=scope.indices | {name})
        term = self.term(body, scope)
        for name, index, lower, upper in reversed(binders):
            named = fresh(name, free_in([term, lower, upper]))
            term = self._measured(Sum(term.replace({index: named}), named, lower, upper), scope)
        return term

    def _unknown(self, call: Expression) -> Exception:
        nearest = get_close_matches(call.text, ["Sum", *FUNCTIONS, *self.lets], 1, cutoff=0.7)
        advice = (
            f"did you mean {nearest[0]}?"
            if nearest
            else f"define it with let, or write {call.text}[...] for an array "
            f"or {call.text}*(...) for a product"
        )
        return malformed(call.line, f"{call.text} is not a function: {advice}")

    def _function(self, call: Expression, args: list[Term], scope: Scope) -> Term:
        function = FUNCTIONS[call.text]
        if function in ("min", "max") and len(args) > 1:
            return reduce(lambda a, b: self._measured(apply(function, a, b), scope), args)
        if function == "log" and len(args) == 2:
            return apply("div", *map(partial(apply, "log"), args))
        sorts = SIGNATURES[function]
        if len(args) != len(sorts):
            raise _wrong_count(call, len(sorts))
        sorted_args = (_whole(a) if s == "i" else a for a, s in zip(args, sorts, strict=True))
        return apply(function, *sorted_args)

    def _measured(self, term: Term, scope: Scope) -> Term:
        size, depth = self._extent(term)
        if depth > limits.MAX_DEPTH:
            raise _too_deep(scope)
        if size > limits.MAX_PARTS:
            raise _too_large(scope, f"the expression has more than {limits.MAX_PARTS:,} parts")
        return term

    def _extent(self, term: Term) -> tuple[int, int]:
        """The size and depth of the term written out, though its parts may be shared."""
        if term not in self._extents:
            parts: tuple[Term, ...] = ()
            match term:
                case Apply(_, args) | Element(_, args):
                    parts = args
                case Sum(body, _, lower, upper):
                    parts = body, lower, upper
            sizes, depths = zip((0, 0), *map(self._extent, parts), strict=True)
            self._extents[term] = 1 + sum(sizes), 1 + max(depths)
        return self._extents[term]


def _whole(term: Term) -> Term:
    return term if term.is_integer else apply("whole", term)


def _product(factors: list[Term]) -> Term:
    return factors[0] if len(factors) == 1 else Apply("mul", tuple(factors))


def _check_exponent(exponent: Term, line: int) -> None:
    if exponent.free:
        return
    try:
        size = Valuation(lambda _: Fraction(0), budget=1000).value(apply("abs", exponent), {})
        if compare(size, ">", Fraction(limits.MAX_EXPONENT)):
            raise malformed(line, f"an exponent may be at most {limits.MAX_EXPONENT:,} in size")
    except (Undefined, Unknown):
        return  # checking the step will say so


def _indices(rank: int) -> str:
    return {0: "no index", 1: "one index"}.get(rank, f"{rank} indices")


def _wrong_count(call: Expression, wanted: int) -> Exception:
    arguments = {0: "no argument", 1: "one argument"}.get(wanted, f"{wanted} arguments")
    return malformed(call.line, f"{call.text} takes {arguments}, not {len(call.parts)}")


def _too_large(scope: Scope, problem: str) -> Exception:
    return malformed(scope.line, f"with its lets written out, {problem}")


def _too_deep(scope: Scope) -> Exception:
    return _too_large(scope, f"the expression is nested more than {limits.MAX_DEPTH} deep")
