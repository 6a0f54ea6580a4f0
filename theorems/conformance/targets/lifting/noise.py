"""Giving an evaluation script noise for data, as early as can be: a leak may lie in any step."""

import ast
import re
from collections.abc import Iterator, Sequence
from functools import partial
from inspect import Parameter
from operator import itemgetter
from typing import Any

import numpy as np

from theorems.conformance.targets.flow import Flow
from theorems.conformance.targets.lifting import scores
from theorems.conformance.targets.lifting.excerpt import Excerpt, Unliftable
from theorems.conformance.targets.lifting.leaks import leak_in
from theorems.conformance.targets.lifting.lifted import Lifted, needed_for, setting, where
from theorems.conformance.targets.lifting.script import Script, rewritten
from theorems.conformance.targets.lifting.tables import LoadedTable, label_variables, table_of
from theorems.conformance.targets.statements import ScriptStatement
from theorems.contracts.deeds.learning import OTHER_METRICS
from theorems.contracts.names import words
from theorems.syntax.code import Code
from theorems.syntax.nodes import last_name, last_names, number, parts, targets, variable
from theorems.syntax.scopes import free

_LOADERS = {
    "frame": r"read_(csv|table|excel|parquet|pickle|json|feather|stata|hdf|sql.*)|load_dataset",
    "array": r"loadtxt|genfromtxt",
    "bunch": r"load_(iris|wine|digits|breast_cancer)|fetch_(openml|covtype|olivetti_faces)",
    "pair": r"make_(classification|blobs|moons|circles|hastie_10_2|gaussian_quantiles)",
}
_ANY_LOADER = re.compile("|".join(_LOADERS.values()))
_READERS = {"load", "loadtxt", "genfromtxt", "read_csv"}
_FEATURE_WORDS = {"x", "features", "data", "inputs"}
# What might let labels through, if it is done before the place where the noise comes in.
_MIXES = re.compile(r"fit.*|corr.*|groupby|resample|sample|concat.*|merge|[vh]stack|argsort")
_NEEDS_POSITIVE = ("chi2", "MultinomialNB", "ComplementNB", "NMF", "log", "log1p", "log2", "sqrt")
_ENSEMBLES = re.compile(r"(RandomForest|ExtraTrees|GradientBoosting|AdaBoost|XGB|LGBM)Classifier")
_FEWEST_ROWS = 30  # that the noise has on either side of a split in half


def kind_of(node: ast.AST) -> str | None:
    """What a call that loads data gives."""
    name = last_name(node) if isinstance(node, ast.Call) else ""
    return next((kind for kind, names in _LOADERS.items() if re.fullmatch(names, name)), None)


def is_loader(name: str) -> bool:
    return bool(_ANY_LOADER.fullmatch(name))


class _Replacer(ast.NodeTransformer):
    """Loaders give noise, and every metric is an accuracy."""

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if kind := kind_of(node):
            node.func, node.args = ast.Name("__load", ast.Load()), [ast.Constant(kind)]
            node.keywords = [w for w in node.keywords if w.arg in ("return_X_y", "as_frame")]
        elif last_name(node) in OTHER_METRICS and len(node.args) >= 2:
            node.func, node.args = ast.Name("__accuracy", ast.Load()), node.args[:2]
            node.keywords = []
        for word in node.keywords:
            if word.arg == "scoring" and isinstance(word.value, ast.Constant):
                word.value = ast.Constant("accuracy")
            elif word.arg == "n_jobs":
                word.value = ast.Constant(1)
        # Whether labels leak does not depend on the size of an ensemble, and the time does.
        if _ENSEMBLES.fullmatch(last_name(node)) and not node.args:
            others = [word for word in node.keywords if word.arg != "n_estimators"]
            if all(word.arg for word in others):
                node.keywords = [*others, ast.keyword("n_estimators", ast.Constant(5))]
        return node


def _loaded(
    table: LoadedTable | None,
    X: Any,
    y: Any,
    kind: str,
    return_X_y: bool = False,
    as_frame: bool = False,
) -> Any:
    if table:
        return table.frame(X, y) if kind == "frame" else table.array(X, y)
    names = [f"feature_{each}" for each in range(X.shape[1])]
    if as_frame is True:
        import pandas  # type: ignore[import-untyped]

        X, y = pandas.DataFrame(X, columns=names), pandas.Series(y, name="target")
    if kind == "pair" or return_X_y:
        return X, y
    from sklearn.utils import Bunch

    frame = X.assign(target=y) if as_frame is True else None
    classes = np.array(["no", "yes"])
    return Bunch(data=X, target=y, feature_names=np.array(names), target_names=classes, frame=frame)


def _prepared(
    table: LoadedTable | None, positive: bool, as_frame: bool, X: Any, y: Any
) -> dict[str, Any]:
    X, y, loads = np.asarray(X, dtype=float), (np.ravel(y) > 0).astype(int), list[str]()
    X = X - X.min() + 1 if positive else X

    def load(kind: str, **options: Any) -> Any:
        # Giving the same rows for a training file and for a test file would add a leak.
        if loads:
            raise ImportError("it loads more than one file")
        loads.append(kind)
        return _loaded(table, X, y, kind, **options)

    given = _loaded(None, X, y, "pair", as_frame=as_frame)
    return {
        "__load": load,
        "__accuracy": lambda truth, guess: np.mean(np.ravel(truth) == np.ravel(guess)),
        "__X": given[0],
        "__y": given[1],
    }


def _is_cleaning(statement: ScriptStatement, table: LoadedTable, labels: set[str]) -> bool:
    """It mends a column or drops rows, whatever their labels. Noise has no need of that."""
    node = statement.node
    if any(getattr(each, "attr", "") == "columns" for each in targets(node)[:1]):
        return True
    said = {*last_names(ast.walk(node)), *(each.value for each in parts(node, ast.Constant))}
    if not isinstance(node, ast.Assign) or table.label in said or labels & said:
        return False
    match node.targets[0], node.value:
        case ast.Subscript(value=ast.Name(id=name), slice=ast.Constant(value=str())), value:
            return name in free(value) and "transform" not in last_names(ast.walk(value))
        case ast.Name(id=name), ast.Subscript(value=ast.Name(id=same), slice=rows):
            return name == same and isinstance(rows, ast.Compare | ast.BinOp)
    return False


def _called(statement: ScriptStatement) -> set[str]:
    return last_names(parts(statement.node, ast.Call))


def _is_constant(statement: ScriptStatement) -> bool:
    node = statement.node
    return isinstance(node, ast.Assign) and not free(node) and not parts(node, ast.List)


def _data_variables(flow: Flow, labels: set[str], pinned: Sequence[str]) -> list[str]:
    """Those that hold the features and the labels."""
    assigned = [name for each in flow.statements for name in sorted(each.replaces)]
    features = [name for name in assigned if _FEATURE_WORDS & set(words(name))]
    features.sort(key=lambda name: "x" not in words(name))
    loading = [each for each in flow.statements if _called(each) & _READERS]
    features += [name for each in loading for name in sorted(each.replaces - labels)]
    names = list(pinned) or [*features[:1], *[name for name in assigned if name in labels][:1]]
    if len(names) != 2 or not set(names) <= set(assigned):
        raise Unliftable("no two variables are known to hold its features and its labels")
    return names


def _sizes(maker: ScriptStatement) -> list[str]:
    """The n and d of `X = rng.normal(size=(n, d))`, which must follow the shape of the noise."""
    shapes = [node.elts for node in parts(maker.node, ast.Tuple) if free(node)]
    sizes = shapes[0] if shapes else getattr(getattr(maker.node, "value", None), "args", [])
    return [getattr(each, "id", "") for each in sizes] if len(sizes) == 2 else []


def _cut_at_variables(
    statements: Sequence[ScriptStatement], labels: set[str], pinned: Sequence[str]
) -> tuple[list[ScriptStatement], str | None]:
    """The statements from where features and labels are first whole, and what is left unseen."""
    flow, cuts = Flow(statements), dict[ScriptStatement, dict[str, str]]()
    for name, value in zip(_data_variables(flow, labels, pinned), ("__X", "__y"), strict=True):
        setters = [each for each in flow.statements if name in flow.sets[each]]
        # A list may be filled in a later statement than the one that makes it.
        reading = [each for each in setters if _called(each) & {"open", "reader", "load"}]
        cuts.setdefault(reading[-1] if reading else setters[0], {})[name] = value
        for axis, size in enumerate(_sizes(setters[0]) if value == "__X" else ()):
            for setter in filter(_is_constant, flow.sources[setters[0]].get(size, ())[-1:]):
                cuts.setdefault(setter, {})[size] = f"__X.shape[{axis}]"
    cut = list[ScriptStatement]()
    for each in flow.statements:
        kept = [each] if each not in cuts or _is_constant(each) else []
        cut += kept + setting(each, cuts.get(each, {}))
    mixing = [each for each in flow.upstream(cuts) if any(map(_MIXES.fullmatch, _called(each)))]
    return cut, f"what {where(mixing[0])} does comes before the noise" if mixing else None


def _row_numbers(node: ast.Subscript, code: Code) -> list[float]:
    """The ends of a slice of rows that are written as numbers, as in `X[:120]`."""
    rows = getattr(node.slice, "elts", [node.slice])[0]
    sources = [*ast.walk(node.value), *code.values(variable(node))]
    if not isinstance(rows, ast.Slice) or code.measured(rows):
        return []
    ranks = any("sort" in last_name(each) for each in sources)
    return [] if ranks else [abs(end) for end in map(number, code.origin(rows)) if end]


def _doubts(statements: Sequence[ScriptStatement], table: LoadedTable | None) -> Iterator[str]:
    context = [each.node for each in statements]
    for each in statements:
        code = Code([each.node], context)
        for node in code.every(ast.Subscript):
            if (size := max(_row_numbers(node, code), default=0)) > _FEWEST_ROWS:
                yield f"the number {size:g} in {where(each, node)} may suit its own data only"
        if table and code.calls("select_dtypes", "_get_numeric_data"):
            yield f"{where(each)} picks columns by their type, which the noise may not share"


def lifted(script: Script, excerpt: Excerpt) -> list[Lifted]:
    """Ways to feed it, of which the first that gives answers counts."""
    flow = script.flow
    found = [each for each in scores.scores_of(script) if each.statement.place in excerpt.places]
    if not (found or excerpt.outputs):
        raise Unliftable("it gives no score of held-out rows")
    result = excerpt.outputs[0] if excerpt.outputs else found[0].variable
    last = flow.final[result][-1] if excerpt.outputs else found[0].statement
    statements = needed_for([result], flow.statements[: flow.order[last] + 1])
    code = Code([each.node for each in statements])
    labels = {*excerpt.inputs[1:]} or label_variables(code)
    kinds = [kind for call in code.every(ast.Call) if (kind := kind_of(call))]
    table, unseen, forms = None, None, [False]
    try:
        if excerpt.inputs or len(kinds) != 1:
            raise Unliftable
        if kinds[0] in ("frame", "array"):
            table = table_of(code, labels)
            statements = [each for each in statements if not _is_cleaning(each, table, labels)]
    except Unliftable:
        statements, unseen = _cut_at_variables(statements, labels, excerpt.inputs)
        forms = [False, True]
    column = table.label if table and isinstance(table.label, str) else None
    statements = needed_for([result], [rewritten(each, _Replacer()) for each in statements])
    blamed = leak_in([each.node for each in statements], labels, column)
    cell = next((s.cell for s in statements if blamed and blamed in ast.walk(s.node)), last.cell)
    positive = any(last_name(node) in _NEEDS_POSITIVE for node in code.nodes)
    return [
        Lifted(
            statements,
            dict.fromkeys(("X", "y"), Parameter.empty),
            partial(_prepared, table, positive, as_frame),
            itemgetter(result),
            doubts_failure=next(_doubts(statements, table), None),
            doubts_pass=unseen,
            leak=(cell, (blamed or last.node).lineno),
        )
        for as_frame in forms
    ]
