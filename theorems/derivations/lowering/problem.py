"""A step and the declarations that bear on it, as a goal and assumptions in the kernel's terms."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from theorems.derivations.limits import MAX_DEPTH, NotUnderstood
from theorems.derivations.lowering import guessing, open_sums, relevance
from theorems.derivations.lowering.calculus import DERIVATIVES
from theorems.derivations.lowering.independence import declared_independence
from theorems.derivations.lowering.matrices import everywhere
from theorems.derivations.lowering.probability import ACTUAL, CHANCE, FINER, OUTCOMES, Lowering
from theorems.derivations.lowering.scope import Misshapen, Scope, Typing
from theorems.derivations.lowering.tensors import COLUMN, ROW, Mismatch, Tensor
from theorems.derivations.parsing.tree import (
    Caveat,
    Declaration,
    Declared,
    Expression,
    WrittenStep,
    quoted,
)
from theorems.expressions.encodings import PI, PI_BOUNDS
from theorems.expressions.printing import quantifiers
from theorems.expressions.walk import for_all, subterms
from theorems.kernel.normal import normal
from theorems.kernel.polynomial import Refusal
from theorems.kernel.propositions import ForAll, Proposition
from theorems.kernel.rules import Theorem
from theorems.kernel.terms import (
    Apply,
    Array,
    Element,
    Product,
    Relation,
    Sum,
    Symbol,
    Term,
    Variable,
    fresh,
    lift,
)

_ENTRY: dict[Variable, Term] = {
    ROW: Symbol("row()", integer=True),
    COLUMN: Symbol("column()", integer=True),
}


@dataclass(frozen=True)
class Problem:
    goal: Relation
    assumptions: tuple[Proposition, ...]
    consequences: tuple[Proposition, ...] = ()  # of the assumptions; only the prover is told
    borrowed: Mapping[Proposition, Declaration] = field(default_factory=dict)  # from the prose
    caveats: tuple[Caveat, ...] = ()
    lemmas: tuple[Theorem, ...] = ()  # that the goal's sides are the step's, given independence
    lets: Mapping[str, Term] = field(default_factory=dict)
    events: frozenset[str] = frozenset()
    random: frozenset[str] = frozenset()
    uncaptured: tuple[tuple[str, str], ...] = ()  # a let, and an index that it does not take
    size: int = 0  # parts lowered

    @property
    def variables(self) -> list[Variable]:
        free = {v for each in (self.goal, *self.assumptions) for v in each.free}
        return sorted(free, key=lambda v: v.name)


def is_internal(variable: Variable) -> bool:
    """Whether the lowering made it up, as it does length(w) and |Ω|."""
    return variable.name[-1] in ")|"


def lowered(step: WrittenStep, *, lenient: bool = False) -> Problem:
    """Raises `NotUnderstood`. With `lenient`, a name that counts elsewhere is an integer."""
    try:
        step = relevance.with_families_apart(step) if step.usage else step
        try:
            return _ProblemBuilder(step, lenient).problem()
        except Misshapen:  # a name that the prose made a matrix may have been reused since
            kept = [d for d in step.declarations if d.stated or d.kind not in ("vector", "matrix")]
            if len(kept) == len(step.declarations):
                raise
            return _ProblemBuilder(replace(step, declarations=(*kept,)), lenient).problem()
    except Mismatch as error:
        raise NotUnderstood(step.place.line, str(error)) from None
    except (Refusal, RecursionError):
        raise NotUnderstood(step.place.line, "it is too large") from None


class _ProblemBuilder:
    def __init__(self, step: WrittenStep, lenient: bool) -> None:
        assert step.relation
        self.step, self.relation, self.lenient = step, step.relation, lenient
        self.document = step.usage is not None
        self.declared = Declared(relevance.bearing_on(step) if self.document else step.declarations)
        self.facts = self.declared.of("assume")
        self.caveats = [*step.caveats]
        self.caveats += (c for d in self.declared.all if d.kind != "let" for c in d.caveats)

    def problem(self) -> Problem:
        typing, guesses = guessing.typing(self.step, self._draft(), lenient=self.lenient)
        self.caveats += (Caveat("guess", each) for each in guesses)
        terms = Lowering(self.declared, typing, document=self.document)
        for declaration in self.declared.of("invertible"):
            terms.inverse(declaration.parts[0], Scope(declaration.place.line))
        invertible = {*terms.inverses}
        goal, ranges = self._goal(terms)
        of_goal = {*terms.implied}
        stated = self._assumptions(terms)
        self.caveats += (
            Caveat("guess", f"{written} is invertible")
            for key, (_, written) in terms.inverses.items()
            if key not in invertible
        )
        rules = declared_independence(terms, [p for p, _ in stated if isinstance(p, Relation)])
        open_sums.tie(terms, [goal, *(each for each, _ in stated)])
        sizes = terms.unstated
        goal = goal.replace(sizes)
        free = goal.free.union(*(each.free for each in ranges))
        assumed = {
            self._generalised(terms, each.replace(sizes), origin, free, stated): origin
            for each, origin in stated
        }
        # That x[i + 1] exists says nothing of the size of x, where i stands for every index.
        running = {each.index for fact in assumed for each in quantifiers(fact)[1]}
        running -= {v for fact in assumed for v in fact.free}
        notated = [each for each in terms.implied if each in of_goal or not each.free & running]
        for each, origin in [*assumed.items()] if self.document else ():
            assumed |= dict.fromkeys(self._at_other_points(each, goal), origin)
        implied = [each.replace(sizes) for each in (*ranges, *notated)]
        space = terms.space([goal, *assumed])
        used = {v for each in (goal, *assumed, *implied) for v in each.free}
        implied += (size >= 1 for size in sizes if size in used and isinstance(size, Symbol))
        implied += self._about_pi(goal)
        lemmas: list[Theorem] = []
        if rules and CHANCE in goal.free:
            rewritten, lemmas = rules.rewritten(goal)
            assert isinstance(rewritten, Relation)
            goal, assumed = rewritten, {rules.rewritten(p)[0]: d for p, d in assumed.items()}
            if rules.entangled or ACTUAL[0] in goal.free:
                self.caveats.append(Caveat("doubt", "independence could not be used in full"))
        self._check_distributions(goal)
        return Problem(
            goal,
            tuple(dict.fromkeys([*space, *assumed, *implied])),
            tuple(each.replace(sizes) for each in terms.consequences),
            {each: origin for each, origin in assumed.items() if not origin.stated},
            tuple(dict.fromkeys([*self.caveats, *terms.caveats])),
            tuple(lemmas),
            terms.written_out,
            frozenset(terms.events),
            typing.random | {name.removesuffix(".0") for name in typing.random},
            tuple(terms.uncaptured),
            terms.meter.parts,
        )

    def _draft(self) -> Lowering:
        """A first lowering, under the likeliest shapes that fit. It notes how names are used."""
        declared, step = self.declared, self.step
        bodies = [each.parts[1] for each in declared.of("let")]
        written = [self.relation, *step.earlier, *bodies, *(d.parts[0] for d in self.facts)]
        failures = []
        for ranks in guessing.shapes(written, declared, step.usage) if step.usage else [{}]:
            typing = Typing(declared.integers, ranks=ranks)
            draft = Lowering(declared, typing, document=self.document)
            try:
                self._goal(draft)
                self._assumptions(draft)
                for side in step.earlier:  # the start of the chain shows what its names are, too
                    with suppress(NotUnderstood):
                        draft.value(side, Scope(side.line))
                return draft
            except Misshapen as error:
                failures.append(error)
        raise failures[0]

    def _sides(self, terms: Lowering, written: Expression, scope: Scope) -> tuple[Tensor, Term]:
        left, right = (terms.value(side, scope) for side in written.parts)
        if any(part.calls(*DERIVATIVES) for part in written.walk()):  # a row or a column, by taste
            left, right = left.upright, right.upright
        try:
            shape = terms.alike(left, right)
        except Mismatch as error:
            raise Misshapen(written.line, f"between the two sides, {error}") from None
        if shape.rank and written.text != "=":
            raise Misshapen(written.line, f"{written.text} is not understood of {shape.noun}")
        return replace(shape, entry=left.entry), right.entry

    def _goal(self, terms: Lowering) -> tuple[Relation, list[Proposition]]:
        """Two matrices are equal if they are so at an arbitrary entry."""
        left, right = self._sides(terms, self.relation, Scope(self.step.place.line))
        ranges: list[Proposition] = []
        for index, size in zip(_ENTRY.values(), (left.rows, left.columns), strict=True):
            ranges += [] if size is None else [index >= 1, index <= size]
        return Relation(left.entry, self.relation.text, right).replace(_ENTRY), ranges

    def _assumptions(self, terms: Lowering) -> list[tuple[Proposition, Declaration]]:
        found = []
        for each in [*self.facts]:
            try:
                found.append((self._assumption(terms, each), each))
            except NotUnderstood as error:
                if not self.document or (each.stated and isinstance(error, Misshapen)):
                    raise
                if not isinstance(error, Misshapen):
                    self.facts.remove(each)
                terms.caveat("doubt", f"the assumption at {each.place} is unread: {error.problem}")
                self.caveats += list(terms.caveats)[-1:] if each not in self.facts else []
        return found

    def _assumption(self, terms: Lowering, stated: Declaration) -> Proposition:
        scope = Scope(stated.place.line)
        binders: list[tuple[Symbol, Term | None, Term | None]] = []
        for each in stated.ranges:
            index = terms.placeholder(each.index)
            lower, upper = [terms.position(end, scope) for end in each.limits or ()] or (None, None)
            binders.append((index, lower, upper))
            scope = replace(scope.binding(each.index, index), depth=scope.depth + 2)
        left, right = self._sides(terms, stated.parts[0], scope)
        claim = everywhere(left, stated.parts[0].text, right)
        terms.check_inverses(claim, ACTUAL, scope.line)
        outcomes = zip(ACTUAL, (OUTCOMES, FINER), strict=True)
        binders += ((outcome, lift(1), n) for outcome, n in outcomes if outcome in claim.free)
        for index, lower, upper in reversed(binders):
            name = "ω" if index in ACTUAL else index.name.split()[0]
            letter = fresh(name, ForAll(claim, index, lower, upper).free)
            claim = ForAll(claim.replace({index: letter}), letter, lower, upper)
        return claim

    def _generalised(
        self,
        terms: Lowering,
        assumption: Proposition,
        origin: Declaration,
        fixed: frozenset[Variable],
        stated: Sequence[tuple[Proposition, Declaration]],
    ) -> Proposition:
        """`w[i] >= 0` is about every i. In a plain file, not if anything fixes i.

        A condition beside a step is about that step's i. If the step has none, it is a guess that
        it is about every i.
        """
        loose = _in_indices(assumption)
        pinned = {v for each, _ in stated if loose for v in each.free - _in_indices(each)}
        if self.document:
            summed = {p.parts[0].text for p in self.relation.walk() if p.kind == "tuple"}
            one = {v for v in pinned if v.name not in summed and CHANCE not in assumption.free}
            loose = {v for v in loose - one if v.name in (*"ijklt", "ell")}
            if origin.local and (loose := loose - fixed):
                indices = ", ".join(sorted(v.name for v in loose))
                guess = f"{origin.parts[0]} holds for every {indices}"
                self.caveats.append(Caveat("guess", guess))
        else:
            loose -= fixed | pinned
        if len(loose) > MAX_DEPTH:
            problem = f"an assumption may have at most {MAX_DEPTH} indices"
            raise NotUnderstood(origin.place.line, problem)
        terms.check_inverses(assumption, loose, origin.place.line)
        for index in sorted(loose, key=lambda v: v.name, reverse=True):
            assumption = ForAll(assumption, index, None, None)
        return assumption

    def _at_other_points(self, fact: Proposition, goal: Relation) -> Iterator[Proposition]:
        """`f(x) >= 0` is about every x, if the step has no x of its own. It may be so even then."""
        for pattern, _ in subterms(fact):
            if not (isinstance(pattern, Element) and pattern.array.real_arguments):
                continue
            names = [each for each in pattern.indices if isinstance(each, Symbol)]
            points = [each for each in _applications(goal, pattern.array) if each[0] != pattern]
            slopes = (f"{pattern.array.name}'", f"{pattern.array.name},")
            sloped = any(v.name.startswith(slopes) for v in goal.free)
            if not (points or sloped) or not any(not each.integer for each in names):
                continue
            doubt = f"what is assumed of {pattern.array.name} may be meant of every argument"
            self.caveats.append(Caveat("doubt", doubt))
            if len({*names}) < len(pattern.indices) or not goal.free.isdisjoint(names):
                continue
            for point, binders in points if not any(each.integer for each in names) else ():
                if all(binder.index not in fact.free for binder in binders):
                    instance = fact.replace(dict(zip(names, point.indices, strict=True)))
                    yield for_all(instance, binders)

    def _about_pi(self, goal: Relation) -> Iterator[Relation]:
        """In a document, π is the circle's if it is doubled or under a root. Else it is a name."""
        if not self.document or PI not in goal.free or PI.name in self.declared.stated:
            return
        parts = [part for part, _ in subterms(goal) if isinstance(part, Apply) and PI in part.args]
        circular = any(part.function == "sqrt" or part.args[0] == lift(2) for part in parts)
        proportion = any(part.function == "add" or part.args[0] == lift(-1) for part in parts)
        if goal.free == {PI} and not circular:
            self.caveats.append(Caveat("doubt", r"\pi may be a name, or the circle's number"))
        elif circular and not proportion:
            yield from PI_BOUNDS

    def _check_distributions(self, goal: Relation) -> None:
        """Only the mean and the variance are assumed, so a witness must rest on nothing more."""
        for each in self.declared.of("distribution"):
            name = each.head.text
            if any(v.name == name for v in goal.free) and not _quadratic(goal.gap, name):
                doubt = f"only two moments of {quoted(each.parts[1])} are known here"
                self.caveats.append(Caveat("doubt", doubt))


def _applications(
    part: Term | Relation, function: Array, around: tuple[Sum | Product, ...] = ()
) -> Iterator[tuple[Element, tuple[Sum | Product, ...]]]:
    """Each with the sums and products that it stands in."""
    match part:
        case Relation(left, _, right):
            yield from _applications(left + right, function)
        case Sum(body) | Product(body):
            yield from _applications(body, function, (*around, part))
        case Apply(_, args) | Element(_, args):
            if isinstance(part, Element) and part.array == function:
                yield part, around
            for arg in args:
                yield from _applications(arg, function, around)


def _quadratic(term: Term, name: str) -> bool:
    """Whether the variable occurs only in expectations, and there at most squared."""
    for atom in normal(term).atoms:
        for part, _ in subterms(atom):
            if isinstance(part, Apply) and CHANCE not in part.free and part.function != "mul":
                low = part.function == "pow" and part.args[1] == lift(2)
                if any(v.name == name for v in part.free) and not low:
                    return False
    return ACTUAL[0] not in term.free


def _in_indices(proposition: Proposition) -> set[Symbol]:
    elements = ((t, b) for t, b in subterms(proposition) if isinstance(t, Element))
    return {
        v
        for element, bound in elements
        if not element.array.real_arguments
        for index in element.indices
        for v in index.free - bound
        if isinstance(v, Symbol) and v.integer and "(" not in v.name
    }
