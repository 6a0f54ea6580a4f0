"""TeX's tokens, and the macros that a document defines. Nothing else of TeX is carried out."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from theorems.derivations.limits import MAX_DOCUMENT, MAX_FORMULA
from theorems.derivations.parsing.tree import Position
from theorems.outcome import UsageError

PARAGRAPH = "\n\n"
_TOKEN = re.compile(r"(?P<gap>\s+)|%[^\n\0]*\0?|\\(?:[A-Za-z@]+|[^\n]|(?=\n))|[^\s]")
_DEFINERS = [
    r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareRobustCommand",
    r"\DeclareMathOperator", r"\DeclarePairedDelimiter", r"\def", r"\gdef", r"\edef", r"\let",
    r"\NewDocumentCommand", r"\RenewDocumentCommand",
]  # fmt: skip


class TexToken(NamedTuple):
    text: str
    place: Position
    spaced: bool = False  # whether white space comes before it
    final: bool = False  # never to be expanded


def tokenised(text: str, start: Position) -> Iterator[TexToken]:
    place, spaced = start, False
    for match in _TOKEN.finditer(text):
        if gap := match["gap"]:
            if (breaks := gap.count("\n")) > 1:
                yield TexToken(PARAGRAPH, place)
            place = Position(place.line + breaks, place.cell, place.file) if breaks else place
        else:
            yield TexToken(match[0], place, spaced)
        spaced = bool(gap)


def spelled(tokens: Iterable[TexToken]) -> str:
    return "".join(f" {each.text}" if each.spaced else each.text for each in tokens)


@dataclass(frozen=True)
class Macro:
    body: list[TexToken]
    count: int = 0
    default: list[TexToken] | None = None  # of the first argument, if that is optional
    starred: bool = False  # whether a star may follow, which changes only sizes


def _macro(body: str, count: int = 0, *, sized: bool = False) -> Macro:
    return Macro([*tokenised(body, Position(0))], count, [] if sized else None, sized)


# What KaTeX, MathJax and the physics package provide, unless the document says otherwise.
_PROVIDED = {
    **{f"\\{letter}": _macro(rf"\mathbb{{{letter}}}") for letter in "RNZ"},
    r"\abs": _macro(r"\lvert #2 \rvert", 2, sized=True),
    r"\norm": _macro(r"\lVert #2 \rVert", 2, sized=True),
    r"\ensuremath": _macro("#1", 1),
    r"\tr": _macro(r"\operatorname{tr}"),
    r"\Tr": _macro(r"\operatorname{tr}"),
}


class Stream:
    """Tokens that are yet to be read, and the macros defined so far."""

    def __init__(self) -> None:
        self.ahead: list[TexToken] = []  # the next one last
        self.macros = dict(_PROVIDED)
        self._expanded = 0  # tokens that macros have given, in all
        self._burst = 0  # the same, since the last token that stands in the text itself
        self._floor = 0

    def push(self, tokens: Iterable[TexToken]) -> None:
        self.ahead += reversed([*tokens])

    def take(self, text: str) -> bool:
        found = bool(self.ahead) and self.ahead[-1].text == text
        if found:
            self.ahead.pop()
        return found

    def argument(self, opening: str = "{", closing: str = "}") -> list[TexToken]:
        """One token, or what the brackets hold. A paragraph's end closes them."""
        if not self.take(opening):
            return [self.ahead.pop()] if self.ahead else []
        tokens: list[TexToken] = []
        depth = 0
        while self.ahead and len(tokens) <= MAX_FORMULA:
            token = self.ahead.pop()
            if token.text == closing and not depth:
                break
            depth += (token.text == "{") - (token.text == "}")
            tokens.append(token)
        return tokens

    def optional(self) -> list[TexToken] | None:
        present = self.ahead and self.ahead[-1].text == "["
        return self.argument("[", "]") if present else None

    def word(self) -> str:
        return spelled(self.argument()).strip()

    def define(self, token: TexToken) -> bool:
        """If the token starts a definition, read that."""
        if token.text not in _DEFINERS:
            return False
        self.take("*")
        name = self.word()
        macro = self._definition(token.text)
        known = self.macros.get(name, _PROVIDED.get(name))
        if token.text != r"\providecommand" or known is _PROVIDED.get(name):
            # One that is beyond us must still hide what the name meant before.
            self.macros[name] = macro or Macro([TexToken(f"{name} ", token.place, final=True)])
        return True

    def _definition(self, definer: str) -> Macro | None:
        match definer:
            case r"\let":
                self.take("=")
                meaning = [each._replace(final=True) for each in self.argument()]
                return self.macros.get(spelled(meaning).strip(), Macro(meaning))
            case r"\DeclareMathOperator":
                return _macro(rf"\operatorname{{{self.word()}}}")
            case r"\DeclarePairedDelimiter":
                return _macro(rf"\left{self.word()} #2 \right{self.word()}", 2, sized=True)
            case r"\def" | r"\gdef" | r"\edef":
                pattern = ""
                while self.ahead and self.ahead[-1].text != "{" and len(pattern) < 40:
                    pattern += self.ahead.pop().text
                body = self.argument()
                plain = "#1#2#3#4#5#6#7#8#9".startswith(pattern)
                return Macro(body, len(pattern) // 2) if plain else None
            case r"\NewDocumentCommand" | r"\RenewDocumentCommand":
                kinds, body = self.word().split(), self.argument()
                return Macro(body, len(kinds)) if {*kinds} <= {"m"} else None
        count, default = spelled(self.optional() or []).strip() or "0", self.optional()
        body = self.argument()
        return Macro(body, int(count), default) if re.fullmatch("[0-9]", count) else None

    def expand(self, token: TexToken) -> bool:
        """If the token is a macro, put what it stands for in its place."""
        if token.final or (macro := self.macros.get(token.text)) is None:
            return False
        if macro.starred:
            self.take("*")
        arguments = []
        if macro.default is not None:
            given = self.optional()
            arguments.append(macro.default if given is None else given)
        arguments += [self.argument() for _ in range(macro.count - len(arguments))]
        numbered = {str(k): each for k, each in enumerate(arguments, start=1)}
        result: list[TexToken] = []
        for each in macro.body:
            if result and result[-1].text == "#" and each.text in numbered:
                result[-1:] = numbered[each.text]
            else:
                result.append(each._replace(place=token.place))
            if len(result) > MAX_FORMULA:
                break
        self._count(token, len(result) + 1)
        self.push(result)
        return True

    def _count(self, token: TexToken, added: int) -> None:
        if len(self.ahead) < self._floor or not self._burst:
            self._burst, self._floor = 0, len(self.ahead)
        self._burst += added
        self._expanded += added
        if self._burst > MAX_FORMULA:
            raise UsageError(
                f"{token.place}: the macro {token.text} never stops expanding, "
                f"or gives more than {MAX_FORMULA:,} tokens"
            )
        if self._expanded > MAX_DOCUMENT:
            raise UsageError(f"{token.place}: macros give more than {MAX_DOCUMENT:,} tokens")

    def restart(self, tokens: Iterable[TexToken]) -> list[TexToken]:
        """Read these next, and nothing after them. Returns what was ahead."""
        before, self.ahead, self._burst = self.ahead, [*tokens][::-1], 0
        return before

    def expanded(self, tokens: Iterable[TexToken]) -> list[TexToken]:
        before, result = self.restart(tokens), []
        while self.ahead:
            token = self.ahead.pop()
            if not self.define(token) and not self.expand(token):
                result.append(token)
        self.ahead, self._burst = before, 0
        return result
