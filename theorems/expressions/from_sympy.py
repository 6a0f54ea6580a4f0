"""sympy expressions as terms. Whatever is not understood is refused by name.

Nothing is simplified or evaluated here, so sympy's habits reach no further than what it did when
the expression was built.
"""

import operator
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from fractions import Fraction
from functools import partial, reduce
from itertools import zip_longest
from typing import Any

import sympy
from sympy.core.facts import InconsistentAssumptions
from sympy.core.function import AppliedUndef
from sympy.core.relational import Relational

from theorems.expressions.encodings import PI, PI_BOUNDS, at_entry, indicator, tangent
from theorems.expressions.functions import FUNCTIONS
from theorems.kernel.conditions import conditions
from theorems.kernel.derivatives import expansion
from theorems.kernel.polynomial import Refusal
from theorems.kernel.propositions import Either, ForAll, Proposition, equal
from theorems.kernel.terms import (
    SIGNATURES,
    Array,
    Derivative,
    Number,
    Product,
    Relation,
    Sum,
    Symbol,
    Term,
    Variable,
    apply,
    free_in,
    fresh,
    lift,
)
from theorems.outcome import UsageError

_SIGNS = {"positive": ">", "negative": "<", "zero": "=", "nonnegative": ">=", "nonpositive": "<="}
_SIGNS |= {"nonzero": "!="}


def _heads() -> Iterator[tuple[type, str]]:
    """Each class of sympy's that is one of our functions, with the same arguments."""
    for name, sorts in SIGNATURES.items():
        args = sympy.symbols(f"x:{len(sorts)}")
        if (applied := FUNCTIONS[name].sympy(sympy, *args)).args == args:
            yield type(applied), name


_HEADS = dict(_heads())


class SympyReader:
    """Reads the expressions of one statement, in which a name has one meaning."""

    def __init__(self, expressions: Iterable[Any]) -> None:
        self.assumed: list[Proposition] = []  # what the symbols' own assumptions say
        # Where sympy and the kernel mean the same: no range is reversed, each index is whole.
        self.needed: list[Proposition] = []
        self.undeclared: set[Variable] = set()  # whose symbols do not say what kind they are
        self._integers = _forced_integers([e for e in expressions if isinstance(e, sympy.Basic)])
        self._owners: dict[str, Any] = {}
        self._variables: dict[Any, Variable] = {}
        self._bound: dict[Any, Term] = {}
        self._ranges: list[tuple[Symbol, Term | None, Term | None]] = []
        self._branch: Term | None = None  # inside a Piecewise: 1 where this piece is taken, else 0
        # Inside a Derivative by a symbol or an element: what is added to it, and at which indices.
        self._shifts: list[tuple[Any, tuple[Term, ...], Symbol]] = []

    def relation(self, relation: Any) -> Relation:
        if isinstance(relation, bool) or relation in (sympy.true, sympy.false):
            raise UsageError(
                f"the relation has already collapsed to {relation}, so what it said is lost. "
                "Write it as sympy.Eq(a, b, evaluate=False), or with Le, Lt, Ge, Gt or Ne."
            )
        if not isinstance(relation, Relational):
            raise UsageError(
                f"wanted a sympy relation such as Eq(a, b) or a <= b, got {relation!r}"
            )
        sign = "=" if relation.rel_op == "==" else relation.rel_op
        return Relation(self.term(relation.lhs), sign, self.term(relation.rhs))

    def hypotheses(self, given: Any, for_every: Sequence[Any] = ()) -> list[Proposition]:
        """A symbol of `for_every` stands for any integer, or for any in the range that it has:
        `Implies((a <= i) & (i <= b), P)` says P for each i from a to b.
        """
        if given is sympy.true:  # as n >= 1 becomes, for a positive integer n
            return []
        if isinstance(given, sympy.And):
            return [each for part in given.args for each in self.hypotheses(part, for_every)]
        if isinstance(given, sympy.Implies) and (span := _span(given.args[0], for_every)):
            return self._for_every(*span, given.args[1], for_every)
        for index in for_every:
            if index not in self._bound and index in getattr(given, "free_symbols", ()):
                return self._for_every(index, None, None, given, for_every)
        if isinstance(given, sympy.Implies):
            unmet = equal(self._indicator(given.args[0]), 0)
            return [
                Either(unmet, self.relation(each)) for each in sympy.And.make_args(given.args[1])
            ]
        if isinstance(given, sympy.Or) and len(given.args) == 2:
            return [Either(*map(self.relation, given.args))]
        if isinstance(given, sympy.Or | sympy.Not):
            return [equal(self._indicator(given), 1)]
        return [self.relation(given)]

    def _for_every(
        self, index: Any, lower: Any, upper: Any, given: Any, for_every: Sequence[Any]
    ) -> list[Proposition]:
        """The index keeps to its own assumptions too: a positive one starts at 1."""
        limits = []
        for tighter, *both in zip(
            (sympy.Max, sympy.Min), (lower, upper), _own_range(index), strict=True
        ):
            ends = [end for end in both if end is not None]
            limits.append(self._integer(tighter(*ends)) if ends else None)
        with self._binding(index, *limits) as bound:
            inner = self.hypotheses(given, for_every)
        return [ForAll(each, bound, *limits) for each in inner]

    def term(self, e: Any) -> Term:
        match e:
            case int() | Fraction() if not isinstance(e, bool):
                return lift(e)
            case sympy.Rational():
                return Number(Fraction(int(e.p), int(e.q)))
            case sympy.Symbol() | sympy.Idx():
                return self._bound[e] if e in self._bound else self._shifted(e, (), self._symbol(e))
            case sympy.Indexed() if isinstance(e.base, sympy.IndexedBase):
                indices = tuple(map(self._integer, e.indices))
                return self._shifted(e.base, indices, self._array(e.base, len(indices))[indices])
            case AppliedUndef():
                args, amounts = [*map(self.term, e.args)], [h for *_, h in self._shifts]
                return tangent(e.func.name, args, amounts, partial(self._unknown, e.func))
            case sympy.Add():
                return apply("add", *map(self.term, e.as_ordered_terms()))
            case sympy.Mul() if e.args[0].is_Rational and e.args[0] < 0:
                return -self._quotient([-e.args[0], *e.args[1:]])
            case sympy.Mul():
                return self._quotient(e.args)
            case sympy.Pow():
                return self._quotient([e])
            case sympy.Sum() | sympy.Product():
                return self._binder(e, e.limits)
            case sympy.Piecewise():
                return self._piecewise(e.args)
            case sympy.Derivative() if all(
                isinstance(x, sympy.Symbol | sympy.Indexed) and k.is_Integer
                for x, k in e.variable_count
            ):
                return self._derivative(e.expr, e.variables)
            case sympy.Subs() if len(e.variables) == 1 and isinstance(e.variables[0], sympy.Symbol):
                return self._substituted(e.expr, *e.variables, *e.point)
            case sympy.Heaviside():
                x, at_zero = map(self.term, e.args)
                return apply("step", x) + (at_zero - 1) * apply("delta", x, 0)
            case sympy.sign():
                return apply("step", x := self.term(e.args[0])) - apply("step", -x)
            case sympy.Basic() if type(e) in _HEADS:
                return self._function(_HEADS[type(e)], e)
            case sympy.Float() | float():
                raise UsageError(f"the Float {e} is not exact; write it with sympy.Rational")
        if e is sympy.E:
            return apply("exp", 1)
        if e is sympy.pi:
            self._own("pi", e)
            self.assumed += PI_BOUNDS
            return PI
        if not isinstance(e, sympy.Basic):
            raise UsageError(f"wanted a sympy expression, got {e!r}")
        if e.is_Atom:
            raise UsageError(f"{e} cannot be read: only finite real numbers are")
        raise UsageError(f"{type(e).__name__} cannot be read, in {e}")

    def _symbol(self, e: Any) -> Term:
        if e not in self._variables:
            self._own(e.name, e)
            facts = _facts(e)
            symbol = Symbol(e.name, e in self._integers or bool(facts.get("integer")))
            self._variables[e] = symbol
            self.assumed += _said_of(symbol, facts)
            if isinstance(e, sympy.Idx) and e.lower is not None:
                self.assumed += symbol >= self.term(e.lower), symbol <= self.term(e.upper)
            if not (e.is_integer if symbol.integer else e.is_real):
                self.undeclared.add(symbol)
        variable = self._variables[e]
        assert isinstance(variable, Symbol)
        return variable

    def _array(self, head: Any, rank: int) -> Array:
        unknown = not isinstance(head, sympy.IndexedBase)
        self._own(name := head.name, head)
        facts = _facts(head)
        array = Array(name, rank, bool(facts.get("integer")), unknown)
        if head not in self._variables and not unknown:
            indices = [Symbol(f"i{k + 1}" if rank > 1 else "i", True) for k in range(rank)]
            for said in _said_of(array[tuple(indices)], facts):
                self.assumed.append(reduce(lambda p, i: ForAll(p, i, None, None), indices, said))
        if self._variables.setdefault(head, array) != array:
            raise UsageError(f"{name} is used with two different numbers of indices or arguments")
        if not _stated(head).get("real"):
            self.undeclared.add(array)
        return array

    def _unknown(self, function: Any, name: str, args: Sequence[Term]) -> Term:
        """The function's value, or that of the derivative of it that has this name."""
        if name != function.name:
            self._own(name, name)
            return Array(name, len(args), real_arguments=True)[tuple(args)]
        value = self._array(function, len(args))[tuple(args)]
        self.assumed += map(self._throughout, _said_of(value, _facts(function)))
        return value

    def _own(self, name: str, owner: Any) -> None:
        first = self._owners.setdefault(name, owner)
        if first != owner or _stated(first) != _stated(owner):
            raise UsageError(f"two different symbols are both called {name}; give each its name")

    @contextmanager
    def _binding(self, e: Any, lower: Term | None, upper: Term | None) -> Iterator[Symbol]:
        if not isinstance(e, sympy.Symbol | sympy.Idx):
            raise UsageError(f"{e} cannot be an index")
        # These terms are put inside the binder, so its index must not capture their variables.
        carried = free_in([*self._bound.values(), self._branch or lift(0)]).union(
            *(free_in(at) for _, at, _ in self._shifts)
        )
        index = Symbol(e.name, integer=True)
        if isinstance(e, sympy.Dummy) or index in carried:
            index = fresh(f"{e.name}_", carried)
        self._own(index.name, e if index.name == e.name else index.name)
        outer, self._bound = self._bound, {**self._bound, e: index}
        self._ranges.append((index, lower, upper))
        yield index
        self._ranges.pop()
        self._bound = outer

    def _throughout(self, condition: Proposition) -> Proposition:
        """At every index of the sums around it that it mentions."""
        for index, lower, upper in reversed(self._ranges):
            if index in condition.free:
                condition = ForAll(condition, index, lower, upper)
        return condition

    def _binder(self, e: Any, limits: Sequence[Any]) -> Term:
        if not limits:
            return self.term(e.function)
        if len(limits[-1]) != 3:
            raise UsageError(f"the {type(e).__name__} over {limits[-1][0]} needs both its limits")
        index, *ends = limits[-1]  # sympy lists the outermost last
        lower, upper = map(self._integer, ends)
        self.needed.append(self._throughout(upper >= self.term(ends[0] - 1)))
        with self._binding(index, lower, upper) as bound:
            body = self._binder(e, limits[:-1])
        return (Sum if isinstance(e, sympy.Sum) else Product)(body, bound, lower, upper)

    def _integer(self, e: Any) -> Term:
        if (term := self.term(e)).is_integer:
            return term
        self.needed.append(self._throughout(equal(whole := apply("whole", term), term)))
        return whole

    def _quotient(self, factors: Sequence[Any]) -> Term:
        above: list[Term] = []
        below: list[Term] = []
        for factor in factors:
            if isinstance(factor, sympy.Rational):
                above += [lift(int(factor.p))] if factor.p != 1 else []
                below += [lift(int(factor.q))] if factor.q != 1 else []
                continue
            if not isinstance(factor, sympy.Pow):
                above.append(self.term(factor))
                continue
            base, exponent = self.term(factor.base), self.term(factor.exp)
            if not isinstance(exponent, Number):
                above.append(self._applied("pow", base, exponent))
                continue
            k = abs(exponent.value)
            if k.denominator == 2:
                base, k = self._applied("sqrt", base), 2 * k
            side = below if exponent.value < 0 else above
            side.append(base if k == 1 else self._applied("pow", base, lift(k)))
        top, bottom = (
            apply("mul", *some) if len(some) > 1 else [*some, lift(1)][0] for some in (above, below)
        )
        return self._applied("div", top, bottom) if below else top

    def _function(self, name: str, e: Any) -> Term:
        sorts = zip_longest(e.args, SIGNATURES[name])
        args = [self._integer(arg) if sort == "i" else self.term(arg) for arg, sort in sorts]
        if name in ("min", "max"):
            return reduce(lambda x, y: apply(name, x, y), args)
        if name == "log" and len(args) == 2:
            return self._applied("div", *(self._applied("log", arg) for arg in args))
        if name == "delta" and len(args) > 2:
            raise UsageError(f"a KroneckerDelta with a range cannot be read, in {e}")
        return self._applied(name, *args)

    def _applied(self, function: str, *args: Term) -> Term:
        """A piece need be defined only where it is taken, so elsewhere it is applied to 1."""
        term = apply(function, *args)
        inherited = {condition for arg in args for condition in conditions(arg)}
        if self._branch is None or not any(c.free for c in {*conditions(term)} - inherited):
            return term
        k = 1 if function == "div" else 0
        safe = self._branch * args[k] + (1 - self._branch)
        return apply(function, *args[:k], safe, *args[k + 1 :])

    def _piecewise(self, pieces: Sequence[Any]) -> Term:
        if not pieces:
            raise UsageError("a Piecewise needs a last piece whose condition is True")
        (value, condition), *rest = pieces
        if condition is sympy.true:
            return self.term(value)
        test, outer = self._indicator(condition), self._branch
        self._branch = test if outer is None else outer * test
        if_so = self.term(value)
        self._branch = 1 - test if outer is None else outer * (1 - test)
        if_not = self._piecewise(rest)
        self._branch = outer
        weighted = (test, if_so), (1 - test, if_not)
        parts = [w if v == lift(1) else w * v for w, v in weighted if v != lift(0)]
        return reduce(operator.add, parts or [lift(0)])

    def _indicator(self, condition: Any) -> Term:
        match condition:
            case sympy.And():
                return apply("mul", *map(self._indicator, condition.args))
            case sympy.Or():
                return 1 - apply("mul", 1, *(1 - self._indicator(c) for c in condition.args))
            case sympy.Not():
                return 1 - self._indicator(condition.args[0])
            case sympy.ITE():
                test, if_so, if_not = map(self._indicator, condition.args)
                return test * if_so + (1 - test) * if_not
        if condition in (sympy.true, sympy.false):
            return lift(int(bool(condition)))
        return indicator(self.relation(condition))

    def _derivative(self, e: Any, variables: Sequence[Any]) -> Term:
        if not variables:
            return self.term(e)
        *inner, by = variables
        if (x := self.term(by)).is_integer:
            raise UsageError(f"{by} is an integer, so there is no Derivative by it")
        if isinstance(x, Symbol) and by not in self._bound and not e.atoms(AppliedUndef):
            derivative = Derivative(self._derivative(e, inner), x, x)
        else:  # by h at 0, with h added to the variable
            amount = fresh("h_", (h for *_, h in self._shifts), integer=False)
            self._own(amount.name, amount.name)
            indexed, outer = isinstance(by, sympy.Indexed), self._bound
            at = tuple(map(self._integer, by.indices)) if indexed else ()
            self._bound = {**outer, by: outer[by] + amount} if by in outer else outer
            self._shifts.append((by.base if indexed else by, at, amount))
            derivative = Derivative(self._derivative(e, inner), amount, lift(0))
            self._shifts.pop()
            self._bound = outer
        try:
            expansion(derivative)
        except Refusal as refusal:
            raise UsageError(f"the Derivative of {e} cannot be read: {refusal}") from None
        return derivative

    def _shifted(self, head: Any, indices: tuple[Term, ...], term: Term) -> Term:
        for moved, at, amount in self._shifts:
            if moved == head:
                term += at_entry(amount, indices, at)
        return term

    def _substituted(self, e: Any, variable: Any, point: Any) -> Term:
        outer, self._bound = self._bound, {**self._bound, variable: self.term(point)}
        term, self._bound = self.term(e), outer
        return term


def _stated(owner: Any) -> dict[str, bool]:
    if isinstance(owner, sympy.Idx):
        return {"integer": True}
    said = getattr(owner, "_kwargs" if isinstance(owner, type) else "assumptions0", {})
    return {key: value for key, value in said.items() if isinstance(value, bool)}


def _facts(owner: Any) -> dict[str, bool]:
    """All that follows from its assumptions, if it is real. One that we cannot use is refused."""
    stated = _stated(owner)
    with suppress(InconsistentAssumptions, ValueError):
        if stated.get("real", True):
            facts: dict[str, bool] = sympy.Symbol("x", **stated | {"real": True}).assumptions0
            kept = {key: True for key in (*_SIGNS, "integer", "even", "odd") if facts.get(key)}
            if sympy.Symbol("x", real=True, **kept).assumptions0 == facts:
                return facts
    raise UsageError(
        f"the assumptions of {owner} cannot be read: it may be real or an integer, even or odd, "
        "and have a sign"
    )


def _said_of(term: Term, facts: dict[str, bool]) -> list[Proposition]:
    signs = [Relation(term, sign, lift(0)) for key, sign in _SIGNS.items() if facts.get(key)]
    halves = [(term - k) / 2 for k, key in enumerate(("even", "odd")) if facts.get(key)]
    return [*signs[:1], *(equal(apply("whole", half), half) for half in halves)]


def _forced_integers(expressions: Sequence[Any]) -> set[Any]:
    """The symbols that are an index or a limit, give or take an integer."""
    binders = [s for e in expressions for s in e.atoms(sympy.Sum, sympy.Product)]
    places = [end for s in binders for limits in s.limits for end in limits[1:]]
    places += [k for e in expressions for x in e.atoms(sympy.Indexed) for k in x.indices]
    bound = {limits[0] for s in binders for limits in s.limits}
    forced: set[Any] = set()
    for place in sorted(places, key=lambda each: len(each.free_symbols)):
        parts = [part if part.is_Symbol else -part for part in sympy.Add.make_args(place)]
        unsure = [part for part in parts if not part.is_integer and part not in forced | bound]
        if len(unsure) == 1 and unsure[0].is_Symbol:
            forced.add(unsure[0])
    return forced


def _own_range(index: Any) -> tuple[Any, Any]:
    """The least and the greatest integer that its assumptions allow, or None."""
    if isinstance(index, sympy.Idx):
        lower, upper = (None if e and e.is_infinite else e for e in (index.lower, index.upper))
        return lower, upper
    lower = 1 if index.is_positive else 0 if index.is_nonnegative else None
    upper = -1 if index.is_negative else 0 if index.is_nonpositive else None
    if index.is_even or index.is_odd or (index.is_nonzero and lower is upper is None):
        raise UsageError(f"{index} stands for every index in a range, so it cannot skip values")
    return lower, upper


def _span(condition: Any, indices: Sequence[Any]) -> tuple[Any, Any, Any] | None:
    """The index and its limits, if the condition is a range for one of the indices."""
    bounds = [c for c in sympy.And.make_args(condition) if isinstance(c, sympy.Ge | sympy.Le)]
    if len(bounds) == len(sympy.And.make_args(condition)):
        for index in indices:
            lower = [c.lts for c in bounds if c.gts == index]
            upper = [c.gts for c in bounds if c.lts == index]
            if len(lower) + len(upper) == len(bounds) and max(len(lower), len(upper)) == 1:
                return index, [*lower, None][0], [*upper, None][0]
    return None


def indices_in(e: Any) -> list[Any]:
    """The free symbols in the indices of its arrays."""
    if not isinstance(e, sympy.Basic):
        return []
    used = {s for x in e.atoms(sympy.Indexed) for k in x.indices for s in k.free_symbols}
    return sorted((s for s in used & e.free_symbols if s.is_Symbol or s.is_integer), key=str)
