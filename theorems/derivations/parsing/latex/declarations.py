"""What a comment declares, and what a formula says that later steps may take as given."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from theorems.derivations.limits import NotUnderstood
from theorems.derivations.parsing.latex.cursor import Run, has, outermost, split, texts
from theorems.derivations.parsing.latex.grammar import FormulaParser
from theorems.derivations.parsing.latex.symbols import DOTS, WIDE, Glyph, source_of
from theorems.derivations.parsing.tree import (
    RELATIONS,
    Declaration,
    Expression,
    Keyword,
    Position,
    Range,
    assumption,
    call,
    chained,
    named,
    negated,
    numeral,
    power,
    related,
    substituted,
)

FILLER = re.compile(r"(\b(for|all|any|each|every|if|when|whenever|where|with|and)\b|\W)*", re.I)
_REALS = ("R_bb", "R_bold", "R", r"\Re")
_ONE, _ZERO = numeral(1), numeral(0)


def _moments(name: str, given: Sequence[Expression]) -> tuple[Expression, Expression] | None:
    """The mean and the variance of a distribution."""
    a, b = given[0], given[-1]
    match name.split("_")[0].lower()[:4], len(given):
        case "n" | "norm", 2:
            return a, b
        case "bern" | "ber", 1:
            return a, chained("*", a, chained("-", _ONE, a))
        case "bin" | "bino", 2:
            return chained("*", a, b), chained("**", a, b, chained("-", _ONE, b))
        case "pois" | "poi", 1:
            return a, a
        case "u" | "unif", 2:
            width = power(chained("-", b, a), numeral(2))
            return chained("/", chained("+", a, b), numeral(2)), chained("/", width, numeral(12))
    return None


class DeclarationParser(FormulaParser):
    def declarations(self, kind: Keyword, run: Run, place: Position) -> list[Declaration]:
        run, self.stating = [symbol for symbol in run if symbol.text != WIDE], True
        run = run[:-1] if texts(run[-1:]) in (["."], [","], [";"]) else run
        if kind == "assume":
            return self.facts(run, place)
        if kind == "let":
            sides, signs = split(run, ("=", ":=", r"\equiv"))
            found = self.definition(sides[0], sides[1], place) if len(signs) == 1 else None
            equation = [replace(s, text="=") if s.text == ":=" else s for s in run]
            return [found] if found else self.facts(equation, place)
        if kind == "invertible":
            return [Declaration(kind, place, (self.parsed(each),)) for each in _items(run)]
        run, ranges, _ = self._quantified(run)
        if has(run, (r"\in", r"\sim")):
            groups = self._groups(run)
            facts = [d for group in groups for d in self._fact(group, place)]
            if kind in ("vector", "matrix", "integer"):
                return facts
            subjects = [s for g in groups for s in split(g, (r"\in", r"\sim"))[0][0]]
            return [*self.declarations(kind, subjects, place), *facts]
        heads, spans = self._members(run)
        if kind in ("iid", "independent"):
            return [Declaration(kind, place, (*heads,), (*ranges, *spans))]
        return [Declaration(kind, place, (head,)) for head in heads]

    def head(self, run: Run) -> Expression:
        """A name with its indices or parameters."""
        return self.within(run, lambda: self.variable(alone=True))

    def definition(self, left: Run, right: Run, place: Position) -> Declaration | None:
        """None unless the left is a name, with parameters, that the right does not mention."""
        if texts(left[:1]) == ["{"]:
            after = next((k for k, _ in outermost(left) if k), len(left))
            left = [*left[1 : after - 1], *left[after:]]
        if not left or left[0].kind in ("mark", "digit"):
            return None
        caveats = dict(self.caveats)
        opening = next((k for k, s in outermost(left) if s.text == "("), len(left))
        try:
            with self.binding(s.text for s in left[opening:] if s.text == "e"):  # not Euler's
                whole = self.within(left, self._defined_name)
        except NotUnderstood:
            return None
        head = whole.parts[0] if whole.kind == "power" and whole.parts[1] == numeral(2) else whole
        # In sigma(z_i) = ..., the whole of z_i is the parameter.
        arguments = head.parts if head.kind == "call" else ()
        elements = {p: named(f"{p.text}_") for p in arguments if p.kind == "element"}
        head = replace(head, parts=tuple(elements.get(part, part) for part in head.parts))
        parameters = [part.text for part in head.parts if part.kind == "name"]
        if not (head.is_variable or head.kind == "call") or head.calls("transpose", "exp"):
            return None
        derived = head.text.endswith("'") and head.text.rstrip("'") in self.declared.functions
        if derived or len({*parameters}) < len(head.parts):
            return None
        self.caveats = caveats  # drop those that the head raised for being undefined
        self.arguments = {*parameters} if head.kind == "call" else set()
        try:
            with self.binding(parameters):
                body = self.parsed(right)
        finally:
            self.arguments = set()
        for element, parameter in elements.items():
            whole, body = head, _replaced(body, element, parameter)
            if not element.names.isdisjoint(body.names) or parameter.text not in body.names:
                return None
        if head.text in body.names or (left[0].text == "p" and "Probability" in body.names):
            return None
        if head.kind == "call" and left[0].text == "p" and any("_given" in n for n in body.names):
            return None
        return Declaration("let", place, (replace(whole, source=source_of(left)), body))

    def _defined_name(self) -> Expression:
        if self.at_operator() and not self.sees("p"):
            raise self.unexpected()
        return self.variable(alone=True)

    def _members(self, run: Run) -> tuple[list[Expression], list[Range]]:
        """Names in a list. X_1, ..., X_n is the family X_i, with its range."""
        items = _items(run)
        if not any(texts(item) == [DOTS] for item in items):
            return [*map(self.head, items)], []
        self.seen.indexed.add(items[0][0].text)
        last = self.head(items[-1]) if texts(items[-1]) != [DOTS] else None
        first = self.head(items[0])
        if last is not None and (last.kind != "element" or len(last.parts) != 1):
            raise self.error(r"what the \dots stand for is not clear")
        member = Expression("element", self.line, items[0][0].text, (named("i"),))
        start = first.parts[0] if first.parts else _ONE
        return [member], [Range("i", (start, last.parts[0]) if last else None)]

    # Assumptions

    def facts(self, run: Run, place: Position) -> list[Declaration]:
        run, ranges, apart = self._quantified(run)
        with self.binding(each.index for each in ranges):
            found = [each for group in self._groups(run) for each in self._fact(group, place)]
        for k, each in enumerate(found):
            if each.kind == "assume":
                own = [r for r in ranges if r.index in each.parts[0].names]
                found[k] = replace(each, ranges=(*each.ranges, *own))
                if apart and {*apart} <= each.parts[0].names:
                    found[k] = self._off_diagonal(found[k], *apart)
        return found

    def _off_diagonal(self, fact: Declaration, i: str, j: str) -> Declaration:
        """For i != j. It is made to hold at i = j too, by saying nothing there."""
        (relation,) = fact.parts
        left, right = relation.parts
        gap = substituted(chained("-", left, right), j, named(i))
        right = chained("+", right, chained("*", call("KroneckerDelta", named(i), named(j)), gap))
        if relation.text not in ("=", "<=", ">="):
            raise self.error(f"{relation.text} cannot be assumed of only some pairs")
        ranged = {each.index: each for each in fact.ranges if each.limits}
        usual = next(iter(ranged.values())).limits if ranged else self.usual_limits(i)
        ranges = (ranged.get(index, Range(index, usual)) for index in (i, j))
        return replace(fact, parts=(replace(relation, parts=(left, right)),), ranges=(*ranges,))

    def _quantified(self, run: Run) -> tuple[Run, list[Range], tuple[str, str] | None]:
        """The statement; the ranges after it; and two indices, if it is said that they differ."""
        start = next((k for k, symbol in outermost(run) if _quantifies(symbol)), None)
        last = max((k for k, _ in outermost(run)), default=0)
        aside = last and run[last].text == "(" and run[last].spaced and has(run[:last], RELATIONS)
        if start is None and aside and has(run[last + 1 : -1], (*RELATIONS, "all")):
            start, run = last, [*run[:last], *run[last + 1 : -1]]  # as in x_i > 0 (i = 1, ..., n)
        if start is None:
            return run, [], None
        tail = [s for s in run[start:] if not _is_filler(s)]
        ranges: list[Range] = []
        apart = None
        for group in self._groups(tail):
            sides, signs = split(group, (*RELATIONS, r"\in", "in"))
            if signs == ["!="] and all(len(side) == 1 for side in sides):
                apart = sides[0][0].text, sides[1][0].text
                continue
            limits = None
            if signs == ["<=", "<="]:
                indices, limits = sides[1], (self.position_of(sides[0]), self.position_of(sides[2]))
            elif signs and (limits := self._listed_range(sides[-1])) is None:
                raise self.error(f"the range {source_of(group)} is not understood")
            else:
                indices = sides[0]
            for index in _items(indices):
                if len(index) == 1 and not signs and not self.is_index(index[0].text):
                    continue  # of a function's argument, "for all x" goes without saying
                if len(index) != 1 or not (limits or self.is_index(index[0].text)):
                    raise self.error(f"{source_of(index)} is no index, so it cannot have a range")
                ranges.append(Range(index[0].text, limits))
        statement = run[:start]
        return statement[:-1] if texts(statement[-1:]) == [","] else statement, ranges, apart

    def _listed_range(self, run: Run) -> tuple[Expression, Expression] | None:
        """1, ..., n, in braces or not; or [n]."""
        if texts(run[:1]) == ["["] and not has(run[1:-1], ","):
            return _ONE, self.position_of(run[1:-1])
        items = _items(run[1:-1] if texts(run[:1]) == [r"\{"] else run)
        if len(items) < 3 or texts(items[-2]) != [DOTS]:
            return None
        return self.position_of(items[0]), self.position_of(items[-1])

    def _groups(self, run: Run) -> list[Run]:
        """Cut at those commas that part statements: not those of `a, b > 0` or `i = 1, ..., n`."""
        signs = (*RELATIONS, r"\in", r"\sim", "in")
        runs, _ = split(run, (",", ";", "and"))
        groups: list[Run] = []
        start = end = 0
        for k, piece in enumerate(runs):
            end += len(piece) + 1
            ahead = [texts(each) for each in runs[k + 1 : k + 3]]
            listing = texts(piece) == [DOTS] or (
                [DOTS] in ahead and all(s.kind == "digit" for s in piece[-1:])
            )
            if k == len(runs) - 1 or (has(run[start : end - 1], signs) and not listing):
                groups.append(run[start : end - 1])
                start = end
        for first, second in pairwise(groups):
            (a, ours), (b, theirs) = split(first, RELATIONS), split(second, RELATIONS)
            bounds = {*ours, *theirs} <= {"<", "<="} and len(ours) == len(theirs) == 1
            if not (bounds and a[0][0].kind == "digit" and len(a[1]) == len(b[0]) == 1):
                continue
            if b[0][0].kind == "letter" and a[1][0].text != b[0][0].text:
                raise self.error("0 < a, b < 1 can be read in two ways")
        return [group for group in groups if group]

    def _fact(self, run: Run, place: Position) -> Iterator[Declaration]:
        sides, signs = split(run, (*RELATIONS, r"\in", r"\sim", r"\subseteq", r"\subset"))
        if not signs:
            raise self.error(f"{source_of(run)} is no relation")
        if signs in ([r"\in"], [r"\sim"]):
            heads, ranges = self._members(sides[0])
            if "iid" in source_of(run).replace(".", ""):
                yield Declaration("iid", place, (*heads,), (*ranges,), stated=False)
            for head in heads:
                read = self._membership if signs == [r"\in"] else self._distribution
                yield from read(head, sides[1], place)
            return
        if any(s.text in self.declared.events for _, s in outermost(run)):
            first, second = (call("Indicator", self.event(side)) for side in sides[:2])
            sign = "<=" if "subset" in signs[0] else signs[0]
            yield assumption(place, related(first, sign, second))
            return
        if not {*signs} <= {*RELATIONS}:
            raise self.error(f"{source_of(run)} is not understood")
        if DOTS in texts(run) and len(signs) == 1 and self._listed_range(sides[1]):
            yield from self._membership(self.head(sides[0]), sides[1], place)
            return
        constrained = sides if signs == ["="] and sides[0][1:] else sides[:-1]
        if self.stating and ["e"] in map(texts, constrained):
            self.seen.quantities.add("e")  # so it is not Euler's number
        lists = [[*map(self.parsed, _items(side))] for side in sides]
        if any(each.kind == "number" for some in lists if some[1:] for each in some):
            raise self.error(f"a comma in {source_of(run)} may be a decimal point")
        for sign, (lefts, rights) in zip(signs, pairwise(lists), strict=True):
            for left, right in ((a, b) for a in lefts for b in rights):
                yield assumption(place, related(left, sign, right))

    def _membership(self, head: Expression, run: Run, place: Position) -> Iterator[Declaration]:
        def assume(sign: str, bound: Expression, left: Expression = head) -> Declaration:
            return assumption(place, related(left, sign, bound))

        marks = texts(run)
        script = "".join(marks[1:]).strip("_^{}")
        if not run:
            raise self.unexpected()
        if marks[0] in (*_REALS, "N_bb", "Z_bb") and script in ("", "+", "++", ">0", ">=0"):
            if marks[0] not in _REALS:
                yield Declaration("integer", place, (head,))
            if script or marks[0] == "N_bb":
                strict = script in ("++", ">0") or (script == "+" and marks[0] not in _REALS)
                yield assume(">" if strict else ">=", _ZERO)
        elif marks[0] in _REALS and marks[1] == "^":
            inner = run[3:-1] if marks[2:3] == ["{"] else run[2:]
            sizes = [*map(self.position_of, split(inner, (r"\times",))[0])]
            sizes = sizes[:1] if sizes[1:] == [_ONE] else sizes
            if len(sizes) > 2:
                raise self.error("an array of more than two dimensions is not supported")
            yield Declaration("vector" if len(sizes) == 1 else "matrix", place, (head, *sizes))
        elif limits := self._listed_range(run):
            yield Declaration("integer", place, (head,))
            yield from (assume(">=", limits[0]), assume("<=", limits[1]))
        elif marks[0] == r"\{" and len(items := _items(run[1:-1])) <= 3:
            both = texts(items[0][:1]) == [r"\pm"]
            values = [self.parsed(item[both:]) for item in items]
            values += [negated(values[0])] if both else []
            factors = [chained("-", head, value) for value in values]
            yield assume("=", _ZERO, chained("*" * (len(factors) - 1), *factors))
        elif marks[0] in "([" and marks[-1] in ")]" and len(ends := _items(run[1:-1])) == 2:
            signs = (">" if marks[0] == "(" else ">=", "<" if marks[-1] == ")" else "<=")
            for sign, end in zip(signs, ends, strict=True):
                if r"\infty" not in texts(end):
                    yield assume(sign, self.parsed(end))
        else:
            raise self.error(f"the set {source_of(run)} is not understood")

    def _distribution(self, head: Expression, run: Run, place: Position) -> Iterator[Declaration]:
        opening = next((k for k, s in enumerate(run) if s.text in ("(", "[")), len(run))
        name = "".join(texts(run[:opening]))
        given = [*map(self.parsed, _items(run[opening + 1 : -1]))] if run[opening:] else []
        law = Expression("call", self.line, name, (*given,), source_of(run))
        if not given or (moments := _moments(name, given)) is None:
            yield Declaration("random", place, (head,), stated=False)
            return
        yield Declaration("distribution", place, (head, law))
        spread = moments[1]
        if any(map(self.is_tensor, spread.names)) or spread.names & {"I", "Sigma", "eye"}:
            yield Declaration("vector", place, (head,), stated=False)
        for function, value in zip(("Expectation", "Variance"), moments, strict=True):
            yield assumption(place, related(call(function, head), "=", value))
        if name.lower().startswith("ber"):
            yield assumption(place, related(power(head, numeral(2)), "=", head))


def _replaced(expression: Expression, old: Expression, new: Expression) -> Expression:
    if expression == old:
        return new
    return replace(expression, parts=tuple(_replaced(part, old, new) for part in expression.parts))


def _quantifies(symbol: Glyph) -> bool:
    word = symbol.kind == "text" and re.match(r"\W*(for|if|when)\b", symbol.text)
    return bool(word) or symbol.text == r"\forall"


def _is_filler(symbol: Glyph) -> bool:
    word = symbol.kind == "text" and symbol.text.strip() != "and" and FILLER.fullmatch(symbol.text)
    return bool(word) or symbol.text == r"\forall"


def _items(run: Run) -> list[Run]:
    return [item for item in split(run, (",", "and"))[0] if item]
