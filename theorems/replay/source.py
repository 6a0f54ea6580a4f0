"""Coq source: expressions that share their parts, and users' names and text made harmless."""

from __future__ import annotations

import re
import textwrap
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import count
from typing import TypeAlias, TypeVar
from weakref import WeakValueDictionary

from theorems.kernel.terms import Variable

WIDTH = 100
_Item = TypeVar("_Item")

# Coq's keywords, the words that our statements use, and those by which Coq takes things on trust.
_RESERVED = """
    as at by cofix else end exists exists2 fix for forall fun if IF in let match mod o return then
    using where with CoFixpoint Definition Fixpoint Hypothesis Prop Set SProp Theorem Type Variable
    R Z Sum Product derivative power whole step delta factorial binomial digit Rabs Rmin Rmax sqrt
    exp ln Admitted admit Axiom Axioms Conjecture Parameter Parameters
"""


@dataclass(frozen=True, eq=False)
class CoqCode:
    """An expression: `form` with its parts in the braces. Equal ones are the same object."""

    form: str
    parts: tuple[CoqCode | Variable, ...]
    is_step: bool


Argument: TypeAlias = "str | CoqCode | Variable | list[CoqCode]"
_KNOWN: WeakValueDictionary[tuple[object, ...], CoqCode] = WeakValueDictionary()


@cache
def shipped(module: str) -> str:
    """The text of a file of the checker."""
    return (files(__package__) / "coq" / f"{module}.v").read_text(encoding="utf-8")


def code(form: str, *parts: CoqCode | Variable, is_step: bool = False) -> CoqCode:
    return _KNOWN.setdefault((form, *parts), CoqCode(form, parts, is_step))


def call(function: str, *arguments: Argument, is_step: bool = False) -> CoqCode:
    """A string is written as it stands, and a variable as its number."""
    words: list[str] = [function]
    parts: list[CoqCode | Variable] = []
    for argument in arguments:
        if isinstance(argument, str):
            words.append(argument)
        elif isinstance(argument, list):
            words.append(f"[{'; '.join(['{}'] * len(argument))}]")
            parts += argument
        else:
            words.append("{}")
            parts.append(argument)
    return code(" ".join(words), *parts, is_step=is_step)


def parts_first(
    roots: Iterable[_Item], parts: Callable[[_Item], Iterable[_Item]], seen: set[_Item]
) -> Iterator[_Item]:
    """Each item not yet seen, after its parts. A proof can be deeper than Python's stack."""
    stack: list[tuple[_Item | None, Iterator[_Item]]] = [(None, iter(roots))]
    while stack:
        item, waiting = stack[-1]
        if (part := next(waiting, None)) is None:
            stack.pop()
            if item is not None:
                yield item
        elif part not in seen:
            seen.add(part)
            stack.append((part, iter(parts(part))))


def with_definitions(sentences: list[CoqCode]) -> Iterator[str]:
    """The sentences, each after the definitions of its steps and of the parts that recur."""
    ordered = list(parts_first(sentences, _inner, set()))
    uses = Counter(part for each in ordered for part in _inner(each))
    texts: dict[CoqCode | Variable, str] = {}
    variables, steps, others = count(1), count(1), count(1)
    for each in ordered:
        for part in each.parts:
            if part not in texts:
                texts[part] = str(next(variables))
        text = each.form.format(*(texts[part] for part in each.parts))
        if not uses[each]:
            yield text
        elif " " not in text:
            texts[each] = text
        elif each.is_step or uses[each] > 1 or len(text) > 4 * WIDTH:
            texts[each] = f"step{next(steps)}" if each.is_step else f"t{next(others)}"
            yield f"Definition {texts[each]} := {text}."
        else:
            texts[each] = f"({text})"


def _inner(expression: CoqCode) -> list[CoqCode]:
    return [part for part in expression.parts if isinstance(part, CoqCode)]


class CoqNames:
    """Gives each thing an identifier of its own, as near to its name as Coq allows."""

    def __init__(self, taken: Iterable[str] = (), *, fold: Callable[[str], str] = str) -> None:
        self._fold = fold
        self._taken = set(map(fold, (*_RESERVED.split(), *taken)))
        self._given: dict[object, str] = {}
        self._numbers: dict[str, Iterator[int]] = {}

    def of(self, thing: object, wanted: str) -> str:
        if thing not in self._given:
            name = stem = identifier(wanted)
            while self._fold(name) in self._taken:
                name = f"{stem}_{next(self._numbers.setdefault(stem, count(2)))}"
            self._taken.add(self._fold(name))
            self._given[thing] = name
        return self._given[thing]


def identifier(text: str) -> str:
    words = re.findall("[A-Za-z0-9]+", "".join(map(_latin, unicodedata.normalize("NFKD", text))))
    name = "_".join(words)[:60]
    return name if name[:1].isalpha() else f"x{name}"


def camel_case(text: str) -> str:
    return "".join(word[0].upper() + word[1:] for word in identifier(text).split("_") if word)


def _latin(character: str) -> str:
    match unicodedata.name(character, "").replace("LAMDA", "LAMBDA").split():
        case ["GREEK", size, "LETTER", letter]:
            return letter.capitalize() if size == "CAPITAL" else letter.lower()
        case ["APOSTROPHE" | "PRIME"]:
            return " prime "
        case ["COMBINING", *_]:
            return ""
    return character


def comment(text: str) -> str:
    """Coq nests comments and reads strings inside them, so neither can be left to start or end."""
    plain = "".join(c if c.isprintable() else " " for c in text).replace('"', "''")
    plain = re.sub(r"(?<=\()(?=\*)|(?<=\*)(?=\))", " ", plain)
    return "(* " + "\n   ".join(textwrap.wrap(plain, WIDTH - 6, break_on_hyphens=False)) + " *)"
