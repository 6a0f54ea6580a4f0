"""The numbers that a script has written in for its own data: sizes, and counts of rounds."""

import ast
import copy
from collections.abc import Iterator

from theorems.conformance.targets.flow import Flow
from theorems.conformance.targets.lifting.inputs import SETTINGS, Input
from theorems.conformance.targets.statements import ScriptStatement
from theorems.contracts.names import words
from theorems.syntax.building import expression, placed
from theorems.syntax.code import Code
from theorems.syntax.nodes import argument, last_name, last_names, number, parts

_ROWS, COUNT = "len(__input_0)", "__count"
_FILLERS = ("zeros", "ones", "rand", "randn", "random", "uniform", "normal", "standard_normal")
_DRAWS = ("choice", "choices", "randint", "integers", "randrange", "sample", "resample")
# A number given to one of these, or to a name with one of these words, is no size.
_LEVELS = {
    *("percentile", "nanpercentile", "quantile", "ppf", "round", "seed", "rng", "state", "random"),
    *("alpha", "conf", "confidence", "level", "ci", "cl", "q"),
}


def _constant(node: ast.AST | None, code: Code) -> float | None:
    """The value of a number, or of a variable that is given one."""
    values = [each for each in code.origin(node) if not isinstance(each, ast.Name)]
    return number(values[0]) if len(values) == 1 else None


def size_of(each: Input, flow: Flow) -> float | None:
    """How many rows the script's own data has, if it says."""
    upstream = [s.node for s in flow.upstream([each.setter])]
    code = Code([each.setter.node], upstream)
    lengths = [len(getattr(node, "elts", ())) for node in code.every(ast.List, ast.Tuple)]
    if listed := [length for length in lengths if length >= 4]:
        return listed[0]
    for call in code.every(ast.Call):
        if last_name(call) not in SETTINGS:
            size = argument(call, -1, "size", "n", "k")
            if (value := _constant(getattr(size, "elts", [size])[0], code)) and value >= 5:
                return value
    return None


def count_of(code: Code, size: float | None, fewest: int) -> float | None:
    """How many times it goes round."""
    ranges = [call.args[:2][-1] for call in code.calls("range", "trange") if call.args]
    for each in ranges:
        rounds = _constant(each, code)
        if rounds and rounds >= fewest and (rounds != size or code.calls(*_DRAWS)):
            return rounds
    others = filter(None, (_constant(node, code) for node in code.every(ast.Name, ast.Constant)))
    return max((each for each in others if each >= 100 and each != size), default=None)


class Generaliser(ast.NodeTransformer):
    """Writes the size of the data and the number of rounds as what they stand for.

    Where the two are equal, the number is a size only in a draw, or as one of `size_names`.
    """

    def __init__(self, size: float | None, count: float | None, size_names: set[str]) -> None:
        self.size, self.count, self.size_names = size, count, {*size_names, *_DRAWS}
        self.is_size = size != count
        self.follows_operator = False  # where 100 makes a percentage

    def visit(self, node: ast.AST) -> ast.AST:
        if _says_level(node):
            return node
        before, names = self.is_size, last_names(getattr(node, "targets", [node]))
        self.is_size |= type(node) is not ast.Name and bool(names & self.size_names)
        value, text = number(node), None
        if value and self.size and self.is_size and value in (self.size, self.size - 1):
            text = _ROWS if value == self.size else f"{_ROWS} - 1"
        elif value and value == self.count and not (value == 100 and self.follows_operator):
            text = COUNT
        self.follows_operator = isinstance(node, ast.BinOp)
        found = placed(expression(text), node) if text else self.generic_visit(node)
        self.is_size = before
        return found


def _says_level(node: ast.AST) -> bool:
    if isinstance(node, ast.Call):
        # A capital starts the name of a generator or of a model.
        return last_name(node) in (*_LEVELS, "default_rng") or last_name(node)[:1].isupper()
    names = [last_name(each) for each in getattr(node, "targets", ())] + [getattr(node, "arg", "")]
    is_constant = not parts(node, ast.Call)
    return is_constant and any(_LEVELS & set(words(name or "")) for name in names)


def written_in(node: ast.AST) -> Iterator[ast.AST]:
    """The numbers that may hold for the script's own data only: sizes, and limits of its values."""
    value = number(node)
    if value is not None and value > 4 and value == int(value) and value != 100:
        yield node
    if isinstance(node, ast.Call) and last_name(node) in ("min", "max", "clip", "zeros", "rand"):
        yield from (each for each in node.args if number(each) is not None)
    for child in () if _says_level(node) else ast.iter_child_nodes(node):
        yield from written_in(child)


def width_of(each: Input) -> int | None:
    """How many features the script's own data has, if it is written out."""
    rows = [row for table in parts(each.setter.node, ast.List) for row in table.elts[:1]]
    return next((len(row.elts) for row in rows if isinstance(row, ast.List | ast.Tuple)), None)


def widened(statement: ScriptStatement, width: int | None) -> ast.stmt:
    """Starting weights for as many features as there are. `width` is that of its own data."""
    node = copy.deepcopy(statement.node)
    for parent in list(ast.walk(node)):
        values = [number(each) for each in getattr(parent, "elts", ())]
        if isinstance(parent, ast.List) and len(values) > 1 and None not in values:
            parent.elts = [ast.Starred(_features("[0.0] * ({})", len(values), width), ast.Load())]
        elif isinstance(parent, ast.Call) and last_name(parent) in _FILLERS:
            given = argument(parent, -1, "size", "shape")
            if (size := int(number(given) or 0)) > 1:
                new = _features("{}", size, width)
                parent.args = [new if each is given else each for each in parent.args]
                for word in parent.keywords:
                    word.value = new if word.value is given else word.value
    return placed(node, statement.node)


def _features(form: str, size: int, width: int | None) -> ast.expr:
    return expression(form.format(f"len(__input_0[0]) + {size - (width or size)}"))


def fixed_places(node: ast.AST) -> Iterator[ast.AST]:
    """As in `w[1] * x[1]`, which holds for one number of features only."""
    for each in ast.walk(node):
        if isinstance(each, ast.Subscript) and last_name(each.value) != "shape":
            yield from [each.slice] if (number(each.slice) or 0) > 0 else ()
        elif isinstance(each, ast.Call) and last_name(each) == "range":
            yield from (end for end in each.args[-1:] if 1 < (number(end) or 0) <= 4)
