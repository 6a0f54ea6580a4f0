"""The grammar of a plain derivation file."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TypeVar

from theorems.derivations.limits import MAX_DEPTH, NotUnderstood
from theorems.derivations.parsing.tokens import OF_EVENTS, Token, lines, statements
from theorems.derivations.parsing.tree import (
    KEYWORDS,
    RELATIONS,
    Declaration,
    Derivation,
    Expression,
    Position,
    Range,
    WrittenStep,
    bracketed,
    call,
    chained,
    conjunction,
    named,
    negated,
    power,
    related,
)
from theorems.outcome import UsageError

_Item = TypeVar("_Item")
_KEYWORDS = ("assume", "let", "integer", "for", "in", "and")
_ADVICE = {
    "[": ": square brackets are only for the indices of an array",
    "=<": ": write <=",
    "=>": ": write >=",
    "<>": ": write !=",
}


def parse(text: str, file: str | None = None) -> Derivation:
    """Raises `NotUnderstood`, naming the line, if the text is malformed."""
    declarations: list[Declaration] = []
    chains: list[tuple[Expression, list[Expression]]] = []  # the start of each, and its steps
    lets: dict[str, int] = {}
    for tokens in statements(text):
        parser = _Parser(tokens)
        for each in (found := [*parser.declarations(Position(tokens[0].line, None, file))]):
            if each.kind == "let" and lets.setdefault(each.head.text, parser.line) != parser.line:
                name = each.head.text
                raise parser.error(f"{name} is already defined, on line {lets[name]}")
        declarations += found
        if not found:
            if tokens[0].text not in RELATIONS:
                _refuse_unused(chains)
                chains.append((parser.expression(), []))
            elif not chains:
                raise parser.error("this step has no expression above it")
            start, links = chains[-1]
            links += parser.comparisons(links[-1].parts[1] if links else start, claimed=True)
        parser.finish()
    _refuse_unused(chains)
    if not chains:
        raise NotUnderstood(1, "there is no step to check: a step starts with =, <=, >=, < or >")
    written, stated = lines(text), tuple(declarations)
    steps = (
        WrittenStep(
            Position(link.line, None, file),
            " ".join(written[link.line - 1][:1000].partition("#")[0].split()),
            link,
            stated,
            earlier=(start,) if number else (),
        )
        for start, links in chains
        for number, link in enumerate(links)
    )
    return Derivation(tuple(steps), stated)


def _ranges_used(chain: list[Expression], ranges: list[Range]) -> list[Range]:
    """In `n >= 1, w[i] >= 0 for i in 1..n`, the range must not make n >= 1 vacuous at n = 0."""
    needed = {name for each in chain for name in each.names}
    used: list[Range] = []
    for each in reversed(ranges):
        if each.index in needed:
            used.insert(0, each)
            needed = (needed - {each.index}).union(*(end.names for end in each.limits or ()))
    return used


def _refuse_unused(chains: list[tuple[Expression, list[Expression]]]) -> None:
    if chains and not chains[-1][1]:
        raise NotUnderstood(chains[-1][0].line, "no step follows this expression: is an = missing?")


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
        return NotUnderstood(self.line, problem)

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

    def declarations(self, place: Position) -> Iterator[Declaration]:
        """None if the statement is a step. `vector` and the like are names unless one follows."""
        first, *rest = self.tokens
        kind = KEYWORDS.get(first.text.lower())
        keyword = kind in ("assume", "let", "integer") and first.text[1:].islower()
        if kind is None or not (keyword or (rest and rest[0].kind == "name")):
            return
        self.position += 1
        if kind == "assume":
            chains = [each for some in self.listed(self.assumed, ",", "and") for each in some]
            ranges = self.ranges()
            for chain in chains:
                own = _ranges_used(chain, ranges) if len(chains) > 1 else ranges
                yield from (Declaration(kind, place, (each,), (*own,)) for each in chain)
        elif kind == "let":
            yield Declaration(kind, place, self.definition())
        elif kind in ("iid", "independent"):
            yield Declaration(kind, place, (*self.listed(self.variable, ","),), (*self.ranges(),))
        elif kind == "invertible":
            yield from (Declaration(kind, place, (e,)) for e in self.listed(self.expression, ","))
        else:
            heads, sizes = self.listed(self.variable, ","), list[Expression]()
            if kind in ("vector", "matrix") and self.take("in"):
                if not (self.take("R", "ℝ") and self.take("^")):
                    raise self.wanted("R^d or R^(n, d)")
                size = self._factor()
                sizes += size.parts if size.kind == "tuple" else [size]
                if len(sizes) != (1 if kind == "vector" else 2):
                    raise self.error("write vector w in R^d, or matrix X in R^(n, d)")
            yield from (Declaration(kind, place, (head, *sizes)) for head in heads)

    def variable(self) -> Expression:
        line, name, parameters = self.line, self.name(), []
        if bracket := self.take("(", "["):
            parameters = self.listed(self.name, ",")
            self.expect(")" if bracket.text == "(" else "]")
        if len(set(parameters)) < len(parameters):
            raise self.error("a parameter is named twice")
        if bracket is None:
            return named(name, line)
        parts = tuple(named(each, line) for each in parameters)
        return Expression("call" if bracket.text == "(" else "element", line, name, parts)

    def definition(self) -> tuple[Expression, Expression]:
        head = self.variable()
        self.expect("=")
        return head, self.expression()

    def assumed(self) -> list[list[Expression]]:
        """Chains of relations. `a, b > 0` is two."""
        *others, last = self.listed(self.expression, ",")
        if not (chain := self.comparisons(last)):
            raise self.wanted("a relation such as >=")
        if self._opens_a_list(chain):
            raise self.error(
                "0 < a, b < 1 can be read in two ways: write 0 < a < 1, 0 < b < 1 to bound "
                "both, or else 0 < a and b < 1"
            )
        first, *rest = chain
        return [*([replace(first, parts=(each, first.parts[1])), *rest] for each in others), chain]

    def _opens_a_list(self, chain: list[Expression]) -> bool:
        """Whether it is the `0 < a` of `0 < a, b < 1`."""
        first, ahead = chain[0], _Parser(self.tokens)
        ahead.position = self.position
        bound = len(chain) == 1 and "<" in first.text and not first.parts[0].names
        if not bound or not ahead.take(",") or ahead.take("for"):
            return False
        items = [first.parts[1], *ahead.listed(ahead.expression, ",")]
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

    def comparisons(self, left: Expression, *, claimed: bool = False) -> list[Expression]:
        found = []
        while sign := self.take(*RELATIONS):
            right = self.expression()
            number = left.kind == "number"
            if sign.text == "!=" and sign.touches and (claimed or number) and right.text != "0":
                raise NotUnderstood(
                    sign.line,
                    "a!=b may be a factorial or an inequality: write factorial(a) = b, "
                    "or a != b with spaces",
                )
            found.append(replace(related(left, sign.text, right), line=sign.line))
            left = right
        return found

    def expression(self) -> Expression:
        return self._chain(lambda: self._chain(self._factor, "*", "/"), "+", "-")

    def _chain(self, operand: Callable[[], Expression], *operators: str) -> Expression:
        parts, between = [operand()], []
        while operator := self.take(*operators):
            between.append(operator.text)
            parts.append(operand())
        return chained(between, *parts)

    def _factor(self) -> Expression:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise self.error(f"the expression is nested more than {MAX_DEPTH} deep")
        if sign := self.take("+", "-"):
            factor = negated(self._factor()) if sign.text == "-" else self._factor()
        else:
            factor = self._primary()
            factor = power(factor, self._factor()) if self.take("^") else factor
        self.depth -= 1
        return factor

    def _primary(self) -> Expression:
        line, token = self.line, self.next
        if token is not None and token.kind == "number":
            self.position += 1
            return Expression("number", line, token.text)
        if self.take("~"):
            return call("Not", self._factor())
        if self.take("("):
            parts = self._arguments(")")
            return parts[0] if len(parts) == 1 else bracketed(*parts)
        name = self.name("a number, a name or a bracket")
        if self.take("("):
            return Expression("call", line, name, self._arguments(")", name))
        indices: list[Expression] = []
        while self.take("["):
            indices += self._arguments("]", name)
        return Expression("element" if indices else "name", line, name, tuple(indices))

    def _arguments(self, closing: str, owner: str = "") -> tuple[Expression, ...]:
        parts = self.listed(self._event, ",")
        if owner in OF_EVENTS and self.take("|"):
            parts[-1] = call("Given", parts[-1], conjunction(self.listed(self._event, ",")))
        self.expect(closing)
        return tuple(parts)

    def _event(self) -> Expression:
        """Or a mere expression: the tokeniser lets a relation stand only where an event may."""

        def one() -> Expression:
            first = self.expression()
            return conjunction(self.comparisons(first) or [first])

        return conjunction(self.listed(one, "&"))
