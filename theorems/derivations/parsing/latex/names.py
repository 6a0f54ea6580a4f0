"""A name with its scripts: which are labels, indices or powers, and whether it is called."""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace

from theorems.derivations.parsing.latex.cursor import (
    Cursor,
    Run,
    has,
    is_enclosed,
    outermost,
    split,
    texts,
)
from theorems.derivations.parsing.latex.symbols import GREEK, Glyph, source_of
from theorems.derivations.parsing.tree import Expression, call, chained, named, numeral

INDEX_LETTERS = frozenset([*"ijklmnt", "ell", "i'", "j'", "k'", "t'"])
_SEPARATORS = (",", ";", r"\mid")
_MARKS = {"*": "star", r"\dagger": "dagger", "+": "plus", "-": "minus"}
_SPECIAL = re.compile("Gamma|Phi|B|N_cal|psi|d")  # standard functions, of which we know nothing


@dataclass
class Scripts:
    name: str
    spelling: str
    indices: list[Expression] = field(default_factory=list)
    exponent: Run | None = None
    primes: int = 0


def is_word(name: str) -> bool:
    stem = name.split("_")[0].rstrip("'")
    return len(stem) > 1 and stem not in GREEK


class NameParser(Cursor, ABC):
    @abstractmethod
    def expression(self) -> Expression: ...

    @abstractmethod
    def raised(self, base: Expression, exponent: Run) -> Expression: ...

    @abstractmethod
    def starts_factor(self) -> bool: ...

    def parsed(self, run: Run) -> Expression:
        return self.within(run, self.expression)

    def is_index(self, name: str) -> bool:
        bound = name in self.bound and name not in self.arguments
        return bound or name in INDEX_LETTERS | self.declared.integers | self.document.indices

    def is_stated(self, name: str) -> bool:
        return self.stating or name in self.declared.stated

    def is_tensor(self, name: str) -> bool:
        if name in self.declared.tensors or name in self.document.tensors:
            return True
        return bool(re.search("_(bold|vec)", name)) and name not in self.declared.numbers

    def variable(self, *, alone: bool = False) -> Expression:
        """With `alone`, it is known to be no product, and says nothing of how the name is used."""
        start, scripts = self.position, self._scripts()
        name, indices, exponent = scripts.name, scripts.indices, scripts.exponent
        transposed = scripts.primes == 1 and self._prime_transposes(name)
        if scripts.primes and not transposed:
            name += "'" * scripts.primes
            scripts.spelling += "'" * scripts.primes
        self.seen.spellings.setdefault(name, scripts.spelling)
        opens = self.sees("(", "[", r"\{") and not transposed
        if opens and self._is_called(name, len(indices), exponent is not None, alone):
            found = self._called(name, indices)
            if exponent is not None and not all(each.kind == "digit" for each in exponent):
                raise self.error(f"{self.source_from(start)} is not understood")
        else:
            found = Expression("element" if indices else "name", self.line, name, tuple(indices))
            if found == named("d") and not alone:
                self._refuse_differential(start)
            if not (opens or alone):
                self.seen.bare.add(_key(name, len(indices)))
            if is_word(name) and re.match("(?i)const|cst", name) and not self.is_stated(name):
                raise self.error(f"{scripts.spelling} stands for no particular value")
        if transposed:
            self.seen.tensors.add(name)
            found = call("transpose", found)
        return found if exponent is None else self.raised(found, exponent)

    def _refuse_differential(self, start: int) -> None:
        """An italic d before an operand is a factor only if it is a number elsewhere too."""
        if not self.starts_factor():
            self.seen.quantities.add("d")
        elif self.run[start].source.startswith("\\") or not (
            "d" in self.formula.quantities | self.declared.stated | self.declared.defined
            or "d" in self.bound
        ):
            raise self.error(r"d may be a differential here. If it is a factor, write d \cdot")

    def _prime_transposes(self, name: str) -> bool:
        if f"{name}'" in self.declared.stated or name in self.declared.functions:
            return False
        if name in self.declared.tensors or name in self.formula.tensors:
            return True
        following = self.next
        before_letter = following is not None and following.kind == "letter"
        capital = name[0].isupper() and name not in self.declared.numbers | self.declared.random
        return before_letter and (capital or self.is_tensor(name))

    def _scripts(self) -> Scripts:
        symbol = self._with_increment(self.advance())
        name = re.sub(r"[^\w']+", "_", symbol.text.strip()).strip("_") or "_"
        scripts = Scripts(name, symbol.source)
        below: Run | None = None
        above: Run | None = None
        while True:
            if self.take("'"):
                scripts.primes += 1
            elif below is None and self.take("_"):
                below = self.argument()
            elif above is None and self.take("^"):
                above = self.script()
            else:
                break
        if above is not None:
            self._superscript(scripts, above)
        if below is not None:
            self._indices_or_labels(scripts, below, "_", scripts.name)
        return scripts

    def _with_increment(self, symbol: Glyph) -> Glyph:
        """\\Delta x is one name, unless \\Delta is a number."""
        following = self.next
        if following is None or following.kind != "letter" or symbol.text in self.declared.stated:
            return symbol
        if symbol.text != "Delta":
            return symbol
        number = symbol.text in self.document.bare | self.declared.defined
        question = f"is {symbol.source} {following.source} one name, or a product"
        if self.prefers(question, settled=True) == number:
            return symbol
        self.advance()
        source = f"{symbol.source} {following.source}"
        return replace(symbol, text=f"Delta_{following.text}", source=source)

    def script(self) -> Run:
        braced, run = self.sees("{"), self.argument()
        following = self.next
        digits = following and following.kind == run[-1].kind == "digit" if run else False
        if not braced and ((digits and following and not following.spaced) or run[0].text == "("):
            raise self.error(f"only the {run[0].source} is raised here: put the exponent in braces")
        return run

    def _superscript(self, scripts: Scripts, run: Run) -> None:
        """What is left, once marks and an index in brackets are taken off, is an exponent."""
        while run and run[0].text == "'":
            scripts.primes, run = scripts.primes + 1, run[1:]
        if run and run[0].text in _MARKS and (len(run) == 1 or run[0].text == "*"):
            if run[0].text in ("+", "-", r"\dagger") and scripts.name not in self.declared.events:
                self._doubt_label(f"{scripts.name}_{_MARKS[run[0].text]}", scripts.spelling, run)
            self._label(scripts, _MARKS[run[0].text], "^", run[:1])
            run = run[1:]
        elif len(run) == 1 and run[0].kind in ("word", "text"):
            self._label(scripts, run[0].text, "^", run)
            run = []
        elif run and run[0].text in ("(", "[") and scripts.name != "e":
            end = next((k for k, s in enumerate(run) if s.text in (")", "]")), 0)
            inner, rest = run[1:end], run[end + 1 :]
            if texts(rest) in ([], ["T"], [r"\top"], ["2"]) and self._picks_member(scripts, inner):
                if scripts.name in self.declared.functions and inner[0].kind == "digit":
                    raise self.error("write a higher derivative with primes")
                self._indices_or_labels(scripts, inner, "^", f"{scripts.name}^")
                run = rest
        scripts.exponent = run or None

    def _picks_member(self, scripts: Scripts, run: Run) -> bool:
        """Whether what stands in brackets above a name picks a member, as in x^{(i)}."""
        if len(run) == 1 or (run and all(s.kind == "digit" for s in run)) or has(run, ","):
            self.seen.indexed.add(f"{scripts.name}^")
            return True
        shifted = len(run) == 3 and run[1].text in "+-" and run[2].kind == "digit"
        if not (shifted and run[0].kind == "letter") and texts(run[:1]) != ["-"]:
            return False
        question = f"is {scripts.spelling}^{{({source_of(run)})}} a power, or does it have an index"
        indexed_elsewhere = f"{scripts.name}^" in self.document.indexed
        return indexed_elsewhere or not self.prefers(question, settled=False)

    def _indices_or_labels(self, scripts: Scripts, run: Run, side: str, family: str) -> None:
        items, _ = split(run, ",")
        lettered = any(s.kind == "letter" and self.is_index(s.text) for s in run)
        for item in items:
            if not item:
                raise self.error(f"a script of {scripts.spelling} is empty")
            special = is_enclosed(item, "(") or item[0].text in ("-", r"\setminus")
            known = scripts.name in self.declared.defined
            if special and not known and any(s.kind == "letter" for s in item):
                word = "at" if item[0].text == "(" else "without"
                self._doubt_label(f"{scripts.name}_{word}", scripts.spelling, item)
                self._label(scripts, word, side, [replace(item[0], source=rf"\mathrm{{{word}}}")])
                item = [s for s in item if s.text not in ("(", ")", r"\setminus")]
                scripts.indices.append(self.parsed(item[1:] if item[0].text == "-" else item))
            elif all(s.kind == "digit" for s in item):
                self._numbered(scripts, item, side, lettered or self._is_family(scripts, family))
            elif (indices := self._indices(item, family, alone=len(items) == 1)) is not None:
                self.seen.indexed.add(family)
                scripts.indices += indices
            else:  # a label, in which an index may yet occur, as in \sigma_{X_i}
                varying = [s for s in item[1:] if s.kind == "letter" and s.text in self.bound]
                if len(item) == 3 and item[1].text == "_" and self.is_index(item[2].text):
                    varying = [item[2]]
                fixed = [s for s in item if s not in varying and s.text != "_"]
                self._label(scripts, "".join(_MARKS.get(t, t) for t in texts(fixed)), side, fixed)
                scripts.indices += [named(s.text, self.line) for s in varying]

    def _is_family(self, scripts: Scripts, family: str) -> bool:
        tensor = family == scripts.name and self.is_tensor(family) and "_bold" not in family
        return tensor or family in self.document.indexed

    def _numbered(self, scripts: Scripts, digits: Run, side: str, indexed: bool) -> None:
        number = "".join(texts(digits))
        if not indexed and side == "_":
            self._label(scripts, number, side, digits)
        elif len(digits) == 2 and scripts.name in self.declared.names("matrix"):
            scripts.indices += [numeral(digit.text, self.line) for digit in digits]
        else:
            scripts.indices.append(numeral(number, self.line))

    def _indices(self, item: Run, family: str, *, alone: bool) -> list[Expression] | None:
        """None if it is a label."""
        letters = [s.text for s in item if s.kind == "letter"]
        counted = self.declared.integers | self.declared.defined
        powered = has(item, "^") and {*letters} <= {*counted, *self.bound}
        if len(item) > 1 and (powered or any(s.text in counted for s in item if s.kind == "word")):
            return [self.parsed(item)]
        if any(s.kind in ("word", "text") for s in item) or not letters:
            return None
        if len(item) == 1:
            member = family in self.document.indexed and alone and re.fullmatch("[a-z]", letters[0])
            if self.is_index(letters[0]) or (member and letters[0] not in self.document.indexed):
                self.seen.spellings.setdefault(letters[0], item[0].source)
                self.seen.loose.update({letters[0]} - {*self.bound})
                return [named(letters[0], self.line)]
            return None
        if all(s.kind != "mark" for s in item):
            sure = all(each in self.bound or each in "ijk" for each in letters)
            if not sure and not (len(item) == 2 and all(map(self.is_index, letters))):
                return None
            parts = [self.parsed([symbol]) for symbol in item]
            if item[0].kind == "digit" and len(item) == 2:
                question = f"is the subscript {source_of(item)} a product, or two indices"
                if self.prefers(question, settled=False) != (family in self.declared.tensors):
                    return [chained("*", *parts)]
            return parts
        scripted = item[0].text.islower() and item[1].text in "_'^("
        computed = scripted or has(item, ("/", r"\cdot"))
        if has(item, "+-") or (computed and any(map(self.is_index, letters))):
            return [self.parsed(item)]
        return None

    def _label(self, scripts: Scripts, word: str, side: str, run: Run) -> None:
        scripts.name += "_" + re.sub(r"\W", "", word)
        base = f"{{{scripts.spelling}}}" if side in scripts.spelling else scripts.spelling
        label = source_of(run)
        scripts.spelling = base + side + (f"{{{label}}}" if len(label) > 1 else label)

    def _doubt_label(self, name: str, spelling: str, run: Run) -> None:
        if name not in self.declared.defined | self.declared.stated:
            doubt = f"what {source_of(run)} does to {spelling} is not defined"
            self.caveat("doubt", doubt)

    def _is_called(self, name: str, rank: int, powered: bool, alone: bool) -> bool:
        declared, key = self.declared, _key(name, rank)
        inner = self.peek_bracket()
        if name.rstrip("'") in declared.functions and (name, rank) not in declared.lets:
            return True
        if has(inner, _SEPARATORS) or sum(s.text == "|" for s in inner) == 1:
            return True
        fixed = name in declared.numbers or name in declared.tensors or name in self.bound
        if fixed or powered or not self.sees("("):
            return is_word(name) and not (fixed or powered) and key not in self.formula.bare
        if alone or is_word(name):
            return key not in self.formula.bare or alone
        number = all(s.kind == "digit" or s.text == "." for s in inner)
        simple = number or _is_one_name(inner)
        if simple and not number:
            self.seen.applied.add(key)
        question = f"is {self.seen.spellings[name]} a function, or a factor of ({source_of(inner)})"
        if key in self.formula.bare:
            return simple and not number and not self.prefers(question, settled=True)
        if key in self.document.bare:
            likely = key in self.formula.applied
            return likely == self.prefers(question, settled=True) if simple or likely else False
        if simple or key in self.document.applied or name.rstrip("'") in ("f", "g", "h"):
            return True
        return not self.is_index(name) and not self.prefers(question, settled=False)

    def _called(self, name: str, indices: list[Expression]) -> Expression:
        inner = self.bracket()
        bars = ("|",) if sum(s.text == "|" for s in inner) == 1 else ()
        runs, separators = split(inner, (*_SEPARATORS, *bars))
        spelling, known = self.seen.spellings[name], self.declared.functions
        if {"|", r"\mid"} & {*separators}:
            place = next(k for k, each in enumerate(separators, 1) if each in ("|", r"\mid"))
            name = f"{name}_given{place}"
            self.seen.spellings.setdefault(name, spelling)
        standard = is_word(name) or "_given" in name or _SPECIAL.fullmatch(name) or name in "pqP"
        if standard and name.rstrip("'") not in known:
            doubt = f"{spelling} is not defined, so it was read as any function"
            self.caveat("doubt", doubt)
        return Expression("call", self.line, name, (*indices, *map(self.parsed, runs)))


def _key(name: str, rank: int) -> str:
    return name + "_" * rank


def _is_one_name(run: Run) -> bool:
    """With its indices or arguments, but with no power."""
    outer = [s for _, s in outermost(run) if s.text not in ("{", "(", "'")]
    marks = "".join(s.text if s.kind == "mark" else "a" for s in outer)
    raised = "^" in marks and not ({"(", "*"} & {*texts(run)})
    return bool(re.fullmatch(r"a(_a?|\^\*?)*", marks)) and run[0].kind != "digit" and not raised
