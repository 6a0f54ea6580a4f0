"""A document from top to bottom: its steps, each with the declarations that are in force."""

import itertools
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from theorems.derivations.limits import NotUnderstood
from theorems.derivations.parsing.latex.cursor import Run, has, texts
from theorems.derivations.parsing.latex.declarations import FILLER, DeclarationParser
from theorems.derivations.parsing.latex.displays import (
    INEXACT,
    SIGNS,
    RelationChain,
    chains,
    with_words,
)
from theorems.derivations.parsing.latex.documents import Document, Piece
from theorems.derivations.parsing.latex.in_force import InForce
from theorems.derivations.parsing.latex.macros import spelled
from theorems.derivations.parsing.latex.names import is_word
from theorems.derivations.parsing.latex.symbols import DOTS, Glyph, source_of, symbols
from theorems.derivations.parsing.tree import (
    KEYWORDS,
    RELATIONS,
    Ambiguity,
    Caveat,
    Declaration,
    Derivation,
    Expression,
    Position,
    Usage,
    WrittenStep,
    assumption,
    named,
    related,
)
from theorems.expressions.latex import SIGNS as LATEX_SIGNS

MAX_AMBIGUITIES = 4  # of one step
_WORDS = [
    "MSE", "RMSE", "MAE", "RSS", "TSS", "ESS", "SSE", "SSR", "SST", "KL", "AIC", "BIC", "NLL",
    "ELBO", "Err", "err",
]  # fmt: skip
_DENIALS = dict(zip(RELATIONS, ("!=", "=", ">", "<", ">=", "<="), strict=True))


def parse_document(text: str, language: str, path: Path | None = None) -> Derivation:
    document = Document(text, language, path)
    # How a name is used in one place tells how to read it in another, so a first pass notes that.
    draft = _Pass(document, Usage(words={*_WORDS}), {})
    final = _Pass(document, draft.seen, draft.formulas)
    return Derivation(
        (*final.steps,), (*final.in_force.listed,), (*document.warnings, *final.warnings)
    )


class _Pass:
    def __init__(self, document: Document, usage: Usage, formulas: dict[int, Usage]) -> None:
        self.document, self.usage = document, usage
        self.seen, self.formulas = Usage(words={*usage.words}), dict[int, Usage]()
        self.steps: list[WrittenStep] = []
        self.warnings: list[str] = []
        self.in_force = InForce()
        self._last: list[Run] = []  # the sides of the chain above, which a display may go on with
        self._skipping = ""
        for number, piece in enumerate(document.pieces):
            # The first pass takes every d for a factor, so as to see the whole formula.
            self._formula, self._noted = formulas.get(number, Usage(quantities={"d"})), Usage()
            self._piece = piece
            self._read(piece)
            self.formulas[number] = self._noted
            self.seen.update(self._noted)

    def _read(self, piece: Piece) -> None:
        if piece.kind == "comment":
            self._comment(piece)
        elif piece.kind == "heading":
            self.in_force.end_section()
            self._last = []
        elif self._skipping:
            if (self._skipping, piece.kind) == ("next", "display"):
                self._skipping = ""
        elif piece.kind == "unclosed":
            self._unread(piece.place, "this formula is never closed, or is too long")
        else:
            try:
                run = self._symbols(piece)
                if piece.kind == "inline":
                    self._inline(run, piece.place)
                else:
                    self._display(run, piece.place)
            except (NotUnderstood, RecursionError) as error:
                if piece.kind == "display":
                    self._unread(piece.place, getattr(error, "problem", "it is nested too deeply"))

    def _symbols(self, piece: Piece, start: int = 0) -> list[Glyph]:
        run = with_words(symbols(piece.tokens[start:]), self.usage.words | self.seen.words)
        marks = "".join(s.text if s.kind == "mark" or s.text == "p" else " " for s in run)
        if re.search(r"p\([^()]*(\||\\mid)", marks):
            self._noted.densities.add("p")
        return run

    def _parser(self, place: Position, flipped: Collection[Ambiguity] = ()) -> DeclarationParser:
        parser = DeclarationParser(self.in_force.declared, self.usage, self._formula, place.line)
        parser.flipped, parser.seen = flipped, Usage() if flipped else self._noted
        return parser

    def _unread(self, place: Position, problem: str) -> None:
        self.steps.append(WrittenStep(place, self.document.written(place), None, problem=problem))

    # Declarations

    def _comment(self, piece: Piece) -> None:
        word, rest, place = piece.tokens[0].text, spelled(piece.tokens[1:]).strip(), piece.place
        if word == "reset" and not rest:
            self.in_force.reset()
            self._skipping, self._last = "", []
        elif word == "skip" and rest in ("", "rest"):
            self._skipping = "rest" if "rest" in (rest, self._skipping) else "next"
        elif word == "use":
            if re.fullmatch(r"([\w-]+\.[\w.-]*\w[, ]*)+", rest):
                cited = re.split("[, ]+", rest.strip(", "))
                self.in_force.declare([Declaration("use", place, (named(each),)) for each in cited])
        elif word in KEYWORDS:
            kind, run = KEYWORDS[word], list[Glyph]()
            if head := kind == "let" and re.match(r"([A-Za-z]{2,})\s*(\(.*?\)|_\S*)?\s*:?=", rest):
                self._noted.words.add(head[1])
                self.seen.words.add(head[1])
            try:
                run = self._symbols(piece, 1)
                if not _is_prose(kind, run):
                    parser = self._parser(place)
                    found = parser.declarations(kind, run, place)
                    self.in_force.declare([_with_caveats(each, parser) for each in found])
            except (NotUnderstood, RecursionError) as error:
                problem = getattr(error, "problem", "it is nested too deeply")
                self.warnings.append(f"{place}: this declaration is unread: {problem}")
                names = tuple(named(s.text) for s in run if s.kind != "mark") or (named(""),)
                doubt = Caveat("doubt", f"the declaration at {place} is unread")
                self.in_force.declare([Declaration("unread", place, names, caveats=(doubt,))])

    def _inline(self, run: Run, place: Position) -> None:
        """Prose may only suppose what its formulas say. So a fact from there is a condition."""
        if not has(run, SIGNS):
            self._parser(place).parsed(run)
            return
        found = chains(run)
        equation = len(found) == 1 and texts(found[0].signs[:1]) in (["="], [":="], [r"\equiv"])
        if equation and self._defines(found[0], place):
            return
        parser = self._parser(place)
        self.in_force.borrow([_with_caveats(each, parser) for each in parser.facts(run, place)])

    def _defines(self, chain: RelationChain, place: Position) -> bool:
        """Whether its first link gives a new name a meaning. If so, that is declared."""
        parser, found = self._parser(place), None
        with suppress(NotUnderstood):
            found = parser.definition(chain.sides[0], chain.sides[1], chain.signs[0].place)
        if found is None or 0 in chain.unclear or 1 in chain.unclear:
            return False
        return self.in_force.define(_with_caveats(found, parser), chain, self._piece)

    # Steps

    def _display(self, run: Run, place: Position) -> None:
        before: WrittenStep | None = None
        for chain in chains(run):
            if not chain.sides[0] and self._last:
                chain.sides[0] = [*self._last[-1]]
                start = self._last[0]
            else:
                start = chain.sides[0]
            if not chain.signs:
                with suppress(NotUnderstood):
                    self._parser(place).parsed(chain.sides[0])
            first = len(self.steps)
            if chain.after == "or":
                self._alternative(chain, before)
                continue
            if chain.after:
                before = before or (self.steps[-1] if self.steps and self._last else None)
                if before is not None and self.steps[-1] is before:
                    self.steps[-1] = replace(before, premise=True)
            for number in range(len(chain.signs)):
                self._link(chain, number, start, before if chain.after else None)
            self._last = [start, chain.sides[-1]] if chain.sides[-1] else self._last
            before = self.steps[-1] if len(self.steps) > first else None

    def _alternative(self, chain: RelationChain, first: WrittenStep | None) -> None:
        """`A or B` is one step: B, where A fails."""
        if not chain.signs:
            return
        if first is not None:
            self.steps.pop()
        if first is None or first.relation is None or first.earlier or len(chain.signs) > 1:
            self._unread(chain.signs[0].place, "these alternatives are not understood")
            return
        denied = replace(first.relation, text=_DENIALS[first.relation.text])
        fails = assumption(first.place, denied, local=True)
        count = len(self.steps)
        self._link(chain, 0, chain.sides[0], replace(first, relation=denied))
        for k, step in enumerate(self.steps[count:], start=count):
            carried = [each for each in first.declarations if each not in step.declarations]
            self.steps[k] = replace(step, declarations=(*step.declarations, *carried, fails))

    def _link(
        self, chain: RelationChain, number: int, start: Run, before: WrittenStep | None
    ) -> None:
        sign, (left, right) = chain.signs[number], chain.sides[number : number + 2]
        place, opens = sign.place, number == 0 and start is chain.sides[0] and not chain.after
        if sign.text in (r"\in", r"\sim") and opens:
            with suppress(NotUnderstood):
                self.in_force.borrow(self._parser(place).facts([*left, sign, *right], place))
            return
        if sign.text == "=:":
            self._defines(RelationChain([right, left], [replace(sign, text=":=")]), place)
            return
        if sign.text in ("=", ":=", r"\equiv") and opens and self._defines(chain, place):
            return
        # In p = g(z) = ..., the second link may be all that is ever said of g.
        declared = self.in_force.declared
        second = number == 1 and any(d.place == chain.signs[0].place for d in declared.all[-1:])
        called = texts(left[-1:]) == [")"] and left[0].text not in declared.functions
        may_define = sign.text == "=" and second and called
        if may_define and self._defines(RelationChain([left, right], [sign]), place):
            return
        if sign.text not in (*RELATIONS, ":=", r"\equiv"):
            kind = "no exact relation" if sign.text in INEXACT else "not understood"
            self._unread(place, f"{sign.source} is {kind}")
            return
        if unclear := chain.unclear.get(number) or chain.unclear.get(number + 1):
            self._unread(place, unclear)
            return
        try:
            step, ambiguities = self._step(chain, number, start, before, ())
            if len(ambiguities) > MAX_AMBIGUITIES:
                ambiguities = sorted(ambiguities, key=lambda each: each.settled)
                if not ambiguities[MAX_AMBIGUITIES].settled:
                    raise NotUnderstood(place.line, "it can be read in too many ways")
        except NotUnderstood as error:
            self._unread(place, error.problem)
            return
        assert step.relation
        if opens and self.in_force.is_introduced_by(step.relation, len(chain.signs)):
            self.in_force.declare([assumption(place, step.relation, stated=False)], lasting=False)
            return
        others = []
        for ambiguity in ambiguities[:MAX_AMBIGUITIES]:
            with suppress(NotUnderstood):
                other, _ = self._step(chain, number, start, before, (ambiguity,))
                others += [(ambiguity, other)] if other.relation != step.relation else []
        if chain.after == r"\iff" and before and before.relation and len(chain.signs) == 1:
            supposed = assumption(place, step.relation, local=True)
            converse = replace(
                step, relation=before.relation, declarations=(*self.in_force.declared.all, supposed)
            )
            others.append((Ambiguity("does the converse hold too", settled=False), converse))
        self.in_force.used |= step.relation.names
        self.steps.append(replace(step, others=(*others,)))

    def _step(
        self,
        chain: RelationChain,
        number: int,
        start: Run,
        before: WrittenStep | None,
        flipped: Sequence[Ambiguity],
    ) -> tuple[WrittenStep, list[Ambiguity]]:
        sign, sides = chain.signs[number], chain.sides[number : number + 2]
        place, parser = sign.place, self._parser(sign.place, flipped)
        left, right = map(parser.parsed, sides)
        written = sign.text if sign.text in RELATIONS else "="
        local = [*self._conditions(chain, parser, place)]
        if before is not None and before.relation is not None:
            local.append(assumption(before.place, before.relation))
        elif chain.after:
            parser.caveat("doubt", "what it is said to follow from is not a step")
        local = [replace(each, local=True) for each in local]
        earlier: list[Expression] = []
        with suppress(NotUnderstood):
            earlier += [self._parser(place).parsed(start)] if start is not sides[0] else []
        step = WrittenStep(
            place,
            self.document.written(place),
            replace(related(left, written, right), line=place.line),
            (*self.in_force.declared.all, *local) if local else self.in_force.declared.all,
            (*earlier,),
            caveats=(*parser.caveats,),
            premise=sign.text == ":=",
            usage=self.usage,
            typeset=f" {LATEX_SIGNS[written]} ".join(map(_with_tall_brackets, sides)),
        )
        return step, [*parser.ambiguities]

    def _conditions(
        self, chain: RelationChain, parser: DeclarationParser, place: Position
    ) -> Iterator[Declaration]:
        """What is said beside the chain, as in "for x > 0"."""
        for run in (run for runs in chain.conditions.values() for run in runs):
            formula = [s for s in run if s.kind != "text" and s.text != r"\forall"]
            words = [s.text for s in run if s.kind == "text"]
            try:
                if not all(map(FILLER.fullmatch, words)):
                    raise parser.unexpected()
                for each in parser.facts(formula, place) if has(formula, SIGNS) else ():
                    fact = each.parts[0]
                    reason = fact.text == "=" and not fact.parts[0].is_variable
                    yield replace(each, stated=DOTS in texts(run) or not reason)
            except NotUnderstood:
                doubt = f"the condition {source_of(run)} is not understood"
                parser.caveat("doubt", doubt)


def _with_tall_brackets(side: Run) -> str:
    """Its LaTeX."""
    sizes = {"(": r"\left(", "[": r"\left[", ")": r"\right)", "]": r"\right]"}
    tall = {*texts(side)} & {r"\sum", r"\prod", r"\frac"} and r"\sqrt" not in texts(side)
    return source_of([replace(s, source=sizes.get(s.text, s.source)) if tall else s for s in side])


def _with_caveats(declaration: Declaration, parser: DeclarationParser) -> Declaration:
    """What is ambiguous in a declaration is a guess in every step that uses it."""
    open_ = (each.question for each in parser.ambiguities if not each.settled)
    hedges = (
        Caveat(kind, f"{declaration.place} is read rightly: {q}?")
        for q in open_
        for kind in ("guess", "doubt")
    )
    return replace(declaration, caveats=(*parser.caveats, *hedges))


def _is_prose(kind: str, run: Run) -> bool:
    """Many a comment starts with "let" or "random" and declares nothing."""
    if kind in ("let", "assume"):
        return not has(run, SIGNS)
    words = sum(s.kind == "word" and is_word(s.text) and s.source.isalpha() for s in run)
    pairs = itertools.pairwise(run)
    phrase = any(a.kind != "mark" and b.kind in ("letter", "word") and b.spaced for a, b in pairs)
    worded = phrase and not has(run, SIGNS) and all(s.kind != "text" for s in run)
    return not run or words > 1 or (worded and kind != "invertible")
