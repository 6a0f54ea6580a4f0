"""A formula cut into chains of relations, apart from the remarks that stand beside them."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

from theorems.derivations.limits import MAX_ROW, NotUnderstood
from theorems.derivations.parsing.latex.cursor import Run, has, is_enclosed, outermost, texts
from theorems.derivations.parsing.latex.symbols import (
    CLOSING,
    IMPLIES,
    OPENING,
    ROW,
    WIDE,
    Glyph,
)
from theorems.derivations.parsing.tree import RELATIONS
from theorems.expressions.functions import SPELLINGS

INEXACT = (
    r"\approx", r"\propto", r"\ll", r"\gg", r"\lesssim", r"\gtrsim", r"\asymp", r"\preceq",
    r"\succeq", r"\prec", r"\succ",
)  # fmt: skip
SIGNS = (
    *RELATIONS, *INEXACT, ":=", "=:", r"\equiv", r"\sim", r"\in", r"\to", r"\subseteq",
    r"\subset",
)  # fmt: skip
_JOINS = ("+", "-", "/", "*", r"\cdot", r"\times")
_STOPS = (",", ".", ";", r"\square", r"\blacksquare", r"\qed", r"\Box", r"\checkmark")
_CONDITION = re.compile(
    r"\W*(for|if|when|whenever|where|with|provided|assuming|given|unless|on)\b", re.I
)
_CONNECTIVE = re.compile(r"\W*(and|so|then|hence|thus|therefore|i\.e|while|but|or)?\W*$", re.I)
_FUNCTIONS = "|".join(sorted({*SPELLINGS, "sin", "cos"}, key=lambda word: (-len(word), word)))
_KNOWN_WORDS = re.compile(
    r"(?:[Vv]ar|[Cc]ov|Pr|[Tt]r|trace|diag|max|min|sqrt|ln)(?=[(\[_]$)|log|exp|tanh"
    rf"|(?:{_FUNCTIONS})(?=\($)"
)


@dataclass
class RelationChain:
    sides: list[list[Glyph]] = field(default_factory=lambda: [[]])
    signs: list[Glyph] = field(default_factory=list)
    # By the number of the side that they follow: runs of words and formulas, such as "for x > 0".
    conditions: dict[int, list[list[Glyph]]] = field(default_factory=dict)
    unclear: dict[int, str] = field(default_factory=dict)  # why a side cannot be told
    after: str = ""  # the arrow that leads to it from the chain before
    supposed: bool = False  # whether an arrow leads on from it


def chains(run: Run) -> list[RelationChain]:
    """The first side of the first chain is empty if the formula starts with a relation."""
    found, closed = [RelationChain()], False
    for row in _rows(_unwrapped(run)):
        if len(row) > MAX_ROW:
            raise NotUnderstood(row[0].place.line, f"a row has more than {MAX_ROW:,} symbols")
        first = True
        for kind, part in _parts(row):
            chain = found[-1]
            marks = [s for s in part if s.text != "&"]
            if kind == "arrow":
                chain.supposed = True
                found.append(RelationChain(after=part[0].text))
                closed = False
            elif kind == "condition":
                chain.conditions.setdefault(len(chain.signs), []).append(marks)
            elif kind == "stop":
                closed = True
            elif marks and kind == "formula":
                if not _continues(chain, part, first, closed):
                    found.append(chain := RelationChain())
                _extend(chain, part)
                first = closed = False
    return [chain for chain in found if chain.signs or chain.sides[0] or chain.after]


def _unwrapped(run: Run) -> list[Glyph]:
    """Without braces that are empty, or that hold one letter, one sign or the whole formula."""
    kept: list[Glyph] = []
    for symbol in run:
        before, closes = kept[-3:-2], symbol.text == "}"
        script = len(kept) > 1 and kept[-2].text in "_^"
        if closes and texts(kept[-1:]) == ["{"] and not script:
            kept.pop()
        elif closes and texts(kept[-2:-1]) == ["{"] and _stands_alone(only := kept[-1], before):
            # In its source an argument keeps its braces, since it may be typeset again.
            argument = texts(before) in ([r"\frac"], [r"\binom"], ["}"])
            argument |= any(s.source[:1] + s.source[-1:] == "{}" for s in before)
            source = f"{{{only.source}}}" if argument and only.kind == "letter" else only.source
            kept[-2:] = [replace(only, spaced=kept[-2].spaced, source=source)]
        else:
            kept.append(symbol)
    if is_enclosed(kept, "{") and has(kept[1:-1], SIGNS):
        return kept[1:-1]
    return kept


def _stands_alone(symbol: Glyph, before: Run) -> bool:
    if symbol.kind == "mark":
        return symbol.text in (*SIGNS, "+", "-") and texts(before) not in (["_"], ["^"])
    return symbol.kind != "digit" and texts(before) not in ([r"\log"], [r"\ln"], [r"\exp"])


def _rows(run: Run) -> Iterator[list[Glyph]]:
    row: list[Glyph] = []
    depth = 0
    for symbol in run:
        if symbol.text == ROW and depth <= 0:
            yield row
            row = []
        else:
            depth += (symbol.text in ("{", r"\begin")) - (symbol.text in ("}", r"\end"))
            row.append(symbol)
    yield row


def _parts(row: list[Glyph]) -> Iterator[tuple[str, list[Glyph]]]:
    """Formulas, and the arrows, stops and conditions between them. Other remarks are dropped."""
    pieces = [*_pieces(row)]
    remark = ""  # what the words before say of the formulas after them
    for number, (gap, piece) in enumerate(pieces):
        if not piece:
            continue
        related, begun = has(piece, SIGNS), any(has(p, SIGNS) for _, p in pieces[:number])
        if _is_prose(piece) and piece[0].text.strip() == "or":
            yield "arrow", [replace(piece[0], text="or")]
        elif piece[0].text in (IMPLIES, r"\iff", r"\therefore"):
            remark = ""
            yield ("stop" if piece[0].text == r"\therefore" else "arrow"), piece
        elif piece[0].text in _STOPS or (_is_prose(piece) and _CONNECTIVE.match(piece[0].text)):
            yield "stop", piece
        elif _is_prose(piece) or piece[0].text in (r"\forall", r"\because"):
            limiting = piece[0].text == r"\forall" or _CONDITION.match(piece[0].text)
            remark = "condition" if limiting else "reason" if begun else ""
            yield (remark or "stop"), piece
        elif remark:
            yield remark, piece
        elif gap and begun and _is_aside(piece, gap, related):
            inner = (
                piece[1:-1] if piece[0].text in ("(", "[") and piece[-1].text in CLOSING else piece
            )
            reason = inner and (inner[0].kind == "text" or inner[0].text == r"\because")
            if has(inner, SIGNS) and not (reason and not _CONDITION.match(inner[0].text)):
                yield "condition", inner
        else:
            yield "formula", piece


def _pieces(row: list[Glyph]) -> Iterator[tuple[str, list[Glyph]]]:
    """Each with the gap before it, if any. Words, arrows and stops are pieces by themselves."""
    piece: list[Glyph] = []
    gap, depth = "", 0
    for position, symbol in enumerate(row):
        text, last = symbol.text, next((s for s in reversed(piece) if s.text != "&"), None)
        complete = last is not None and last.text not in (*SIGNS, *_JOINS, "_", "^")
        ahead = (s for s in row[position + 1 : position + 6] if s.text not in ("&", WIDE))
        following = next(ahead, None)
        if depth > 0:
            piece += [] if text in ("&", WIDE) else [symbol]
        elif text in ("&", WIDE):
            goes_on = following is None or following.text in (*SIGNS, *_JOINS)
            words = text == WIDE and following is not None and following.kind == "text"
            if complete and not goes_on and (words or has(piece, SIGNS) or piece[0].text == "&"):
                yield gap, piece
                gap, piece = text, []
            elif text == "&" and not (gap and not piece):
                piece.append(symbol)
        elif _parts_here(row, position, piece, complete):
            yield gap, piece
            yield gap, [symbol]
            gap, piece = "," if text in _STOPS else "", []
        else:
            piece.append(symbol)
        if symbol.kind == "mark":
            depth = max(depth + (text in OPENING) - (text in CLOSING), 0)
    yield gap, piece


def _parts_here(row: list[Glyph], position: int, piece: list[Glyph], complete: bool) -> bool:
    symbol, following = row[position], row[position + 1] if position + 1 < len(row) else None
    if symbol.kind == "text":
        scripted = following is not None and following.text in (*"([_^", *SIGNS, *_JOINS)
        one_word = re.fullmatch(r"[^\W\d][\w-]*", symbol.text) and not _CONDITION.match(symbol.text)
        if any(s.text != "&" for s in piece):
            return complete and not (one_word and not _CONNECTIVE.match(symbol.text))
        sign_next = texts([s for s in row[position + 1 : position + 3] if s.text != "&"])[:1]
        return not (
            (one_word and scripted)
            or (sign_next and sign_next[0] in SIGNS and ":" not in symbol.text)
        )
    if symbol.text in (".", ","):
        numeric = following is not None and following.kind == "digit" and not following.spaced
        after_digit = bool(piece) and piece[-1].kind == "digit"
        recurring = following and re.match(r"\\(dot|bar)$|\d_bar", following.text)
        if (numeric and symbol.text == ".") or (after_digit and (numeric or recurring)):
            return False
        # The commas of "x, y > 0" and of "i = 1, ..., n" do not end a formula.
        listing = r"\dots" in texts(row[max(position - 1, 0) : position + 4])
        return symbol.text == "." or following is None or (has(piece, SIGNS) and not listing)
    return symbol.text in (*_STOPS, IMPLIES, r"\iff", r"\therefore", r"\forall", r"\because")


def _is_prose(piece: Run) -> bool:
    return len(piece) == 1 and piece[0].kind == "text"


def _is_aside(piece: Run, gap: str, related: bool) -> bool:
    """Whether what follows a finished relation, after a gap, is a remark on it."""
    if is_enclosed(piece, "(", "["):
        return True
    signs = {s.text for _, s in outermost(piece) if s.text in SIGNS}
    return (
        related
        and (r"\dots" in texts(piece) or not signs & {"=", ":=", r"\sim"})
        and len(piece) < 16
        and "&" not in texts(piece)
    )


def _continues(chain: RelationChain, part: list[Glyph], first: bool, closed: bool) -> bool:
    """Whether the part goes on with the chain. Where that cannot be told, the side is marked."""
    last, marks = chain.sides[-1], [s for s in part if s.text != "&"]
    if not last or marks[0].text in SIGNS:
        return True
    if not first:
        if not closed and not has(marks, SIGNS):
            chain.unclear[len(chain.signs)] = "what follows the gap may be a factor or a remark"
        return False
    unclosed = sum((s.text in OPENING) - (s.text in CLOSING) for s in last) > 0
    if last[-1].text in _JOINS or (unclosed and not has(marks, SIGNS)):
        return True
    if closed:
        return False
    indented, related = part[0].text == "&", has(marks, SIGNS)
    if marks[0].text in _JOINS and (marks[0].text != "-" or not related):
        return True
    if marks[0].text == "-" and indented:
        chain.unclear[len(chain.signs)] = "a row that starts with - may go on with it or start anew"
    elif indented and not related:
        if not chain.signs:
            return True
        chain.unclear[len(chain.signs)] = "the next row may be a factor of it or start anew"
    return False


def _extend(chain: RelationChain, part: list[Glyph]) -> None:
    marks = [s for s in part if s.text != "&"]
    last = chain.sides[-1]
    if last and marks[0].text in _JOINS and last[-1].text == marks[0].text:
        if marks[0].text == "-":
            chain.unclear[len(chain.signs)] = "a minus ends one row and starts the next"
        last.pop()  # an operator that is repeated after the line break
    outer = {k for k, _ in outermost(marks)}
    for position, symbol in enumerate(marks):
        if position not in outer or symbol.kind != "mark" or symbol.text not in SIGNS:
            chain.sides[-1].append(symbol)
        elif chain.signs and not chain.sides[-1] and chain.signs[-1].text == symbol.text:
            chain.signs[-1] = symbol
        else:
            chain.signs.append(symbol)
            chain.sides.append([])


def with_words(run: Run, words: Collection[str]) -> list[Glyph]:
    """With runs of letters joined where they are a word, as in Var(X) typed with no command."""
    joined: list[Glyph] = []

    def continues_word(k: int) -> bool:
        latin = _is_latin(run[k]) and _is_latin(run[k - 1]) and not run[k].spaced
        return latin and not (k > 1 and run[k - 2].text in "_^")

    starts = [k for k in range(len(run)) if not (k and continues_word(k))]
    for first, after in pairwise([*starts, len(run)]):
        letters = run[first:after]
        if len(letters) == 1:
            joined += letters
            continue
        spelt, following = "".join(texts(letters)), "".join(texts(run[after : after + 1]))
        known = _KNOWN_WORDS.finditer(spelt + following)
        spans = [match.span() for match in known if match.end() <= len(spelt)]
        if spelt in words or (not spans and re.fullmatch("[A-Za-z](?=.*[aeiou])[a-z]{3,}", spelt)):
            spans = [(0, len(spelt))]
        done = 0
        for start, end in spans:
            word = spelt[start:end]
            joined += letters[done:start]
            joined.append(replace(letters[start], kind="word", text=word, source=word))
            done = end
        joined += letters[done:]
    return joined


def _is_latin(symbol: Glyph) -> bool:
    return symbol.kind == "letter" and len(symbol.source) == 1 and symbol.source.isascii()
