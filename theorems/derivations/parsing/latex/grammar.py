"""One side of a relation: which operator starts here, and how far a function reaches."""

from theorems.derivations.parsing.latex.arithmetic import BIG, BRACKETS, DIGITS, TIMES
from theorems.derivations.parsing.latex.cursor import has, is_enclosed, split
from theorems.derivations.parsing.latex.derivatives import DerivativeParser
from theorems.derivations.parsing.latex.probability import (
    EYES,
    MOMENT_WORDS,
    ONES,
    ProbabilityParser,
)
from theorems.derivations.parsing.latex.symbols import Glyph
from theorems.derivations.parsing.tree import (
    RELATIONS,
    Expression,
    call,
    chained,
    negated,
    numeral,
    power,
)
from theorems.expressions.functions import FUNCTIONS, SPELLINGS

_OF_MATRICES = {"tr": "trace", "Tr": "trace", "trace": "trace", "diag": "diag"}
_OPAQUE = {"sin", "cos", "tan", "cot", "sec", "csc", "arcsin", "arccos", "arctan"} - {*SPELLINGS}
_HYPERBOLIC = {"tanh", "sinh", "cosh"} - {*SPELLINGS}
_WORDS = {*SPELLINGS, *_OF_MATRICES, *_OPAQUE, *_HYPERBOLIC}


def _word(symbol: Glyph | None) -> str:
    return symbol.text.strip().removeprefix("\\") if symbol else ""


class FormulaParser(ProbabilityParser, DerivativeParser):
    def operator(self) -> Expression | None:
        if (symbol := self.next) is None:
            return None
        word, declared = _word(symbol), self.declared
        if word in declared.defined | declared.functions | declared.tensors or word in self.bound:
            return None
        if symbol.text in BIG:
            return self.big_operator({"sum": "Sum", "prod": "Product"}[word])
        if word in MOMENT_WORDS and self.is_moment(word):
            return self.moment(MOMENT_WORDS[word])
        if word in _WORDS and symbol.text != r"\sqrt":
            return self._function(word)
        if word in ("1", *ONES, *EYES) and (found := self.indicator_or_constant(word)):
            return found
        if word == "delta" and self.sees("_", ahead=1) and "delta" not in declared.stated:
            return self._kronecker()
        if symbol.text == r"\llbracket" or (
            symbol.text == "[" and has(self.peek_bracket(), RELATIONS)
        ):
            return call("Indicator", self.event(self.bracket()))
        return self.derivative()

    def at_operator(self) -> bool:
        word = _word(self.next)
        moment = word in MOMENT_WORDS and self.is_moment(word)
        function = word in _WORDS and not self.sees(r"\sqrt")
        return moment or function or self.sees(*BIG, r"\nabla") or self.at_derivative()

    def operand(self) -> Expression:
        """The factors that stand side by side, up to the next operator."""
        return self.term(lambda: not self.starts_factor() or self.at_operator())

    def _function(self, word: str) -> Expression:
        written, scripts = self.advance().source, self.scripts()
        base, exponent = scripts.get("_"), scripts.get("^")
        if (base and word != "log") or (exponent and exponent[0].kind != "digit"):
            raise self.error(f"{written} with such a script is not understood")
        found = self._applied(word, *self._arguments(word, written))
        if base:
            found = call("log", found.parts[0], self.parsed(base))
        elif word == "log" and not found.parts[0].names:
            self.caveat("doubt", rf"the base of {written} is not stated")
        return power(found, self.parsed(exponent)) if exponent else found

    def _arguments(self, word: str, written: str) -> list[Expression]:
        start = self.position
        if self.sees("{"):
            inner = self.bracket()
            inner = inner[1:-1] if is_enclosed(inner, *BRACKETS) else inner
            return [*map(self.parsed, split(inner, ",")[0])]
        if self.sees(*BRACKETS):
            runs = split(self.bracket(), ",")[0]
            if word in ("log", "ln") and self.sees("^"):
                numeric = self.sees(*DIGITS, ahead=1 + self.sees("{", ahead=1))
                question = f"is the power after {written}{self.source_from(start)} inside it"
                if self.prefers(question, settled=not numeric):
                    self.position = start
                    return [self.factor()]
            return [*map(self.parsed, runs)]
        first = self.factor()
        follows = self.starts_factor() and not self.at_operator()
        if not (follows or self.sees("/", *TIMES)):
            return [first]
        # In \log 2\pi the number cannot stand alone, and in \log x \cdot y the dot parts the two.
        whole = first.kind == "number" and follows
        settled = whole or self.sees(*TIMES) or word in _OF_MATRICES
        question = f"does {written} {first.source} take in what follows it"
        if self.prefers(question, settled=settled) != (whole or word in _OF_MATRICES):
            return [first]
        self.position = start
        return [self.term(self.at_operator)]

    def _applied(self, word: str, *arguments: Expression) -> Expression:
        if word in _OPAQUE:
            self.caveat("doubt", f"nothing is known here of {word}")
        if word in SPELLINGS:
            return call(FUNCTIONS[SPELLINGS[word]].spellings[0], *arguments)
        if word not in _HYPERBOLIC or len(arguments) != 1:
            return call(_OF_MATRICES.get(word, word), *arguments)
        up, down = call("exp", arguments[0]), call("exp", negated(arguments[0]))
        odd, even = chained("-", up, down), chained("+", up, down)
        return chained("/", even if word == "cosh" else odd, even if word == "tanh" else numeral(2))

    def _kronecker(self) -> Expression | None:
        start = self.position
        self.position += 2
        run = self.argument()
        items = split(run, ",")[0] if has(run, ",") else [[symbol] for symbol in run]
        if len(items) == 2 and (has(run, ",") or all(s.kind != "mark" for s in run)):
            return call("KroneckerDelta", *map(self.position_of, items))
        self.position = start
        return None
