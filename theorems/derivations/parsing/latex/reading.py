"""A document from top to bottom: its steps, each with the declarations that are in force."""

import itertools
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from theorems.derivations.limits import MAX_IN_FORCE, NotUnderstood
from theorems.derivations.parsing.latex.cursor import Notation, Run, has, texts
from theorems.derivations.parsing.latex.declarations import Declarer
from theorems.derivations.parsing.latex.displays import (
    INEXACT,
    SIGNS,
    RelationChain,
    chains,
    with_words,
)
from theorems.derivations.parsing.latex.documents import Document, Piece
from theorems.derivations.parsing.latex.macros import spelled
from theorems.derivations.parsing.latex.names import is_word
from theorems.derivations.parsing.latex.symbols import DOTS, Glyph, source_of, symbols
from theorems.derivations.parsing.tree import (
    KEYWORDS,
    MOMENTS,
    RELATIONS,
    Ambiguity,
    Caveat,
    Declaration,
    Declared,
    Expression,
    Manuscript,
    Position,
    Usage,
    WrittenStep,
    named,
    related,
)
from theorems.expressions.latex import SIGNS as LATEX_SIGNS
from theorems.outcome import UsageError

MAX_AMBIGUITIES = 4  # of one step
MAX_BORROWED = 24  # the latest facts from the prose that a step may use
MAX_TAKEN = 100  # the latest definitions
_WORDS = [
    "MSE", "RMSE", "MAE", "RSS", "TSS", "ESS", "SSE", "SSR", "SST", "KL", "AIC", "BIC", "NLL",
    "ELBO", "Err", "err",
]  # fmt: skip
_DENIALS = dict(zip(RELATIONS, ("!=", "=", ">", "<", ">=", "<="), strict=True))
_FILLER = re.compile(r"(\b(for|all|any|each|every|if|when|whenever|where|with|and)\b|\W)*", re.I)
# The prose never shows that a formula is true, but it may show that `a = 2b` is no definition.
_SUPPOSING = re.compile(
    r"\b(if|when(ever)?|unless|provided|cases?|suppos\w*|assum\w*|choos\w*|choice|example"
    r"|instance|e\.g|particular|special)\b|\b(for|at)\W*$",
    re.I,
)
_DEFINING = re.compile(r"\b(let|defin\w*|denot\w*|writ\w*|put|where|with|be|is|are)\b", re.I)


def read(text: str, language: str, path: Path | None = None) -> Manuscript:
    document = Document(text, language, path)
    # How a name is used in one place tells how to read it in another, so the first pass is a draft.
    draft = _Reader(document, Usage(words={*_WORDS}), {})
    final = _Reader(document, draft.seen, draft.formulas)
    return Manuscript((*final.steps,), (*final.listed,), (*document.warnings, *final.warnings))


class _Reader:
    def __init__(self, document: Document, usage: Usage, formulas: dict[int, Usage]) -> None:
        self.document, self.usage = document, usage
        self.seen, self.formulas = Usage(words={*usage.words}), dict[int, Usage]()
        self.steps: list[WrittenStep] = []
        self.listed: list[Declaration] = []
        self.warnings: list[str] = []
        self._in_force: list[Declaration] = []
        self._declared = Declared(())
        self._fleeting: set[int] = set()  # the ids of those that end with the section
        self._settled: set[str] = set()  # names that were defined in this section
        self._cases: set[str] = set()  # those of them that were only given a value for a case
        self._used: set[str] = set()  # in a step
        self._last: list[Run] = []  # the sides of the chain above, which a display may go on with
        self._skipping = ""
        for number, piece in enumerate(document.pieces):
            self._formula, self._noted = formulas.get(number, Usage(factors={"d"})), Usage()
            self._piece = piece
            self._read(piece)
            self.formulas[number] = self._noted
            self.seen.update(self._noted)

    def _read(self, piece: Piece) -> None:
        if piece.kind == "comment":
            self._comment(piece)
        elif piece.kind == "heading":
            self._set([each for each in self._in_force if id(each) not in self._fleeting])
            self._settled, self._fleeting, self._last = set(), set(), []
        elif self._skipping:
            self._skipping = (
                "" if (self._skipping, piece.kind) == ("next", "display") else self._skipping
            )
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
            self._noted.words.add("p|")
        return run

    def _parser(self, place: Position, flipped: Collection[Ambiguity] = ()) -> Declarer:
        parser = Declarer(Notation(self._declared, self.usage, self._formula), place.line, flipped)
        if not flipped:
            parser.seen = self._noted
        return parser

    def _unread(self, place: Position, problem: str) -> None:
        self.steps.append(WrittenStep(place, self.document.written(place), None, problem=problem))

    # Declarations

    def _set(self, declarations: list[Declaration]) -> None:
        self._in_force, self._declared = declarations, Declared(declarations)

    def _declare(self, found: Sequence[Declaration], *, fleeting: bool = False) -> None:
        if not found:
            return
        kept = [old for old in self._in_force if not any(_replaces(new, old) for new in found)]
        for kind, most in (("assume", MAX_BORROWED), ("let", MAX_TAKEN)):
            stale = {id(d) for d in [d for d in kept if d.kind == kind and not d.stated][:-most]}
            kept = [each for each in kept if id(each) not in stale]
        if len(kept) > MAX_IN_FORCE:
            problem = f"more than {MAX_IN_FORCE} declarations are in force: end some with % reset"
            raise UsageError(f"{found[0].place}: {problem}")
        self._set([*kept, *found])
        self._fleeting.update(map(id, found if fleeting else ()))
        self.listed += found

    def _comment(self, piece: Piece) -> None:
        word, rest, place = piece.tokens[0].text, spelled(piece.tokens[1:]).strip(), piece.place
        if word == "reset" and not rest:
            self._set([])
            self._skipping, self._last, self._used = "", [], set()
        elif word == "skip" and rest in ("", "rest"):
            self._skipping = "rest" if "rest" in (rest, self._skipping) else "next"
        elif word == "use":
            if re.fullmatch(r"([\w-]+\.[\w.-]*\w[, ]*)+", rest):
                cited = re.split("[, ]+", rest.strip(", "))
                self._declare([Declaration("use", place, (named(each),)) for each in cited])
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
                    self._declare([_hedged(each, parser) for each in found])
            except (NotUnderstood, RecursionError) as error:
                problem = getattr(error, "problem", "it is nested too deeply")
                self.warnings.append(f"{place}: this declaration is unread: {problem}")
                names = tuple(named(s.text) for s in run if s.kind != "mark") or (named(""),)
                doubt = Caveat("doubt", f"the declaration at {place} is unread")
                self._declare([Declaration("unread", place, names, caveats=(doubt,))])

    def _inline(self, run: Run, place: Position) -> None:
        """Prose may only suppose what its formulas say. So a fact from there is a condition."""
        if not has(run, SIGNS):
            self._parser(place).parsed(run)
            return
        found = chains(run)
        if (
            len(found) == 1
            and texts(found[0].signs)[:1] in (["="], [":="], [r"\equiv"])
            and self._defines(found[0], place)
        ):
            return
        parser = self._parser(place)
        self._borrow([_hedged(each, parser) for each in parser.facts(run, place)], place)

    def _borrow(self, found: Sequence[Declaration], place: Position) -> None:
        typed = any(each.kind != "assume" for each in found)
        if any(each.kind == "distribution" for each in found):
            self._declare(found)
            return
        stated = {name for name in self._declared.stated if found}
        self._declare(
            [
                replace(each, stated=False)
                for each in found
                if each.kind != "assume" and each.head.text not in stated
            ]
        )
        facts = [each for each in found if each.kind == "assume" and (typed or _is_setting(each))]
        self._declare([replace(each, stated=False) for each in facts], fleeting=True)

    def _defines(self, chain: RelationChain, place: Position) -> bool:
        """Whether its first link gives a new name a meaning. If so, that is declared."""
        parser, outright = self._parser(place), chain.signs[0].text == ":="
        found = None
        with suppress(NotUnderstood):
            found = parser.definition(chain.sides[0], chain.sides[1], chain.signs[0].place)
        if found is None or 0 in chain.unclear or 1 in chain.unclear:
            return False
        name, body, declared = found.head.text, found.parts[1], self._declared
        conditional = any(
            s.kind == "text" for runs in chain.conditions.values() for r in runs for s in r
        )
        if not outright:
            own = {d.head.text for d in declared.of("let") if d.stated} | declared.integers
            said = name in declared.stated and name not in declared.tensors | declared.random
            said |= any(
                name in each.names
                for each in declared.of("assume")
                if each.stated and each.parts[0].parts[0].text == name
            )
            settled = self._settled - self._cases if self._piece.kind == "inline" else self._settled
            if name in own | settled or said or body.is_variable:
                return False
            if found.head.is_variable and not body.names and len(chain.signs) == 1:
                return False  # y_i = 1 is a case that is being considered
        if name in _reached(body.names, declared):
            return False
        caveats = [*_hedged(found, parser).caveats]
        reused = not outright and name in self._used and name not in declared.defined
        supposed = chain.supposed and not outright and found.head.is_variable
        case = not outright and _is_case(self._piece, found.head)
        if reused or supposed or case or (conditional and found.head.kind == "name"):
            caveats.append(
                Caveat("guess", f"{found.parts[0].source} = {body.source} ({found.place})")
            )
        self._declare([replace(found, stated=False, caveats=(*caveats,))], fleeting=reused or case)
        self._settled.add(name)
        self._cases = self._cases | {name} if case else self._cases - {name}
        return True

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
        fails = Declaration("assume", first.place, (denied,), local=True)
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
                self._borrow(self._parser(place).facts([*left, sign, *right], place), place)
            return
        if sign.text == "=:":
            self._defines(RelationChain([right, left], [replace(sign, text=":=")]), place)
            return
        if sign.text in ("=", ":=", r"\equiv") and opens and self._defines(chain, place):
            return
        # In p = g(z) = ..., the second link may be all that is ever said of g.
        after_definition = (
            number == 1
            and self._declared.all[-1:]
            and self._declared.all[-1].place == chain.signs[0].place
        )
        called = texts(left[-1:]) == [")"] and left[0].text not in self._declared.functions
        if (
            sign.text == "="
            and after_definition
            and called
            and self._defines(RelationChain([left, right], [sign]), place)
        ):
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
        if opens and self._introduces(step.relation, len(chain.signs)):
            self._declare(
                [Declaration("assume", place, (step.relation,), stated=False)], fleeting=True
            )
            return
        others = []
        for ambiguity in ambiguities[:MAX_AMBIGUITIES]:
            with suppress(NotUnderstood):
                other, _ = self._step(chain, number, start, before, (ambiguity,))
                others += [(ambiguity, other)] if other.relation != step.relation else []
        if chain.after == r"\iff" and before and before.relation and len(chain.signs) == 1:
            supposed = Declaration("assume", place, (step.relation,), local=True)
            converse = replace(
                step, relation=before.relation, declarations=(*self._in_force, supposed)
            )
            others.append((Ambiguity("does the converse hold too", settled=False), converse))
        self._used |= step.relation.names
        self.steps.append(replace(step, others=(*others,)))

    def _introduces(self, relation: Expression, links: int) -> bool:
        """Whether it is the first word on a variable's moment, or a recurrence."""
        left, right = relation.parts
        if relation.text != "=" or any(
            each.stated for each in self._in_force if each.kind == "random"
        ):
            return False
        known = self._declared.stated | self._declared.defined
        if any(left == each.parts[0].parts[0] for each in self._declared.of("assume")):
            return False
        if left.kind == "element" and left.text not in known:
            shifted = any(index.kind == "sum" for index in left.parts)
            return shifted and any(p.text == left.text and p != left for p in right.walk())
        subjects = [part.parts[0] if part.kind == "power" else part for part in left.parts]
        simple = left.calls(*MOMENTS) and all(
            s.is_variable and s.text not in known for s in subjects
        )
        closed = not right.names & {*MOMENTS, "Sum", "Probability", *(s.text for s in subjects)}
        return (
            simple and closed and links == 1 and (len(right.names) <= 1 or right.kind == "element")
        )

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
            local.append(Declaration("assume", before.place, (before.relation,)))
        elif chain.after:
            parser.caveats[Caveat("doubt", "what it is said to follow from is not a step")] = None
        local = [replace(each, local=True) for each in local]
        earlier: list[Expression] = []
        with suppress(NotUnderstood):
            earlier += [self._parser(place).parsed(start)] if start is not sides[0] else []
        step = WrittenStep(
            place,
            self.document.written(place),
            replace(related(left, written, right), line=place.line),
            (*self._in_force, *local) if local else self._declared.all,
            (*earlier,),
            caveats=(*parser.caveats,),
            premise=sign.text == ":=",
            usage=self.usage,
            typeset=f"{_grown(sides[0])} {LATEX_SIGNS[written]} {_grown(sides[1])}",
        )
        return step, [*parser.ambiguities]

    def _conditions(
        self, chain: RelationChain, parser: Declarer, place: Position
    ) -> Iterator[Declaration]:
        """What is said beside the chain, as in "for x > 0"."""
        for run in (run for runs in chain.conditions.values() for run in runs):
            formula = [s for s in run if s.kind != "text" and s.text != r"\forall"]
            words = [s.text for s in run if s.kind == "text"]
            try:
                if not all(map(_FILLER.fullmatch, words)):
                    raise parser.unexpected()
                for each in parser.facts(formula, place) if has(formula, SIGNS) else ():
                    fact = each.parts[0]
                    reason = fact.text == "=" and not fact.parts[0].is_variable
                    yield replace(each, stated=DOTS in texts(run) or not reason)
            except NotUnderstood:
                doubt = f"the condition {source_of(run)} is not understood"
                parser.caveats[Caveat("doubt", doubt)] = None


def _grown(side: Run) -> str:
    """Its LaTeX, with brackets as tall as what they hold."""
    sizes = {"(": r"\left(", "[": r"\left[", ")": r"\right)", "]": r"\right]"}
    tall = {*texts(side)} & {r"\sum", r"\prod", r"\frac"} and r"\sqrt" not in texts(side)
    return source_of([replace(s, source=sizes.get(s.text, s.source)) if tall else s for s in side])


def _hedged(declaration: Declaration, parser: Declarer) -> Declaration:
    """What is ambiguous in a declaration is a guess in every step that uses it."""
    open_ = (each.question for each in parser.ambiguities if not each.settled)
    hedges = (
        Caveat(kind, f"{declaration.place} is read rightly: {q}?")
        for q in open_
        for kind in ("guess", "doubt")
    )
    return replace(declaration, caveats=(*parser.caveats, *hedges))


def _is_case(piece: Piece, head: Expression) -> bool:
    """Whether `head = ...` may be a special case, which later steps cannot take for granted."""
    if piece.kind == "display":
        return bool(_SUPPOSING.search(piece.lead.rstrip(" ,").rpartition(",")[2]))
    coined = head.kind == "call" or is_word(head.text) or re.search("_(bar|hat|tilde)", head.text)
    return bool(_SUPPOSING.search(piece.lead)) or not (coined or _DEFINING.search(piece.lead))


def _is_prose(kind: str, run: Run) -> bool:
    """Many a comment starts with "let" or "random" and declares nothing."""
    if kind in ("let", "assume"):
        return not has(run, SIGNS)
    words = sum(s.kind == "word" and is_word(s.text) and s.source.isalpha() for s in run)
    pairs = itertools.pairwise(run)
    phrase = any(a.kind != "mark" and b.kind in ("letter", "word") and b.spaced for a, b in pairs)
    return (
        not run
        or (
            kind != "invertible"
            and phrase
            and not has(run, SIGNS)
            and "text" not in {s.kind for s in run}
        )
        or words > 1
    )


def _is_setting(fact: Declaration) -> bool:
    """Whether it is of the kind that sets the scene: a bound on a name, a moment or a total."""
    (relation,) = fact.parts
    left, right = relation.parts
    if relation.text == "=":
        total = left.calls("Sum", "norm") and not right.names
        return total or (
            left.calls(*MOMENTS, "Probability") and not right.names & {*MOMENTS, "Probability"}
        )
    return all(side.is_variable or not side.names for side in relation.parts)


def _reached(names: Collection[str], declared: Declared) -> set[str]:
    found, waiting = set[str](), [*names]
    while waiting:
        if (name := waiting.pop()) not in found:
            found.add(name)
            waiting += (
                n for (key, _), let in declared.lets.items() if key == name for n in let.names
            )
    return found


def _replaces(new: Declaration, old: Declaration) -> bool:
    """A declaration holds until its name is declared again."""
    if new.names.isdisjoint(old.names) or new.place == old.place:
        return False
    if "use" in (new.kind, old.kind) or "unread" in (new.kind, old.kind):
        return False
    if not new.stated and old.stated and new.kind != "let":
        return False
    if new.kind == "assume" or old.kind == "assume":
        ours, theirs = new.parts[0], old.parts[0]
        if new.kind == "distribution":
            return any(part.calls(*MOMENTS) and part.parts == (ours,) for part in theirs.parts)
        if new.kind != old.kind:
            return False
        if ours.text == theirs.text == "=":
            return ours.parts[0] == theirs.parts[0]
        return not old.stated and ours.names == theirs.names
    if new.kind in ("iid", "independent", "invertible") or old.kind in (
        "iid",
        "independent",
        "invertible",
    ):
        return False
    if new.head.text != old.head.text:
        return False
    alike = len(new.head.parts) == len(old.head.parts)
    if new.kind == old.kind == "let":
        return alike or "call" in (new.head.kind, old.head.kind)
    kinds = {new.kind, old.kind}
    compatible = len(kinds) == 2 and (
        (
            kinds & {"random", "distribution"}
            and "event" not in kinds
            and (old.kind != "let" or not new.stated)
        )
        or (new.kind == "let" and old.kind != "event")
        or (old.kind == "let" and not new.stated)
    )
    return not compatible and (alike or not kinds & {"vector", "matrix"})
