"""What is known of the names at one point of an expression that is being lowered."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from theorems.derivations.limits import NotUnderstood
from theorems.derivations.lowering.tensors import Tensor
from theorems.derivations.parsing.tree import Expression
from theorems.kernel.terms import Symbol, Term

Key = tuple[str, int]  # a name, and how many indices are written on it


class Misshapen(NotUnderstood):
    """Another guess at which names are vectors may read it."""


@dataclass(frozen=True)
class Typing:
    """What is taken of the names, beyond their declarations."""

    integers: frozenset[str] = frozenset()
    random: frozenset[str] = frozenset()
    conditioning: frozenset[str] = frozenset()  # the random variables that stand behind a bar
    ranks: Mapping[Key, int] = field(default_factory=dict)  # 1 for a vector, 2 for a matrix


@dataclass(frozen=True)
class Shift:
    """Under a derivative, `amount` is added to one entry of its variable."""

    name: str
    position: tuple[Term, ...]
    amount: Symbol


@dataclass(frozen=True)
class Scope:
    line: int  # of the statement that is being lowered
    names: Mapping[str, Tensor] = field(default_factory=dict)  # parameters and indices
    lets: tuple[str, ...] = ()  # those that are being written out, outermost first
    hidden: frozenset[str] = frozenset()  # indices of sums around the use of the innermost let
    indices: frozenset[str] = frozenset()  # indices of all the sums around this point
    shifts: tuple[Shift, ...] = ()
    outcome: tuple[Term, ...] = ()  # none outside every expectation
    depth: int = 0

    def binding(self, name: str, index: Term) -> "Scope":
        names = {**self.names, name: Tensor(index)}
        return replace(self, names=names, indices=self.indices | {name})


def wrong_count(call: Expression, wanted: int) -> NotUnderstood:
    arguments = {0: "no argument", 1: "one argument"}.get(wanted, f"{wanted} arguments")
    return NotUnderstood(call.line, f"{call.text} takes {arguments}, not {len(call.parts)}")
