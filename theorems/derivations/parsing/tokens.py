"""Text, as it is typed or pasted, to statements of tokens."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from theorems.derivations.limits import MAX_CHARACTERS, NotUnderstood
from theorems.derivations.parsing.tree import RELATIONS
from theorems.outcome import UsageError

# Within the brackets of these, a relation is an event and a bar is "given".
OF_EVENTS = ("P", "Pr", "Probability", "Indicator", "E", "Expectation", "Var", "Variance", "Cov")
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
      | (?P<mark> \*\* | [=!<>:]= | \.{2,3} | [-+*/^=<>()\[\],|&~] )
      | (?P<stray> \S )
    )""",
    re.VERBOSE,
)
_CITATION = re.compile(r"\s*use\s+([\w-]+\.[\w.-]+)\s*")
_ADVICE = {
    "!": "write factorial(n) for n!",
    "{": "use round brackets, and x[i] for an element",
    "≈": "only exact relations can be checked",
    "\\": "for LaTeX, end the file's name in .tex or .md, or pass format='latex'",
    ";": "put each statement on a line of its own",
}


@dataclass(frozen=True)
class Token:
    kind: Literal["number", "name", "mark"]
    text: str
    line: int
    touches: bool = False  # whether no space parts it from the token before


def lines(text: str) -> list[str]:
    """As an editor numbers them. `splitlines` would also break at the form feed of a PDF."""
    return re.split(r"\r\n|[\r\n\u2028\u2029\x85]", text)


def decoded(data: bytes, name: object) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UsageError(f"line {line}: {name} is not UTF-8 text; save it as UTF-8") from None


def contents(path: Path, most: int) -> str:
    """Of a file of at most so many bytes."""
    try:
        with path.open("rb") as file:
            data = file.read(most + 1)
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > most:
        raise UsageError(f"{path} is longer than the limit of {most:,} bytes")
    return decoded(data, path)


def statements(text: str) -> Iterator[list[Token]]:
    """The tokens of each statement: a line, with the lines that continue it."""
    if len(text) > MAX_CHARACTERS:
        last = text.count("\n", 0, MAX_CHARACTERS) + 1
        raise NotUnderstood(
            last, f"the file goes on past the limit of {MAX_CHARACTERS:,} characters"
        )
    current: list[Token] = []
    brackets: list[tuple[Token, bool]] = []  # each with whether events may stand in it
    margin = 0  # the indentation of the line that began the chain
    adjacent = False  # whether the line above had anything on it
    parted = False  # whether a blank line has come since the last token
    for number, written in enumerate(lines(text), start=1):
        line = _plain(written.partition("#")[0], number).expandtabs(4)
        tokens = _tokens(line.rstrip().removesuffix("\\").rstrip(), number)
        indentation = len(line) - len(line.lstrip())
        if tokens and not brackets and not _continues(current, tokens[0], parted):
            indented = adjacent and indentation > margin
            if tokens[0].text == "-" and (indented or _may_subtract(current, tokens, parted)):
                raise NotUnderstood(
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
        for token in tokens:
            _balance(brackets, current, token)
            current.append(token)
    if brackets:
        raise NotUnderstood(brackets[0][0].line, f"a {brackets[0][0].text!r} is never closed")
    if current:
        yield current


def _continues(statement: list[Token], first: Token, parted: bool) -> bool:
    if not statement:
        return False
    unfinished = statement[-1].kind == "mark" and statement[-1].text not in _CLOSING.values()
    return unfinished or first.text in ("*", "/", "for") or (first.text == "+" and not parted)


def _may_subtract(above: list[Token], tokens: list[Token], parted: bool) -> bool:
    """Whether a line that starts with a minus could belong to the statement above."""
    if parted or not above:
        return False
    spaced = len(tokens) == 1 or not tokens[1].touches
    declaration = above[0].text.lower() in ("assume", "let", "integer")
    whole = any(token.text in RELATIONS for token in tokens)
    return spaced or not (whole or declaration or above[-1].line < tokens[0].line - 1)


def _balance(brackets: list[tuple[Token, bool]], before: list[Token], token: Token) -> None:
    of_events = bool(brackets) and brackets[-1][1]
    if token.text in _CLOSING:
        brackets.append((token, of_events or any(t.text in OF_EVENTS for t in before[-1:])))
    elif token.text in _CLOSING.values():
        if not brackets or _CLOSING[brackets.pop()[0].text] != token.text:
            raise NotUnderstood(token.line, f"this {token.text!r} has no bracket to match it")
    elif token.text == "|" and not of_events:
        raise NotUnderstood(token.line, "unexpected character '|': write Abs(x) for |x|")
    elif brackets and token.text in RELATIONS and not of_events:
        opening = brackets[0][0]
        raise NotUnderstood(opening.line, f"a {opening.text!r} is not closed before {token.text!r}")
    elif token.kind == "number" and token.touches and not brackets and len(before) > 1:
        whole, comma = before[-2:]
        if whole.kind == "number" and comma.text == "," and comma.touches:
            raise NotUnderstood(
                token.line,
                f"{whole.text},{token.text} may be one number or two: write a decimal point, "
                "no mark between thousands, or a space after the comma",
            )


def _tokens(line: str, number: int) -> list[Token]:
    if cited := _CITATION.fullmatch(line):
        return [Token("name", "use", number), Token("name", cited[1], number)]
    tokens: list[Token] = []
    for match in _TOKEN.finditer(line):
        if stray := match["stray"]:
            stray = "\\" if stray in "$%" else stray
            advice = f": {_ADVICE[stray]}" if stray in _ADVICE else ""
            raise NotUnderstood(number, f"unexpected character {match['stray']!r}{advice}")
        touches = bool(tokens) and not match[0][0].isspace()
        if mark := match["mark"]:
            tokens.append(Token("mark", _SYNONYMS.get(mark, mark), number, touches))
        elif match["name"]:
            tokens.append(Token("name", _spelled(match["name"]), number, touches))
        else:
            tokens.append(Token("number", match["number"], number, touches))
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
            raise NotUnderstood(number, f"the subscript {character!r} cannot be read: write x[i]")
        if raised != (form == "<super>"):
            raised = not raised
            pieces.append("^(" if raised else ")")
        usual = character if _is_own_letter(character) else unicodedata.normalize("NFKC", character)
        plain = "".join(_PLAIN.get(c, c) for c in usual)
        pieces.append(f"({plain})" if form == "<fraction>" else plain)
    return "".join(pieces)


def _is_own_letter(character: str) -> bool:
    """Bold x, script l and the second theta are other letters than x, l and θ. Italics are not."""
    name = unicodedata.name(character, "")
    if name.startswith("MATHEMATICAL ITALIC") or name == "PLANCK CONSTANT":
        return name.endswith("SYMBOL")
    styled = unicodedata.decomposition(character).startswith("<font>") or name.endswith("SYMBOL")
    return styled and character.isalpha()


def _spelled(name: str) -> str:
    """A Greek letter is the same name as its spelling: λ is lambda, and β_1 is beta_1."""
    spelling = None if name[1:2].isalpha() else greek_name(name[0])
    return spelling + name[1:] if spelling else name


def greek_name(character: str) -> str | None:
    match unicodedata.name(character, "").replace("LAMDA", "LAMBDA").split():
        case ["GREEK", case, "LETTER", name]:
            return name.title() if case == "CAPITAL" else name.lower()
    return None
