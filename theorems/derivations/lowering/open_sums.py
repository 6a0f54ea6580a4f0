"""Sums that state no limits. Each index has a size of its own, unless the notation ties it."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress

from theorems.derivations.lowering.tensors import Algebra, Mismatch
from theorems.derivations.parsing.tree import Expression
from theorems.expressions.printing import quantifiers
from theorems.expressions.walk import binders, subterms
from theorems.kernel.propositions import Proposition
from theorems.kernel.terms import Apply, Element, Symbol, Term, lift

_SHARED = Symbol("terms()", integer=True)


def label(size: Expression) -> str:
    """size(i) is that of the sums over i, and size() is one size for them all."""
    return f"terms({''.join(map(str, size.parts))})"


def tie(algebra: Algebra, stated: Sequence[Proposition]) -> None:
    """Sums have one range if their indices pick from the same axis, or are compared."""
    sizes = [s for s in algebra.unstated if isinstance(s, Symbol) and s.name.startswith("terms(")]
    pairs: list[tuple[Term, Term]] = [(size, _SHARED) for size in sizes if _SHARED in sizes]
    for ranges in _ranges_by_axis(stated) if sizes else ():
        unknown = [upper for _, upper in ranges if upper in sizes]
        given = [(lower, upper) for lower, upper in ranges if upper not in sizes]
        only = [upper for lower, upper in given if len(given) == 1 and lower == lift(1)]
        whole = [upper for upper in only if not isinstance(upper, Apply)]  # n - 1 leaves a term out
        pairs += (([*whole, *unknown][0], size) for size in unknown)
    for pair in pairs:
        with suppress(Mismatch):
            algebra.equate(*pair)


def _ranges_by_axis(stated: Sequence[Proposition]) -> Iterable[Collection[tuple[Term, Term]]]:
    """For each axis of an array and each comparison, the fixed ranges of its indices."""
    found: dict[object, dict[tuple[Term, Term], None]] = {}
    for each in stated:
        free = each.free
        for binder in (*quantifiers(each)[1], *binders(each)):
            lower, upper = binder.lower, binder.upper
            if lower is None or upper is None or not lower.free | upper.free <= free:
                continue
            for part, inner in subterms(binder.body):
                match part:
                    case _ if binder.index in inner or binder.index not in part.free:
                        pass
                    case Element(array, indices):
                        for k in (k for k, index in enumerate(indices) if index == binder.index):
                            found.setdefault((array, k), {})[lower, upper] = None
                    case Apply("delta" | "step") if all(v.integer for v in part.free):
                        found.setdefault(part, {})[lower, upper] = None
    return found.values()
