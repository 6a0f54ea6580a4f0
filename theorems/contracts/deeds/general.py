"""Deeds of any code: its loops, its effects, and the statistics that it takes."""

import ast
import re

import numpy as np

from theorems.contracts.names import words
from theorems.contracts.signs import deed
from theorems.syntax.code import Code
from theorems.syntax.nodes import INEQUALITIES, Loop, last_name, last_names, number, variable

_SHORT = 1500  # nodes; about a hundred lines
_MODELS = {"self", "models", "learners", "estimators", "classifiers"}
# The attributes of numbers, rows, columns and models.
_OF_DATA = {
    *(name for kind in (np.ndarray, list, dict, str) for name in dir(kind)),
    *("iloc", "loc", "to_numpy", "to_list", "dropna", "median", "sample", "quantile", "unique"),
    *("nunique", "value_counts", "isin", "isna", "notna", "apply", "map", "abs", "drop", "columns"),
    *("reset_index", "groupby", "empty", "fit", "predict", "label", "x", "y", "features"),
}


def calls_saying(code: Code, *said: str) -> list[ast.Call]:
    """Those with one of these words in the name of the function."""
    return [call for call in code.every(ast.Call) if set(said) & set(words(last_name(call)))]


@deed()
def loops(code: Code) -> object:
    return any(isinstance(node, Loop) for node in code.nodes) or code.calls("map")


@deed("range( while count(")
def iterates(code: Code) -> object:
    """It goes round as often as it is told or needs to, not just once for each row."""
    ranges = [loop.iter for loop in code.every(ast.For) if not code.measured(loop.iter)]
    counted = last_names(code.origin(*ranges)) & {"range", "xrange", "trange", "count"}
    return code.every(ast.While) or counted


@deed()
def branches(code: Code) -> object:
    return code.every(ast.If, ast.IfExp)


@deed()
def is_short(code: Code) -> object:
    """Long code shows most deeds by chance, so a sign asks for this or else for a telling name."""
    return len(code.nodes) <= _SHORT


@deed()
def has_side_effects(code: Code) -> object:
    """It starts programs, deletes files or talks to a network."""
    actions = ("system", "Popen", "check_call", "check_output", "rmtree", "unlink", "urlopen")
    modules = {"subprocess", "socket", "requests", "smtplib"}
    return code.calls(*actions, "connect", "sendall") or modules & last_names(code.every(ast.Name))


@deed()
def handles_records(code: Code) -> object:
    """The items of what it is given are objects with fields of their own, not numbers or rows."""
    given = code.parameters - _MODELS

    def is_item(node: ast.AST) -> bool:
        match node:
            case ast.Subscript(value=ast.Name(id=name)):
                return name in given
            case ast.Call(args=[ast.Name(id=name)]):
                return name in given and last_name(node) == "choice"
        return False

    loops = [node for node in code.nodes if isinstance(node, ast.For | ast.comprehension)]
    items = {variable(loop.target) for loop in loops if getattr(loop.iter, "id", None) in given}
    items |= {variable(node.targets[0]) for node in code.every(ast.Assign) if is_item(node.value)}
    owners = [node.value for node in code.every(ast.Attribute) if node.attr not in _OF_DATA]
    return any(is_item(each) or getattr(each, "id", None) in items for each in owners)


@deed()
def aggregates(code: Code) -> object:
    """It works on many values at once."""
    names = {"len", "size", "shape", "sum", "mean", "average", "std", "var", "cov", "nanmean"}
    return names & last_names(code.every(ast.Call, ast.Attribute))


@deed("std var sqrt square sum mean sem cov")
def spreads(code: Code) -> object:
    """It works out a variance or a standard deviation."""
    named = re.compile(r"(nan|p)?(std|stdev|var|variance)|sem|cov|square|sqrt")
    squares = [node for node in code.operations(ast.Pow) if number(node.right) in (2, 0.5)]
    return squares or any(named.fullmatch(last_name(call)) for call in code.every(ast.Call))


@deed()
def summarises(code: Code) -> object:
    """It takes a statistic, of its own or one that it is given."""
    own = ("mean", "nanmean", "fmean", "average", "median", "sum", "corrcoef", "apply_along_axis")
    return spreads(code) or code.calls(*own, *code.parameters)


@deed()
def bounds(code: Code) -> object:
    """It finds the ends of an interval."""
    quantiles = calls_saying(code, "percentile", "quantile", "nanpercentile", "nanquantile")
    several = any(isinstance(n, ast.List | ast.Tuple) for call in quantiles for n in call.args[-1:])
    numbers = set(map(number, code.every(ast.Constant)))
    ends = re.compile(r"ci|lo|low|lower|left|interval|bounds?|confidence|conf|alpha|level")
    named = any(ends.fullmatch(w) for name in code.every(ast.Name) for w in words(name.id))
    cut = (
        quantiles or 1.96 in numbers or code.calls("ppf", "inv_cdf", "sort", "sorted", "quantiles")
    )
    plus, minus = (
        {(ast.dump(n.left), ast.dump(n.right)) for n in code.operations(kind)}
        for kind in (ast.Add, ast.Sub)
    )
    is_meant = named or {0.025, 0.975} <= numbers
    return several or len(quantiles) > 1 or (is_meant and cut) or plus & minus


@deed()
def tallies(code: Code) -> object:
    """It works out how often one value exceeds another."""
    between = [n for n in code.comparisons(*INEQUALITIES) if number(n.comparators[0]) is None]
    return between and (code.calls("mean", "average") or code.operations(ast.Div))


@deed()
def penalises(code: Code) -> object:
    """It adds two terms up, of which one is a product or a logarithm."""
    return code.operations(ast.Add, ast.Sub) and (code.operations(ast.Mult) or code.calls("log"))
