"""The declarations that hold at a point of a document: what adds to them, and what ends them."""

import re
from collections.abc import Sequence
from dataclasses import replace

from theorems.derivations.limits import MAX_IN_FORCE
from theorems.derivations.parsing.latex.displays import RelationChain
from theorems.derivations.parsing.latex.documents import Piece
from theorems.derivations.parsing.latex.names import is_word
from theorems.derivations.parsing.tree import MOMENTS, Caveat, Declaration, Declared, Expression
from theorems.outcome import UsageError

MAX_BORROWED = 24  # the latest facts from the prose that a step may use
MAX_TAKEN = 100  # the latest definitions
# The prose never shows that a formula is true, but it may show that `a = 2b` is no definition.
_SUPPOSING = re.compile(
    r"\b(if|when(ever)?|unless|provided|cases?|suppos\w*|assum\w*|choos\w*|choice|example"
    r"|instance|e\.g|particular|special)\b|\b(for|at)\W*$",
    re.I,
)
_DEFINING = re.compile(r"\b(let|defin\w*|denot\w*|writ\w*|put|where|with|be|is|are)\b", re.I)


class InForce:
    def __init__(self) -> None:
        self.declared = Declared(())
        self.listed: list[Declaration] = []  # all that were ever in force
        self.used: set[str] = set()  # names that a step has had
        self._passing: set[int] = set()  # the ids of the declarations that end with the section
        self._is_case: dict[str, bool] = {}  # of each name that a formula of this section defined

    def reset(self) -> None:
        self.declared, self.used = Declared(()), set()

    def end_section(self) -> None:
        self.declared = Declared([d for d in self.declared.all if id(d) not in self._passing])
        self._passing, self._is_case = set(), {}

    def declare(self, found: Sequence[Declaration], *, lasting: bool = True) -> None:
        if not found:
            return
        kept = [old for old in self.declared.all if not any(_replaces(new, old) for new in found)]
        for kind, most in (("assume", MAX_BORROWED), ("let", MAX_TAKEN)):
            stale = {id(d) for d in [d for d in kept if d.kind == kind and not d.stated][:-most]}
            kept = [each for each in kept if id(each) not in stale]
        if len(kept) > MAX_IN_FORCE:
            problem = f"more than {MAX_IN_FORCE} declarations are in force: end some with % reset"
            raise UsageError(f"{found[0].place}: {problem}")
        self.declared = Declared([*kept, *found])
        self._passing.update(() if lasting else map(id, found))
        self.listed += found

    def borrow(self, found: Sequence[Declaration]) -> None:
        """What a formula says in passing. A type lasts; a fact is a condition, for the section."""
        if any(each.kind == "distribution" for each in found):
            self.declare(found)
            return
        found = [replace(each, stated=False) for each in found]
        types = [each for each in found if each.kind != "assume"]
        self.declare([each for each in types if each.head.text not in self.declared.stated])
        facts = [each for each in found if each.kind == "assume" and (types or _is_setting(each))]
        self.declare(facts, lasting=False)

    def define(self, let: Declaration, chain: RelationChain, piece: Piece) -> bool:
        """Whether the chain's first link, which has the form of that let, is taken as one."""
        head, body, outright = let.head, let.parts[1], chain.signs[0].text == ":="
        constant = head.is_variable and not body.names and len(chain.signs) == 1  # as y_i = 1
        if not outright and (constant or body.is_variable or self._has_meaning(head.text, piece)):
            return False
        if head.text in self.declared.through_lets(body.names):
            return False
        remarks = (symbol for runs in chain.conditions.values() for run in runs for symbol in run)
        limited = head.kind == "name" and any(symbol.kind == "text" for symbol in remarks)
        reused = not outright and head.text in self.used - self.declared.defined
        case = not outright and _is_case(piece, head)
        caveats = [*let.caveats]
        if reused or case or limited or (chain.supposed and not outright and head.is_variable):
            caveats.append(Caveat("guess", f"{let.parts[0].source} = {body.source} ({let.place})"))
        self.declare(
            [replace(let, stated=False, caveats=(*caveats,))], lasting=not (reused or case)
        )
        self._is_case[head.text] = case
        return True

    def _has_meaning(self, name: str, piece: Piece) -> bool:
        """If so, `name = ...` is a step. But one case in the prose may follow another."""
        declared = self.declared
        if name in self._is_case and not (self._is_case[name] and piece.kind == "inline"):
            return True
        if name in declared.integers | (declared.stated - declared.tensors - declared.random):
            return True
        subjects = [each.head for each in declared.of("let") if each.stated]
        facts = (each for each in declared.of("assume") if each.stated and name in each.names)
        return any(each.text == name for each in (*subjects, *(d.parts[0].parts[0] for d in facts)))

    def is_introduced_by(self, relation: Expression, links: int) -> bool:
        """Whether it is a given and no step: a recurrence, or a new variable's moment."""
        left, right = relation.parts
        if relation.text != "=" or any(each.stated for each in self.declared.of("random")):
            return False
        known = self.declared.stated | self.declared.defined
        if any(left == each.parts[0].parts[0] for each in self.declared.of("assume")):
            return False
        if left.kind == "element" and left.text not in known:
            shifted = any(index.kind == "sum" for index in left.parts)
            return shifted and any(p.text == left.text and p != left for p in right.walk())
        subjects = [part.parts[0] if part.kind == "power" else part for part in left.parts]
        new = left.calls(*MOMENTS) and all(s.is_variable and s.text not in known for s in subjects)
        closed = not right.names & {*MOMENTS, "Sum", "Probability", *(s.text for s in subjects)}
        return new and closed and links == 1 and (len(right.names) <= 1 or right.kind == "element")


def _is_case(piece: Piece, head: Expression) -> bool:
    """Whether `head = ...` may be a special case, which later steps cannot take for granted."""
    if piece.kind == "display":
        return bool(_SUPPOSING.search(piece.lead.rstrip(" ,").rpartition(",")[2]))
    if _SUPPOSING.search(piece.lead) or re.search(r"\b(case|example)\b", piece.trail):
        return True
    coined = head.kind == "call" or is_word(head.text) or re.search("_(bar|hat|tilde)", head.text)
    return not (coined or _DEFINING.search(piece.lead))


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


def _replaces(new: Declaration, old: Declaration) -> bool:
    """A declaration holds until its name is declared again."""
    kinds = {new.kind, old.kind}
    if new.names.isdisjoint(old.names) or new.place == old.place or kinds & {"use", "unread"}:
        return False
    if not new.stated and old.stated and new.kind != "let":
        return False
    if "assume" in kinds:
        ours, theirs = new.parts[0], old.parts[0]
        if new.kind == "distribution":
            return any(part.calls(*MOMENTS) and part.parts == (ours,) for part in theirs.parts)
        if new.kind != old.kind:
            return False
        if ours.text == theirs.text == "=":
            return ours.parts[0] == theirs.parts[0]
        return not old.stated and ours.names == theirs.names
    if kinds & {"iid", "independent", "invertible"} or new.head.text != old.head.text:
        return False
    alike = len(new.head.parts) == len(old.head.parts)
    if kinds == {"let"}:
        return alike or "call" in (new.head.kind, old.head.kind)
    if old.kind == "let":
        compatible = not new.stated
    else:
        random = len(kinds) == 2 and bool(kinds & {"random", "distribution"})
        compatible = (random or new.kind == "let") and "event" not in kinds
    return not compatible and (alike or not kinds & {"vector", "matrix"})
