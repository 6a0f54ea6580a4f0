"""A step and the declarations that bear on it, as a goal and assumptions in the kernel's terms."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from theorems.derivations.limits import MAX_DEPTH, NotUnderstood
from theorems.derivations.lowering import guessing
from theorems.derivations.lowering.calculus import DERIVATIVES
from theorems.derivations.lowering.independence import Family, Independence
from theorems.derivations.lowering.matrices import ARITIES, everywhere
from theorems.derivations.lowering.probability import ACTUAL, CHANCE, FINER, OUTCOMES, Probability
from theorems.derivations.lowering.tensors import COLUMN, ROW, Mismatch, Tensor
from theorems.derivations.lowering.terms import SPELLINGS, Misshapen, Scope, Typing, quoted
from theorems.derivations.parsing.tree import (
    BINDERS,
    MOMENTS,
    Caveat,
    Declaration,
    Declared,
    Expression,
    WrittenStep,
    named,
    numeral,
)
from theorems.expressions.encodings import PI, PI_BOUNDS
from theorems.expressions.printing import quantifiers
from theorems.expressions.walk import subterms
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
from theorems.proving.context import Context

_ENTRY: dict[Variable, Term] = {
    ROW: Symbol("row()", integer=True),
    COLUMN: Symbol("column()", integer=True),
}
_BUILT_IN = frozenset([*SPELLINGS, *MOMENTS, *ARITIES, *BINDERS])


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
    size: int = 0

    @property
    def variables(self) -> list[Variable]:
        free = {v for each in (self.goal, *self.assumptions) for v in each.free}
        return sorted(free, key=lambda v: v.name)


def lowered(step: WrittenStep, *, lenient: bool = False) -> Problem:
    """Raises `NotUnderstood`. With `lenient`, a name that counts elsewhere is an integer."""
    try:
        step = _with_families_apart(step) if step.usage else step
        try:
            return _Lowering(step, lenient).problem()
        except Misshapen:  # a name that the prose made a matrix may have been reused since
            kept = [d for d in step.declarations if d.stated or d.kind not in ("vector", "matrix")]
            if len(kept) == len(step.declarations):
                raise
            return _Lowering(replace(step, declarations=(*kept,)), lenient).problem()
    except Mismatch as error:
        raise NotUnderstood(step.place.line, str(error)) from None
    except (Refusal, RecursionError):
        raise NotUnderstood(step.place.line, "it is too large") from None


def _with_families_apart(step: WrittenStep) -> WrittenStep:
    """X may stand for all the X_i. If it is a random number beside them, one gets a new name."""
    assert step.relation
    declared = Declared(step.declarations)
    heads = [
        head
        for each in declared.of("random", "iid", "independent", "distribution")
        for head in (each.parts if each.kind in ("iid", "independent") else [each.head])
    ]
    parts = [*step.relation.walk()]
    given = [p for part in parts if part.calls("Given") for p in part.parts[1].walk()]
    numbers = [p for p in parts if not any(p is each for each in given)]

    def in_both_forms(uses: Sequence[Expression]) -> set[str]:
        return {p.text for p in uses if p.kind == "name"} & {
            p.text for p in uses if p.kind == "element"
        }

    random = declared.random | {each.text for each in given}
    apart = (in_both_forms(heads) | in_both_forms(numbers)) & random
    if not (apart := apart - declared.tensors - declared.defined - declared.integers):
        return step
    families = {head.text for head in heads if head.kind == "element"}

    def renamed(part: Expression) -> Expression:
        new = part.text in apart and part.kind == ("name" if part.text in families else "element")
        text = f"{part.text}.0" if new else part.text
        return replace(part, text=text, parts=tuple(map(renamed, part.parts)))

    declarations = [replace(d, parts=tuple(map(renamed, d.parts))) for d in step.declarations]
    for name in sorted(apart):
        both = named(name), named(f"{name}.0")
        declarations += (Declaration("random", step.place, (n,), stated=False) for n in both)
    return replace(
        step,
        relation=renamed(step.relation),
        earlier=tuple(map(renamed, step.earlier)),
        declarations=(*declarations,),
    )


def _bearing(step: WrittenStep) -> list[Declaration]:
    """Those that are linked to the step by their names."""
    assert step.relation
    names = {part.text for side in (step.relation, *step.earlier) for part in side.walk()}
    lets = {each.head.text: each for each in step.declarations if each.kind == "let"}
    subjects = [_subjects(each, lets) for each in step.declarations]
    found: set[int] = set()
    while True:
        size = len(found)
        for k, each in enumerate(step.declarations):
            if k not in found and (each.kind == "use" or not names.isdisjoint(subjects[k])):
                found.add(k)
                names |= each.names
        names |= {name.rstrip("'") for name in names}
        if len(found) == size:
            return [step.declarations[k] for k in sorted(found)]


def _subjects(declaration: Declaration, lets: Mapping[str, Declaration]) -> set[str]:
    if declaration.kind in ("let", "vector", "matrix", "distribution"):
        return {declaration.head.text}
    parts = [part for each in declaration.parts for part in each.walk()]
    names = {p.text for p in parts if p.is_variable or (p.kind == "call" and len(p.text) < 3)}
    names |= {p.text for p in parts if p.kind == "call" and "_" in p.text}
    indices = {n for p in parts if p.kind in ("element", "tuple") for i in p.parts for n in i.names}
    found = names - indices or names
    waiting = [*declaration.names & lets.keys()]
    while waiting:  # what is assumed of a let is assumed of the names in it
        inner = lets[waiting.pop()].names - found - _BUILT_IN
        found |= inner
        waiting += inner & lets.keys()
    return found or {"", *declaration.names}


class _Lowering:
    def __init__(self, step: WrittenStep, lenient: bool) -> None:
        assert step.relation
        self.step, self.relation, self.lenient = step, step.relation, lenient
        self.document = step.usage is not None
        self.declared = Declared(_bearing(step) if self.document else step.declarations)
        self.facts = self.declared.of("assume")
        self.caveats = [*step.caveats]
        self.caveats += (c for d in self.declared.all if d.kind != "let" for c in d.caveats)

    def problem(self) -> Problem:
        terms = Probability(self.declared, typing := self._typing(), document=self.document)
        invertible = self._invertible(terms)
        goal, ranges = self._goal(terms)
        of_goal = {*terms.implied}
        stated = self._assumptions(terms)
        self.caveats += (
            Caveat("guess", f"{written} is invertible")
            for key, (_, written) in terms.inverses.items()
            if key not in invertible
        )
        rules = self._independence(terms, [p for p, _ in stated if isinstance(p, Relation)])
        terms.tie_open_sums([goal, *(each for each, _ in stated)])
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
            terms.work,
        )

    # What the names are

    def _typing(self) -> Typing:
        declared = self.declared
        ranks, draft = self._shapes()
        known = declared.integers
        facts = [each.parts[0] for each in self.facts]
        integers = guessing.integers(draft.positions, known, facts)
        if self.lenient:
            integers |= self._likely_integers(draft, integers)
        random = set(declared.random).union(*draft.conditioning)
        if any(each.stated for each in declared.of("random", "iid", "independent")):
            # The author has not said so, but nobody calls a constant Y, or Y_2.
            inside = {
                name for (name, k), outcomes in draft.uses.items() if any(outcomes) and k >= 0
            }
            usual = {name for name in inside if name.split("_")[0] in (*"XYZ",)}
            random |= usual - declared.stated if self.lenient else set()
        else:
            random |= guessing.random(draft.uses, integers | draft.events)
            inside = {name for (name, _), outcomes in draft.uses.items() if any(outcomes)}
            plain = {
                p.text for d in self.facts if d.stated for p in d.parts[0].parts if p.is_variable
            }
            if constants := sorted(inside - random - integers - plain - declared.functions):
                self._guess(constants, "is not random", "are not random")
        for rank, one, several in ((1, "a vector", "vectors"), (2, "a matrix", "matrices")):
            if names := [name for (name, _), k in ranks.items() if k == rank]:
                self._guess(names, f"is {one}", f"are {several}")
        if self.lenient and (scalars := self._commuted(ranks, random | integers)):
            self._guess(scalars, "is a number", "are numbers")
        conditioning = frozenset().union(*draft.conditioning)
        return Typing(frozenset(integers), frozenset(random), conditioning, ranks)

    def _guess(self, names: Sequence[str], one: str, several: str) -> None:
        spellings = self.step.usage.spellings if self.step.usage else {}
        listed = ", ".join(dict.fromkeys(spellings.get(name, name) for name in names))
        self.caveats.append(Caveat("guess", f"{listed} {several if ', ' in listed else one}"))

    def _shapes(self) -> tuple[Mapping[tuple[str, int], int], Probability]:
        """The first guess under which the step can be read, and what that reading came across."""
        declared, step = self.declared, self.step
        bodies = [each.parts[1] for each in declared.of("let")]
        written = [self.relation, *step.earlier, *bodies, *(d.parts[0] for d in self.facts)]
        failures = []
        for ranks in guessing.shapes(written, declared, step.usage) if step.usage else [{}]:
            draft = Probability(
                declared, Typing(declared.integers, ranks=ranks), document=self.document
            )
            try:
                self._goal(draft)
                self._assumptions(draft)
                self._earlier(draft)
                return ranks, draft
            except Misshapen as error:
                failures.append(error)
        raise failures[0]

    def _earlier(self, draft: Probability) -> None:
        """The start of the chain shows what its names are, too."""
        for side in self.step.earlier:
            try:
                draft.value(side, Scope(side.line))
            except NotUnderstood:
                continue

    def _likely_integers(self, draft: Probability, known: set[str]) -> set[str]:
        assert self.step.usage
        raised = (p.parts[1].names for p in self.relation.walk() if p.kind == "power")
        chosen = (p.names for p in self.relation.walk() if p.calls("binomial"))
        counts = self.step.usage.indices.union(*(guessing.COUNTS & n for n in (*raised, *chosen)))
        moved = {p.parts[-1].text for p in self.relation.walk() if p.calls(*DERIVATIVES)}
        found = {name for name, count in draft.uses if not count and name in counts} - known - moved
        if found:
            self._guess(sorted(found), "is an integer", "are integers")
        return found

    def _commuted(self, ranks: Mapping[tuple[str, int], int], known: set[str]) -> list[str]:
        """Undeclared capitals that are multiplied together. They might be matrices."""
        known = known | self.declared.stated | {name for name, _ in ranks}
        for part in self.relation.walk():
            names = sorted(n for n in part.names - known if len(n) == 1 and n.isupper())
            if part.kind in ("product", "power") and len(names) > 1:
                return names
        return []

    # The goal and the assumptions

    def _sides(self, terms: Probability, written: Expression, scope: Scope) -> tuple[Tensor, Term]:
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

    def _goal(self, terms: Probability) -> tuple[Relation, list[Proposition]]:
        """Two matrices are equal if they are so at an arbitrary entry."""
        left, right = self._sides(terms, self.relation, Scope(self.step.place.line))
        ranges: list[Proposition] = []
        for index, size in zip(_ENTRY.values(), (left.rows, left.columns), strict=True):
            ranges += [] if size is None else [index >= 1, index <= size]
        return Relation(left.entry, self.relation.text, right).replace(_ENTRY), ranges

    def _assumptions(self, terms: Probability) -> list[tuple[Proposition, Declaration]]:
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

    def _assumption(self, terms: Probability, stated: Declaration) -> Proposition:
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
        binders += (
            (a, lift(1), n)
            for a, n in zip(ACTUAL, (OUTCOMES, FINER), strict=True)
            if a in claim.free
        )
        for index, lower, upper in reversed(binders):
            name = "ω" if index in ACTUAL else index.name.split()[0]
            letter = fresh(name, ForAll(claim, index, lower, upper).free)
            claim = ForAll(claim.replace({index: letter}), letter, lower, upper)
        return claim

    def _generalised(
        self,
        terms: Probability,
        assumption: Proposition,
        origin: Declaration,
        fixed: frozenset[Variable],
        stated: Sequence[tuple[Proposition, Declaration]],
    ) -> Proposition:
        """`w[i] >= 0` is about every i. In a plain file, not if anything fixes i.

        What is said for one step is about that step's own i. If it has none, every i is a guess.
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
            raise NotUnderstood(
                origin.place.line, f"an assumption may have at most {MAX_DEPTH} indices"
            )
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
                instance = fact.replace(dict(zip(names, point.indices, strict=True)))
                for binder in reversed(binders):
                    instance = ForAll(instance, binder.index, binder.lower, binder.upper)
                if all(binder.index not in fact.free for binder in binders):
                    yield instance

    def _invertible(self, terms: Probability) -> set[object]:
        for each in self.declared.of("invertible"):
            terms.inverse(each.parts[0], Scope(each.place.line))
        return set(terms.inverses)

    def _independence(self, terms: Probability, facts: Sequence[Relation]) -> Independence | None:
        stated = self.declared.of("iid", "independent")
        if stated and terms.typing.conditioning:
            self.caveats.append(Caveat("doubt", "independence is not used under a condition"))
        if not stated or terms.typing.conditioning:
            return None
        context = Context().assuming(*(each for each in facts if all(v.integer for v in each.free)))
        rules = Independence(terms.typing.random, [], {}, {}, context)
        for each in stated:
            names = [*dict.fromkeys(part.text for part in each.parts)]
            members = {part.text for part in each.parts if part.kind == "element"}
            ends = next((r.limits for r in each.ranges if r.limits), None) or _neighbours(each)
            indices = [index for part in each.parts for index in part.parts]
            if not ends and not all(i.kind == "name" and i.text not in "mnMNT" for i in indices):
                doubt = f"the independence of single members, at {each.place}, is not used"
                self.caveats.append(Caveat("doubt", doubt))
                continue
            if any(len(part.parts) > 1 for part in each.parts):
                self.caveats.append(Caveat("doubt", "independence is used of one index only"))
            if len(names) > 1 and (each.kind == "independent" or not members):
                rules.groups.append(frozenset(names))
                rules.copies |= dict.fromkeys(names[1:] if each.kind == "iid" else (), names[0])
                continue
            scope = Scope(each.place.line)
            limits = ends and (terms.position(ends[0], scope), terms.position(ends[1], scope))
            for name in members or names:
                if each.kind == "iid" or name not in rules.families:
                    rules.families[name] = Family(each.kind == "iid", limits)
        return rules

    def _about_pi(self, goal: Relation) -> Iterator[Relation]:
        """In a document, π is the circle's if it is doubled or under a root. Else it is a name."""
        if not self.document or PI not in goal.free or PI.name in self.declared.stated:
            return
        parts = [part for part, _ in subterms(goal) if isinstance(part, Apply) and PI in part.args]
        circular = any(part.function == "sqrt" or part.args[0] == lift(2) for part in parts)
        if goal.free == {PI} and not circular:
            self.caveats.append(Caveat("doubt", r"\pi may be a name, or the circle's number"))
        elif circular and not any(
            part.function == "add" or part.args[0] == lift(-1) for part in parts
        ):
            yield from PI_BOUNDS

    def _check_distributions(self, goal: Relation) -> None:
        """Only two moments of a distribution are taken, so a witness must rest on no others."""
        for each in self.declared.of("distribution"):
            name = each.head.text
            if any(v.name == name for v in goal.free) and not _quadratic(goal.gap, name):
                doubt = f"only two moments of {quoted(each.parts[1])} are known here"
                self.caveats.append(Caveat("doubt", doubt))


def _neighbours(declaration: Declaration) -> tuple[Expression, Expression] | None:
    """The first and the last index, if it lists members such as X[1], X[2], X[3]."""
    indices = [part.parts[0] for part in declaration.parts if len(part.parts) == 1]
    if len({part.text for part in declaration.parts}) > 1 or not indices:
        return None
    first = int(indices[0].text) if indices[0].text.isdigit() else 0
    counted = [numeral(first + k) for k in range(len(declaration.parts))]
    return (indices[0], indices[-1]) if indices == counted else None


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
