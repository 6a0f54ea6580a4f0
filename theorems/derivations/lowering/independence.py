"""Independence, as the hypothesis that the expectation of a product is the product of theirs.

The kernel rewrites each expectation by instances of that hypothesis, until only the moments of
single variables are left. Any values of those belong to some independent variables, so a witness
against the rewritten step is one against the step.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations

from theorems.derivations.lowering.probability import CHANCE, OUTCOMES, Lowering
from theorems.derivations.lowering.scope import Scope
from theorems.derivations.parsing.tree import Declaration, Expression, numeral
from theorems.expressions.encodings import alias
from theorems.expressions.walk import subterms
from theorems.formulas.notation import for_all
from theorems.kernel import rules
from theorems.kernel.conditions import conditions
from theorems.kernel.normal import normal
from theorems.kernel.polynomial import monomial_term, order
from theorems.kernel.propositions import ForAll, Proposition, equal
from theorems.kernel.rules import Theorem
from theorems.kernel.terms import Apply, Array, Element, Relation, Sum, Symbol, Term, apply, lift
from theorems.proving.context import Context
from theorems.proving.derived import generalised, relation, restated, transitive
from theorems.proving.linear import linear

MAX_MEMBERS = 4  # of one family in one product: each way for them to coincide is a case

Binder = tuple[Symbol, Term, Term]
RandomVariable = tuple[str, tuple[Term, ...]]  # a name, and the index of a member of its family


@dataclass(frozen=True)
class Family:
    """Its members, which the first index of its array picks, are independent of each other."""

    identical: bool
    limits: tuple[Term, Term] | None = None

    @property
    def first(self) -> Term:
        return self.limits[0] if self.limits else lift(1)


@dataclass
class Independence:
    random: frozenset[str]
    groups: list[frozenset[str]]  # the names in each are mutually independent
    families: dict[str, Family]
    copies: dict[str, str]  # a name, and the one that has the same distribution
    context: Context
    # Whether the rewritten terms still tie together what was declared independent.
    entangled: bool = False
    _joined: list[set[str]] = field(default_factory=list)
    _quantified: dict[Term, ForAll] = field(default_factory=dict)  # what an assumption runs over
    _count: int = 0

    def rewritten(self, stated: Proposition) -> tuple[Proposition, list[Theorem]]:
        """The same in single moments, and the theorems that its sides are those of the original."""
        if isinstance(stated, ForAll):
            outer, self._quantified = self._quantified, {**self._quantified, stated.index: stated}
            if stated.upper == OUTCOMES:
                self._at_every_outcome(self._variables(stated.body, stated.index))
            body, proofs = self.rewritten(stated.body)
            self._quantified = outer
            vacuous = stated.index in stated.body.free and stated.index not in body.free
            return body if vacuous else replace(stated, body=body), proofs
        if not isinstance(stated, Relation):
            return stated, []
        proofs = [self._equation(side, ()) for side in (stated.left, stated.right)]
        return Relation(relation(proofs[0]).right, stated.sign, relation(proofs[1]).right), proofs

    def _at_every_outcome(self, variables: set[RandomVariable]) -> None:
        """Note an assumption on their values. A witness counts only if that still holds once
        each variable is drawn separately, and each copy from its original."""
        self._join({name for name, _ in variables})
        for name, index in variables:
            family = self.families.get(name)
            copied = name in self.copies
            if family and family.identical:
                first, ranged = family.first, self._quantified.get(index[0]) if index else None
                copied = ranged.lower not in (None, first) if ranged else index != (first,)
            self.entangled |= copied or (family is not None and len(variables) > 1)

    def _equation(self, term: Term, around: Sequence[Binder]) -> Theorem:
        """term = its rewritten form"""
        if CHANCE not in term.free:
            return rules.congruence(term, {})
        match term:
            case Apply(_, args) | Element(_, args) if not term.is_integer:
                holes = {k: Symbol(f"?{k}") for k, arg in enumerate(args) if CHANCE in arg.free}
                proofs = {hole: self._equation(args[k], around) for k, hole in holes.items()}
                places = tuple(holes.get(k, arg) for k, arg in enumerate(args))
                if isinstance(term, Apply):
                    return rules.congruence(Apply(term.function, places), proofs)
                if term.array.real_arguments or not proofs:
                    return rules.congruence(Element(term.array, places), proofs)
            case Apply("step" | "delta" as function, args):
                sides = {Symbol(f"?{k}"): self._equation(a, around) for k, a in enumerate(args)}
                return rules.congruence(Apply(function, (*sides,)), sides)
            case Sum(body, old, lower, upper):
                index = self._index(old)
                binder, outcome = (index, lower, upper), upper == OUTCOMES
                inner = self._equation(body.replace({old: index}), (*around, binder))
                added = rules.add_up(generalised(inner, *binder))
                whole = relation(added).right
                proof = restated(equal(term, whole), added)
                assert isinstance(whole, Sum)
                return transitive(proof, self._expectation(whole, around)) if outcome else proof
        self.entangled = True
        return rules.congruence(term, {})

    def _index(self, old: Symbol) -> Symbol:
        self._count += 1
        return Symbol(f"{old.name[0] if old.name[0].isalpha() else 'i'}·{self._count}", True)

    def _expectation(self, whole: Sum, around: Sequence[Binder]) -> Theorem:
        outcome, proofs = whole.index, []
        for weight, factors, binders in self._products(whole.body, outcome):
            factors.remove(CHANCE[outcome])
            ranges = (*around, *binders)
            stated = equal(_mean(factors, outcome), self._factored(factors, outcome, ranges))
            proof = _assumed(stated, ranges) if normal(stated.gap) else restated(stated)
            weighted = equal(weight * stated.left, weight * stated.right)
            proof = rules.combine(weighted, [(weight, proof)])
            for binder in reversed(binders):
                proof = rules.add_up(generalised(proof, *binder))
            proofs.append(proof)
        result = apply("add", 0, *(relation(proof).right for proof in proofs))
        if any(outcome in each.free for each in conditions(whole.body)):
            result += 0 * whole  # what must be defined at each outcome may have cancelled
        return restated(equal(whole, result), *proofs)

    def _products(
        self, term: Term, outcome: Symbol
    ) -> Iterator[tuple[Term, list[Term], list[Binder]]]:
        """The term as sums, over the binders, of a constant times random factors."""
        for monomial, c in sorted(normal(term), key=lambda part: order(monomial_term(part[0]))):
            varying = [(atom, k) for atom, k in monomial if outcome in atom.free]
            varying.sort(key=lambda factor: order(factor[0]))
            factors = [atom for atom, k in varying for _ in range(k)]
            constant = monomial_term(monomial - {*varying}, c)
            sums = (f for f in factors if isinstance(f, Sum) and outcome not in f.upper.free)
            if (s := next((each for each in sums if each.upper != OUTCOMES), None)) is None:
                yield constant, factors, []
                continue
            factors.remove(s)
            index = self._index(s.index)
            opened = apply("mul", constant, s.body.replace({s.index: index}), *factors)
            for weight, rest, binders in self._products(opened, outcome):
                yield weight, rest, [(index, s.lower, s.upper), *binders]

    def _variables(self, factor: Term | Proposition, outcome: Symbol) -> set[RandomVariable]:
        found: set[RandomVariable] = set()
        for part, bound in subterms(factor):
            if isinstance(part, Element) and part.indices[-1:] == (outcome,):
                name, first = part.array.name, part.indices[0]
                member = name in self.families and len(part.indices) > 1
                if member and bound.isdisjoint(first.free) and outcome not in first.free:
                    found.add((name, (first,)))
                else:
                    found.add((name, ()))
        return found

    def _factored(self, factors: list[Term], outcome: Symbol, binders: Sequence[Binder]) -> Term:
        parts = [([factor], self._variables(factor, outcome)) for factor in factors]
        # What is not declared independent stays together.
        merged = True
        while merged:
            merged = False
            for first, second in combinations(parts, 2):
                if not self._apart({n for n, _ in first[1]}, {n for n, _ in second[1]}):
                    parts = [each for each in parts if each is not second]
                    first[0].extend(second[0])
                    first[1].update(second[1])
                    merged = True
                    break
        names = {name for _, variables in parts for name, _ in variables}
        if len(parts) > 1 and not any(names <= group for group in self.groups):
            parts = [(factors, {v for _, variables in parts for v in variables})]
        return apply("mul", 1, *(self._of_one(*part, outcome, binders) for part in parts))

    def _apart(self, first: set[str], second: set[str]) -> bool:
        return first.isdisjoint(second) and any(first | second <= group for group in self.groups)

    def _of_one(
        self,
        factors: list[Term],
        variables: set[RandomVariable],
        outcome: Symbol,
        binders: Sequence[Binder],
    ) -> Term:
        """The expectation of factors that no independence between names can part."""
        names = {name for name, _ in variables}
        self._join(names)
        name = min(names)
        if len(names) > 1 or name not in self.families:
            original = self.copies.get(name) if len(names) == 1 else None
            factors = [_replacing(f, name, original) if original else f for f in factors]
            return _mean(factors, outcome)
        by_member: dict[Term, list[Term]] = {}
        for factor in factors:
            (_, index), *others = self._variables(factor, outcome)
            if others or not index or not self._is_member(name, index[0], binders):
                self.entangled = True
                return _mean(factors, outcome)
            by_member.setdefault(index[0], []).append(factor)
        if len(by_member) > MAX_MEMBERS:
            self.entangled = True
            return _mean(factors, outcome)
        cases = []
        for blocks in _partitions([*by_member]):
            same = (_delta(block[0], other) for block in blocks for other in block[1:])
            differ = (1 - _delta(a[0], b[0]) for a, b in combinations(blocks, 2))
            means = []
            for block in blocks:
                merged = [self._as_member(f, name, block[0]) for i in block for f in by_member[i]]
                means.append(_mean(merged, outcome))
            cases.append(apply("mul", *same, *differ, *means))
        return apply("add", *cases)

    def _is_member(self, name: str, index: Term, binders: Sequence[Binder]) -> bool:
        if (limits := self.families[name].limits) is None or index == limits[0]:
            return True
        if index in self._quantified and self._quantified[index].lower is None:
            return True
        inside = self.context.assuming(
            *(c for i, a, b in binders for c in (i >= a, i <= b)),
            *(c for i, ranged in self._quantified.items() for c in ranged.in_range(i)),
        )
        return all(linear(inside, claim) for claim in (index >= limits[0], index <= limits[1]))

    def _as_member(self, factor: Term, name: str, index: Term) -> Term:
        family = self.families[name]
        return _replacing(factor, name, name, family.first if family.identical else index)

    def _join(self, names: set[str]) -> None:
        together = names.union(*(each for each in self._joined if each & names))
        self._joined = [each for each in self._joined if not each & names] + [together]
        special = together & {*self.families, *self.copies, *self.copies.values()}
        self.entangled |= any(len(together & group) > 1 for group in self.groups)
        self.entangled |= bool(special) and len(together) > 1


def declared_independence(terms: Lowering, facts: Sequence[Relation]) -> Independence | None:
    stated = terms.declared.of("iid", "independent")
    if stated and terms.typing.conditioning:
        terms.caveat("doubt", "independence is not used under a condition")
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
            terms.caveat("doubt", doubt)
            continue
        if any(len(part.parts) > 1 for part in each.parts):
            terms.caveat("doubt", "independence is used of one index only")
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


def _neighbours(declaration: Declaration) -> tuple[Expression, Expression] | None:
    """The first and the last index, if it lists members such as X[1], X[2], X[3]."""
    indices = [part.parts[0] for part in declaration.parts if len(part.parts) == 1]
    if len({part.text for part in declaration.parts}) > 1 or not indices:
        return None
    first = int(indices[0].text) if indices[0].text.isdigit() else 0
    counted = [numeral(first + k) for k in range(len(declaration.parts))]
    return (indices[0], indices[-1]) if indices == counted else None


def _replacing(factor: Term, name: str, other: str, member: Term | None = None) -> Term:
    """With the other variable, or that member of its family, in place of the one of that name."""
    array = next(v for v in factor.free if isinstance(v, Array) and v.name == name)
    return normal(factor.replace({array: alias(replace(array, name=other), member)})).term


def _delta(first: Term, second: Term) -> Term:
    gap = normal(first - second).constant
    return apply("delta", first, second) if gap is None else lift(int(gap == 0))


def _mean(factors: Sequence[Term], outcome: Symbol) -> Term:
    return Sum(math.prod(factors, start=CHANCE[outcome]), outcome, lift(1), OUTCOMES)


def _partitions(items: list[Term]) -> Iterator[list[list[Term]]]:
    if not items:
        yield []
        return
    *rest, last = items
    for blocks in _partitions(rest):
        yield [*blocks, [last]]
        for k, block in enumerate(blocks):
            yield [*blocks[:k], [*block, last], *blocks[k + 1 :]]


def _assumed(stated: Relation, binders: Sequence[Binder]) -> Theorem:
    """The instance, at the binders' own indices, of the hypothesis over all their ranges."""
    theorem = rules.assume(for_all(stated, *reversed(binders)))
    for index, _, _ in binders:
        theorem = rules.specialise(theorem, index)
    return theorem
