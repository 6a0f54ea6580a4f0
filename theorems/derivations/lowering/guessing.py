"""What a step's notation shows of its names: which are integers, random, vectors or matrices."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations, islice

from theorems.derivations.lowering.calculus import DERIVATIVES
from theorems.derivations.lowering.probability import Lowering
from theorems.derivations.lowering.scope import Key, Typing
from theorems.derivations.lowering.tensors import is_placeholder
from theorems.derivations.parsing.tree import Declared, Expression, Usage, WrittenStep
from theorems.expressions.walk import subterms
from theorems.kernel.terms import Apply, Element, Number, Symbol, Term

COUNTS = frozenset("ijklmnKMN")
MAX_SHAPES = 60  # guesses at the vectors and matrices of one step
_VECTORS = re.compile(r"[xyzuvwabegrpq]|beta|theta|mu|(var)?epsilon|phi|xi")
_MATRICES = re.compile(r"[A-JL-MO-SU-Z]|Sigma|Lambda|Phi|Omega|Gamma|Psi|Theta")
_CONSTANTS = re.compile(r"[a-dfhkmnpqstw]|alpha|beta|gamma|lambda|mu|sigma|theta|eta|rho|tau|pi")
_OF_TENSORS = ("transpose", "norm", "frobenius", "dot", "trace", "inverse", "diag", "hadamard")


def typing(step: WrittenStep, draft: Lowering, *, lenient: bool) -> tuple[Typing, list[str]]:
    """From what a first lowering came across. With it, each part that is a guess, in words."""
    assert step.relation
    declared, ranks, guesses = draft.declared, draft.typing.ranks, list[str]()
    spellings = step.usage.spellings if step.usage else {}

    def guess(names: Sequence[str], one: str, several: str) -> None:
        if listed := ", ".join(dict.fromkeys(spellings.get(name, name) for name in names)):
            guesses.append(f"{listed} are {several}" if ", " in listed else f"{listed} is {one}")

    facts = declared.of("assume")
    whole = integers(draft.positions, declared.integers, [each.parts[0] for each in facts])
    if lenient and step.usage:
        counts = {name for name, k in draft.uses if not k} & _counts(step.relation, step.usage)
        guess(sorted(counts - whole), "an integer", "integers")
        whole |= counts
    conditioning = frozenset().union(*draft.conditioning)
    random = {*declared.random, *conditioning}
    averaged = {key for key, outcomes in draft.uses.items() if any(outcomes)}
    if not any(each.stated for each in declared.of("random", "iid", "independent")):
        random |= _random(draft.uses, whole | draft.events)
        plain = {p.text for d in facts if d.stated for p in d.parts[0].parts if p.is_variable}
        constants = {name for name, _ in averaged} - random - whole - plain - declared.functions
        guess(sorted(constants), "not random", "not random")
    elif lenient:  # an X, Y or Z in an expectation is random, even if the declarations omit it
        usual = {name for name, k in averaged if k >= 0 and name.split("_")[0] in (*"XYZ",)}
        random |= usual - declared.stated
    guess([name for (name, _), k in ranks.items() if k == 1], "a vector", "vectors")
    guess([name for (name, _), k in ranks.items() if k == 2], "a matrix", "matrices")
    known = random | whole | declared.stated | {name for name, _ in ranks}
    guess(_multiplied_capitals(step.relation, known) if lenient else [], "a number", "numbers")
    return Typing(frozenset(whole), frozenset(random), conditioning, ranks), guesses


def _counts(relation: Expression, usage: Usage) -> set[str]:
    """Indices and limits of the document, and the usual letters in an exponent or a binomial."""
    raised = (p.parts[1].names for p in relation.walk() if p.kind == "power")
    chosen = (p.names for p in relation.walk() if p.calls("binomial"))
    differentiated = {p.parts[-1].text for p in relation.walk() if p.calls(*DERIVATIVES)}
    return usage.indices.union(*(COUNTS & names for names in (*raised, *chosen))) - differentiated


def _multiplied_capitals(relation: Expression, known: set[str]) -> list[str]:
    """They are taken for numbers, but might be matrices, which do not commute."""
    for part in relation.walk():
        names = sorted(n for n in part.names - known if len(n) == 1 and n.isupper())
        if part.kind in ("product", "power") and len(names) > 1:
            return names
    return []


def integers(
    positions: Sequence[Term], known: Collection[str], facts: Sequence[Expression]
) -> set[str]:
    """The names that must be integers for each index and limit to be one; and in an index the
    usual letters for counts, unless an assumption makes a proportion of them."""
    found = set(known)
    proportions = {
        small.text
        for fact in facts
        if fact.text[0] in "<>"
        for small, large in [fact.parts if "<" in fact.text else fact.parts[::-1]]
        if small.kind == "name" and re.fullmatch(r"1|0?\.\d+|1/\d+", str(large))
    }
    forms = [_linear(term) for term in dict.fromkeys(positions)]
    for atom in (atom for form in forms for atom in form if atom is not None):
        names = _names(atom)
        runs = any(map(is_placeholder, names)) and not isinstance(atom, Symbol | Element)
        found |= names - proportions if runs else (names & COUNTS) - proportions
    while True:
        size = len(found)
        for form in forms:
            loose = [a for a in form if a is not None and not _is_whole(a, found)]
            if len(loose) == 1 and all(c.denominator == 1 for c in form.values()):
                alone = (a for a in loose if isinstance(a, Symbol | Element) and abs(form[a]) == 1)
                found.update(map(_stem, alone))
        if len(found) == size:
            return {name for name in found if not is_placeholder(name)}


def _stem(variable: Symbol | Element) -> str:
    return (variable if isinstance(variable, Symbol) else variable.array).name.partition(".")[0]


def _names(term: Term) -> set[str]:
    """Outside the indices of any element, which are positions in their own right."""
    if isinstance(term, Symbol | Element):
        return {_stem(term)}
    if isinstance(term, Apply):
        return {name for arg in term.args for name in _names(arg)}
    return set()


def _is_whole(term: Term, known: Collection[str]) -> bool:
    functions = {part.function for part, _ in subterms(term) if isinstance(part, Apply)}
    polynomial = isinstance(term, Element) or functions <= {"add", "mul"}
    names = _names(term)
    named = bool(names) and all(name in known or is_placeholder(name) for name in names)
    return term.is_integer or (named and polynomial)


def _linear(term: Term, scale: Fraction = Fraction(1)) -> dict[Term | None, Fraction]:
    """As written, with nothing multiplied out. The constant is under None."""
    match term:
        case Number(value):
            return {None: scale * value}
        case Apply("mul", (Number(value), other)):
            return _linear(other, scale * value)
        case Apply("add", args):
            form: dict[Term | None, Fraction] = {}
            for atom, c in (item for arg in args for item in _linear(arg, scale).items()):
                form[atom] = form.get(atom, Fraction(0)) + c
            return form
    return {term: scale}


def _random(uses: Mapping[Key, set[tuple[Term, ...]]], fixed: Collection[str]) -> set[str]:
    """Of the names inside expectations, where none is declared. `fixed` are known not to be."""
    places: dict[str, set[tuple[Term, ...]]] = {}
    called = {name for name, count in uses if count < 0}
    for (name, _), outcomes in uses.items():
        places.setdefault(name, set()).update(outcomes if name not in fixed else ())
    found = set()
    for name, outcomes in places.items():
        stem = name.split("_")[0].rstrip("'")
        estimate = re.search("_(hat|tilde)", name) or re.fullmatch("(var)?epsilon|xi", stem)
        usual = name not in called and re.fullmatch("[DU-Z]", stem)
        only_inside = () not in outcomes and name not in called and not _CONSTANTS.fullmatch(stem)
        if any(outcomes) and (estimate or usual or only_inside):
            found.add(name)
    with_random = {outcome for name in found for outcome in places[name]}
    moments = {outcome for outcomes in places.values() for outcome in outcomes if outcome}
    # An expectation with nothing random in it would be pointless, so its names are random too.
    for name, outcomes in places.items():
        if (
            () not in outcomes
            and outcomes - with_random
            and (name not in "abc" or len(moments) > 1)
        ):
            found.add(name)
    return found


def shapes(
    expressions: Sequence[Expression], declared: Declared, usage: Usage
) -> Iterator[dict[Key, int]]:
    """Guesses at the undeclared vectors and matrices, the likeliest first."""
    parts = [part for each in expressions for part in each.walk()]
    indices = {n for p in parts if p.kind == "element" for i in p.parts for n in i.names}
    indices |= {n for p in parts if p.kind == "tuple" for n in p.names}
    fixed = declared.tensors | declared.defined | declared.integers | declared.events | indices
    uses = ((p.text, len(p.parts)) for p in parts if p.is_variable and p.text not in fixed)
    keys = [*dict.fromkeys(uses)]
    operands = [a for p in parts if p.calls(*_OF_TENSORS) for a in p.parts]
    operands += [p.parts[1] for p in parts if p.calls("grad")]
    for let in declared.of("let"):  # an argument is a vector if the body picks its entries
        picked = {p.text for p in let.parts[1].walk() if p.kind == "element"}
        for k in (k for k, p in enumerate(let.head.parts) if p.text in picked):
            args = (p.parts[k] for p in parts if p.calls(let.head.text) and len(p.parts) > k)
            operands += (arg for arg in args if arg != let.head.parts[k])
    sure = {(a.text, len(a.parts)) for a in operands if a.is_variable}
    marked = {key for key in keys if re.search("_(bold|vec)", key[0])}
    stated = any(each.stated for each in declared.of("vector", "matrix"))
    suggested = operands or marked or {name for name, _ in keys} & usage.tensors
    if stated or not suggested:
        yield {}
    if not (suggested or declared.tensors):
        return

    def rank(key: Key) -> int:
        return 2 if re.match("[A-Z]", key[0]) and not (key[1] and key[0][0] in "XYZ") else 1

    def likely(key: Key) -> bool:
        name, count = key
        stem = name.split("_")[0]
        if key in sure or key in marked:
            return True
        if count:
            return count == 1 and (name, 0) not in keys and (stem == "x" or name in usage.tensors)
        usual = _VECTORS.fullmatch(stem) or _MATRICES.fullmatch(stem)
        return name in usage.tensors or bool(usual and name not in declared.numbers)

    start = {key for key in keys if likely(key)}
    open_ = [key for key in keys if key not in sure]
    changes = (set(some) for count in range(4) for some in combinations(open_, count))
    for change in islice(changes, MAX_SHAPES):
        yield {key: rank(key) for key in keys if key in start ^ change}
    for key in (key for key in keys if key in start and rank(key) == 2):  # as in X beta + Y
        yield {each: 1 if each == key else rank(each) for each in keys if each in start}
