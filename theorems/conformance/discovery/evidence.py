"""Whether code shows the terms of a sign. `contracts.signs` describes them."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import translate
from functools import cache
from itertools import pairwise

from theorems.contracts.names import words
from theorems.contracts.signs import DEEDS, NEVER, Sign
from theorems.syntax.code import Code
from theorems.syntax.nodes import (
    Function,
    body_of,
    in_scope,
    last_name,
    last_names,
)


@cache
def _pattern(listed: str) -> re.Pattern[str]:
    return re.compile("|".join(map(translate, listed.split(","))))


def _words(names: Iterable[str]) -> set[str]:
    """With each two in a row as one, so that `k_fold` says kfold."""
    said = [words(name) for name in set(names)]
    pairs = {a + b for each in said for a, b in pairwise(each) if len(a + b) > 2}
    return pairs.union(*said)


@dataclass
class Evidence:
    code: Code
    text: str
    named: Sequence[str] = ()
    takes: Sequence[str] = ()
    offers: Sequence[str] = ()
    printed: Sequence[str] = ()  # the words that stand for what top-level code returns
    _known: dict[str, bool] = field(default_factory=dict)
    _places: dict[str, set[str]] = field(default_factory=dict)

    def _returned(self) -> Iterator[str]:
        """The names in what the first routine returns, prints, or stores in an attribute."""
        root = self.code.roots[0]
        for node in in_scope(*body_of(root)) if isinstance(root, Function | ast.Lambda) else ():
            if isinstance(node, ast.Return) or last_name(node) == "print":
                for part in ast.walk(node):
                    yield last_name(part) or getattr(part, "arg", None) or ""
                    yield str(part.value) if isinstance(part, ast.Constant) else ""
            elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
                yield node.attr

    def _at(self, place: str) -> set[str]:
        code = self.code
        match place:
            case "named" | "takes" | "offers":
                return _words(getattr(self, place))
            case "sets":
                return _words(code.assigned)
            case "returns":
                return _words([*self._returned(), *self.printed])
            case "calls":
                return last_names(code.every(ast.Call))
            case "uses":
                names = map(last_name, code.every(ast.Name, ast.Attribute))
                return _words([*names, *self.named, *self.takes])
            case "says":
                return _words([self.text, *self.named])
        raise ValueError(f"a sign has the unknown place {place!r}")

    def shows(self, term: str) -> bool:
        if "|" in term:
            return any(map(self.shows, term.split("|")))
        if "&" in term:
            return all(map(self.shows, term.split("&")))
        if term not in self._known:
            place, colon, listed = term.partition(":")
            if colon and place not in self._places:
                self._places[place] = self._at(place)
            self._known[term] = bool(
                any(map(_pattern(listed).match, self._places[place]))
                if colon
                else DEEDS[term].test(self.code)
            )
        return self._known[term]

    def starts(self, sign: Sign) -> bool:
        """Whether it shows the first term, which is the work itself."""
        return self.shows(sign.needs.split()[0])

    def adds(self, sign: Sign) -> bool:
        return any(map(self.shows, sign.adds.split()))

    def fits(self, sign: Sign) -> bool:
        # Words are quicker to look for than deeds.
        needs = sorted(sign.needs.split(), key=lambda term: ":" not in term)
        never = [*sign.never.split(), *NEVER]
        return all(map(self.shows, needs)) and not any(map(self.shows, never))
