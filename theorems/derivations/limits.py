"""What a derivation may not exceed, and the error for anything that cannot be read."""

from theorems.outcome import UsageError

MAX_CHARACTERS = 200_000
MAX_DEPTH = 50  # brackets, operators and lets inside one another
MAX_PARTS = 5_000  # names, numbers and operators in one expression, once lets are expanded
MAX_TOTAL_PARTS = 200_000  # the same, in a whole plain file or in one step of a document
MAX_DIGITS = 1_000
MAX_EXPONENT = 1_000_000  # where it is a constant

MAX_DOCUMENT = 1_000_000  # characters, with all that it inputs
MAX_NOTEBOOK = 50_000_000  # bytes, most of which are pictures
MAX_INPUTS = 200
MAX_IN_FORCE = 500  # declarations
MAX_ROW = 1_500  # symbols in one row of a formula
MAX_FORMULA = 20_000  # tokens in one formula, once macros are expanded


class NotUnderstood(UsageError):
    """It ends the reading of a plain file, but only of one step in a document."""

    def __init__(self, line: int, problem: str) -> None:
        super().__init__(f"line {line}: {problem}")
        self.line, self.problem = line, problem

    def __reduce__(self) -> tuple[type, tuple[int, str]]:
        return type(self), (self.line, self.problem)
