"""Deeds of code that leaves rows out, draws them, shuffles them or cuts them into parts."""

import ast
from collections.abc import Iterator

from theorems.contracts.deeds.general import iterates, loops
from theorems.contracts.signs import deed
from theorems.syntax.code import Code
from theorems.syntax.nodes import (
    argument,
    children,
    compares_variables,
    is_operation,
    last_name,
    last_names,
    number,
    receiver,
    variable,
)

_DRAWS = ("choice", "choices", "randint", "integers", "randrange", "random_integers", "sample")
_DRAW_HINTS = "choice( choices( randint( integers( randrange( sample( random( rand("
_PICKING = r"choices?\(|randint\(|integers\(|randrange\("
_SCALING = r"(rand(om)?|uniform)\(.*astype|(int|floor)\(.*(rand(om)?|uniform)\("


@deed(
    "delete( .drop( setdiff1d( +1 !=", r"delete\(|\.drop\(|setdiff1d|\+1\)?(\*\w+)?[:,]|!=\w+[])\n]"
)
def deletes(code: Code) -> object:
    """It takes the data without one row or one block after another, in one of the usual ways."""
    for call in code.calls("delete", "drop", "setdiff1d"):
        if code.counts(argument(call, 0 if last_name(call) == "drop" else 1, "obj", "index")):
            return True
    cuts = [cut for cut in code.every(ast.Slice) if code.counts(cut)]
    heads = [cut for cut in cuts if cut.upper and not number(cut.lower)]
    if heads and any(not cut.upper for cut in cuts):  # `x[:i]` and `x[i + 1:]`
        return True
    filters = [test for each in code.every(ast.comprehension) for test in each.ifs]
    indices = [each.slice for each in code.every(ast.Subscript)]
    tests = [n for n in code.origin(*filters, *indices) if compares_variables(n, ast.NotEq)]
    return any(getattr(side, "id", "") in code.counters for n in tests for side in children(n))


@deed()
def leaves_out(code: Code) -> object:
    """As `deletes`, but also by a mask, by removal in place, or by subtracting from a total."""
    masked = [
        node
        for node in code.every(ast.Assign)
        if isinstance(node.value, ast.Constant) and isinstance(node.targets[0], ast.Subscript)
    ]
    others = [n for n in code.every(ast.Compare) if compares_variables(n, ast.NotEq, ast.Eq)]
    removals = [*code.calls("pop", "remove", "roll"), *code.every(ast.Delete)]
    totals = {"sum", "fsum", "nansum", "total"}
    rests = [node for node in code.operations(ast.Sub) if totals & last_names(code.origin(node))]
    return (
        deletes(code)
        or any(map(code.counts, [*masked, *others, *removals]))
        or code.calls("eye", "combinations", "LeaveOneOut")
        or any(is_operation(outer, ast.Div) for node in rests for outer in code.around(node))
    )


@deed("-1) -1.) -1.0)", r"-1(\.0?)?\)[*/]|[*t]\((n|m|len\(\w+\)|\w+size)-1")
def inflates(code: Code) -> object:
    """It multiplies by one less than a count, as only a jackknife does."""
    for node in code.operations(ast.Sub):
        inner: ast.AST = node
        for outer in code.around(node) if number(node.right) == 1 and code.measured(node) else ():
            if is_operation(outer, ast.Mult):
                return True
            if not (last_name(outer) in ("sqrt", "float") or getattr(outer, "left", 0) is inner):
                break
            inner = outer
    return False


@deed()
def cubes(code: Code) -> object:
    """It takes third powers, as BCa does to get its acceleration from a jackknife."""
    return any(number(node.right) == 3 for node in code.operations(ast.Pow))


@deed()
def simulates(code: Code) -> object:
    """It makes up samples of its own, to study a method or for a parametric one."""
    makers = ("normal", "randn", "standard_normal", "exponential", "gauss", "rvs", "lognormal")
    in_routine = isinstance(code.roots[0], ast.FunctionDef)
    return any(in_routine or code.loops_around(call) for call in code.calls(*makers))


def _scales_uniform(code: Code) -> bool:
    """As in `int(random() * n)`."""
    scaled = filter(code.measured, code.calls("int", "astype", "floor"))
    return any(last_names(code.nearby(call)) & {"random", "rand", "uniform"} for call in scaled)


def _draws(code: Code) -> Iterator[ast.Call]:
    for call in code.calls(*_DRAWS, "resample", "multinomial"):
        # Weighted draws are another method. In pandas and scipy.signal, `resample` draws nothing.
        weighted = argument(call, None, "p", "weights")
        in_time = last_name(call) == "resample" and (
            any(isinstance(each, ast.Constant) for each in call.args)
            or last_name(receiver(call)) == "signal"
        )
        if not (weighted or in_time):
            yield call


@deed(f"{_DRAW_HINTS} multinomial( uniform(", rf"{_PICKING}|sample\(|multinomial|{_SCALING}")
def draws(code: Code) -> object:
    """It picks at random, in any way."""
    return _scales_uniform(code) or any(
        last_name(call) in ("choice", "choices", "sample", "resample")
        or any(map(code.measured, [*call.args, *call.keywords]))
        for call in _draws(code)
    )


def _rounds(code: Code, node: ast.AST) -> Iterator[ast.expr]:
    """What the loops around a node go through. A variable stands for its length."""
    for outer in code.around(node):
        yield from (each.iter for each in getattr(outer, "generators", ()))
        if isinstance(outer, ast.For):
            rows = outer.iter
            yield ast.Call(ast.Name("len"), [rows], []) if variable(rows) else rows


def _is_resample(code: Code, call: ast.Call) -> object:
    name, replaces = last_name(call), argument(call, None, "replace")
    if not getattr(replaces, "value", name != "sample"):
        return False
    if name in ("sample", "resample"):
        return replaces or call.args
    # In `randint(0, n, n)` the size comes third.
    has_low = name in ("randint", "integers") and call.args[1:] and number(call.args[0]) is not None
    place = 2 if has_low else 1
    pool = call.args[:place] or [word.value for word in call.keywords if word.arg == "high"]
    sizes = [size] if (size := argument(call, place, "size", "k")) else [*_rounds(code, call)]
    pooled = set(map(variable, code.origin(*pool))).union(*map(code.measured, pool))
    axes = [ast.dump(axis) for each in sizes for axis in getattr(each, "elts", [each])]
    return (pool and ast.dump(pool[-1]) in axes) or any(code.measured(n) & pooled for n in sizes)


@deed(_DRAW_HINTS, rf"{_PICKING}|resample\(|sample\(.*replace|{_SCALING}")
def resamples(code: Code) -> object:
    """It draws from the data with replacement, and takes the size from the data too."""
    return any(_is_resample(code, call) for call in _draws(code)) or _scales_uniform(code)


@deed()
def repeats(code: Code) -> object:
    """It draws many samples: in a loop, or as the rows of one array."""
    given = [getattr(n, "value", n) for call in _draws(code) for n in [*call.args, *call.keywords]]
    at_once = any(isinstance(node, ast.Tuple) for node in given)
    listed = any(not code.measured(each.iter) for each in code.every(ast.comprehension))
    return iterates(code) or listed or at_once or code.calls("reshape", "map", "spawn")


@deed("shuffle( permutation( permuted( permutations( sample( combinations( choice( argsort(")
def shuffles(code: Code) -> object:
    return code.calls(
        *("shuffle", "permutation", "permuted", "permutations", "combinations", "sample", "choice")
    ) or (code.calls("argsort") and code.calls("rand", "random"))


@deed()
def partitions(code: Code) -> object:
    """It cuts rows into consecutive or interleaved parts."""
    cuts = [*code.every(ast.Slice), *code.calls("range", "arange")]
    sized = code.operations(ast.FloorDiv, ast.Div) or code.calls("divmod", "linspace")
    return (
        code.calls("array_split", "vsplit", "hsplit", "resize", "tile")
        or any(len(call.args) == 2 for call in code.calls("split"))
        or any(map(code.counts, cuts))
        or any(  # a remainder, and no formatting of text
            not isinstance(n.left, ast.Constant | ast.JoinedStr)
            and not isinstance(n.right, ast.Tuple)
            for n in code.operations(ast.Mod)
        )
        or (sized and loops(code))
    )
