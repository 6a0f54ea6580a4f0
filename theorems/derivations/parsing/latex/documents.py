"""The formulas, comments and headings of a LaTeX file, a Markdown file or a notebook."""

import json
import os
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from theorems.derivations.limits import MAX_DOCUMENT, MAX_FORMULA, MAX_INPUTS
from theorems.derivations.parsing.latex.macros import (
    PARAGRAPH,
    Stream,
    TexToken,
    spelled,
    tokenised,
)
from theorems.derivations.parsing.tokens import contents, lines
from theorems.derivations.parsing.tree import KEYWORDS, Position
from theorems.outcome import UsageError

MAX_PROSE = 300  # tokens that are kept on each side of a formula
DISPLAYS = re.compile(
    r"(equation|align|alignat|flalign|gather|multline|eqnarray|displaymath|dmath|IEEEeqnarray"
    r"|aligned|alignedat|gathered|split|multlined)\*?"
)
_CLOSERS = {"$": "$", "$$": "$$", r"\(": r"\)", r"\[": r"\]"}
_HEADINGS = (r"\chapter", r"\section", r"\subsection", r"\subsubsection", r"\question")
_INPUTS = {r"\input": ".tex", r"\include": ".tex", r"\subfile": ".tex", r"\usepackage": ".sty"}
_UNTYPESET = re.compile(
    r"(?P<kept>\\[\\%]|%[^\n]*)"
    r"|\\begin\{(?P<name>verbatim\*?|Verbatim|lstlisting|minted|comment)\}"
    r".*?(?:\\end\{(?P=name)\}|\Z)"
    r"|\\(?:verb\*?|lstinline)(?P<mark>[^\w\s{])[^\n]{0,500}?(?P=mark)|\\url\{[^}\n]{0,500}\}"
    r"|\\iffalse\b.*?(?:\\fi\b|\\else\b|\Z)",
    re.DOTALL,
)
_WORDS = re.compile(r"(?<=\s)(for|all|every|each|and|in|if|when)(?=\s)(?![^{]*\})")
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)[.?!]\s|\n\n(?=.*\w)", re.DOTALL)
_MARKDOWN = re.compile(
    r"<!--(?P<comment>.*?)(?:-->|\Z)"
    r"|\$`(?P<ticked>[^`\n]+)`\$"
    r"|(?<!`)(?P<ticks>`{1,3})(?!`)[^\n]{1,500}?(?P=ticks)"
    r"|(?P<heading>^\#{1,6}[ ])"
    r"|(?P<math>\$\$(?:(?!\$\$|\n\#+[ ]).){0,50000}\$\$"
    r"|(?<!\\)\\\[(?:(?!\\\[\s|\n\n).){0,50000}?(?<!\\)\\\]"
    r"|\\begin\{(?P<name>[a-z]+\*?)\}(?:(?!\\begin\{(?P=name)\}).){0,50000}?\\end\{(?P=name)\})"
    r"|^[ ]*\$(?P<alone>[^$\n]+)\$[ .,]*$"
    r"|\\\\(?P<doubled>[][()])|(?P<percent>\\?%)",
    re.DOTALL | re.MULTILINE,
)


@dataclass(frozen=True)
class Piece:
    kind: Literal["display", "inline", "unclosed", "comment", "heading"]
    place: Position
    tokens: tuple[TexToken, ...] = ()
    lead: str = ""  # the words of its sentence before a formula
    trail: str = ""  # and those after it, up to the next formula


class Document:
    """`path` names the file, and its folder is as far as an `\\input` may reach."""

    def __init__(self, text: str, language: str, path: Path | None) -> None:
        self.lines: dict[tuple[str | None, int | None], list[str]] = {}
        self.warnings: list[str] = []
        self._stream, self._path, self._size = Stream(), path, 0
        self._parents: dict[str | None, str | None] = {}  # the file that inputs each file
        self._inputs = 0
        self._comments: list[TexToken] = []
        self._sentence: deque[TexToken] = deque(maxlen=MAX_PROSE)
        file = str(path) if path else None
        cells = _markdown_cells(text, file) if language == "notebook" else [(None, text)]
        self.pieces: list[Piece] = []
        for cell, source in cells:
            self._stream.restart(self._tokens(source, Position(1, cell, file), language))
            self.pieces += self._pieces()
        self.pieces += self._waiting_comments()

    def written(self, place: Position) -> str:
        source = self.lines[place.file, place.cell]
        return " ".join(source[min(place.line, len(source)) - 1].split())

    def _tokens(self, text: str, start: Position, language: str) -> Iterator[TexToken]:
        self._size += len(text)
        if self._size > MAX_DOCUMENT:
            raise UsageError(
                f"{start}: the document is past the limit of {MAX_DOCUMENT:,} characters"
            )
        self.lines[start.file, start.cell] = source = lines(text.removeprefix("\ufeff"))
        if language != "latex":
            return tokenised(_as_latex(source), start)
        return tokenised(
            _UNTYPESET.sub(lambda m: m["kept"] or _blank(m[0]), "\n".join(source)), start
        )

    def _pieces(self) -> Iterator[Piece]:
        stream = self._stream
        while stream.ahead:
            token = stream.ahead.pop()
            text = token.text
            if text[0] == "%":
                self._comments.append(token)
            elif text in _HEADINGS:
                self._sentence.clear()
                yield Piece("heading", token.place)
            elif text in _INPUTS:
                self._input(token)
            elif text in _CLOSERS:
                doubled = text == "$" and stream.ahead and not stream.ahead[-1].spaced
                yield from self._formula(token, "$$" if doubled and stream.take("$") else text)
            elif text == r"\begin" and DISPLAYS.fullmatch(name := stream.word()):
                stream.push(tokenised(f"{{{name}}}", token.place))
                yield from self._formula(token, name)
            elif text == r"\end" and stream.word() == "document":
                while stream.ahead and stream.ahead[-1].place.file == token.place.file:
                    stream.ahead.pop()
            elif not stream.define(token) and self._opens_formula(text):
                stream.expand(token)
            else:
                self._sentence.append(token)

    def _opens_formula(self, name: str) -> bool:
        """Other macros in prose are left alone: they may be programs that we cannot follow."""
        macro = self._stream.macros.get(name)
        return any(t.text in (r"\begin", r"\[", "$") for t in macro.body) if macro else False

    def _formula(self, opening: TexToken, opener: str) -> Iterator[Piece]:
        stream, inline = self._stream, opener in ("$", r"\(")
        tokens = [] if opener in _CLOSERS else [opening]
        depth = 0
        while stream.ahead and len(tokens) < MAX_FORMULA:
            token = stream.ahead.pop()
            text = token.text
            if text == _CLOSERS.get(opener, "")[:2].rstrip("$") or (text == "$" == opener[0]):
                if text != "$" or (depth <= 0 and (inline or stream.take("$"))):
                    break
            elif text in _HEADINGS or (inline and text == PARAGRAPH):
                stream.push([token])
                opener = ""
                break
            depth += (text == "{") - (text == "}")
            if text[0] == "%":
                self._comments.append(token)
            elif text != PARAGRAPH and not stream.define(token) and not stream.expand(token):
                tokens.append(token)
                if text == "}" and _ends(tokens, opener):
                    break
        else:
            opener = ""
        yield from self._waiting_comments()
        if opener:
            aligned = any(each.text == r"\begin" for each in tokens[:2])
            kind: Literal["inline", "display"] = "inline" if inline and not aligned else "display"
            lead = _SENTENCE_END.split(spelled(self._sentence))[-1]
            after = spelled(reversed(stream.ahead[-MAX_PROSE:]))
            trail = re.split(r"[$%.?!]|\\[(\[]|\\begin|\n\n", after, maxsplit=1)[0]
            yield Piece(kind, opening.place, (*tokens,), lead, trail)
            if kind == "display":
                self._sentence.clear()
            else:
                self._sentence.append(TexToken("$", opening.place, spaced=True))
        elif not inline:
            yield Piece("unclosed", opening.place)

    def _waiting_comments(self) -> Iterator[Piece]:
        """They wait for the next formula, so as to see macros that are defined below them."""
        comments, self._comments = self._comments, []
        for comment in comments:
            keyword, _, rest = comment.text.strip("% \t\0").replace("\t", " ").partition(" ")
            if keyword.rstrip(":").lower() in (*KEYWORDS, "reset", "skip"):
                if keyword.lower() != "use":  # words are typed here with no \text round them
                    rest = re.sub(_WORDS, r"\\text{ \g<0> }", rest).replace("...", "..")
                    rest = rest.replace("..", r",\dots,")
                tokens = (t for t in tokenised(rest, comment.place) if t.text[0] not in "$%")
                first = TexToken(keyword.rstrip(":").lower(), comment.place)
                yield Piece("comment", comment.place, (first, *self._stream.expanded(tokens)))

    def _input(self, token: TexToken) -> None:
        self._stream.optional()
        name = self._stream.word()
        ahead = self._stream.ahead
        while len(name) < 200 and ahead and re.fullmatch(r"[\w./-]", ahead[-1].text):
            if ahead[-1].spaced or token.text != r"\input":
                break
            name += ahead.pop().text  # as TeX takes it, with no braces
        package = token.text == r"\usepackage"
        for each in reversed(name.split(",")) if package else [name]:
            if (path := self._found(each.strip(), token)) is not None:
                self._inputs += 1
                if self._inputs > MAX_INPUTS:
                    raise UsageError(f"{token.place}: more than {MAX_INPUTS} files are input")
                text = contents(path, 4 * MAX_DOCUMENT)
                self._stream.push(self._tokens(text, Position(1, None, str(path)), "latex"))
            elif not package:
                self.warnings.append(f"{token.place}: {each} was not found, so it is not checked")

    def _found(self, name: str, token: TexToken) -> Path | None:
        if self._path is None or "\0" in name or len(name) > 200:
            return None
        folder, suffix = self._path.parent, _INPUTS[token.text]
        for path in (folder / f"{name}{suffix}", folder / name)[: 1 if suffix == ".sty" else 2]:
            real = Path(os.path.realpath(path))
            if not real.is_relative_to(os.path.realpath(folder)):
                if suffix == ".sty":
                    return None
                raise UsageError(f"{token.place}: {name} is outside the document's folder")
            if real.is_file():
                within = token.place.file
                while within is not None:
                    if Path(os.path.realpath(within)) == real:
                        raise UsageError(f"{token.place}: {name} inputs itself")
                    within = self._parents.get(within)
                self._parents[str(path)] = token.place.file
                return path
        return None


def _ends(tokens: list[TexToken], name: str) -> bool:
    last = tokens[-len(name) - 3 :]
    return "".join(each.text for each in last) == rf"\end{{{name}}}"


def _blank(text: str) -> str:
    return "\n" * text.count("\n")


def _as_latex(source: list[str]) -> str:
    """Markdown, line for line, with code left out and its comments and headings as TeX's."""
    from markdown_it import MarkdownIt

    source, open_at = [*source], [False]
    for line in source:  # within $$, a line that starts with > or is indented is mathematics
        open_at.append(open_at[-1] != bool(line.count("$$") % 2))
    for block in MarkdownIt().disable(["inline", "html_block"]).parse("\n".join(source)):
        first, end = block.map or (0, 0)
        if block.type == "fence":
            inner = block.content.split("\n")[:-1]
            source[first:end] = [""] * (end - first)
            if block.info.strip(" {}=") in ("math", "latex") and block.info.strip() != "latex":
                ends = "$$" if "math" in block.info else ""
                source[first:end] = [ends, *inner, ends][: end - first]
        elif block.type == "blockquote_open" and not open_at[first]:
            source[first:end] = [re.sub(r"^\s*> ?", "", line) for line in source[first:end]]
        elif (
            block.type == "code_block"
            and not open_at[first]
            and "$" in block.content
            and not any(
                line.startswith(("!!!", "???")) for line in source[max(first - 2, 0) : first]
            )
        ):
            source[first:end] = [""] * (end - first)
    return _MARKDOWN.sub(_translated, "\n".join(source))


def _translated(match: re.Match[str]) -> str:
    if match["comment"] is not None:
        # Text may follow on the same line, so the comment must say where it ends.
        return "\n".join(f"%{line}\0" for line in match["comment"].split("\n"))
    if match["math"] or match["alone"]:
        return (match["math"] or f"$${match['alone']}$$").replace(r"\_", "_").replace(r"\*", "*")
    if match["ticked"]:
        return f"${match['ticked']}$"
    if match["doubled"]:
        return f"\\{match['doubled']}"
    return r"\section " if match["heading"] else r"\%" if match["percent"] else " "


def _markdown_cells(text: str, file: str | None) -> list[tuple[int | None, str]]:
    import nbformat

    try:
        content = json.loads(text)
        cells = nbformat.convert(nbformat.from_dict(content), 4).cells
        return [
            (number, "".join(cell.source))
            for number, cell in enumerate(cells, start=1)
            if cell.cell_type == "markdown"
        ]
    except (ValueError, AttributeError, TypeError, KeyError, RecursionError) as error:
        raise UsageError(f"{file or 'the text'} is not a Jupyter notebook: {error}") from None
