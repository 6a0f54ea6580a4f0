"""What code does, as far as its syntax tree shows. Contracts name these in their signs.

A deed must also hold of faulty code, so none looks at a factor or a bound that could be wrong.
"""

import ast
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from theorems.conformance.targets.lifting.scores import is_score
from theorems.contracts.names import words
from theorems.syntax.code import Code
from theorems.syntax.nodes import Loop, argument, last_name, number, targets, variable

_TOTALS = ("sum", "fsum", "nansum", "total")
_MODELS = ("self", "models", "learners", "estimators", "classifiers")
# What numbers, rows, columns and models have.
_OF_DATA = {
    *(name for kind in (np.ndarray, list, dict, str) for name in dir(kind)),
    *("iloc", "loc", "to_numpy", "to_list", "dropna", "median", "sample", "quantile", "unique"),
    *("nunique", "value_counts", "isin", "isna", "notna", "apply", "map", "abs", "drop", "columns"),
    *("reset_index", "groupby", "empty", "fit", "predict", "label", "x", "y", "features"),
}

_DRAWING = "choice( choices( randint( integers( randrange( sample( random( rand("
_PICKING = r"choices?\(|randint\(|integers\(|randrange\("
_SCALING = r"(rand(om)?|uniform)\(.*astype|(int|floor)\(.*(rand(om)?|uniform)\("
_SHORT = 1500  # nodes; about a hundred lines

Test = Callable[[Code], object]


@dataclass(frozen=True)
class Deed:
    test: Test
    # Any code that does it has one of these in its text, less its spaces and underscores.
    hints: tuple[str, ...]
    shape: re.Pattern[bytes]  # and this, which takes longer to look for


DEEDS: dict[str, Deed] = {}


def _deed(hints: str = "", shape: str = "") -> Callable[[Test], Test]:
    def register(test: Test) -> Test:
        DEEDS[test.__name__.replace("_", "-")] = Deed(
            test, tuple(hints.split()), re.compile(shape.encode())
        )
        return test

    return register


def _calls_with(code: Code, *said: str) -> list[ast.Call]:
    return [call for call in code.every(ast.Call) if set(said) & set(words(last_name(call)))]


def _is_operation(node: ast.AST, *kinds: type[ast.operator]) -> bool:
    return isinstance(node, ast.BinOp | ast.AugAssign) and isinstance(node.op, kinds)


def _is_compared(node: ast.AST, *kinds: type[ast.cmpop]) -> bool:
    return isinstance(node, ast.Compare) and isinstance(node.ops[0], kinds)


def _is_other(node: ast.AST, *kinds: type[ast.cmpop]) -> bool:
    """Whether it compares two things of which neither is a constant."""
    return _is_compared(node, *kinds) and type(node.comparators[0]) is not ast.Constant  # type: ignore[attr-defined]


def _is_one_less(node: ast.AST) -> bool:
    return isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub) and number(node.right) == 1


def _nearby(node: ast.AST, code: Code) -> list[ast.AST]:
    """Its parts, or those of its value if it is a variable."""
    return [part for each in (node, *code.values(variable(node))) for part in ast.walk(each)]


def _is_complement(node: ast.AST) -> bool:
    return isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub) and number(node.left) == 1


@_deed()
def loops(code: Code) -> object:
    return any(isinstance(node, Loop) for node in code.nodes) or code.calls("map")


@_deed()
def branches(code: Code) -> object:
    return code.every(ast.If, ast.IfExp)


@_deed()
def is_short(code: Code) -> object:
    """Long code shows every deed somewhere, so there a name has to bear them out."""
    return len(code.nodes) <= _SHORT


@_deed()
def acts(code: Code) -> object:
    """It starts programs, deletes files or talks to a network."""
    actions = ("system", "Popen", "check_call", "check_output", "rmtree", "unlink", "urlopen")
    modules = {"subprocess", "socket", "requests", "smtplib"}
    return code.calls(*actions, "connect", "sendall") or modules & set(
        map(last_name, code.every(ast.Name))
    )


@_deed()
def handles_records(code: Code) -> object:
    """The items of what it is given are objects with fields of their own, not numbers or rows."""

    def is_given(node: ast.AST) -> bool:
        return isinstance(node, ast.Name) and node.id in code.parameters and node.id not in _MODELS

    def is_item(node: ast.AST) -> bool:
        picked = isinstance(node, ast.Call) and last_name(node) == "choice" and len(node.args) == 1
        if isinstance(node, ast.Subscript) or picked:
            return is_given(node.args[0] if isinstance(node, ast.Call) else node.value)  # type: ignore[attr-defined]
        return False

    loops = [*code.every(ast.For), *code.every(ast.comprehension)]
    items = {variable(loop.target) for loop in loops if is_given(loop.iter)}  # type: ignore[attr-defined]
    items |= {variable(node.targets[0]) for node in code.every(ast.Assign) if is_item(node.value)}
    return any(
        (is_item(node.value) or (isinstance(node.value, ast.Name) and node.value.id in items))
        and node.attr not in _OF_DATA
        for node in code.every(ast.Attribute)
    )


@_deed()
def aggregates(code: Code) -> object:
    """It works on many values at once."""
    names = ("len", "size", "shape", "sum", "mean", "average", "std", "var", "cov", "nanmean")
    return any(last_name(node) in names for node in code.every(ast.Call, ast.Attribute))


@_deed()
def hinges(code: Code) -> object:
    """It asks for a margin of 1, as a support vector machine does."""
    return any(
        any(_is_operation(n, ast.Mult) for n in _nearby(node.left, code))
        and (_is_complement(node.left) or number(node.comparators[0]) == 1)
        for node in code.every(ast.Compare)
        if _is_compared(node, ast.Lt, ast.LtE, ast.Gt, ast.GtE)
    )


@_deed("range( while count(")
def iterates(code: Code) -> object:
    """It goes round as often as it is told or needs to, not just once for each row."""
    ranges = [loop.iter for loop in code.every(ast.For) if not code.measured(loop.iter)]
    counted = [
        n for n in code.origin(*ranges) if last_name(n) in ("range", "xrange", "trange", "count")
    ]
    return code.every(ast.While) or counted


@_deed("std var sqrt square sum mean sem cov")
def spreads(code: Code) -> object:
    """It works out a variance or a standard deviation."""
    named = re.compile(r"(nan|p)?(std|stdev|var|variance)|sem|cov|square|sqrt")
    squares = [node for node in code.operations(ast.Pow) if number(node.right) in (2, 0.5)]
    return squares or any(named.fullmatch(last_name(call)) for call in code.every(ast.Call))


@_deed()
def summarises(code: Code) -> object:
    """It takes a statistic, of its own or one that it is given."""
    return spreads(code) or code.calls(
        *("mean", "nanmean", "fmean", "average", "median", "sum", "corrcoef", "apply_along_axis"),
        *code.parameters,
    )


@_deed()
def bounds(code: Code) -> object:
    """It finds the ends of an interval."""
    quantiles = _calls_with(code, "percentile", "quantile", "nanpercentile", "nanquantile")
    ends = re.compile(r"ci|lo|low|lower|left|interval|bounds?|confidence|conf|alpha|level")
    named = any(ends.fullmatch(w) for name in code.every(ast.Name) for w in words(name.id))
    several = any(isinstance(n, ast.List | ast.Tuple) for call in quantiles for n in call.args[-1:])
    normal = code.calls("ppf", "inv_cdf") or 1.96 in map(number, code.every(ast.Constant))
    others = quantiles or normal or code.calls("sort", "sorted", "quantiles")
    named = named or {0.025, 0.975} <= set(map(number, code.every(ast.Constant)))
    sides = [
        {(ast.dump(n.left), ast.dump(n.right)) for n in code.operations(k)}
        for k in (ast.Add, ast.Sub)
    ]
    return several or len(quantiles) > 1 or (named and others) or sides[0] & sides[1]


@_deed(
    "delete( .drop( setdiff1d( +1 !=", r"delete\(|\.drop\(|setdiff1d|\+1\)?(\*\w+)?[:,]|!=\w+[])\n]"
)
def deletes(code: Code) -> object:
    """It takes the data without one row or one block after another, in one of the usual ways."""
    for call in code.calls("delete", "drop", "setdiff1d"):
        if code.counts(argument(call, 0 if last_name(call) == "drop" else 1, "obj", "index")):
            return True
    cuts = [cut for cut in code.every(ast.Slice) if code.counts(cut)]
    if any(not cut.upper for cut in cuts) and any(
        not number(cut.lower) for cut in cuts if cut.upper
    ):
        return True
    filters = [test for each in code.every(ast.comprehension) for test in each.ifs]
    indices = [each.slice for each in code.every(ast.Subscript)]
    tests = [node for node in code.origin(*filters, *indices) if _is_other(node, ast.NotEq)]
    return any(
        getattr(side, "id", "") in code.counters
        for test in tests
        for side in ast.iter_child_nodes(test)
    )


@_deed()
def leaves_out(code: Code) -> object:
    """The same, in any way that might."""
    masked = [
        node
        for node in code.every(ast.Assign)
        if isinstance(node.value, ast.Constant) and isinstance(node.targets[0], ast.Subscript)
    ]
    others = [node for node in code.every(ast.Compare) if _is_other(node, ast.NotEq, ast.Eq)]
    removals = [*code.calls("pop", "remove", "roll"), *code.every(ast.Delete)]
    totals = [
        n for n in code.operations(ast.Sub) if any(last_name(m) in _TOTALS for m in code.origin(n))
    ]
    return (
        deletes(code)
        or any(map(code.counts, [*masked, *others, *removals]))
        or code.calls("eye", "combinations", "LeaveOneOut")
        or any(_is_operation(m, ast.Div) for n in totals for m in code.around(n))
    )


@_deed()
def cubes(code: Code) -> object:
    """As the acceleration of a BCa interval does, from the replicates of a jackknife."""
    return any(number(node.right) == 3 for node in code.operations(ast.Pow))


@_deed()
def simulates(code: Code) -> object:
    """A routine that makes up samples of its own, to study a method or for a parametric one."""
    makers = ("normal", "randn", "standard_normal", "exponential", "gauss", "rvs", "lognormal")
    looped = [
        call for call in code.calls(*makers) if any(isinstance(n, Loop) for n in code.around(call))
    ]
    return looped or (code.calls(*makers) and isinstance(code.roots[0], ast.FunctionDef))


@_deed("-1) -1.) -1.0)", r"-1(\.0?)?\)[*/]|[*t]\((n|m|len\(\w+\)|\w+size)-1")
def inflates(code: Code) -> object:
    """It multiplies by one less than a count, as only a jackknife does."""
    for node in filter(_is_one_less, code.operations(ast.Sub)):
        inner: ast.AST = node
        for outer in code.around(node) if code.measured(node) else ():
            if _is_operation(outer, ast.Mult):
                return True
            if not (last_name(outer) in ("sqrt", "float") or getattr(outer, "left", 0) is inner):
                break
            inner = outer
    return False


_DRAWS = ("choice", "choices", "randint", "integers", "randrange", "random_integers", "sample")


def _scales_uniform(code: Code) -> bool:
    """As in `int(random() * n)`."""
    scaled = [call for call in code.calls("int", "astype", "floor") if code.measured(call)]
    return any(
        last_name(n) in ("random", "rand", "uniform") for c in scaled for n in _nearby(c, code)
    )


def _draws(code: Code) -> Iterator[ast.Call]:
    for call in code.calls(*_DRAWS, "resample", "multinomial"):
        # Weighted draws are another method, and pandas and scipy resample in time.
        weighted = argument(call, None, "p", "weights")
        in_time = last_name(call) == "resample" and (
            any(isinstance(each, ast.Constant) for each in call.args)
            or last_name(getattr(call.func, "value", call)) == "signal"
        )
        if not (weighted or in_time):
            yield call


@_deed(f"{_DRAWING} multinomial( uniform(", rf"{_PICKING}|sample\(|multinomial|{_SCALING}")
def draws(code: Code) -> object:
    """It picks at random, in any way."""
    pools = [[*call.args, *(word.value for word in call.keywords)] for call in _draws(code)]
    from_rows = any(code.measured(each) for pool in pools for each in pool)
    picks = code.calls("choice", "choices", "sample", "resample")
    return from_rows or any(call in picks for call in _draws(code)) or _scales_uniform(code)


@_deed(_DRAWING, rf"{_PICKING}|resample\(|sample\(.*replace|{_SCALING}")
def resamples(code: Code) -> object:
    """It draws from the data with replacement, and takes the size from the data too."""
    for call in _draws(code):
        name, replace = last_name(call), argument(call, None, "replace")
        replaces = getattr(replace, "value", name != "sample")
        if name in ("sample", "resample"):
            if replaces and (replace or call.args):
                return True
            continue
        place = 2 if name in ("randint", "integers") and len(call.args) > 1 else 1
        place = 1 if place == 2 and number(call.args[0]) is None else place
        pool = call.args[:place] or [word.value for word in call.keywords if word.arg == "high"]
        size = argument(call, place, "size", "k")
        sizes = [size] if size else [*_rounds(code, call)]
        names = {variable(n) for n in code.origin(*pool)}.union(*map(code.measured, pool))
        parts = [part for each in sizes for part in getattr(each, "elts", [each])]
        same = pool and ast.dump(pool[-1]) in map(ast.dump, parts)
        if replaces and (same or any(code.measured(each) & names for each in sizes)):
            return True
    return _scales_uniform(code)


def _rounds(code: Code, node: ast.AST) -> Iterator[ast.expr]:
    """What the loops around a node go through."""
    for outer in code.around(node):
        yield from (each.iter for each in getattr(outer, "generators", ()))
        if isinstance(outer, ast.For):
            yield (
                ast.Call(ast.Name("len"), [outer.iter], []) if variable(outer.iter) else outer.iter
            )


@_deed()
def repeats(code: Code) -> object:
    """It draws many samples: in a loop, or as the rows of one array."""
    draws = list(_draws(code))
    given = [getattr(n, "value", n) for call in draws for n in [*call.args, *call.keywords]]
    at_once = any(isinstance(node, ast.Tuple) for node in given)
    listed = any(not code.measured(each.iter) for each in code.every(ast.comprehension))
    return iterates(code) or listed or at_once or code.calls("reshape", "map", "spawn")


@_deed("shuffle( permutation( permuted( permutations( sample( combinations( choice( argsort(")
def shuffles(code: Code) -> object:
    return code.calls(
        *("shuffle", "permutation", "permuted", "permutations", "combinations", "sample", "choice")
    ) or (code.calls("argsort") and code.calls("rand", "random"))


@_deed()
def tallies(code: Code) -> object:
    """It counts how often one value exceeds another."""
    ordered = [
        n for n in code.every(ast.Compare) if _is_compared(n, ast.GtE, ast.Gt, ast.LtE, ast.Lt)
    ]
    between = [node for node in ordered if number(node.comparators[0]) is None]
    return between and (code.calls("mean", "average") or code.operations(ast.Div))


@_deed()
def partitions(code: Code) -> object:
    """It cuts rows into consecutive or interleaved parts."""
    cuts = [*code.every(ast.Slice), *code.calls("range", "arange")]
    sized = code.operations(ast.FloorDiv, ast.Div) or code.calls("divmod", "linspace")
    return (
        code.calls("array_split", "vsplit", "hsplit", "resize", "tile")
        or any(len(call.args) == 2 for call in code.calls("split"))
        or any(map(code.counts, cuts))
        or any(
            not isinstance(n.left, ast.Constant | ast.JoinedStr)
            and not isinstance(n.right, ast.Tuple)
            for n in code.operations(ast.Mod)
        )
        or (sized and loops(code))
    )


@_deed("split( fold crossval leave shuffle( permutation( sample( train")
def holds_out(code: Code) -> object:
    """It keeps rows back for testing."""
    splitters = _calls_with(code, "split", "fold", "kfold", "leave", "cv")
    splitters = [c for c in splitters if not any(isinstance(a, ast.Constant) for a in c.args[:1])]
    names = [words(variable(each)) for node in code.every(ast.Assign) for each in targets(node)]
    by_hand = any({"test", "val", "valid", "te"} & set(said) for said in names) and (
        code.every(ast.Slice) or shuffles(code) or code.calls("rand", "random")
    )
    return (
        splitters or by_hand or code.calls("cross_val_score", "cross_validate", "cross_val_predict")
    )


@_deed(
    "fit train learn lstsq( ols( pinv( algorithm( crossval",
    r"(fit|train|learn|lstsq|ols|pinv|algorithm)\w*\(|crossval",
)
def fits(code: Code) -> object:
    """It trains a model."""
    said = ("fit", "train", "learn", "polyfit", "lstsq", "ols", "pinv", "algorithm", "learner")
    trainers = [call for call in _calls_with(code, *said) if "split" not in last_name(call).lower()]
    return trainers or code.calls("cross_val_score", "cross_validate", "cross_val_predict")


def _loops_around_fits(code: Code) -> list[int]:
    return [sum(isinstance(n, Loop) for n in code.around(call)) for call in code.calls("fit")]


@_deed("fit(")
def refits(code: Code) -> object:
    return any(_loops_around_fits(code))


@_deed()
def searches(code: Code) -> object:
    """It trains several models on each part of the data, to compare them."""
    depths = _loops_around_fits(code)
    return sum(depths) > 1


@_deed("predict classify score polyval knn")
def predicts(code: Code) -> object:
    return _calls_with(code, "predict", "classify", "score", "polyval", "knn")


@_deed(
    "score( accuracy( report( crossval bestscore mean( sum(",
    r"(score|accuracy|report)\(|crossval|bestscore|(mean|sum)\(.*[=!]=|=.*\)\.(mean|sum)\(",
)
def scores(code: Code) -> object:
    """It says how well predictions agree with labels."""
    return any(map(is_score, code.every(ast.Call, ast.Attribute)))


def _is_threshold(node: ast.AST) -> bool:
    if isinstance(node, ast.Compare) and _is_compared(node, ast.Lt, ast.LtE, ast.Gt, ast.GtE):
        limit = node.comparators[0]
        return number(limit) == 0 or variable(limit).lower().startswith(("thresh", "theta"))
    return isinstance(node, ast.Call) and last_name(node) in ("sign", "heaviside", "signum")


def _mistake_steps(code: Code) -> Iterator[tuple[ast.AST, str]]:
    """The steps that depend on which side of a plane, whose weights they move, a row lies."""
    for node, weights, step in code.steps(ast.Add, ast.Sub):
        outer = list(code.around(node))
        tests = [each.test for each in outer if isinstance(each, ast.If)]
        for loop in (each for each in outer if isinstance(each, ast.For | ast.While)):
            skips = [n for n in loop.body if isinstance(n, ast.If)]
            tests += [n.test for n in skips if isinstance(n.body[-1], ast.Continue)]
        if isinstance(step, ast.Call) and last_name(step) in ("int", "abs", "sum", "len", "float"):
            continue
        origin = code.origin(step, *tests)
        if (
            any(map(_is_threshold, origin))
            and weights in map(variable, origin)
            and any(
                _is_operation(n, ast.MatMult, ast.Mult) or last_name(n) in _DOTS for n in origin
            )
        ):
            yield node, weights


_DOTS = ("dot", "inner", "matmul", "vdot")


@_deed("", r"sign|heaviside|[<>]=?(0|thresh|theta|self.th)")
def corrects_mistakes(code: Code) -> object:
    return any(_mistake_steps(code))


@_deed()
def keeps_best(code: Code) -> object:
    """It puts its weights aside when they do better."""
    weights = {name for _, name, _ in code.steps(ast.Add, ast.Sub)}
    for branch in code.every(ast.If):
        test = branch.test
        if isinstance(test, ast.Compare) and number(test.comparators[0]) is None:
            for node in (n for n in branch.body if isinstance(n, ast.Assign)):
                is_copy = not any(isinstance(n, ast.BinOp) for n in ast.walk(node.value))
                read = {variable(n) for n in ast.walk(node.value)} - set(
                    map(variable, targets(node))
                )
                if (
                    is_copy
                    and read & weights
                    and _is_compared(test, ast.Lt, ast.LtE, ast.Gt, ast.GtE)
                ):
                    return True
    return False


@_deed()
def adjusts(code: Code) -> object:
    """It adds a product to some weights, on whatever condition."""
    steps = [step for _, _, step in code.steps(ast.Add, ast.Sub)]
    return any(_is_operation(n, ast.Mult) or last_name(n) in _DOTS for n in code.origin(*steps))


@_deed("log (1-")
def reweights(code: Code) -> object:
    """It multiplies weights by a factor that comes from the odds of an error, or a logarithm."""
    steps = [
        step
        for _, _, step in code.steps(ast.Mult, ast.Div)
        if not _is_operation(step, ast.Add, ast.Sub)
    ]
    products = [
        n for n in code.operations(ast.Mult) if "exp" in (last_name(n.left), last_name(n.right))
    ]
    return any(_is_complement(n) or last_name(n) == "log" for n in code.origin(*steps, *products))


@_deed(".632 .368 0.63* 0.37* exp(-1)")
def blends(code: Code) -> object:
    """It adds a product with the weight 0.632 or 0.368 in it, however that is written."""
    terms = [side for node in code.operations(ast.Add) for side in (node.left, node.right)]
    origin = code.origin(*(term for term in terms if _is_operation(term, ast.Mult)))
    exponents = [
        number(n.args[0])
        for n in origin
        if isinstance(n, ast.Call) and last_name(n) == "exp" and n.args
    ]
    weights = {round(number(node) or 0, 3) for node in origin}
    return weights & {0.632, 0.368, 0.63, 0.37} or -1 in exponents


@_deed("bias", r"bias.*[=:]")
def squares_bias(code: Code) -> object:
    """It assigns or returns a bias that is squared, or that counts wrong predictions."""
    keyed = [
        (getattr(key, "value", ""), value)
        for node in code.every(ast.Dict)
        for key, value in zip(node.keys, node.values, strict=True)
    ]
    assigned: list[ast.Assign | ast.AugAssign] = [
        *code.every(ast.Assign),
        *code.every(ast.AugAssign),
    ]
    keyed += [(variable(name), node.value) for node in assigned for name in targets(node)]
    values = [value for name, value in keyed if "bias" in str(name).lower()]
    return any(
        last_name(node) in ("mean", "average", "mode", "argmax", "max")
        for node in code.origin(*values)
    ) and any(
        _is_operation(node, ast.Pow)
        or _is_compared(node, ast.NotEq)
        or last_name(node) in ("square", "abs")
        for node in code.origin(*values)
    )


@_deed()
def penalises(code: Code) -> object:
    """It adds two terms up, of which one is a product or a logarithm."""
    sums = code.operations(ast.Add, ast.Sub)
    return sums and (code.operations(ast.Mult) or code.calls("log"))
