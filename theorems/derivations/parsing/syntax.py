"""The grammar of a derivation file. Nothing here knows what a name means."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Literal, TypeVar

from theorems.derivations.limits import MAX_DEPTH, MAX_DIGITS, malformed
from theorems.derivations.parsing.tokens import RELATIONS, Token, statements
from theorems.outcome import UsageError

_Item = TypeVar("_Item")
_KEYWORDS = ("assume", "let", "integer", "for", "in", "and")
_ADVICE = {
    "[": ": square brackets are only for the indices of an array",
    "=<": ": write <=",
    "=>": ": write >=",
    "<>": ": write !=",
}


@dataclass(frozen=True, eq=False)
class Expression:
    """`text` is the number or the name; for a chain of operators, those between its `parts`."""

    kind: Literal["number", "name", "call", "element", "tuple", "sum", "product", "power", "minus"]
    line: int
    text: str = ""
    parts: tuple[Expression, ...] = ()


@dataclass(frozen=True, eq=False)
class Comparison:
    line: int
    left: Expression
    sign: str
    right: Expression


@dataclass(frozen=True)
class Range:
    index: str
    limits: tuple[Expression, Expression] | None


@dataclass(frozen=True)
class Let:
    line: int
    parameters: tuple[str, ...]
    body: Expression


@dataclass
class Document:
    integers: dict[str, int] = field(default_factory=dict)  # each with its line
    lets: dict[str, Let] = field(default_factory=dict)
    assumptions: list[tuple[Comparison, list[Range]]] = field(default_factory=list)
    steps: list[Comparison] = field(default_factory=list)


def parse(text: str) -> Document:
    document = Document()
    last: Expression | None = None
    unused: Expression | None = None  # the start of a chain that has no step yet
    for tokens in statements(text):
        parser = _Parser(tokens)
        if parser.take("assume", "Assume"):
            chains = [each for some in parser.listed(parser.assumed, ",", "and") for each in some]
            ranges = parser.ranges()
            for chain in chains:
                own = _ranges_used(chain, ranges) if len(chains) > 1 else ranges
                document.assumptions += [(each, own) for each in chain]
        elif parser.take("let", "Let"):
            name = parser.name()
            if name in document.lets:
                raise parser.error(f"{name} is already defined, on line {document.lets[name].line}")
            document.lets[name] = parser.definition()
        elif parser.take("integer", "Integer", "integers"):
            document.integers |= dict.fromkeys(parser.listed(parser.name, ","), tokens[0].line)
        else:
            if tokens[0].text not in RELATIONS:
                _refuse_unused(unused)
                last = unused = parser.expression()
            elif last is None:
                raise parser.error("this step has no expression above it")
            if steps := parser.comparisons(last):
                document.steps += steps
                last, unused = steps[-1].right, None
        parser.finish()
    _refuse_unused(unused)
    if not document.steps:
        raise malformed(1, "there is no step to check: a step starts with =, <=, >=, < or >")
    return document


def _ranges_used(chain: list[Comparison], ranges: list[Range]) -> list[Range]:
    """In `n >= 1, w[i] >= 0 for i in 1..n`, the range must not make n >= 1 vacuous at n = 0."""
    needed = {name for each in chain for side in (each.left, each.right) for name in _free(side)}
    used: list[Range] = []
    for each in reversed(ranges):
        if each.index in needed:
            used.insert(0, each)
            needed = (needed - {each.index}).union(*map(_free, each.limits or ()))
    return used


def _free(expression: Expression) -> set[str]:
    """The names outside any sum over them. A let captures nothing, so its body cannot add one."""
    if expression.kind == "name":
        return {expression.text}
    names: set[str] = set()
    for part in expression.parts:
        if part.kind == "tuple":  # the range of a sum, which binds in all that came before it
            index, *limits = part.parts
            names = (names - {index.text}).union(*map(_free, limits))
        else:
            names |= _free(part)
    return names


def _refuse_unused(start: Expression | None) -> None:
    if start is not None:
        raise malformed(start.line, "no step follows this expression: is an = missing?")


class _Parser:
    def __init__(self, tokens: list[Token]) -> None:
        self.tokens, self.position, self.depth = tokens, 0, 0

    @property
    def next(self) -> Token | None:
        return self.tokens[self.position] if self.position < len(self.tokens) else None

    @property
    def line(self) -> int:
        return (self.next or self.tokens[-1]).line

    def error(self, problem: str) -> UsageError:
        return malformed(self.line, problem)

    def wanted(self, what: str) -> UsageError:
        found, before = self.next, self.tokens[max(self.position - 1, 0)]
        if found is None:
            return self.error(f"expected {what} after {before.text!r}")
        operands = (before.kind != "mark" or before.text in ")]") and (
            found.kind != "mark" or found.text == "("
        )
        if operands and found is not before and not {found.text, before.text} & {*_KEYWORDS}:
            return self.error(
                f"an operator, such as *, is missing between {before.text!r} and {found.text!r}"
            )
        advice = _ADVICE.get(before.text + found.text) or _ADVICE.get(found.text, "")
        return self.error(f"expected {what}, not {found.text!r}{advice}")

    def take(self, *texts: str) -> Token | None:
        token = self.next
        if token is None or token.text not in texts:
            return None
        self.position += 1
        return token

    def expect(self, text: str) -> None:
        if not self.take(text):
            raise self.wanted(repr(text))

    def finish(self) -> None:
        if self.next is not None:
            raise self.wanted("the end of the line")

    def listed(self, item: Callable[[], _Item], *separators: str) -> list[_Item]:
        """A separator may also trail, before a closing bracket or a range."""
        items = [item()]
        while self.take(*separators) and not (self.next and self.next.text in (")", "]", "for")):
            items.append(item())
        return items

    def name(self, what: str = "a name") -> str:
        token = self.next
        if token is None or token.kind != "name" or token.text in _KEYWORDS:
            raise self.wanted(what)
        self.position += 1
        return token.text

    def definition(self) -> Let:
        line, parameters = self.line, []
        if bracket := self.take("(", "["):
            parameters = self.listed(self.name, ",")
            self.expect(")" if bracket.text == "(" else "]")
        if len(set(parameters)) < len(parameters):
            raise self.error("a parameter is named twice")
        self.expect("=")
        return Let(line, tuple(parameters), self.expression())

    def assumed(self) -> list[list[Comparison]]:
        """Chains of relations. `a, b > 0` is two."""
        *others, last = self.listed(self.expression, ",")
        if not (chain := self.comparisons(last)):
            raise self.wanted("a relation such as >=")
        if self._opens_a_list(chain):
            raise self.error(
                "0 < a, b < 1 can be read in two ways: write 0 < a < 1, 0 < b < 1 to bound "
                "both, or else 0 < a and b < 1"
            )
        return [*([replace(chain[0], left=other), *chain[1:]] for other in others), chain]

    def _opens_a_list(self, chain: list[Comparison]) -> bool:
        """Whether it is the `0 < a` of `0 < a, b < 1`."""
        first, ahead = chain[0], _Parser(self.tokens)
        ahead.position = self.position
        bound = len(chain) == 1 and "<" in first.sign and not _free(first.left)
        if not bound or not ahead.take(",") or ahead.take("for"):
            return False
        items = [first.right, *ahead.listed(ahead.expression, ",")]
        names = {item.text for item in items if item.kind in ("name", "element")}
        return len(names) == len(items) and ahead.take("<", "<=") is not None

    def ranges(self) -> list[Range]:
        ranges: list[Range] = []
        while self.take("for") or (ranges and self.take(",", "and")):
            self.take("all", "every", "each")
            indices, limits = self.listed(self.name, ","), None
            if self.take("in", "="):
                lower = self.expression()
                self.expect("..")
                limits = lower, self.expression()
            ranges += [Range(index, limits) for index in indices]
        return ranges

    def comparisons(self, left: Expression) -> list[Comparison]:
        found = []
        while sign := self.take(*RELATIONS):
            found.append(Comparison(sign.line, left, sign.text, left := self.expression()))
        return found

    def expression(self) -> Expression:
        return self._chain("sum", lambda: self._chain("product", self._factor, "*", "/"), "+", "-")

    def _chain(
        self, kind: Literal["sum", "product"], operand: Callable[[], Expression], *operators: str
    ) -> Expression:
        parts, between = [operand()], []
        while operator := self.take(*operators):
            between.append(operator.text)
            parts.append(operand())
        if not between:
            return parts[0]
        return Expression(kind, parts[0].line, "".join(between), tuple(parts))

    def _factor(self) -> Expression:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise self.error(f"the expression is nested more than {MAX_DEPTH} deep")
        line = self.line
        if sign := self.take("+", "-"):
            factor = self._factor()
            if sign.text == "-":
                factor = Expression("minus", line, parts=(factor,))
        else:
            factor = self._primary()
            if self.take("^"):
                factor = Expression("power", line, parts=(factor, self._factor()))
        self.depth -= 1
        return factor

    def _primary(self) -> Expression:
        line, token = self.line, self.next
        if token is not None and token.kind == "number":
            self.position += 1
            return Expression("number", line, token.text)
        if self.take("("):
            parts = self._arguments(")")
            return parts[0] if len(parts) == 1 else Expression("tuple", line, parts=parts)
        name = self.name("a number, a name or a bracket")
        if self.take("("):
            return Expression("call", line, name, self._arguments(")"))
        indices: list[Expression] = []
        while self.take("["):
            indices += self._arguments("]")
        return Expression("element" if indices else "name", line, name, tuple(indices))

    def _arguments(self, closing: str) -> tuple[Expression, ...]:
        parts = self.listed(self.expression, ",")
        self.expect(closing)
        return tuple(parts)


def number(literal: Expression) -> Fraction:
    """Exactly as written: 0.1 is one tenth."""
    exponent = literal.text.lower().partition("e")[2]
    if len(literal.text) > MAX_DIGITS or abs(int(exponent or 0)) > MAX_DIGITS:
        raise malformed(literal.line, f"a number may have at most {MAX_DIGITS:,} digits")
    return Fraction(literal.text)
