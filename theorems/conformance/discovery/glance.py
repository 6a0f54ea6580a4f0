"""Ruling signs out from text alone, so that most code is never parsed, and little is analysed.

A term's hints are its words, or those that its deed lists. Code that has none cannot show it.
"""

import re
from collections.abc import Callable, Sequence
from functools import cache, cached_property

from theorems.contracts.names import words
from theorems.contracts.signs import DEEDS, Sign

_DEFINITIONS = [re.compile(each) for each in (r"def (\w+)", r"class (\w+)", r"\n(\w+) *= *lambda")]
_SPACED = bytes(each if chr(each).isalnum() else 32 for each in range(256))
_SHORT = 4  # letters; a word as short as this is too often a part of longer ones

Signs = Sequence[tuple[str, Sign]]  # each with its contract


@cache
def _hints(term: str) -> list[bytes]:
    _, colon, listed = term.partition(":")
    hints = re.sub(r"[*_]", "", listed).lower().replace(",", " ") if colon else DEEDS[term].hints
    return hints.encode().split() or [b""]


@cache
def _whole_words(term: str) -> list[bytes | None]:
    """For each hint, how it stands among spaced words. None for a long one, which may span two."""
    spaced = [
        f" {each} ".replace(" *", "").replace("* ", "")
        for each in term.partition(":")[2].split(",")
    ]
    return [None if len(each.strip()) > _SHORT else each.lower().encode() for each in spaced]


class Text:
    def __init__(self, text: str) -> None:
        self.raw, self._bytes = text, text.encode("ascii", "ignore")
        self._squashed = self._bytes.lower().translate(None, b"_ ")
        self._hinted: dict[str, bool] = {}
        self._spelled: dict[str, bool] = {}

    @cached_property
    def identifiers(self) -> set[str]:
        return set(re.findall(r"\w+", self.raw))

    @cached_property
    def _spaced(self) -> bytes:
        """Each name once, both whole and in its words."""
        names = b" ".join(set(self._bytes.translate(_SPACED).split())).decode()
        return " ".join(["", names.lower(), *words(names), ""]).encode()

    def hints_at(self, term: str) -> bool:
        if term not in self._hinted:
            self._hinted[term] = any(map(self._squashed.__contains__, _hints(term)))
        return self._hinted[term]

    def spells(self, term: str) -> bool:
        """Slower: whether a hint is a word of its own, or stands in a line of the right shape."""
        if term not in self._spelled:
            if ":" in term:
                pairs = zip(_hints(term), _whole_words(term), strict=True)
                found = (word for hint, word in pairs if hint in self._squashed)
                self._spelled[term] = any(not word or word in self._spaced for word in found)
            else:
                self._spelled[term] = bool(re.search(DEEDS[term].shape.encode(), self._squashed))
        return self._spelled[term]


def names_defined(text: str) -> Text:
    return Text("\n".join(name for each in _DEFINITIONS for name in each.findall(text)))


@cache
def _terms(sign: Sign) -> list[list[list[str]]]:
    """All of any of all of these. Names come first, for they are the least text to search."""
    terms = sorted(sign.needs.split(), key=lambda term: "|" in term or "named:" not in term)
    return [[each.split("&") for each in term.split("|")] for term in terms]


def allowed(signs: Signs, names: Text, texts: Sequence[Text]) -> list[tuple[str, Sign]]:
    """Less those that code with these names, and made of these texts, cannot show."""

    def passes(sign: Sign, test: Callable[[Text, str], bool]) -> bool:
        def holds(term: str) -> bool:
            is_name = term.startswith("named:") and sign.feed != "terms"
            return test(names, term) if is_name else any(test(each, term) for each in texts)

        return all(any(all(map(holds, each)) for each in term) for term in _terms(sign))

    return [(c, s) for c, s in signs if passes(s, Text.hints_at) and passes(s, Text.spells)]
