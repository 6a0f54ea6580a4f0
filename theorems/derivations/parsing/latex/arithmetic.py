"""Numbers, brackets, powers, products and sums of terms, as LaTeX sets them."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace

from theorems.derivations.limits import NotUnderstood
from theorems.derivations.parsing.latex.cursor import Run, has, split, texts
from theorems.derivations.parsing.latex.names import NameParser
from theorems.derivations.parsing.latex.symbols import DOTS, source_of
from theorems.derivations.parsing.tree import (
    Expression,
    bracketed,
    call,
    chained,
    named,
    negated,
    numeral,
    power,
    substituted,
)

TIMES = (r"\cdot", r"\times", "*")
DIGITS = "0123456789"
BRACKETS = ("(", "[", r"\{")
BIG = (r"\sum", r"\prod")
_NO_FACTOR = (*"+-/*,;:!^_'.)]}", r"\cdot", r"\times", r"\odot", r"\circ", r"\rangle")
_SCALAR_BASES = ("gamma", "beta", "eta", "rho", "lambda", "alpha", "p", "q", "r", "e")


class ArithmeticParser(NameParser):
    @abstractmethod
    def operator(self) -> Expression | None:
        """A function or operator that starts here, with its operand."""

    def expression(self) -> Expression:
        start, signs, terms = self.position, [], []
        sign = self.take("+", "-")
        while True:
            signs.append(sign.text if sign else "+")
            terms.append(named(DOTS) if self.take(DOTS) else self._summand(signs[-1]))
            if not (sign := self.take("+", "-")):
                break
        if named(DOTS) in terms:
            return self._ellipsis("Sum", terms if {*signs} == {"+"} else [])
        if signs[0] == "-":
            terms[0] = replace(negated(terms[0]), source=f"-{terms[0].source}")
        return self.quoted(start, chained(signs[1:], *terms))

    def scripts(self) -> dict[str, Run]:
        scripts: dict[str, Run] = {}
        while self.sees("_", "^") and not self.sees(*scripts):
            mark = self.advance().text
            scripts[mark] = self.argument()
        return scripts

    def position_of(self, run: Run) -> Expression:
        found = self.parsed(run)
        self.seen.indices.update([found.text] if found.kind == "name" else [])
        return found

    def _summand(self, sign: str) -> Expression:
        """Braces are invisible in print, so `a + {b + c}` is accepted and `a - {b + c}` is not."""
        start = self.position
        if self.sees("{") and has(self.peek_bracket()[1:], "+-"):
            inner = self.bracket()
            if sign == "+" and not self.starts_factor() and not self.sees(*"^_/!", *TIMES):
                return self.parsed(inner)
            self.position = start
        return self.term()

    def starts_factor(self) -> bool:
        if self.next is None or (self.next.kind == "mark" and self.next.text in _NO_FACTOR):
            return self.sees(".") and self.sees(*DIGITS, ahead=1)
        if self.bars[-1:] == ["||"]:
            return not (self.sees("|") and self.sees("|", ahead=1))
        return not self.sees(*self.bars[-1:])

    def term(self, ends: Callable[[], bool] = lambda: False) -> Expression:
        start, operators, factors = self.position, list[str](), [self.factor()]
        while not ends():
            if mark := self.take(*TIMES, r"\odot", r"\circ"):
                factor = self.factor()
                paired = "hadamard" if mark.text in (r"\odot", r"\circ") else "dot"
                sides = (chained(operators, *factors), factor)
                tensors = all(any(map(self.is_tensor, side.names)) for side in sides)
                if paired == "hadamard" or (tensors and mark.text == r"\cdot"):
                    operators, factors = [], [call(paired, *sides)]
                    continue
                operators.append("*")
            elif self.take("/"):
                factor = self._divisor()
                operators.append("/")
            elif self.starts_factor():
                factor = self.factor()
                if self._is_mixed_number(factors[-1], factor):
                    factors[-1] = chained("+", factors[-1], factor)
                    continue
                operators.append("*")
            else:
                break
            factors.append(factor)
        if named(DOTS) in factors:
            return self._ellipsis("Product", factors if {*operators} == {"*"} else [])
        return self.quoted(start, chained(operators, *factors))

    def _is_mixed_number(self, last: Expression, new: Expression) -> bool:
        """As 2\\frac12 may be. Two numerals side by side are refused."""
        if last.kind != "number" or not last.source[-1:].isdigit():
            return False
        if new.source[:1].isdigit():
            raise self.error(f"{last.source} {new.source} is neither one number nor a product")
        simple = new.text == "/" and all(part.kind == "number" for part in new.parts)
        possible = simple and new.source.startswith("\\") and "." not in last.text
        question = f"is {last.source}{new.source} a product, or a mixed number"
        return possible and not self.prefers(question, settled=False)

    def _divisor(self) -> Expression:
        start, divisor = self.position, self.factor()
        if self.starts_factor():
            question = f"does the division by {divisor.source} take in the factors after it"
            if not self.prefers(question, settled=self.sees(*BIG)):
                self.position = start
                return self.term(lambda: not self.starts_factor())
        return divisor

    def factor(self) -> Expression:
        start = self.position
        return self.quoted(start, self.deeper(self._factor))

    def _factor(self) -> Expression:
        if self.take("-"):
            return negated(self.factor())
        if self.take(DOTS):
            return named(DOTS)
        found = self.operator()
        return self.postfixed(self._primary() if found is None else found)

    def postfixed(self, base: Expression) -> Expression:
        while True:
            if self.take("^"):
                base = self.raised(base, self.script())
            elif self.take("'"):
                base = call("transpose", base)
            elif self.sees("!") and not self.sees("!", ahead=1):
                self.advance()
                base = call("factorial", base)
            elif self.take("_"):
                base = self._subscripted(base, self.argument())
            else:
                return base

    def _subscripted(self, base: Expression, run: Run) -> Expression:
        if texts(run) == ["+"]:
            return call("Max", base, numeral(0))
        items = [[s] for s in run] if all(s.kind != "mark" for s in run) else split(run, ",")[0]
        indices = tuple(map(self.parsed, items))
        if base.is_variable:
            self.seen.indexed.add(base.text)
            return replace(base, kind="element", parts=base.parts + indices)
        if not all(self.is_index(name) for index in indices for name in index.names):
            raise self.error(f"the subscript {source_of(run)} is not understood here")
        return call("entry", base, *indices)

    def raised(self, base: Expression, exponent: Run) -> Expression:
        marks = texts(exponent)
        maybe = marks in (["T"], ["-", "T"])
        if marks in ([r"\top"], ["-", r"\top"]) or (maybe and self._is_transposed(base)):
            turned = call("transpose", self._tensor(base))
            return call("inverse", turned) if marks[:-1] else turned
        if marks == ["'"]:
            return call("transpose", base)
        if base == named("e") and self.is_euler():
            return call("exp", self.parsed(exponent))
        if marks == ["T"]:
            return power(base, named("T", self.line))
        return power(base, self.parsed(exponent))

    def is_euler(self) -> bool:
        declared, document = self.declared, self.document
        taken = declared.numbers | declared.tensors | declared.random
        return "e" not in taken.union(self.bound, document.quantities, document.tensors)

    def _is_transposed(self, base: Expression) -> bool:
        """Whether ^T is that, and no power."""
        names = base.names - {base.text} if base.kind == "call" else base.names
        declared = self.declared
        if any(name in declared.tensors or "_bold" in name for name in names):
            return True
        if base.calls("transpose", "inverse", "eye", "ones", "grad") or names & declared.defined:
            return bool(names - declared.numbers or declared.tensors or self.document.tensors)
        if names <= declared.numbers:
            return False
        if "T" not in self.document.bare | self.document.indices | declared.numbers:
            return True
        likely = self.starts_factor() and not any(name in _SCALAR_BASES for name in names)
        question = "is ^T a transpose, or the power T"
        return likely == self.prefers(question, settled=True)

    def _primary(self) -> Expression:
        if (symbol := self.next) is None:
            raise self.unexpected()
        if symbol.kind == "digit" or symbol.text == ".":
            number = self._number()
            return chained("/", number, numeral(100)) if self.take(r"\%") else number
        if symbol.kind != "mark":
            found = self.variable()
            return call("exp", numeral(1)) if found == named("e") and self.is_euler() else found
        match symbol.text:
            case "(" | "[" | r"\{":
                return self.parsed(self.bracket())
            case "{":
                return self._group(self.bracket())
            case r"\frac":
                self.advance()
                return chained("/", self.parsed(self.argument()), self.parsed(self.argument()))
            case r"\binom":
                self.advance()
                return call("binomial", self.parsed(self.argument()), self.parsed(self.argument()))
            case r"\sqrt":
                return self._root()
            case r"\lvert":
                return call("Abs", self.parsed(self.bracket()))
            case r"\left.":
                return self._evaluated(self.parsed(self.bracket()))
            case r"\lVert":
                return self._norm(self.parsed(self.bracket()))
            case "|" | r"\|":
                return self._between_bars()
            case r"\langle" if len(pair := split(self.peek_bracket(), ",")[0]) == 2:
                self.bracket()
                return call("dot", *map(self._tensor, map(self.parsed, pair)))
        raise self.unexpected()

    def _evaluated(self, body: Expression) -> Expression:
        sides, signs = split(self.argument() if self.take("_") else [], "=")
        if len(signs) != 1 or len(sides[0]) != 1 or self.sees("^"):
            raise self.error("an evaluation bar needs a subscript such as x = 0")
        return call("Subs", body, *map(self.parsed, sides))

    def _number(self) -> Expression:
        digits = self.advance().text
        while (following := self.next) is not None and not following.spaced:
            point = self.sees(".") and "." not in digits and self.sees(*DIGITS, ahead=1)
            if following.kind != "digit" and not point:
                break
            digits += self.advance().text
        if self.sees("{") and self.sees(",", ahead=1) and self.sees("}", ahead=2):
            self.position += 3
            rest = self._number().text
            grouped = digits[0] != "0" and len(rest.partition(".")[0]) % 3 == 0
            question = f"is the comma after {digits} a mark of thousands, or a decimal point"
            if "." in digits or (not grouped and "." in rest):
                raise self.error(f"the number {digits},{rest} is not understood")
            thousands = grouped and ("." in rest or self.prefers(question, settled=True))
            digits += rest if thousands else f".{rest}"
        if digits == ".":
            raise self.error("a full stop is not understood here")
        return numeral(digits, self.line)

    def _group(self, inner: Run) -> Expression:
        runs, separators = split(inner, (r"\over", r"\choose"))
        if len(separators) == 1:
            parts = [*map(self.parsed, runs)]
            return chained("/", *parts) if separators == [r"\over"] else call("binomial", *parts)
        found = self.parsed(inner)
        several = found.kind == "product" and found.parts[0].source not in ("", found.source)
        fraction = inner[0].text in (r"\frac", "(", "[") and found.text == "/"
        raised = self.sees("^", "!") and (
            inner[0].text == "-" or (several and not fraction and inner[0].text != "(")
        )
        if has(inner[1:], "+-") or raised:
            raise self.error(f"the braces round {source_of(inner)} do not show: write brackets")
        return found

    def _root(self) -> Expression:
        self.advance()
        degree = self.parsed(self.bracket()) if self.sees("[") else numeral(2)
        radicand = self.parsed(self.argument())
        if degree == numeral(2):
            return call("sqrt", radicand)
        self.caveat("domain", "an odd root of a negative number is not supported")
        return power(radicand, chained("/", numeral(1), degree))

    def _between_bars(self) -> Expression:
        start, bar = self.position, self.advance().text
        if bar == "|" and self.take("|"):
            try:
                return self._norm(self._closed_by("||"))
            except NotUnderstood:  # as in ||x| - |y||
                self.position = start + 1
        inner = self._closed_by(bar)
        return call("Abs", inner) if bar == "|" else self._norm(inner)

    def _closed_by(self, bar: str) -> Expression:
        self.bars.append(bar)
        try:
            inner = self.expression()
        finally:
            self.bars.pop()
        if not all(self.take(each) for each in (["|", "|"] if bar == "||" else [bar])):
            raise self.unexpected() if self.next else self.error(f"a {bar} is never closed")
        return inner

    def _tensor(self, operand: Expression) -> Expression:
        self.seen.tensors.update([operand.text] if operand.is_variable else [])
        return operand

    def _norm(self, inner: Expression) -> Expression:
        exponent = self.script() if self.take("^") else None
        kind = source_of(self.argument()) if self.take("_") else ""
        if kind not in ("", "1", "2", "F", r"\mathrm{F}", r"\text{F}"):
            raise self.error(f"only the norms 1, 2 and F are understood, not {kind}")
        order = [numeral(1)] if kind == "1" else []
        norm = call("frobenius" if "F" in kind else "norm", self._tensor(inner), *order)
        return norm if exponent is None else self.raised(norm, exponent)

    def _ellipsis(self, function: str, items: Sequence[Expression]) -> Expression:
        """x_1 + x_2 + ... + x_n. The first and the last give the pattern, and the rest must fit."""
        dots = items.index(named(DOTS)) if items else 0
        before, after = items[:dots], items[dots + 1 :]
        ends: set[tuple[Expression, Expression]] = set()
        taken = frozenset().union(*(item.names for item in items), self.bound)
        index = named(next(c for c in ("i", "j", "k", "l", "i1") if c not in taken), self.line)
        pattern = _generalised(before[0], after[0], index, ends) if before and after else index
        for lower, upper in ends if len(ends) == len(after) == 1 else ():
            counted = lower.kind == "number" and lower.text.isdigit()
            if counted and upper.kind in ("name", "number", "sum"):
                numbers = (numeral(int(lower.text[:9]) + k) for k in range(len(before)))
                members = [substituted(pattern, index.text, each) for each in numbers]
                if members == [*before] and all(map(self.is_index, upper.names)):
                    return call(function, pattern, bracketed(index, lower, upper))
        raise self.error(r"what the \dots stand for is not clear")


def _generalised(
    first: Expression, last: Expression, index: Expression, ends: set[tuple[Expression, Expression]]
) -> Expression:
    if first == last:
        return first
    if (first.kind, first.text, len(first.parts)) != (last.kind, last.text, len(last.parts)):
        ends.add((first, last))
        return index
    pairs = zip(first.parts, last.parts, strict=True)
    return replace(first, parts=tuple(_generalised(a, b, index, ends) for a, b in pairs), source="")
