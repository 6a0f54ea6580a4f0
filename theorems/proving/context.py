"""What is known at one point of a proof."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from functools import cached_property, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from theorems.kernel import rules
from theorems.kernel.axioms import AXIOMS
from theorems.kernel.propositions import ForAll, Proposition
from theorems.kernel.rules import Theorem
from theorems.kernel.terms import Relation, Symbol, Term, Variable, fresh
from theorems.proving.effort import spend

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def axioms_only(name: str) -> Theorem | None:
    return rules.axiom(name) if name in AXIOMS else None


def _nothing(*_: object) -> tuple[()]:
    return ()


@dataclass(frozen=True)
class Tactics:
    """Additions to the prover. Written proofs use none; `search` supplies them all."""

    # Equations `atom = simpler`, and `atom**k = simpler` where k is at most the given power.
    rewrites: Callable[[Context, Term], Iterable[Theorem | None]] = _nothing
    powers: Callable[[Context, Term, int], Iterable[Theorem | None]] = _nothing
    bounds: Callable[[Context, Term], Iterable[Theorem | None]] = _nothing  # on one atom
    search: Callable[[Context, Relation, int], Theorem | None] | None = None


@dataclass(frozen=True, eq=False)
class Context:
    """Facts, in layers, so that what was worked out for a parent serves its children."""

    library: Callable[[str], Theorem | None] = axioms_only  # axioms and lemmas by name
    cuts: frozenset[Term] = frozenset()  # a sum a few terms longer than one of these is cut to it
    parent: Context | None = None
    added: tuple[Theorem, ...] = ()
    tactics: Tactics = Tactics()
    memory: dict[Hashable, Any] = field(default_factory=dict, repr=False)

    @cached_property
    def facts(self) -> tuple[Theorem, ...]:
        return (*(self.parent.facts if self.parent else ()), *self.added)

    @cached_property
    def free(self) -> frozenset[Variable]:
        inherited = self.parent.free if self.parent else frozenset()
        return inherited.union(*(p.free for t in self.added for p in (t.conclusion, *t.hypotheses)))

    @cached_property
    def plain(self) -> Context:
        """The same facts, with no tactics."""
        if self.tactics == Tactics():
            return self
        return Context(self.library, self.cuts, self.parent and self.parent.plain, self.added)

    def given(self, *theorems: Theorem) -> Context:
        """Each equation gets a layer of its own, to be read in the light of those before it."""
        equations = [t for t in theorems if is_equation(t.conclusion)]
        others = tuple(t for t in theorems if t not in equations)
        context = self
        for layer in [others, *((equation,) for equation in equations)]:
            if layer:
                context = _layered(context, layer)
        return context

    def cut_at(self, lengths: frozenset[Term]) -> Context:
        return _with_cuts(self, self.cuts | lengths).given(*self.facts)

    def assuming(self, *propositions: Proposition) -> Context:
        key = "assuming", propositions
        if key not in self.memory:
            self.memory[key] = self.given(*map(rules.assume, propositions))
        context: Context = self.memory[key]
        return context

    def fresh(self, name: str, *mentions: Term | Proposition) -> Symbol:
        """An integer symbol that nothing known or mentioned constrains."""
        name = name if name[0].isalpha() else "i"
        return fresh(name, self.free.union(*(mention.free for mention in mentions)))

    def entering(self, goal: ForAll) -> tuple[Symbol, Context]:
        """An arbitrary index in the goal's range, and the context that knows it is there."""
        index = self.fresh(goal.index.name, goal)
        return index, self.assuming(*goal.in_range(index))


def is_equation(proposition: Proposition) -> bool:
    return isinstance(proposition, Relation) and proposition.sign == "="


def remembered(
    function: Callable[Concatenate[Context, _Arguments], _Result],
) -> Callable[Concatenate[Context, _Arguments], _Result]:
    """Cache a function of a context and hashable arguments in that context."""

    @wraps(function)
    def cached(context: Context, /, *args: _Arguments.args, **named: _Arguments.kwargs) -> _Result:
        key = function, args, tuple(named.items())
        if key not in context.memory:
            spend(1)
            context.memory[key] = function(context, *args, **named)
        result: _Result = context.memory[key]
        return result

    return cached


@remembered
def _layered(parent: Context, added: tuple[Theorem, ...]) -> Context:
    return Context(parent.library, parent.cuts, parent, added, parent.tactics)


@remembered
def _with_cuts(context: Context, cuts: frozenset[Term]) -> Context:
    return Context(context.library, cuts, tactics=context.tactics)
