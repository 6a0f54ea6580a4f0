"""What the source of a function or class says of its parameters and its result. Nothing is run."""

import ast
import inspect
import operator
import sys
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from tokenize import TokenError
from types import FunctionType
from typing import Any, cast

from theorems.contracts.model import Kind, ParameterUse
from theorems.contracts.names import words
from theorems.syntax.code import Code
from theorems.syntax.nodes import last_name, last_names, strings, walk

_ANNOTATIONS: dict[Kind, set[str]] = {
    "function": {"callable", "estimator", "classifier", "function"},
    "array": {"ndarray", "array", "list", "sequence", "iterable", "series", "frame", "tensor"},
    "text": {"str"},
    "flag": {"bool"},
    "number": {"float"},
    "count": {"int"},
}
# The kind of an argument, by the function that it is passed to first, or by its own attribute.
_FIRST_OF: dict[str, Kind] = {
    **dict.fromkeys(("len", "enumerate", "zip", "array", "asarray", "delete", "list"), "array"),
    **dict.fromkeys(("zeros", "empty", "ones", "arange", "trange"), "count"),
    "clone": "function",
}
_OWNER_OF: dict[str, Kind] = {
    **dict.fromkeys(("shape", "size", "iloc", "loc", "values", "sample", "T", "mean"), "array"),
    **dict.fromkeys(("fit", "predict", "train"), "function"),
}
# All that a formula of replicates calls.
_ARITHMETIC = {
    *("len", "int", "float", "array", "asarray", "sqrt", "square", "sum", "mean", "var", "std"),
    *("percentile", "quantile", "sort", "sorted"),
}
# What the result of a call would be named, had it been put in a variable.
_NAME_OF_RESULT = {
    **dict.fromkeys(("std", "stdev", "pstdev"), "std"),
    **dict.fromkeys(("var", "variance", "pvariance"), "var"),
    **dict.fromkeys(("percentile", "quantile"), "interval"),
}
_TAKING_DATA = {"fit", "train", "predict", "classify", "knn", "neighbors", "neighbours"}
_OF_A_MODEL = {*_TAKING_DATA, "model"}
_OF_A_SPLIT = {"fold", "folds", "kfold", "split", "out", "parallel", "pool", "state"}
_CONVERSIONS = {"float", "array", "asarray", "tuple", "round"}
_LOOPS = ast.For, ast.While, ast.comprehension
_DISPLAYS = {"print", "title", "suptitle", "xlabel", "ylabel", "set_title", "info", "debug"}


def signature(function: Callable[..., Any]) -> inspect.Signature:
    if sys.version_info >= (3, 14):
        from annotationlib import Format

        # Evaluating an annotation would fail on a name that only a type checker imports.
        return inspect.signature(function, annotation_format=Format.STRING)
    return inspect.signature(function)


def underlying(function: Any) -> FunctionType | None:
    """The Python function behind a partial, a method, a decorator, a class or a callable object."""
    while isinstance(function, partial):
        function = function.func
    if not inspect.isroutine(function):
        is_class = inspect.isclass(function)
        function = function.__init__ if is_class else getattr(type(function), "__call__", None)  # noqa: B004
    function = inspect.unwrap(getattr(function, "__func__", function))
    return function if isinstance(function, FunctionType) else None


@lru_cache(maxsize=256)
def _definition(function: FunctionType | None) -> ast.FunctionDef | None:
    if function is None:
        return None
    try:
        node = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
    except (OSError, SyntaxError, IndexError, ValueError, TokenError):
        return None
    found = isinstance(node, ast.FunctionDef) and node.name == function.__code__.co_name
    return cast(ast.FunctionDef, node) if found else None


def _called(node: ast.AST | None) -> str:
    return last_name(node) if isinstance(node, ast.Call) else ""


def _variable(node: ast.AST | None) -> str | None:
    """`x`, or `self.x`."""
    if isinstance(node, ast.Attribute) and getattr(node.value, "id", None) == "self":
        return f"self.{node.attr}"
    return node.id if isinstance(node, ast.Name) else None


def _unconverted(node: ast.expr) -> ast.expr:
    """The x of `float(x)`, or of another conversion that leaves a value what it was."""
    match node:
        case ast.Call(args=[value, *_]) if last_name(node) in _CONVERSIONS:
            return value
    return node


@dataclass(frozen=True)
class Usage:
    """The definition of one function, and those of the class that it belongs to."""

    function: Any
    owner: type | None = None

    @cached_property
    def _own(self) -> ast.FunctionDef | None:
        return _definition(underlying(self.function))

    @cached_property
    def namespace(self) -> dict[str, Any]:
        """Its global names."""
        members = vars(self.owner).values() if self.owner else ()
        functions = [underlying(self.function), *filter(inspect.isfunction, members)]
        return next((each.__globals__ for each in functions if each), {})

    @cached_property
    def siblings(self) -> dict[str, FunctionType]:
        """The other functions of its module."""
        own = underlying(self.function)
        return {
            name: each
            for name, each in self.namespace.items()
            if inspect.isfunction(each) and each.__globals__ is self.namespace and each is not own
        }

    @cached_property
    def _methods(self) -> list[ast.FunctionDef]:
        members = inspect.getmembers(self.owner, inspect.isfunction) if self.owner else []
        return [found for _, each in members if (found := _definition(underlying(each)))]

    @cached_property
    def _code(self) -> Code:
        return Code([tree for tree in (self._own, *self._methods) if tree])

    @cached_property
    def words(self) -> frozenset[str]:
        """Of every name and number in the code."""
        names = last_names(self._code.nodes)
        names |= {node.arg or "" for node in self._code.every(ast.keyword)}
        constants = (node.value for node in self._code.every(ast.Constant))
        names |= {f"{value:g}" for value in constants if isinstance(value, int | float)}
        return frozenset({*names, *(word for name in names for word in words(name))})

    @property
    def texts(self) -> list[str]:
        return strings(self._code.every(ast.Constant))

    @cached_property
    def calls(self) -> set[str]:
        return last_names(self._code.every(ast.Call))

    @property
    def loops(self) -> list[ast.AST]:
        return self._code.every(*_LOOPS)

    @property
    def updates_itself(self) -> bool:
        """Whether a loop in it changes an attribute of `self`, as training does."""
        steps = Code(self.loops).every(ast.AugAssign)
        return any("." in (_variable(part) or "") for step in steps for part in walk(step.target))

    @cached_property
    def _makes_columns(self) -> bool:
        shapes = [getattr(n, "elts", None) or getattr(n, "args", ()) for n in self._code.nodes]
        pairs = [each for each in shapes if isinstance(each, list) and len(each) == 2]
        return any(getattr(last, "value", 0) == 1 for _, last in pairs) or "newaxis" in self.words

    def _mentions(self, name: str) -> Iterator[ast.AST]:
        """Where a parameter is read, also after it has been stored in an attribute."""
        for tree in self._methods if name.startswith("self.") else [self._own]:
            for node in walk(tree) if tree else ():
                if _variable(node) == name and isinstance(getattr(node, "ctx", None), ast.Load):
                    parent = self._code.parents[node]
                    stored = isinstance(parent, ast.Assign) and _variable(parent.targets[0])
                    if stored and stored.startswith("self.") and not name.startswith("self."):
                        yield from self._mentions(stored)
                    else:
                        yield node

    def _is_displayed(self, node: ast.AST) -> bool:
        return any(_called(each) in _DISPLAYS for each in self._code.around(node))

    def _kind(self, node: ast.AST) -> Kind | None:
        parent = self._code.parents[node]
        if isinstance(parent, ast.BinOp) and _called(self._code.parents[parent]) == "range":
            return "count"
        match parent:
            case ast.Call(func=func) if func is node:
                return "function"
            case ast.Call() if _called(parent) == "range":
                return "count"
            case ast.Call(args=[first, *_]) if first is node:
                return _FIRST_OF.get(_called(parent))
            case ast.BinOp(left=ast.List(), op=ast.Mult()):
                return "count"
            case ast.Attribute(attr=attribute):
                return _OWNER_OF.get(attribute)
            case ast.Subscript(value=value) | ast.For(iter=value) | ast.comprehension(iter=value):
                return "array" if value is node else None
            case ast.Tuple() if getattr(self._code.parents[parent], "arg", None) == "size":
                return "count"
        return None

    def _configures(self, node: ast.AST) -> bool:
        """Whether it is handed to a model, and not as its data."""
        call = self._code.parents[node]
        call = self._code.parents[call] if isinstance(call, ast.keyword) else call
        name = _called(call)
        if _TAKING_DATA & set(words(name)) and node in getattr(call, "args", [])[:2]:
            return False
        is_model = name[:1].isupper() or bool(_OF_A_MODEL & set(words(name)))
        return is_model and not _OF_A_SPLIT & set(words(name))

    def _maker(self, name: str) -> str | None:
        """The function that makes this argument of a mere formula, going by their names.

        If `jack_error(samples)` only does arithmetic, `jack_samples` beside it makes `samples`.
        """
        if self._own is None or any(
            isinstance(node, _LOOPS)
            or (isinstance(node, ast.Call) and _called(node) not in _ARITHMETIC)
            or (isinstance(node, ast.BinOp) and _variable(node.right) == name)
            for node in walk(self._own)
        ):
            return None
        said = [*words(self._own.name)[:1], *words(name)]
        return next((each for each in self.siblings if words(each) == said), None)

    def use(self, parameter: inspect.Parameter) -> ParameterUse:
        mentions = list(self._mentions(parameter.name))
        parents = [self._code.parents[node] for node in mentions]
        annotated = set(words(str(parameter.annotation)))
        seen = set(map(self._kind, mentions))
        kinds = [kind for kind in _ANNOTATIONS if kind in seen]
        kinds += [kind for kind, marks in _ANNOTATIONS.items() if marks & annotated]
        indexed = [each for each in parents if isinstance(each, ast.Subscript)]
        texts = [(getattr(each.slice, "value", None), each.ctx) for each in indexed]
        written = {text for text, context in texts if isinstance(context, ast.Store)}
        keys = [text for text, _ in texts if text not in written]
        attributes = {parent.attr for parent in parents if isinstance(parent, ast.Attribute)}
        # Only a data frame is given a new column.
        attributes |= {"columns" for text in written if isinstance(text, str)}
        shown = list(map(self._is_displayed, mentions))
        configuring = list(map(self._configures, mentions))
        return ParameterUse(
            kinds[0] if kinds else None,
            tuple(dict.fromkeys(key for key in keys if isinstance(key, str))),
            frozenset(attributes),
            idle=self._own is not None and all(shown) and "locals" not in self.words,
            configures=any(configuring) and all(map(operator.or_, configuring, shown)),
            among_columns=self._makes_columns,
            made_by=self._maker(parameter.name) if kinds[:1] == ["array"] else None,
        )

    @cached_property
    def _values_returned(self) -> list[ast.expr]:
        last = self._own.body[-1] if self._own else None
        if not isinstance(last, ast.Return) or last.value is None:
            return []
        values = last.value.elts if isinstance(last.value, ast.Tuple | ast.List) else [last.value]
        return list(map(_unconverted, values))

    @cached_property
    def returned(self) -> tuple[str | None, ...]:
        """What its last `return` calls each value: a variable, or the function that gives it."""
        values = self._values_returned
        names = [_variable(each) or _NAME_OF_RESULT.get(_called(each)) for each in values]
        return tuple(name and name.removeprefix("self.") for name in names)

    @cached_property
    def derived(self) -> set[int]:
        """The places in that `return` of a product or ratio of another value in it."""
        variables = set(map(_variable, self._values_returned)) - {None}
        return {
            place
            for place, value in enumerate(self._values_returned)
            if isinstance(value, ast.BinOp) and isinstance(value.op, ast.Mult | ast.Div)
            if variables & {_variable(value.left), _variable(value.right)}
        }
