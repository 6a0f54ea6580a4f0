"""The numbers that a script has written in for its own data: sizes, and counts of rounds."""

import ast
import copy
from collections.abc import Iterator

from theorems.conformance.targets.flow import Flow
from theorems.conformance.targets.lifting.inputs import SETTINGS, Input
from theorems.conformance.targets.statements import ScriptStatement
from theorems.contracts.names import words
from theorems.syntax.code import Code
from theorems.syntax.nodes import argument, last_name, number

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
    values = [
        number(each) for each in code.origin(node) if not isinstance(each, ast.Name | ast.Load)
    ]
    return values[0] if len(values) == 1 else None


def size_of(each: Input, flow: Flow) -> float | None:
    """How many rows the script's own data has, if it says."""
    upstream = [s.node for s in flow.upstream([each.setter])]
    code = Code([each.setter.node], upstream)
    for node in code.every(ast.List, ast.Tuple):
        if len(node.elts) >= 4:  # type: ignore[attr-defined]
            return len(node.elts)  # type: ignore[attr-defined]
    for call in code.every(ast.Call):
        if last_name(call) not in SETTINGS and (call.args or call.keywords):
            size = argument(call, len(call.args) - 1 if call.args else None, "size", "n", "k")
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
    """Writes the size of the data and the number of rounds as what they stand for."""

    def __init__(self, size: float | None, count: float | None, size_names: set[str]) -> None:
        self.size, self.count, self.size_names = size, count, size_names
        self.is_size, self.percent = size != count, False

    def visit(self, node: ast.AST) -> ast.AST:
        before = self.is_size
        names = {last_name(each) for each in getattr(node, "targets", [node])}
        if _says_level(node):
            return node
        if (
            self.size == self.count
            and names & {*_DRAWS, *self.size_names}
            and type(node) is not ast.Name
        ):
            self.is_size = True
        value, text = number(node), None
        if value and self.size and self.is_size and value in (self.size, self.size - 1):
            text = _ROWS if value == self.size else f"{_ROWS} - 1"
        elif value and value == self.count and not (value == 100 and self.percent):
            text = COUNT
        self.percent = isinstance(node, ast.BinOp)
        found = ast.parse(text, mode="eval").body if text else self.generic_visit(node)
        for part in ast.walk(found) if text else ():
            ast.copy_location(part, node)
        self.is_size = before
        return found


def _says_level(node: ast.AST) -> bool:
    if isinstance(node, ast.Call):
        # A capital starts the name of a generator or of a model.
        return last_name(node) in (*_LEVELS, "default_rng") or last_name(node)[:1].isupper()
    names = [last_name(each) for each in getattr(node, "targets", ())] + [getattr(node, "arg", "")]
    is_constant = not any(isinstance(each, ast.Call) for each in ast.walk(node))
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
    tables = [n for n in ast.walk(each.setter.node) if isinstance(n, ast.List) and n.elts]
    return next(
        (len(n.elts[0].elts) for n in tables if isinstance(n.elts[0], ast.List | ast.Tuple)), None
    )


def widened(statement: ScriptStatement, width: int | None) -> ast.stmt:
    """Starting weights for as many features as there are. `width` is that of its own data."""
    node = copy.deepcopy(statement.node)
    for parent in list(ast.walk(node)):
        values = [number(each) for each in getattr(parent, "elts", ())]
        if isinstance(parent, ast.List) and len(values) > 1 and None not in values:
            parent.elts = [ast.Starred(_features("[0.0] * ({})", len(values), width), ast.Load())]
        elif isinstance(parent, ast.Call) and last_name(parent) in _FILLERS:
            given = (
                argument(parent, len(parent.args) - 1, "size", "shape")
                if parent.args or parent.keywords
                else None
            )
            if (size := int(number(given) or 0)) > 1:
                new = _features("{}", size, width)
                parent.args = [new if each is given else each for each in parent.args]
                for word in parent.keywords:
                    word.value = new if word.value is given else word.value
    for part in ast.walk(node):
        ast.copy_location(part, statement.node)
    return node


def _features(form: str, size: int, width: int | None) -> ast.expr:
    return ast.parse(form.format(f"len(__input_0[0]) + {size - (width or size)}"), mode="eval").body


def fixed_places(node: ast.AST) -> Iterator[ast.AST]:
    """As in `w[1] * x[1]`, which holds for one number of features only."""
    for each in ast.walk(node):
        if (
            isinstance(each, ast.Subscript)
            and (number(each.slice) or 0) > 0
            and last_name(each.value) != "shape"
        ):
            yield each.slice
        elif isinstance(each, ast.Call) and last_name(each) == "range":
            yield from (end for end in each.args[-1:] if 1 < (number(end) or 0) <= 4)
