"""Functions and operators, each with the reach of its operand."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

from theorems.derivations.limits import Unreadable
from theorems.derivations.parsing.latex.arithmetic import BIG, TIMES, Arithmetic
from theorems.derivations.parsing.latex.cursor import Run, has, outermost, split, texts
from theorems.derivations.parsing.latex.symbols import CLOSING, Symbol, source_of
from theorems.derivations.parsing.tree import (
    RELATIONS,
    Caveat,
    Expression,
    Limits,
    call,
    chained,
    named,
    numeral,
    power,
    related,
)
from theorems.expressions.functions import FUNCTIONS

_BRACKETS = ("(", "[", r"\{")
_MOMENTS = {
    **dict.fromkeys(("E_bb", "E_bold", "E"), "Expectation"),
    **dict.fromkeys(("Var", "var", "V_bb", "V"), "Variance"),
    **dict.fromkeys(("Cov", "cov"), "Covariance"),
    **dict.fromkeys(("P_bb", "P_bold", "Pr", "Prob", "P", "p"), "Probability"),
}
_OF_MATRICES = {"tr": "trace", "Tr": "trace", "trace": "trace", "diag": "diag"}
_OPAQUE = ["sin", "cos", "tan", "cot", "sec", "csc", "arcsin", "arccos", "arctan"]
_ELEMENTARY = {
    spelling: row.spellings[0] for row in FUNCTIONS.values() for spelling in row.spellings
}
_WORDS = {*_ELEMENTARY, *_OF_MATRICES, *_OPAQUE, "tanh", "sinh", "cosh"}
_ONES, _EYES = ("1_bold", "1_bb", "1_vec"), ("I", "I_bold", "I_bb")


def _word(symbol: Symbol | None) -> str:
    return symbol.text.strip().removeprefix("\\") if symbol else ""


class Parser(Arithmetic):
    def operator(self) -> Expression | None:
        if (symbol := self.next) is None:
            return None
        word, declared = _word(symbol), self.declared
        if word in declared.defined | declared.functions | declared.tensors or word in self.bound:
            return None
        if symbol.text in BIG:
            return self._big({"sum": "Sum", "prod": "Product"}[word])
        if word in _MOMENTS and self._is_moment(word):
            return self._moment(_MOMENTS[word])
        if word in _WORDS and symbol.text != r"\sqrt":
            return self._function(word)
        if word in ("1", *_ONES, *_EYES) and (found := self._indicator_or_constant(word)):
            return found
        if word == "delta" and self.sees("_", ahead=1) and "delta" not in declared.stated:
            return self._kronecker()
        if symbol.text == r"\llbracket" or (
            symbol.text == "[" and has(self.peek_bracket(), RELATIONS)
        ):
            return call("Indicator", self.event(self.bracket()))
        return self._derivative()

    def at_operator(self) -> bool:
        word = _word(self.next)
        moment = word in _MOMENTS and self._is_moment(word)
        function = word in _WORDS and not self.sees(r"\sqrt")
        return moment or function or self.sees(*BIG, r"\nabla") or self._at_derivative()

    def _operand(self) -> Expression:
        """The factors that stand side by side, up to the next operator."""
        return self.term(lambda: not self.starts_factor() or self.at_operator())

    # Functions

    def _function(self, word: str) -> Expression:
        written, scripts = self.advance().source, self._limits()
        base, exponent = scripts.get("_"), scripts.get("^")
        if (base and word != "log") or (exponent and exponent[0].kind != "digit"):
            raise self.error(f"{written} with such a script is not understood")
        found = self._applied(word, *self._arguments(word, written))
        if base:
            found = call("log", found.parts[0], self.parsed(base))
        elif word == "log" and not found.parts[0].names:
            self.caveats[Caveat("doubt", rf"the base of {written} is not stated")] = None
        return power(found, self.parsed(exponent)) if exponent else found

    def _limits(self) -> dict[str, Run]:
        scripts: dict[str, Run] = {}
        while self.sees("_", "^") and not self.sees(*scripts):
            mark = self.advance().text
            scripts[mark] = self.argument()
        return scripts

    def _arguments(self, word: str, written: str) -> list[Expression]:
        start = self.position
        if self.sees("{"):
            inner = self.bracket()
            wrapped = inner and inner[0].text in _BRACKETS and len([*outermost(inner)]) == 1
            return [*map(self.parsed, split(inner[1:-1] if wrapped else inner, ",")[0])]
        if self.sees(*_BRACKETS):
            runs = split(self.bracket(), ",")[0]
            if word in ("log", "ln") and self.sees("^"):
                numeric = self.sees(*"0123456789", ahead=1 + self.sees("{", ahead=1))
                operand = source_of(self.run[start : self.position])
                question = f"is the power after {written}{operand} inside it"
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
            self.caveats[Caveat("doubt", f"nothing is known here of {word}")] = None
        if word not in ("tanh", "sinh", "cosh") or len(arguments) != 1:
            return call(_ELEMENTARY.get(word) or _OF_MATRICES.get(word, word), *arguments)
        up, down = (
            call("exp", *arguments),
            call("exp", Expression("minus", self.line, "", arguments)),
        )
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

    def position_of(self, run: Run) -> Expression:
        found = self.parsed(run)
        self.seen.indices.update([found.text] if found.kind == "name" else [])
        return found

    # Sums and products

    def _big(self, function: str) -> Expression:
        written = self.advance().source
        scripts = self._limits()
        upper = self.position_of(scripts["^"]) if "^" in scripts else None
        ranges, conditions = self._ranges(scripts.get("_", []), upper, written)
        self.bound += ranges
        try:
            body = (
                self.event(self._rest())
                if function not in ("Sum", "Product")
                else self._body(function, [*ranges])
            )
            for condition in conditions:
                self.caveats[Caveat("domain", f"a term that {written} leaves out is undefined")] = (
                    None
                )
                kept = call("Indicator", self.event(condition))
                if function == "Sum":
                    body = chained("*", kept, body)
                else:
                    body = chained("+-", chained("*", kept, body), numeral(1), kept)
        finally:
            del self.bound[len(self.bound) - len(ranges) :]
        spans = (
            Expression("tuple", self.line, parts=(named(index, self.line), *limits))
            for index, limits in reversed(ranges.items())
        )
        return call(function, body, *spans)

    def _rest(self) -> Run:
        rest, self.position = self.run[self.position :], len(self.run)
        return rest

    def _later_terms(self) -> list[tuple[int, Run]]:
        """The terms after this point, each with its position, up to the end of the bracket."""
        rest, offset, found = self.run[self.position :], self.position, []
        for run in split(rest, ("+", "-"))[0]:
            found.append((offset, run))
            offset += len(run) + 1
        return found[1:]

    def _body(self, function: str, indices: list[str]) -> Expression:
        start = self.position
        body = self.term(lambda: function == "Product" and self._leaves_product(indices, start))
        if function == "Product" or not self.sees("+", "-"):
            return body
        later = self._later_terms()
        varying = [at for at, run in later if any(_is_free(index, run) for index in indices)]
        last = later[0][1][0].text if [len(run) for _, run in later] == [1] else None
        if not varying and (last is None or last in self.seen.indices):
            return body
        bare = (
            last not in self.declared.defined
            and body.kind == "element"
            and (start < 2 or self._stands_first(start))
        )
        question = f"does the sum of {body.source} take in the terms after it"
        if self.prefers(question, settled=not bare or bool(varying)) != bool(varying):
            return body
        signs, terms = [], [body]
        while self.sees("+", "-") and (not varying or self.position < varying[-1]):
            signs.append(self.advance().text)
            terms.append(self.term())
        return chained(signs, *terms)

    def _stands_first(self, start: int) -> bool:
        """Whether no coefficient comes before the sum whose body starts there."""
        big = max(k for k in range(start) if self.run[k].text in BIG)
        return big == 0 and not self.bars

    def _leaves_product(self, indices: list[str], start: int) -> bool:
        rest = split(self.run[self.position :], ("+", "-"))[0][0]
        if not rest or any(_is_free(index, rest) for index in indices):
            return False
        if any(symbol.text in BIG for symbol in rest[:2]):
            return True
        question = f"is {source_of(rest)} inside the product before it"
        varies = any(_is_free(index, self.run[start : self.position]) for index in indices)
        return not self.prefers(question, settled=not varies)

    def _ranges(
        self, run: Run, upper: Expression | None, written: str
    ) -> tuple[dict[str, Limits], list[Run]]:
        """The indices, outermost first, and the conditions that leave some of their values out."""
        ranges: dict[str, Limits] = {}
        conditions: list[Run] = []
        waiting: list[str] = []
        for item in split(run, (",", ":", ";"))[0] if run else []:
            sides, signs = split(item, (*RELATIONS, r"\in"))
            letters = [_letter(side) for side in sides]
            if ranges and (signs == ["!="] or letters[0] in (None, *ranges)):
                conditions.append(item)
            elif not signs and (letters[0] or all(s.kind == "letter" for s in item)):
                waiting += [letters[0]] if letters[0] else texts(item)
            elif (
                waiting and (signs == ["!="] or letters[0] in (None, *waiting)) and signs != ["<="]
            ):
                conditions.append(item)
            elif letters[0] and (limits := self._stated_limits(sides, signs, upper)):
                ranges |= dict.fromkeys([*waiting, letters[0]], limits)
                waiting = []
            elif signs == ["!="] and letters[0]:
                waiting = [letters[0], *self._second_index(letters)]
                conditions.append(item)
            elif signs and {*signs} <= {"<", "<="} and not waiting:
                ranges |= self._ordered(sides, signs, upper)
            else:
                raise self.error(f"the range {source_of(run)} of {written} is not understood")
        for index in waiting or ([] if run else [self._evident_index(written)]):
            ranges[index] = (numeral(1), upper) if upper else self.usual_limits(index)
        for index, limits in ranges.items():
            self.seen.indices.add(index)
            if upper is not None and not {*ranges} & (limits[0].names | limits[1].names):
                self.seen.ranges[index][limits] = None
        return ranges, conditions

    def _stated_limits(
        self, sides: list[Run], signs: list[str], upper: Expression | None
    ) -> Limits | None:
        if signs == ["="] and upper is not None:
            return self.position_of(sides[1]), upper
        if signs == [r"\in"] and texts(sides[1][:1]) == ["["] and not has(sides[1][1:-1], ","):
            return numeral(1), self.position_of(sides[1][1:-1])
        return None

    def _second_index(self, letters: list[str | None]) -> list[str]:
        """In a sum over i != j, both may run."""
        first, second = letters
        if first is None or second is None or second in self.bound:
            return []
        question = f"does the sum over {first} != {second} run over {second} too"
        both = first < second and second not in self.declared.stated | self.formula.loose
        return [second] if both == self.prefers(question, settled=True) else []

    def _ordered(
        self, sides: list[Run], signs: list[str], upper: Expression | None
    ) -> dict[str, Limits]:
        """As in 1 <= i < j <= n, or i < j."""
        links = [*map(self.position_of, sides)]
        free = [
            k for k, link in enumerate(links) if link.kind == "name" and link.text not in self.bound
        ]
        if free and len(links) > 2 and free[-1] == len(links) - 1:
            free.pop()
        if len(links) == 2 and len(free) == 2 and links[1].text not in ("j", "k", "l"):
            free.pop()
        if (
            not free
            or free != [*range(free[0], free[-1] + 1)]
            or free[0] > 1
            or free[-1] < len(links) - 2
        ):
            raise self.error(
                f"the range {source_of([s for side in sides for s in side])} is not understood"
            )
        ranges = {}
        for k in reversed(free):
            lowest = _shifted(links[0], "+", signs[0]) if free[0] else numeral(1)
            if k + 1 < len(links):
                ranges[links[k].text] = lowest, _shifted(links[k + 1], "-", signs[k])
            else:
                ranges[links[k].text] = lowest, upper or self.usual_limits(links[k].text)[1]
        return ranges

    def _evident_index(self, written: str) -> str:
        rest = split(self.run[self.position :], ("+", "-", "/"))[0][0]
        below = [b for a, b in pairwise(s for s in rest if s.text not in "{(") if a.text in "_^"]
        found = {s.text for s in below if s.text in ("i", "j", "k", "t")} - {*self.bound}
        if len(found) != 1:
            found = {"i"} & (found or {*self.formula.indices})
        if not found:
            raise self.error(f"what {written} runs over is not clear")
        return found.pop()

    def usual_limits(self, index: str) -> Limits:
        """For a sum that states none: those that its index has elsewhere, or else any."""
        alike = {limits for each in self.formula.ranges.values() for limits in each}
        for found in (self.formula.ranges.get(index), self.document.ranges.get(index), alike):
            if found and len(found) == 1:
                only: Limits = next(iter(found))
                return only
        sizes = [n for n in "nNm" if n in self.formula.bare and n not in self.formula.indices]
        if len(sizes) == 1 and index in "ij":
            self.caveats[Caveat("guess", f"a sum over {index} runs from 1 to {sizes[0]}")] = None
            return numeral(1), named(sizes[0])
        if sizes or self.document.ranges.get(index) or {"K", "T", "M", "d"} & self.formula.bare:
            self.caveats[Caveat("doubt", f"the limits of the sum over {index} are not stated")] = (
                None
            )
        return numeral(1), call("size", named(index))

    # Probability

    def _is_moment(self, word: str) -> bool:
        """A plain E, P or V may well be a number or a function of the author's."""
        if len(word) > 1:
            return texts(self.run[self.position + 1 :][:3]) != ["^", "{", "("]
        start = self.position
        try:
            self.advance()
            below = self.argument() if self.take("_") else []
            if word in self.declared.numbers | self.declared.random | self.declared.events:
                return False
            if not self.sees(*_BRACKETS):
                random = self.next and self.next.text in self.declared.random
                return word == "E" and bool(random) and not below
            if word == "p":
                return not below and "p|" in self.document.words and self._lists_names()
            if word == "P":
                return not below or has(self.peek_bracket(), RELATIONS)
            if any(s.kind in ("word", "text") for s in below) or texts(below) == ["i", "n"]:
                return False
            random = any(s.text in self.declared.random for s in self.peek_bracket())
            return word == "E" or random or self.sees("[")
        finally:
            self.position = start

    def _lists_names(self) -> bool:
        """As in p(x, y | z), which is then the chance that each has its value."""
        inner = self.peek_bracket()
        own = any(name.startswith("p_given") for name in self.declared.defined)
        return not own and self.sees("(") and not has(inner, "+-;") and bool(inner)

    def _moment(self, function: str) -> Expression:
        written, scripts = self.advance().source, self._limits()
        if "_" in scripts:
            over = [s.text for s in split(scripts["_"], (r"\sim",))[0][0] if s.kind == "letter"]
            self.seen.spellings.setdefault(f"{function} over {' '.join(over)}", written)
            others = [k for k in self.formula.spellings if re.match(r"\w+ over ", k)]
            partial = {*over} & self.declared.random and self.declared.random - {*over}
            if partial or len({k.partition(" over ")[2] for k in others}) > 1:
                raise self.error(
                    f"{written} over only some of the random variables is not supported"
                )
            if not self.declared.random:
                self.caveats[Caveat("doubt", f"what {written} averages over is not declared")] = (
                    None
                )
        found = self._moment_of(function, written)
        return power(found, self.parsed(scripts["^"])) if "^" in scripts else found

    def _moment_of(self, function: str, written: str) -> Expression:
        start = self.position
        if self.sees("{") and texts(self.peek_bracket()[:1])[0:1] in (["("], ["["]):
            return self.within(self.bracket(), lambda: self._moment_of(function, written))
        if not self.sees(*_BRACKETS):
            if function not in ("Expectation", "Variance"):
                raise self.error(f"{written} needs brackets")
            return call(function, self._operand())
        square, inner = self.sees("["), self.bracket()
        if function == "Expectation" and has(inner[1:], "+-") and self.sees("^", "'", "("):
            question = (
                f"is what follows {written}{source_of(self.run[start : self.position])} inside it"
            )
            if self.prefers(question, settled=True) != square:
                self.position = start
                return call(function, self._operand())
        read = self.event if function == "Probability" else self._listed
        return call(function, *self._given(inner, read, function == "Probability"))

    def _listed(self, run: Run) -> Expression:
        return Expression("tuple", self.line, parts=tuple(map(self.parsed, split(run, ",")[0])))

    def _given(self, run: Run, read: Callable[[Run], Expression], event: bool) -> list[Expression]:
        """The arguments. The last holds the condition, if a bar sets one apart."""
        bars = [k for k, s in outermost(run) if s.text == r"\mid"]
        plain = [k for k, s in outermost(run) if s.text == "|"]
        candidates = bars or (plain[::2] if len(plain) % 2 else [])
        for k in candidates:
            try:
                found, condition = read(run[:k]), self.event(run[k + 1 :])
            except Unreadable:
                if k == candidates[-1]:
                    raise
                continue
            *others, last = [found] if event else found.parts
            return [*others, call("Given", last, condition)]
        return [read(run)] if event else [*read(run).parts]

    def event(self, run: Run) -> Expression:
        return self.deeper(lambda: self._event(run))

    def _event(self, run: Run) -> Expression:
        for function, marks in (
            ("And", (",",)),
            ("Or", (r"\cup", "or")),
            ("And", (r"\cap", "and")),
        ):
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
        return call("And", *links) if len(links) > 1 else links[0]

    def _named_events(self) -> Expression:
        found = [self._named_event()]
        while self.next is not None:
            found.append(self._named_event())
        return call("And", *found) if len(found) > 1 else found[0]

    def _named_event(self) -> Expression:
        if self.take(r"\neg", r"\bar"):
            return call("Not", self.deeper(self._named_event))
        if self.sees(r"\bigcup", r"\bigcap"):
            return self._big("Union" if self.sees(r"\bigcup") else "Intersection")
        if self.sees("Omega", r"\emptyset") and "Omega" not in self.declared.events:
            return related(numeral(0), "=" if self.advance().text == "Omega" else "!=", numeral(0))
        if self.sees(*_BRACKETS, "{"):
            found = self.event(self.bracket())
        elif self.next is not None and self.next.kind != "mark" and self.next.kind != "digit":
            name = [self.advance()]
            if self.sees("_"):
                start = self.position
                self.advance()
                self.argument()
                name += self.run[start : self.position]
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

    def _indicator_or_constant(self, word: str) -> Expression | None:
        start, declared = self.position, self.declared
        if word in declared.stated or (word == "1" and not self.sees("_", r"\{", ahead=1)):
            return None
        self.advance()
        below = self.argument() if self.take("_") else []
        run = below or (self.peek_bracket() if self.sees(*_BRACKETS) else [])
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
        if (word in _ONES or (matrices and word in _EYES)) and len(size) <= 1:
            return call("ones" if word in _ONES else "eye", *map(self.parsed, filter(None, [size])))
        self.position = start
        return None

    # Derivatives

    def _at_derivative(self) -> bool:
        if not self.sees(r"\frac"):
            return self.sees(r"\partial")
        start = self.position
        self.advance()
        above, below = self.argument(), self.argument()
        self.position = start
        mark = texts(above[:1])
        if mark != texts(below[:1]) or len(below) < 2:
            return False
        named_d = "d" in self.declared.numbers and len(above) > 1 and above[0].source == "d"
        letter = below[1].kind == "letter" or below[1].text == "("
        if mark == ["d"] and letter and not has(below, "+-") and not has(above, "+-"):
            question = rf"is \frac{{{source_of(above)}}}{{{source_of(below)}}} a derivative"
            return not named_d or self.prefers(question, settled=True)
        return mark == [r"\partial"]

    def _derivative(self) -> Expression | None:
        if self.sees(r"\nabla") or (self.sees(r"\partial") and self.sees("_", ahead=1)):
            return self._nabla()
        if not self._at_derivative():
            return None
        if self.take(r"\frac"):
            above, below = self.argument(), self.argument()
        else:  # \partial f / \partial x
            runs, _ = split(split(self._rest_of_term(), ())[0][0], "/")
            if len(runs) != 2:
                raise self.error(r"\partial is not understood here")
            above, below = runs
        order = (
            int(above[2].text)
            if texts(above[1:2]) == ["^"] and above[2:] and above[2].kind == "digit"
            else 1
        )
        variables = self.within(below, lambda: self._variables(below[0].text, order))
        if operand := above[3:] if texts(above[1:2]) == ["^"] else above[1:]:
            if self.sees("(") and len(self.peek_bracket()) == 1 and len(operand) == 1:
                raise self.error("a derivative at a point is not understood")
            body = self._differentiated(operand)
        else:
            body = self._reach()
        for variable in reversed(variables):
            if variable.kind == "power":  # by \sigma^2, through the chain rule
                twice = chained("*", numeral(2), variable.parts[0])
                body = chained("/", call("diff", body, variable.parts[0]), twice)
            else:
                body = call("diff", body, variable)
        return body

    def _rest_of_term(self) -> Run:
        run = split(self.run[self.position :], ("+", "-", *TIMES))[0][0]
        self.position += len(run)
        return run

    def _differentiated(self, run: Run) -> Expression:
        """The J of dJ/dw is no sign that J is a number."""
        bare = {*self.seen.bare}
        found = self.parsed(run)
        self.seen.bare = bare if found.is_variable else self.seen.bare
        return found

    def _variables(self, mark: str, order: int) -> list[Expression]:
        found: list[Expression] = []
        while self.take(mark):
            run = split(self.run[self.position :], (mark,))[0][0]
            run = run[: next((k for k, s in outermost(run) if k and s.text == mark), len(run))]
            self.position += len(run)
            variable = self.parsed(run)
            repeated = variable.kind == "power" and variable.parts[1] == numeral(order)
            if variable.calls("transpose") and order == 2:
                variable = variable.parts[0]
            found += [variable.parts[0]] * order if repeated and order > 1 else [variable]
        squares = (
            v.parts[0] if v.kind == "power" and v.parts[1] == numeral(2) else v for v in found
        )
        if len(found) != order or not all(each.is_variable for each in squares):
            raise self.error(f"a derivative by {source_of(self.run)} is not understood")
        return found

    def _reach(self) -> Expression:
        """The operand of d/dx: the rest of the term, unless a bracket and a dot mark its end."""
        start = self.position
        first = self.factor()
        bracketed = (
            self.run[start].text in _BRACKETS and self.run[self.position - 1].text in CLOSING
        )
        if not (self.starts_factor() or self.sees("/", *TIMES)) or self._at_derivative():
            return first
        short = bracketed and (self.run[start].text != "(" or self.sees(*TIMES))
        question = f"does the derivative of {first.source} take in the factors after it"
        if short == self.prefers(question, settled=True):
            return first
        self.position = start
        return self.term(self._before_derivative)

    def _before_derivative(self) -> bool:
        start = self.position
        self.take(*TIMES)
        found, self.position = self.sees(r"\nabla") or self._at_derivative(), start
        return found

    def _nabla(self) -> Expression:
        written, scripts = self.advance(), self._limits()
        if texts(scripts.get("^", [])) not in ([], ["2"]):
            raise self.error(f"{written.source} with such a power is not understood")
        if "_" in scripts:
            variable, body = self.parsed(scripts["_"]), self._reach()
        else:
            body = self.factor()
            head = next((d.head for d in self.declared.of("let") if d.head.text == body.text), body)
            arguments = body.parts if body.kind == "call" else head.parts
            if (
                not arguments
                or not arguments[-1].is_variable
                or "call" not in (body.kind, head.kind)
            ):
                raise self.error(f"by which variable {written.source} differentiates is not clear")
            variable = arguments[-1]
        if not variable.is_variable:
            raise self.error(f"a derivative by {variable.source} is not understood")
        function = "grad" if written.text == r"\nabla" else "diff"
        found = call(function, body, variable)
        return call("diff", found, variable) if "^" in scripts else found


def _letter(run: Run) -> str | None:
    primed = run and run[0].kind == "letter" and {*texts(run[1:])} <= {"'"}
    return "".join(texts(run)) if primed else None


def _shifted(limit: Expression, way: str, sign: str) -> Expression:
    return chained(way, limit, numeral(1)) if sign == "<" else limit


def _is_free(index: str, run: Run) -> bool:
    """Whether the letter occurs other than as the index of a sum of its own."""
    for position, symbol in enumerate(run):
        if symbol.text in BIG:
            marks = texts(run[position + 1 : position + 14])
            below = marks[marks.index("_") + 1 :] if "_" in marks[:6] and marks[0] in "_^" else None
            if below is None or index in (
                below[: below.index("}")] if below[0] == "{" and "}" in below else below[:1]
            ):
                return False
        elif symbol.kind == "letter" and symbol.text == index.rstrip("'"):
            return True
    return False
