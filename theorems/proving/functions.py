"""What one application of a function simplifies to, given the facts."""

from collections.abc import Iterator

from theorems.kernel.normal import normal
from theorems.kernel.polynomial import UNIT
from theorems.kernel.rules import Theorem
from theorems.kernel.terms import Apply, Number
from theorems.proving.context import Context
from theorems.proving.derived import law
from theorems.proving.signs import quick


def evaluations(context: Context, atom: Apply) -> Iterator[Theorem | None]:
    """Equations `atom = simpler`, best first, with None for each whose premises are not known."""
    a, b = atom.args[0], atom.args[-1]
    match atom.function:
        case "step":
            yield law(context, "step-on", quick, a=a)
            yield law(context, "step-off", quick, a=a)
        case "delta":
            yield law(context, "delta-on", quick, a=a, b=b)
            yield law(context, "delta-off", quick, a=a, b=b)
        case "abs":
            yield law(context, "abs-of-nonnegative", quick, a=a)
            yield law(context, "abs-of-nonpositive", quick, a=a)
        case "min" | "max":
            yield law(context, f"{atom.function}-is-first", quick, a=a, b=b)
            yield law(context, f"{atom.function}-is-second", quick, a=a, b=b)
        case "whole" if a.is_integer:
            yield law(context, "whole", quick, a=a, k=a)
        case "whole" if isinstance(a, Apply) and a.function == "pow":
            base, exponent = a.args
            if base.is_integer and exponent.is_integer and normal(exponent)[UNIT] > 0:
                yield law(context, "whole-power-successor", quick, m=base, k=exponent - 1)
        case "pow" if b.is_integer and normal(b)[UNIT] > 0 and not isinstance(b, Number):
            yield law(context, "power-successor", quick, a=a, k=b - 1)
        case "factorial" if not normal(a):
            yield law(context, "factorial-zero", quick)
        case "factorial" if normal(a)[UNIT] > 0:
            yield law(context, "factorial-successor", quick, k=a - 1)
        case "binomial" if not normal(b):
            yield law(context, "binomial-zero", quick, a=a)
        case "binomial":
            yield law(context, "binomial-negative", quick, a=a, k=b)
