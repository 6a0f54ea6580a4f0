"""Expectations, variances, probabilities, events and their indicators."""

import re
from abc import abstractmethod
from dataclasses import replace
from itertools import pairwise

from theorems.derivations.limits import NotUnderstood
from theorems.derivations.parsing.latex.arithmetic import BRACKETS
from theorems.derivations.parsing.latex.cursor import Run, has, outermost, split, texts
from theorems.derivations.parsing.latex.sums import SumParser
from theorems.derivations.parsing.latex.symbols import source_of
from theorems.derivations.parsing.tree import (
    RELATIONS,
    Expression,
    call,
    conjunction,
    numeral,
    power,
    related,
)

MOMENT_WORDS = {
    **dict.fromkeys(("E_bb", "E_bold", "E"), "Expectation"),
    **dict.fromkeys(("Var", "var", "V_bb", "V"), "Variance"),
    **dict.fromkeys(("Cov", "cov"), "Covariance"),
    **dict.fromkeys(("P_bb", "P_bold", "Pr", "Prob", "P", "p"), "Probability"),
}
ONES, EYES = ("1_bold", "1_bb", "1_vec"), ("I", "I_bold", "I_bb")


class ProbabilityParser(SumParser):
    @abstractmethod
    def operand(self) -> Expression: ...

    def is_moment(self, word: str) -> bool:
        """A plain E, P or V may well be a number or a function of the author's."""
        if len(word) > 1:
            return texts(self.run[self.position + 1 :][:3]) != ["^", "{", "("]
        with self.looking_ahead():
            self.advance()
            below = self.argument() if self.take("_") else []
            if word in self.declared.numbers | self.declared.random | self.declared.events:
                return False
            if not self.sees(*BRACKETS):
                random = self.next and self.next.text in self.declared.random
                return word == "E" and bool(random) and not below
            if word == "p":
                return not below and word in self.document.densities and self._lists_names()
            if word == "P":
                return not below or has(self.peek_bracket(), RELATIONS)
            if any(s.kind in ("word", "text") for s in below) or texts(below) == ["i", "n"]:
                return False
            random = any(s.text in self.declared.random for s in self.peek_bracket())
            return word == "E" or random or self.sees("[")

    def _lists_names(self) -> bool:
        """As in p(x, y | z), which is then the chance that each has its value."""
        inner = self.peek_bracket()
        own = any(name.startswith("p_given") for name in self.declared.defined)
        return not own and self.sees("(") and not has(inner, "+-;") and bool(inner)

    def moment(self, function: str) -> Expression:
        written, scripts = self.advance().source, self.scripts()
        if "_" in scripts:
            over = [s.text for s in split(scripts["_"], (r"\sim",))[0][0] if s.kind == "letter"]
            self.seen.averaged_over.add(" ".join(t for t in texts(scripts["_"]) if t not in "{}"))
            if len(self.formula.averaged_over) > 1:
                raise self.error(f"{written} with two different subscripts is not supported")
            if {*over} & self.declared.random and self.declared.random - {*over}:
                problem = "over only some of the random variables is not supported"
                raise self.error(f"{written} {problem}")
            if not self.declared.random:
                self.caveat("doubt", f"what {written} averages over is not declared")
        found = self._moment_of(function, written)
        return power(found, self.parsed(scripts["^"])) if "^" in scripts else found

    def _moment_of(self, function: str, written: str) -> Expression:
        start = self.position
        if self.sees("{") and texts(self.peek_bracket()[:1]) in (["("], ["["]):
            return self.within(self.bracket(), lambda: self._moment_of(function, written))
        if not self.sees(*BRACKETS):
            if function not in ("Expectation", "Variance"):
                raise self.error(f"{written} needs brackets")
            return call(function, self.operand())
        square, inner = self.sees("["), self.bracket()
        if function == "Expectation" and has(inner[1:], "+-") and self.sees("^", "'", "("):
            question = f"is what follows {written}{self.source_from(start)} inside it"
            if self.prefers(question, settled=True) != square:
                self.position = start
                return call(function, self.operand())
        return call(function, *self._operands(inner, of_event=function == "Probability"))

    def _operands(self, run: Run, *, of_event: bool) -> list[Expression]:
        """The last holds the condition, if a bar sets one apart."""

        def listed(run: Run) -> list[Expression]:
            return [self.event(run)] if of_event else [*map(self.parsed, split(run, ",")[0])]

        bars = [k for k, s in outermost(run) if s.text == r"\mid"]
        plain = [k for k, s in outermost(run) if s.text == "|"]
        candidates = bars or (plain[::2] if len(plain) % 2 else [])
        for k in candidates:
            try:
                *others, last = listed(run[:k])
                return [*others, call("Given", last, self.event(run[k + 1 :]))]
            except NotUnderstood:
                if k == candidates[-1]:
                    raise
        return listed(run)

    def event(self, run: Run) -> Expression:
        return self.deeper(lambda: self._event(run))

    def _event(self, run: Run) -> Expression:
        for function, *marks in (("And", ","), ("Or", r"\cup", "or"), ("And", r"\cap", "and")):
            runs, separators = split(run, marks)
            if separators and run[0].text not in (r"\bigcup", r"\bigcap"):
                if function == "Or" and has(run, (r"\cap", "and", r"\setminus")):
                    raise self.error(f"{source_of(run)} needs brackets")
                return call(function, *map(self.event, runs))
        runs, separators = split(run, (r"\setminus",))
        if separators:
            return call("And", self.event(runs[0]), *(call("Not", self.event(r)) for r in runs[1:]))
        sides, signs = split(run, RELATIONS)
        if not signs:
            return self.within(run, self._named_events)
        parts = [*map(self.parsed, sides)]
        links = [related(a, sign, b) for sign, (a, b) in zip(signs, pairwise(parts), strict=True)]
        return conjunction(links)

    def _named_events(self) -> Expression:
        found = [self._named_event()]
        while self.next is not None:
            found.append(self._named_event())
        return conjunction(found)

    def _named_event(self) -> Expression:
        if self.take(r"\neg", r"\bar"):
            return call("Not", self.deeper(self._named_event))
        if self.sees(r"\bigcup", r"\bigcap"):
            return self.big_operator("Union" if self.sees(r"\bigcup") else "Intersection")
        if self.sees("Omega", r"\emptyset") and "Omega" not in self.declared.events:
            return related(numeral(0), "=" if self.advance().text == "Omega" else "!=", numeral(0))
        if self.sees(*BRACKETS, "{"):
            found = self.event(self.bracket())
        elif self.next is not None and self.next.kind != "mark" and self.next.kind != "digit":
            start = self.position
            self.advance()
            if self.take("_"):
                self.argument()
            name = self.run[start : self.position]
            found = self.within(name, lambda: self.variable(alone=True))
            if "_bar" in found.text and found.text not in self.declared.events:
                found = call("Not", replace(found, text=found.text.replace("_bar", "")))
        else:
            raise self.unexpected()
        while self.sees("^", "'"):
            mark = "c" if self.advance().text == "'" else source_of(self.argument())
            if not re.fullmatch(r"(\\\w+\{)?([cC]|\\complement|\\prime)\}?", mark):
                raise self.error(f"^{mark} is not understood on an event")
            found = call("Not", found)
        return found

    def indicator_or_constant(self, word: str) -> Expression | None:
        start, declared = self.position, self.declared
        if word in declared.stated or (word == "1" and not self.sees("_", r"\{", ahead=1)):
            return None
        self.advance()
        below = self.argument() if self.take("_") else []
        run = below or (self.peek_bracket() if self.sees(*BRACKETS) else [])
        tests = any(
            s.text in RELATIONS or s.text.replace("_bar", "") in declared.events for s in run
        )
        matrices = bool(declared.tensors or self.document.tensors)
        if tests or (run and word in ("1", "1_bb", "I_bb") and not matrices):
            if not below:
                self.bracket()
            elif self.sees("(") and not has(self.peek_bracket(), "+-"):
                raise self.error("an indicator with a subscript and an argument is not understood")
            return call("Indicator", self.event(run))
        size = split(below, (r"\times",))[0][0]
        if (word in ONES or (matrices and word in EYES)) and len(size) <= 1:
            return call("ones" if word in ONES else "eye", *map(self.parsed, filter(None, [size])))
        self.position = start
        return None
