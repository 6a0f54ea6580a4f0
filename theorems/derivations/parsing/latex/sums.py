"""Sums and products: what they run over, and how far they reach."""

from abc import abstractmethod
from itertools import pairwise

from theorems.derivations.parsing.latex.arithmetic import BIG, ArithmeticParser
from theorems.derivations.parsing.latex.cursor import Run, has, split, texts
from theorems.derivations.parsing.latex.symbols import source_of
from theorems.derivations.parsing.tree import (
    RELATIONS,
    Expression,
    Limits,
    bracketed,
    call,
    chained,
    named,
    numeral,
)

_OWN_RANGE = "has a sum with no limits a range of its own, or that of the other sums"


class SumParser(ArithmeticParser):
    @abstractmethod
    def event(self, run: Run) -> Expression: ...

    def big_operator(self, function: str) -> Expression:
        written = self.advance().source
        scripts = self.scripts()
        upper = self.position_of(scripts["^"]) if "^" in scripts else None
        ranges, conditions = self._ranges(scripts.get("_", []), upper, written)
        with self.binding(ranges):
            if function in ("Sum", "Product"):
                body = self._body(function, [*ranges])
            else:
                rest, self.position = self.ahead(), len(self.run)
                body = self.event(rest)
            for condition in conditions:
                self.caveat("domain", f"a term that {written} leaves out is undefined")
                kept = call("Indicator", self.event(condition))
                body = chained("*", kept, body)
                body = body if function == "Sum" else chained("+-", body, numeral(1), kept)
        spans = (bracketed(named(i, self.line), *ends) for i, ends in reversed(ranges.items()))
        return call(function, body, *spans)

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
        # The 1 of \sum_i x_i + 1 is as likely inside as outside, unless the sum has a coefficient.
        bare = last not in self.declared.defined and body.kind == "element"
        bare = bare and (start < 2 or self._stands_first(start))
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
        rest = self.ahead("+", "-")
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
        names = (link.kind == "name" and link.text not in self.bound for link in links)
        free = [k for k, is_name in enumerate(names) if is_name]
        if free and len(links) > 2 and free[-1] == len(links) - 1:
            free.pop()
        if len(links) == 2 and len(free) == 2 and links[1].text not in ("j", "k", "l"):
            free.pop()
        in_a_row = free and free == [*range(free[0], free[-1] + 1)]
        if not in_a_row or free[0] > 1 or free[-1] < len(links) - 2:
            written = source_of([s for side in sides for s in side])
            raise self.error(f"the range {written} is not understood")
        ranges = {}
        for k in reversed(free):
            lowest = _shifted(links[0], "+", signs[0]) if free[0] else numeral(1)
            if k + 1 < len(links):
                ranges[links[k].text] = lowest, _shifted(links[k + 1], "-", signs[k])
            else:
                ranges[links[k].text] = lowest, upper or self.usual_limits(links[k].text)[1]
        return ranges

    def _evident_index(self, written: str) -> str:
        rest = self.ahead("+", "-", "/")
        below = [b for a, b in pairwise(s for s in rest if s.text not in "{(") if a.text in "_^"]
        found = {s.text for s in below if s.text in ("i", "j", "k", "t")} - {*self.bound}
        if len(found) != 1:
            found = {"i"} & (found or {*self.formula.indices})
        if not found:
            raise self.error(f"what {written} runs over is not clear")
        return found.pop()

    def usual_limits(self, index: str) -> Limits:
        """For a sum that states none: those that its index has elsewhere, or else any."""
        for found in (self.formula.ranges.get(index), self.document.ranges.get(index)):
            if found and len(found) == 1:
                only: Limits = next(iter(found))
                return self._guessed(index, *only) if only[1].kind == "sum" else only
        others = {limits for each in self.formula.ranges.values() for limits in each}
        if len(others) == 1:
            ((lower, upper),) = others
            if lower != numeral(1) or upper.kind == "sum":  # it may be a part of the whole range
                return self._guessed(index, lower, upper)
            own = self.prefers(_OWN_RANGE, settled=True)
            return lower, call("size", named(index)) if own else upper
        sizes = [n for n in "nNm" if n in self.formula.bare and n not in self.formula.indices]
        if len(sizes) == 1 and index in "ij":
            return self._guessed(index, numeral(1), named(sizes[0]))
        if sizes or self.document.ranges.get(index) or {"K", "T", "M", "d"} & self.formula.bare:
            self.caveat("doubt", f"the limits of the sum over {index} are not stated")
        own = self.prefers(_OWN_RANGE, settled=True)
        return numeral(1), call("size", named(index)) if own else call("size")

    def _guessed(self, index: str, lower: Expression, upper: Expression) -> Limits:
        self.caveat("guess", f"a sum over {index} runs from {lower} to {upper}")
        return lower, upper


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
