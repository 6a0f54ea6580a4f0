"""Rewriting, under sums too: by the known equations, and by what the facts settle."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from theorems.expressions.walk import denominators, subterms
from theorems.kernel import rules
from theorems.kernel.normal import normal
from theorems.kernel.polynomial import UNIT, Monomial, Polynomial, monomial_term, order, single
from theorems.kernel.propositions import ForAll, equal, unequal
from theorems.kernel.rules import Theorem
from theorems.kernel.terms import Apply, Element, Product, Sum, Symbol, Term, apply
from theorems.proving.context import Context, is_equation, remembered
from theorems.proving.derived import (
    discharged,
    law,
    multiplied,
    opened,
    relation,
    restated,
    summed,
    transitive,
)
from theorems.proving.effort import spend
from theorems.proving.functions import evaluations
from theorems.proving.instances import in_range, instances
from theorems.proving.signs import quick

MAX_ROUNDS = 40  # equations may rewrite for ever


@dataclass(frozen=True)
class Rule:
    """An equation read as: replace this monomial by the rest."""

    lead: Monomial
    theorem: Theorem


@remembered
def simplified(context: Context, term: Term) -> Theorem:
    """term = a simpler term, which is in normal form."""
    proof = restated(equal(term, normal(term).term))
    for _ in range(MAX_ROUNDS):
        current = normal(relation(proof).right)
        spend(len(current) // 4)
        step = _by_equations(context, current) or _by_atoms(context, current)
        if step is None:
            break
        proof = restated(equal(term, normal(relation(step).right).term), proof, step)
    return proof


def _changed(equation: Theorem) -> bool:
    return bool(normal(relation(equation).gap))


# Equations


def _by_equations(context: Context, polynomial: Polynomial) -> Theorem | None:
    for rule in _rules_for(context, polynomial):
        lead, gap = Counter(dict(rule.lead)), normal(relation(rule.theorem).gap)
        if not gap[rule.lead]:  # solving for it gave an equation that says nothing
            continue
        multiple = Polynomial(
            (frozenset((Counter(dict(monomial)) - lead).items()), c / gap[rule.lead])
            for monomial, c in polynomial
            if lead <= Counter(dict(monomial))
        )
        if multiple:
            goal = equal(polynomial.term, (polynomial - multiple * gap).term)
            return rules.combine(goal, [(multiple.term, rule.theorem)])
    return None


def _rules_for(context: Context, polynomial: Polynomial) -> Iterator[Rule]:
    yield from _ground_rules(context)
    for theorem in instances(context, polynomial.term):
        rule = _rule(unquantified(context), theorem) if is_equation(theorem.conclusion) else None
        if rule and not _is_endless_recurrence(rule):
            yield rule
    for monomial, _ in polynomial:
        for atom, exponent in sorted(monomial, key=lambda factor: order(factor[0])):
            yield from _identities(context, atom, exponent, monomial)


def _is_endless_recurrence(rule: Rule) -> bool:
    """A recurrence would rewrite w[t] to w[t - 1], and so on for ever. So w[t - 2] is left."""
    rest = [atom for atom in normal(relation(rule.theorem).gap).atoms if (atom, 1) not in rule.lead]
    return any(
        isinstance(atom, Element)
        and any(normal(index)[UNIT] < -1 for index in atom.indices)
        and any(atom.array in other.free for other in rest)
        for atom, _ in rule.lead
    )


def _identities(context: Context, atom: Term, exponent: int, monomial: Monomial) -> Iterator[Rule]:
    """q (1/q) = 1 for an atom q, and the squares of indicators and roots."""
    for equation in filter(None, context.tactics.powers(context, atom, exponent)):
        ((lead, _),) = normal(relation(equation).left)
        yield Rule(lead, equation)
    match atom:
        case Apply("div", (_, q)) if q in dict(monomial):
            if nonzero := quick(context, unequal(q, 0)):
                theorem = rules.combine(equal(q * atom, 1), nonzero=[nonzero])
                yield Rule(frozenset({(q, 1), (atom, 1)}), theorem)
        case Apply(function, args) if exponent > 1 and function in _SQUARES:
            name, variables = _SQUARES[function]
            if square := law(context, name, quick, **dict(zip(variables, args, strict=True))):
                yield Rule(frozenset({(atom, 2)}), square)


_SQUARES = {
    "step": ("step-is-binary", "a"),
    "delta": ("delta-is-binary", "ab"),
    "digit": ("digit-is-binary", "kjm"),
    "abs": ("abs-square", "a"),
    "sqrt": ("sqrt-square", "a"),
}


@remembered
def _ground_rules(context: Context) -> tuple[Rule, ...]:
    if context.parent is None:
        return ()
    own = (_rule(context.parent, t) for t in context.added if is_equation(t.conclusion))
    return (*_ground_rules(context.parent), *(rule for rule in own if rule))


@remembered
def unquantified(context: Context) -> Context:
    """The context less its quantified equations, which would rewrite their instances to 0 = 0."""
    if context.parent is None:
        return context
    parent = unquantified(context.parent)
    kept = [t for t in context.added if not _is_quantified_equation(t)]
    return context if parent is context.parent and kept == [*context.added] else parent.given(*kept)


def _is_quantified_equation(theorem: Theorem) -> bool:
    body = theorem.conclusion
    while isinstance(body, ForAll):
        body = body.body
    return body is not theorem.conclusion and is_equation(body)


@remembered
def _rule(context: Context, equation: Theorem) -> Rule | None:
    left, right = (
        simplified(context, s) for s in (relation(equation).left, relation(equation).right)
    )
    sides = relation(left).right, relation(right).right
    theorem = rules.combine(equal(*sides), [(1, equation), (-1, left), (1, right)])
    gap = normal(relation(theorem).gap)
    written = [m for m, _ in normal(sides[0]) if len(normal(sides[0])) == 1 and gap[m]]
    by_size = sorted((m for m, _ in gap), key=_size, reverse=True)
    lead = next((m for m in (*written, *by_size) if m and not _recurs(m, gap)), None)
    return None if lead is None else _solved(context, theorem, lead) or Rule(lead, theorem)


def _solved(context: Context, equation: Theorem, lead: Monomial) -> Rule | None:
    """(n - 1) Sum(x) = c is more use as Sum(x) = c/(n - 1), where n - 1 is not zero."""
    gap = normal(relation(equation).gap)
    factor = max(lead, key=lambda each: _size(frozenset([each])))
    coefficient = Polynomial((m - {factor}, c) for m, c in gap if factor in m)
    rest = gap - coefficient * single([factor])
    if coefficient.constant is not None or _recurs(frozenset([factor]), rest + single([factor])):
        return None
    divisor = coefficient.term
    nonzero = [quick(context, unequal(q, 0)) for q in denominators(divisor, 1 / divisor)]
    if None in nonzero:
        return None
    solved = equal(single([factor]).term, -rest.term / divisor)
    parts = [(1 / divisor, equation)]
    return Rule(frozenset([factor]), rules.combine(solved, parts, nonzero=[*filter(None, nonzero)]))


def _size(monomial: Monomial) -> tuple[int, int, int, str]:
    def weight(atom: Term) -> int:
        return 0 if isinstance(atom, Apply) and atom.function == "div" else len(order(atom))

    real = any(not atom.is_integer for atom, _ in monomial)
    heaviest = max((weight(atom) for atom, _ in monomial), default=-1)
    return real, heaviest, sum(k for _, k in monomial), order(monomial_term(monomial))


def _recurs(lead: Monomial, gap: Polynomial) -> bool:
    """Whether replacing the monomial would bring it back, perhaps inside an atom."""
    rest = gap - single(lead).scaled(gap[lead])
    if any(Counter(dict(lead)) <= Counter(dict(monomial)) for monomial, _ in rest):
        return True
    inner = {part for atom in rest.atoms for part, _ in subterms(atom) if part is not atom}
    return all(atom in inner for atom, _ in lead)


# Atoms


def _by_atoms(context: Context, polynomial: Polynomial) -> Theorem | None:
    found = {atom: proof for atom in polynomial.atoms if (proof := _atom(context, atom))}
    return replaced(polynomial, found) if found else None


def replaced(polynomial: Polynomial, equations: dict[Term, Theorem]) -> Theorem:
    """polynomial = the same with each atom replaced by the right side of its equation."""
    holes = {atom: Symbol(f"?hole {k}") for k, atom in enumerate(equations)}
    template = Polynomial(
        (frozenset((holes.get(atom, atom), k) for atom, k in monomial), c)
        for monomial, c in polynomial
    )
    return rules.congruence(template.term, {holes[a]: proof for a, proof in equations.items()})


@remembered
def _atom(context: Context, atom: Term) -> Theorem | None:
    """atom = something simpler, if there is any."""
    further = context.tactics.rewrites
    return _evaluated(context, atom) or next(filter(None, further(context, atom)), None)


def _evaluated(context: Context, atom: Term) -> Theorem | None:
    if isinstance(atom, Sum):
        return _arguments(context, atom) or next(filter(None, _sum(context, atom)), None)
    if isinstance(atom, Product):
        return _arguments(context, atom) or next(filter(None, _product(context, atom)), None)
    if isinstance(atom, Apply):
        return next(filter(None, evaluations(context, atom)), None) or _arguments(context, atom)
    return _arguments(context, atom) if isinstance(atom, Element) else None


def _arguments(context: Context, atom: Element | Apply | Sum | Product) -> Theorem | None:
    args = (
        atom.indices
        if isinstance(atom, Element)
        else (atom.upper,)
        if isinstance(atom, Sum | Product)
        else atom.args
    )
    equations = {}
    holes = list(args)
    for k, arg in enumerate(args):
        proof = simplified(context, arg)
        integer = relation(proof).right.is_integer
        if _changed(proof) and (integer or not arg.is_integer or _takes_reals(atom)):
            holes[k] = hole = Symbol(f"?argument {k}", integer=integer and arg.is_integer)
            equations[hole] = proof
    if not equations:
        return None
    if isinstance(atom, Sum | Product):
        return rules.congruence(type(atom)(atom.body, atom.index, atom.lower, holes[0]), equations)
    if isinstance(atom, Element):
        return rules.congruence(Element(atom.array, tuple(holes)), equations)
    return rules.congruence(Apply(atom.function, tuple(holes)), equations)


def _takes_reals(atom: Term) -> bool:
    if isinstance(atom, Element):
        return atom.array.real_arguments
    whole = ("factorial", "binomial", "digit", "pow")
    return isinstance(atom, Apply) and atom.function not in whole


def _sum(context: Context, s: Sum) -> Iterator[Theorem | None]:
    if s.index not in s.body.free:
        yield discharged(context, rules.constant_sum(s), quick)
    yield discharged(context, rules.empty_sum(s), in_range)
    for cut in sorted(context.cuts, key=order):
        if (normal(s.upper - cut).constant or 0) > 0:
            yield discharged(context, rules.split_sum(s, cut), quick)
    for turned in _rotations(context, s):
        index, inside, summand = opened(context, turned)
        pointwise = simplified(inside, summand)
        if _changed(pointwise) and _changed(proof := summed(turned, index, pointwise)):
            yield transitive(restated(equal(s, turned)), proof)
        elif sifted := _sifted(context, turned):
            yield transitive(restated(equal(s, turned)), sifted)


def _product(context: Context, p: Product) -> Iterator[Theorem | None]:
    yield discharged(context, rules.empty_product(p), in_range)
    if normal(p.upper)[UNIT] > 0:
        yield discharged(context, rules.last_factor(p), in_range)
    if p.index not in p.body.free:
        yield law(context, "product-of-constant", quick, a=p.body, k=p.upper)
    index, inside, factor = opened(context, p)
    if _changed(pointwise := simplified(inside, factor)):
        proof = multiplied(context, "product-congruence", p, index, pointwise)
        yield proof if proof and _changed(proof) else None


def _rotations(context: Context, s: Sum) -> Iterator[Sum]:
    """The nest with each of its indices outermost in turn, where that could matter."""
    yield s
    has_delta = any(isinstance(t, Apply) and t.function == "delta" for t, _ in subterms(s))
    if not has_delta and not any(isinstance(t.conclusion, ForAll) for t in context.facts):
        return
    nest, inner = [s], s.body
    while isinstance(inner, Sum) and all(outer.index not in inner.upper.free for outer in nest):
        body = inner.body
        for outer in reversed(nest):
            body = Sum(body, outer.index, outer.lower, outer.upper)
        turned = Sum(body, inner.index, inner.lower, inner.upper)
        if normal(turned) == normal(s):
            yield turned
        nest.append(inner)
        inner = inner.body


def delta_point(atom: Term, index: Symbol) -> Term | None:
    """The integer t at which a delta of the index is 1, if it has the form delta(index, t)."""
    if not isinstance(atom, Apply) or atom.function != "delta":
        return None
    points = (normal(index + way * (atom.args[0] - atom.args[1])).term for way in (1, -1))
    return next((t for t in points if index not in t.free and t.is_integer), None)


def _sifted(context: Context, s: Sum) -> Theorem | None:
    index, inside, summand = opened(context, s)
    ((monomial, c),) = normal(summand)
    for atom, _ in sorted(monomial, key=lambda factor: order(factor[0])):
        if (point := delta_point(atom, index)) is None or not isinstance(atom, Apply):
            continue
        rest = monomial_term(frozenset((Counter(dict(monomial)) - Counter([atom])).items()), c)
        sifted = discharged(context, rules.sift(Sum(rest, index, s.lower, s.upper), point), quick)
        names: dict[str, Term] = dict(zip("abcd", (*atom.args, index, point), strict=True))
        same = sifted and (
            law(inside, "delta-shift", in_range, **names)
            or law(inside, "delta-mirror", in_range, **names)
        )
        if sifted and same:
            moved = equal(summand, apply("delta", index, point) * rest)
            return transitive(summed(s, index, rules.combine(moved, [(rest, same)])), sifted)
    return None
