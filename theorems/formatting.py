"""Values as a reader would write them, and as JSON can hold them."""

import math
from decimal import Context
from fractions import Fraction
from typing import Any


def _builtin(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else value


def shown(value: Any, digits: int | None = 10, most: int | None = 32) -> str:
    """None for `digits` or for `most` rounds nothing, or leaves nothing out of a list."""
    value = _builtin(value)
    if isinstance(value, tuple) and hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return f"({', '.join(f'{name} = {shown(v, digits, most)}' for name, v in value.items())})"
    if isinstance(value, list | tuple):
        items = [shown(each, digits, most) for each in value[:most]]
        if len(items) < len(value):
            items.append(f"... ({len(value)} in all)")
        return f"[{', '.join(items)}]"
    if digits is None:
        return str(value)
    if (
        isinstance(value, int | Fraction)
        and abs(value.numerator) * value.denominator >= 100**digits
    ):
        rounded = Context(digits).divide(value.numerator, value.denominator).normalize()
        return f"{float(rounded) if abs(rounded.adjusted()) < 300 else rounded:.{digits}g}"
    return f"{value:.{digits}g}" if isinstance(value, float) else str(value)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def for_json(value: Any) -> Any:
    """A number that is not finite becomes text."""
    value = _builtin(value)
    if isinstance(value, str | int):
        return value
    if isinstance(value, list | tuple):
        return list(map(for_json, value))
    return float(value) if math.isfinite(value) else str(float(value))
