"""Text, as it is typed or pasted, to statements of tokens."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from theorems.derivations.limits import MAX_CHARACTERS, malformed

RELATIONS = ("=", "!=", "<=", ">=", "<", ">")

_SPELLINGS = {
    "-": "−–—‐‑‒﹣",
    "*": "·⋅×∗∙•",
    "/": "÷∕⁄",
    "^": "ˆ",
    "<=": "≤⩽≦",
    ">=": "≥⩾≧",
    "!=": "≠",
    "'": "′’",
    " in ": "∈",
    " Sum ": "∑",
    " sqrt ": "√",
}
_PLAIN = {symbol: plain for plain, symbols in _SPELLINGS.items() for symbol in symbols}
_SYNONYMS = {"==": "=", "**": "^", ":=": "=", "...": ".."}
_CLOSING = {"(": ")", "[": "]"}
_TOKEN = re.compile(
    r"""\s*(?:
        (?P<number> (?:[0-9]+(?:\.(?!\.)[0-9]*)? | \.[0-9]+) (?:[eE][-+]?[0-9]+)? )
      | (?P<name> [^\W\d][\w\u0300-\u036f]*'* )
      | (?P<mark> \*\* | [=!<>:]= | \.{2,3} | [-+*/^=<>()\[\],] )
      | (?P<stray> \S )
    )""",
    re.VERBOSE,
)
_ADVICE = {
    "|": "write Abs(x) for |x|",
    "!": "write factorial(n) for n!",
    "{": "use round brackets, and x[i] for an element",
    "≈": "only exact relations can be checked",
    ";": "put each statement on a line of its own",
}


@dataclass(frozen=True)
class Token:
    kind: Literal["number", "name", "mark"]
    text: str
    line: int


def lines(text: str) -> list[str]:
    """As an editor numbers them. `splitlines` would also break at the form feed of a PDF."""
    return re.split(r"\r\n|[\r\n\u2028\u2029\x85]", text)


def statements(text: str) -> Iterator[list[Token]]:
    """The tokens of each statement: a line, with the lines that continue it."""
    if len(text) > MAX_CHARACTERS:
        last = text.count("\n", 0, MAX_CHARACTERS) + 1
        raise malformed(last, f"the file goes on past the limit of {MAX_CHARACTERS:,} characters")
    current: list[Token] = []
    brackets: list[Token] = []
    margin = 0  # the indentation of the line that began the chain
    adjacent = False  # whether the line above had anything on it
    parted = False  # whether a blank line has come since the last token
    for number, written in enumerate(lines(text), start=1):
        line = _plain(written.partition("#")[0], number).expandtabs(4)
        tokens = _tokens(line.rstrip().removesuffix("\\").rstrip(), number)
        indentation = len(line) - len(line.lstrip())
        if tokens and not brackets and not _continues(current, tokens[0], parted):
            if tokens[0].text == "-" and adjacent and indentation > margin:
                raise malformed(
                    number,
                    "this could continue the line above or start a new chain: "
                    "move the minus to the end of that line, or leave a blank line",
                )
            if current:
                yield current
            current = []
            margin = margin if tokens[0].text in RELATIONS else indentation
        adjacent = bool(tokens)
        parted = not tokens and (parted or not written.strip())
        current += tokens
        for token in tokens:
            _balance(brackets, token)
    if brackets:
        raise malformed(brackets[0].line, f"a {brackets[0].text!r} is never closed")
    if current:
        yield current


def _continues(statement: list[Token], first: Token, parted: bool) -> bool:
    if not statement:
        return False
    unfinished = statement[-1].kind == "mark" and statement[-1].text not in _CLOSING.values()
    return unfinished or first.text in ("*", "/", "for") or (first.text == "+" and not parted)


def _balance(brackets: list[Token], token: Token) -> None:
    if token.text in _CLOSING:
        brackets.append(token)
    elif token.text in _CLOSING.values():
        if not brackets or _CLOSING[brackets.pop().text] != token.text:
            raise malformed(token.line, f"this {token.text!r} has no bracket to match it")
    elif brackets and token.text in RELATIONS:
        opening = brackets[0]
        raise malformed(opening.line, f"a {opening.text!r} is not closed before {token.text!r}")


def _tokens(line: str, number: int) -> list[Token]:
    tokens = []
    for match in _TOKEN.finditer(line):
        if stray := match["stray"]:
            advice = f": {_ADVICE[stray]}" if stray in _ADVICE else ""
            raise malformed(number, f"unexpected character {stray!r}{advice}")
        if match["mark"]:
            tokens.append(Token("mark", _SYNONYMS.get(match["mark"], match["mark"]), number))
        elif match["name"]:
            tokens.append(Token("name", _spelled(match["name"]), number))
        else:
            tokens.append(Token("number", match["number"], number))
    return tokens


def _plain(line: str, number: int) -> str:
    """Typeset symbols as they would be typed. NFKC alone would turn x² into the name x2."""
    if line.isascii():
        return line
    pieces = []
    raised = False
    for character in unicodedata.normalize("NFC", line) + " ":
        if unicodedata.category(character) == "Cf":  # a byte-order mark, a zero-width space
            continue
        form = unicodedata.decomposition(character).partition(" ")[0]
        if form == "<sub>":
            raise malformed(number, f"the subscript {character!r} cannot be read: write x[i]")
        if raised != (form == "<super>"):
            raised = not raised
            pieces.append("^(" if raised else ")")
        plain = "".join(_PLAIN.get(c, c) for c in unicodedata.normalize("NFKC", character))
        pieces.append(f"({plain})" if form == "<fraction>" else plain)
    return "".join(pieces)


def _spelled(name: str) -> str:
    """A Greek letter is the same name as its spelling: λ is lambda, and β_1 is beta_1."""
    words = unicodedata.name(name[0], "").split()
    if len(words) != 4 or words[0] != "GREEK" or name[1:2].isalpha():
        return name
    spelling = words[-1].lower().replace("lamda", "lambda")
    return (spelling.title() if words[1] == "CAPITAL" else spelling) + name[1:]
