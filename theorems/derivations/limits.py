"""What a derivation may not exceed, and the error for any line that cannot be read."""

from theorems.outcome import UsageError

MAX_CHARACTERS = 200_000
MAX_DEPTH = 50  # brackets, operators and lets inside one another
MAX_PARTS = 5_000  # names, numbers and operators in one expression, once lets are expanded
MAX_TOTAL_PARTS = 200_000  # the same, in the whole file
MAX_DIGITS = 1_000
MAX_EXPONENT = 1_000_000  # where it is a constant


def malformed(line: int, problem: str) -> UsageError:
    return UsageError(f"line {line}: {problem}")
