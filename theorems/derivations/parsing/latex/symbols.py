"""TeX's tokens to the symbols that a reader sees: no sizes, spaces, colours or labels."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from theorems.derivations.limits import MAX_DEPTH, NotUnderstood
from theorems.derivations.parsing.latex.documents import DISPLAYS
from theorems.derivations.parsing.latex.macros import Stream, TexToken, spelled
from theorems.derivations.parsing.tokens import greek_name
from theorems.derivations.parsing.tree import Position

ROW, WIDE, IMPLIES, DOTS = "\\\\", r"\quad", r"\implies", r"\dots"
EVALUATED = r"\left."  # opens what a bar and a subscript evaluate at a point
OPENING = {
    "(": ")", "[": "]", "{": "}", r"\{": r"\}", r"\langle": r"\rangle", r"\lvert": r"\rvert",
    r"\lVert": r"\rVert", r"\llbracket": r"\rrbracket", r"\begin": r"\end",
    EVALUATED: r"\rvert",
}  # fmt: skip
CLOSING = frozenset(OPENING.values())


@dataclass(frozen=True)
class Glyph:
    """A `letter` is a name with its style and accents. A `word` is upright; `text` is prose."""

    kind: Literal["letter", "digit", "word", "text", "mark"]
    text: str
    place: Position
    source: str
    spaced: bool = False


def _table(**groups: str) -> dict[str, str]:
    return {f"\\{name}": key for key, names in groups.items() for name in names.split()}


GREEK = [
    "alpha", "beta", "gamma", "delta", "epsilon", "varepsilon", "zeta", "eta", "theta",
    "vartheta", "iota", "kappa", "lambda", "mu", "nu", "xi", "pi", "varpi", "rho", "varrho",
    "sigma", "varsigma", "tau", "upsilon", "phi", "varphi", "chi", "psi", "omega", "Gamma",
    "Delta", "Theta", "Lambda", "Xi", "Pi", "Sigma", "Upsilon", "Phi", "Psi", "Omega", "ell",
]  # fmt: skip
_VARIANTS = {"ℓ": "ell", "ϵ": "epsilon", "ε": "varepsilon", "ϕ": "phi", "φ": "varphi", "µ": "mu"}
_STYLES = _table(
    bold="mathbf bm boldsymbol pmb bold symbf mathbold", cal="mathcal", scr="mathscr",
    frak="mathfrak", bb="mathbb mathbbm mathds Bbb",
)  # fmt: skip
_ACCENTS = _table(
    bar="bar overline widebar", hat="hat widehat", tilde="tilde widetilde", check="check",
    vec="vec overrightarrow", under="underline",
)  # fmt: skip
_SWITCHES = {r"\bf": r"\mathbf", r"\rm": r"\mathrm", r"\cal": r"\mathcal", r"\sf": r"\mathsf"}
_UPRIGHT = _table(word="mathrm operatorname mathsf mathit mathtt")
_TEXT = _table(text="text textrm textit textbf textsf texttt textnormal textup textsc mbox hbox")
_NOTHING = _table(
    nothing="displaystyle textstyle scriptstyle limits nolimits nonumber notag thinspace medspace "
    "thickspace enspace negthinspace allowbreak displaybreak qedhere hfill small footnotesize "
    "large Large normalsize mathstrut strut xspace relax protect it hline , ; : ! > /"
) | dict.fromkeys(("\\ ", "\\", "~"), "")
_WITH_NOTHING = _table(
    argument="label tag phantom hphantom vphantom vspace color require intertext shortintertext "
    "footnote eqref ref tikzmark"
)
_TRANSPARENT = _table(
    argument="boxed mathop mathrel mathbin mathord mathopen mathclose smash mathclap mathllap "
    "mathrlap lefteqn shoveleft shoveright cancel bcancel xcancel Aboxed substack"
)
_SIZE = re.compile(r"\\(?:m?(?P<side>left|right)|middle|[bB]igg?(?P<end>[lrm])?)")
_SYNONYMS = {
    spelling: mark
    for mark, spellings in {
        "<=": r"\le \leq \leqslant \leqq ≤ ⩽",
        ">=": r"\ge \geq \geqslant \geqq ≥ ⩾",
        "!=": r"\ne \neq ≠",
        "<": r"\lt",
        ">": r"\gt",
        ":=": r"\coloneqq \coloneq \triangleq \doteq ≔ ≜",
        "=:": r"\eqqcolon",
        "-": "− –",
        "*": r"\ast \star ∗",
        "/": r"\div ÷",
        "'": r"\prime ′ ’",
        "[": r"\lbrack",
        "]": r"\rbrack",
        "|": r"\vert",
        ":": r"\colon",
        r"\|": r"\Vert \parallel ‖",
        r"\{": r"\lbrace",
        r"\}": r"\rbrace",
        r"\cdot": "· ⋅",
        r"\times": "×",
        r"\frac": r"\dfrac \tfrac \cfrac \nicefrac \sfrac",
        r"\binom": r"\dbinom \tbinom",
        r"\top": r"\intercal ⊤",
        r"\cap": r"\wedge \land ∩",
        r"\cup": r"\vee \lor ∪",
        r"\neg": r"\lnot",
        r"\setminus": r"\backslash",
        r"\emptyset": r"\varnothing",
        r"\sum": "∑",
        r"\prod": "∏",
        r"\partial": "∂",
        r"\nabla": r"∇ \triangledown",
        r"\in": "∈",
        r"\approx": r"\simeq \cong \approxeq ≈",
        r"\iff": r"\Leftrightarrow \Longleftrightarrow \leftrightarrow \Leftarrow \impliedby ⇔",
        r"\to": r"\rightarrow \longrightarrow \mapsto \leftarrow \gets →",
        IMPLIES: r"\Rightarrow \Longrightarrow ⇒",
        DOTS: r"\ldots \cdots \dotsb \dotsc \dotsm …",
        WIDE: r"\qquad",
        ROW: r"\newline \cr",
    }.items()
    for spelling in spellings.split()
}
_PAIRS = {
    (":", "="): ":=", ("=", ":"): "=:", ("<", "="): "<=", (">", "="): ">=", ("=", ">"): IMPLIES,
    (r"\not", "="): "!=",
}  # fmt: skip
# Above an equals sign, these make it a question, a demand, or an equality of something weaker.
_WEAKENING = re.compile(r"[?!dDLPpc+]|set|law|dist|approx|asy|const|sim|want|infty")


def symbols(tokens: Sequence[TexToken], depth: int = 0) -> list[Glyph]:
    if depth > MAX_DEPTH:
        raise NotUnderstood(tokens[0].place.line if tokens else 0, "it is nested too deeply")
    stream = Stream()
    stream.push(tokens)
    found: list[Glyph] = []
    while stream.ahead:
        for symbol in _next(stream, depth + 1):
            pair = (found[-1].text, symbol.text) if found and symbol.kind == "mark" else None
            if pair in _PAIRS and not symbol.spaced:
                found[-1] = replace(found[-1], text=_PAIRS[pair], source="".join(pair))
            else:
                found.append(symbol)
    return found


def source_of(run: Sequence[Glyph]) -> str:
    pieces = [""]
    for each in run:
        joins = re.search(r"\\[A-Za-z]+$", pieces[-1]) and each.source[:1].isalpha()
        pieces.append(f" {each.source}" if each.spaced or joins else each.source)
    return "".join(pieces).strip()


def _next(stream: Stream, depth: int) -> Iterator[Glyph]:
    token = stream.ahead.pop()
    text = _SYNONYMS.get(token.text, token.text)

    def mark(text: str, source: str = token.text) -> Glyph:
        return Glyph("mark", text, token.place, source, token.spaced)

    if text in _NOTHING or unicodedata.category(text[0]) == "Cf":
        if stream.ahead:
            stream.ahead[-1] = stream.ahead[-1]._replace(spaced=True)
    elif text in _WITH_NOTHING or text in (r"\hspace", r"\textcolor"):
        stream.take("*")
        stream.argument()
        yield from [mark(WIDE)] if text == r"\hspace" else []
    elif text in _TRANSPARENT:
        inner = symbols(stream.argument(), depth)
        if text == r"\substack":
            inner = [mark(",") if each.text == ROW else each for each in inner]
        # What is struck out still counts, as the step is about to cancel it.
        yield from (mark("{", "{"), *inner, mark("}", "}")) if "cancel" in text else inner
    elif text in (r"\underbrace", r"\overbrace"):
        inner = symbols(stream.argument(), depth)
        if stream.take("_" if text == r"\underbrace" else "^"):
            _script(stream)
        yield from (mark("{", "{"), *inner, mark("}", "}"))
    elif text in (r"\stackrel", r"\overset", r"\underset"):
        note = re.sub(r"\\(text|math|rm)\w*|[\\{}\s.]", "", stream.word())
        inner = symbols(stream.argument(), depth)
        sign = inner[0] if len(inner) == 1 and inner[0].kind == "mark" else None
        if sign is None:
            yield mark(text)
        elif sign.text == "=" and _WEAKENING.fullmatch(note):
            yield mark(r"\approx", f"{text}{{{note}}}{{=}}")
        elif sign.text == "=" and note in ("def", "Delta", "triangle"):
            yield mark(r"\equiv", "=")
        else:
            yield replace(sign, source=f"{note} {sign.source}") if "iid" in note else sign
    elif size := _SIZE.fullmatch(text):
        side = "m" if text == r"\middle" else size["side"] or size["end"] or " "
        yield from _delimiter(stream, side[0], token)
    elif text == ROW:
        stream.take("*")
        _skip_option(stream, r"-?[\d.]+ ?[a-z]{2}")
        yield mark(ROW)
    elif text in (r"\begin", r"\end"):
        name = stream.word()
        if not DISPLAYS.fullmatch(name) and not (name == "array" and _is_layout(stream, text)):
            yield mark(text, f"{text}{{{name}}}")
        elif text == r"\begin" and re.search("ed$|edat|array", name):
            _skip_option(stream, "[tbc]")
        if text == r"\begin" and re.match("align(ed)?at|IEEE|array", name):
            stream.argument()
    elif text in _SWITCHES:
        stream.push(_with_argument(token._replace(text=_SWITCHES[text]), _rest(stream)))
    elif text in _TEXT or text in _UPRIGHT:
        stream.take("*")
        yield from _upright(token, _script(stream), depth)
    elif text in _STYLES or text in _ACCENTS:
        yield from _styled(token, symbols(_script(stream), depth))
    elif text.removeprefix("\\") in GREEK or re.fullmatch("[A-Za-z]", text):
        yield Glyph("letter", text.removeprefix("\\"), token.place, text, token.spaced)
    elif re.fullmatch("[0-9]", text):
        yield Glyph("digit", text, token.place, text, token.spaced)
    elif len(text) == 1 and (greek := _VARIANTS.get(text) or greek_name(text)):
        yield Glyph("letter", greek, token.place, text, token.spaced)
    else:
        yield mark(text)


def _skip_option(stream: Stream, pattern: str) -> None:
    """Any other square bracket belongs to the formula."""
    if re.match(rf"\s*\[{pattern}\]", spelled(reversed(stream.ahead[-12:]))):
        stream.optional()


def _is_layout(stream: Stream, command: str) -> bool:
    """Whether an array only aligns relations. Brackets round it would make it a matrix."""
    if command == r"\end":
        return not stream.ahead or stream.ahead[-1].text in (r"\end", ".", ",", r"\label", r"\tag")
    last = spelled(reversed(stream.ahead[:60])).replace(" ", "")
    return bool(re.search(r"\\end\{array\}([.,]|\\(end|label|tag).*)?$", last))


def _script(stream: Stream) -> list[TexToken]:
    """An argument, where an unbraced command brings its own argument along, as in \\hat\\bm x."""
    command = stream.ahead[-1] if stream.ahead else None
    if command and any(command.text in each for each in (_STYLES, _ACCENTS, _TEXT, _UPRIGHT)):
        stream.ahead.pop()
        return _with_argument(command, stream.argument())
    return stream.argument()


def _with_argument(command: TexToken, argument: Iterable[TexToken]) -> list[TexToken]:
    return [command, command._replace(text="{"), *argument, command._replace(text="}")]


def _rest(stream: Stream) -> Iterator[TexToken]:
    """Up to the end of the present group."""
    depth = 0
    while stream.ahead and (depth or stream.ahead[-1].text != "}"):
        depth += (stream.ahead[-1].text == "{") - (stream.ahead[-1].text == "}")
        yield stream.ahead.pop()


def _delimiter(stream: Stream, side: str, size: TexToken) -> Iterator[Glyph]:
    written = stream.word()
    text = _SYNONYMS.get(written, written)
    if text == "|" and side == "m":
        text = r"\mid"
    elif text in ("|", r"\|") and side in "lr":
        text = f"\\{side}{'vert' if text == '|' else 'Vert'}"
    elif text in ("<", ">"):
        text = r"\langle" if text == "<" else r"\rangle"
    if text != ".":
        yield Glyph("mark", text, size.place, written, size.spaced)
    elif side == "l" and _ends_in_bar(stream):
        yield Glyph("mark", EVALUATED, size.place, "", size.spaced)


def _ends_in_bar(stream: Stream) -> bool:
    depth = 0
    for k in range(len(stream.ahead) - 1, max(len(stream.ahead) - 2000, 0), -1):
        text = stream.ahead[k].text
        if text == r"\right" and not depth:
            return stream.ahead[k - 1].text in ("|", r"\vert", r"\rvert")
        depth += (text == r"\left") - (text == r"\right")
    return False


def _upright(command: TexToken, inner: list[TexToken], depth: int) -> Iterator[Glyph]:
    words = spelled(t for t in inner if t.text not in _NOTHING).replace(r"\_", "_")
    source = f"{command.text}{{{spelled(inner)}}}"
    if re.fullmatch(r"[A-Za-z]", letter := words.strip()) and command.text != r"\textbf":
        if letter == "T":
            yield Glyph("mark", r"\top", command.place, source, command.spaced)
        else:  # the upright d, e and E are the usual ones; any other is a name of its own
            name = letter if letter in "deEPVIc" or command.text == r"\mathit" else f"{letter}_rm"
            yield Glyph("letter", name, command.place, source, command.spaced)
    elif re.fullmatch(r"[A-Za-z]", letter):
        yield Glyph("letter", f"{letter}_bold", command.place, source, command.spaced)
    elif command.text in _TEXT or " " in words.strip():
        if words.strip():
            yield Glyph("text", words, command.place, source, command.spaced)
    elif re.fullmatch(r"[A-Za-z][\w.-]*'*", words.strip()):
        yield Glyph("word", words.strip(), command.place, source, command.spaced)
    else:
        yield from symbols(inner, depth)


def _styled(command: TexToken, inner: list[Glyph]) -> Iterator[Glyph]:
    """A style reaches each letter that is not in a script; an accent stands on one name."""
    suffix = _STYLES.get(command.text) or _ACCENTS[command.text]
    while len(inner) > 2 and (inner[0].text, inner[-1].text) == ("{", "}") and inner[1].text != "{":
        if any(each.text == "}" for each in inner[1:-1]):
            break
        inner = inner[1:-1]
    marked, script, depth = list[Glyph](), False, 0
    for each in inner:
        takes = each.kind == "letter" or command.text in _ACCENTS or each.text == "1"
        if takes and each.kind != "mark" and not script and not depth:
            stem, *marks = each.text.strip().split("_")
            # \hat{\mathbf x} and \mathbf{\hat x} are one name.
            marks = sorted([*marks, suffix], key=lambda mark: mark in _ACCENTS.values())
            source = f"{command.text}{{{each.source}}}"
            spaced = each.spaced or (command.spaced and not marked)
            each = Glyph("letter", "_".join([stem, *marks]), each.place, source, spaced)
        depth += (each.text == "{" and (script or depth > 0)) - (each.text == "}" and depth > 0)
        script = each.text in ("_", "^") and each.kind == "mark"
        marked.append(each)
    one_name = inner and inner[0].kind in ("letter", "word", "text") and _only_subscript(inner[1:])
    if command.text in _STYLES or one_name:
        yield from marked
    else:
        opening = Glyph("mark", "{", command.place, "{")
        accent = Glyph("mark", f"\\{suffix}", command.place, command.text, command.spaced)
        yield from (accent, opening, *inner, replace(opening, text="}", source="}"))


def _only_subscript(run: list[Glyph]) -> bool:
    texts = [each.text for each in run]
    braced = texts[1:2] == ["{"] and texts.index("}") == len(texts) - 1 if "}" in texts else False
    return not run or (texts[0] == "_" and (len(run) == 2 or braced))
