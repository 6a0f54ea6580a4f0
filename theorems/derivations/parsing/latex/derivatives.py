"""Derivatives: by which variable, and of how much of what follows."""

from theorems.derivations.parsing.latex.arithmetic import BRACKETS, TIMES, ArithmeticParser
from theorems.derivations.parsing.latex.cursor import Run, has, outermost, split, texts
from theorems.derivations.parsing.latex.symbols import CLOSING, source_of
from theorems.derivations.parsing.tree import Expression, call, chained, numeral


class DerivativeParser(ArithmeticParser):
    def at_derivative(self) -> bool:
        if not self.sees(r"\frac"):
            return self.sees(r"\partial")
        with self.looking_ahead():
            self.advance()
            above, below = self.argument(), self.argument()
        mark = texts(above[:1])
        if mark != texts(below[:1]) or len(below) < 2:
            return False
        named_d = "d" in self.declared.numbers and len(above) > 1 and above[0].source == "d"
        letter = below[1].kind == "letter" or below[1].text == "("
        if mark == ["d"] and letter and not has(below, "+-") and not has(above, "+-"):
            question = rf"is \frac{{{source_of(above)}}}{{{source_of(below)}}} a derivative"
            return not named_d or self.prefers(question, settled=True)
        return mark == [r"\partial"]

    def derivative(self) -> Expression | None:
        if self.sees(r"\nabla") or (self.sees(r"\partial") and self.sees("_", ahead=1)):
            return self._nabla()
        if not self.at_derivative():
            return None
        if self.take(r"\frac"):
            above, below = self.argument(), self.argument()
        else:  # \partial f / \partial x
            runs, _ = split(self.ahead("+", "-", *TIMES), "/")
            if len(runs) != 2:
                raise self.error(r"\partial is not understood here")
            above, below = runs
            self.position += len(above) + 1 + len(below)
        raised = texts(above[1:2]) == ["^"]
        order = int(above[2].text) if raised and above[2:] and above[2].kind == "digit" else 1
        variables = self.within(below, lambda: self._variables(below[0].text, order))
        if operand := above[3:] if raised else above[1:]:
            if self.sees("(") and len(self.peek_bracket()) == 1 and len(operand) == 1:
                raise self.error("a derivative at a point is not understood")
            body = self._differentiated(operand)
        else:
            body = self._operand_of_derivative()
        for variable in reversed(variables):
            if variable.kind == "power":  # by \sigma^2, through the chain rule
                twice = chained("*", numeral(2), variable.parts[0])
                body = chained("/", call("diff", body, variable.parts[0]), twice)
            else:
                body = call("diff", body, variable)
        return body

    def _differentiated(self, run: Run) -> Expression:
        """In dJ/dw, J may be a function written without its arguments: it is not noted as bare."""
        bare = {*self.seen.bare}
        found = self.parsed(run)
        self.seen.bare = bare if found.is_variable else self.seen.bare
        return found

    def _variables(self, mark: str, order: int) -> list[Expression]:
        found: list[Expression] = []
        while self.take(mark):
            run = self.ahead(mark)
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

    def _operand_of_derivative(self) -> Expression:
        """The rest of the term, unless a bracket and a dot mark its end."""
        start = self.position
        first = self.factor()
        bracketed = self.run[start].text in BRACKETS and self.run[self.position - 1].text in CLOSING
        if not (self.starts_factor() or self.sees("/", *TIMES)) or self.at_derivative():
            return first
        short = bracketed and (self.run[start].text != "(" or self.sees(*TIMES))
        question = f"does the derivative of {first.source} take in the factors after it"
        if short == self.prefers(question, settled=True):
            return first
        self.position = start
        return self.term(self._before_derivative)

    def _before_derivative(self) -> bool:
        with self.looking_ahead():
            self.take(*TIMES)
            return self.sees(r"\nabla") or self.at_derivative()

    def _nabla(self) -> Expression:
        written, scripts = self.advance(), self.scripts()
        if texts(scripts.get("^", [])) not in ([], ["2"]):
            raise self.error(f"{written.source} with such a power is not understood")
        if "_" in scripts:
            variable, body = self.parsed(scripts["_"]), self._operand_of_derivative()
        else:
            body = self.factor()
            head = next((d.head for d in self.declared.of("let") if d.head.text == body.text), body)
            arguments = body.parts if body.kind == "call" else head.parts
            called = "call" in (body.kind, head.kind)
            if not (called and arguments and arguments[-1].is_variable):
                raise self.error(f"by which variable {written.source} differentiates is not clear")
            variable = arguments[-1]
        if not variable.is_variable:
            raise self.error(f"a derivative by {variable.source} is not understood")
        function = "grad" if written.text == r"\nabla" else "diff"
        found = call(function, body, variable)
        return call("diff", found, variable) if "^" in scripts else found
