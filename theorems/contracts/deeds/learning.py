"""Deeds of code that trains a model, scores it, or updates its weights."""

import ast

from theorems.contracts.deeds.general import calls_saying
from theorems.contracts.deeds.resampling import shuffles
from theorems.contracts.names import words
from theorems.contracts.signs import deed
from theorems.syntax.code import Code
from theorems.syntax.nodes import (
    INEQUALITIES,
    argument,
    compares_variables,
    entries,
    is_comparison,
    is_operation,
    last_name,
    last_names,
    number,
    parts,
    receiver,
    targets,
    variable,
    walk,
)

CROSS_VALIDATORS = ("cross_val_score", "cross_validate", "cross_val_predict")
HELD_OUT_WORDS = {"test", "val", "valid", "te"}
_SCORERS = ("accuracy_score", "balanced_accuracy_score", "roc_auc_score", "score", "accuracy")
# Of these only the two arguments matter: if predictions leak, their accuracy shows it.
OTHER_METRICS = ("f1_score", "precision_score", "recall_score", "classification_report")
_DOTS = {"dot", "inner", "matmul", "vdot"}


@deed("split( fold crossval leave shuffle( permutation( sample( train")
def holds_out(code: Code) -> object:
    """It keeps rows back for testing."""
    splitters = calls_saying(code, "split", "fold", "kfold", "leave", "cv")
    splitters = [c for c in splitters if not isinstance(argument(c, 0), ast.Constant)]
    by_hand = any(HELD_OUT_WORDS & set(words(name)) for name in code.assigned) and (
        code.every(ast.Slice) or shuffles(code) or code.calls("rand", "random")
    )
    return splitters or by_hand or code.calls(*CROSS_VALIDATORS)


@deed(
    "fit train learn lstsq( ols( pinv( algorithm( crossval",
    r"(fit|train|learn|lstsq|ols|pinv|algorithm)\w*\(|crossval",
)
def fits(code: Code) -> object:
    """It trains a model."""
    said = ("fit", "train", "learn", "polyfit", "lstsq", "ols", "pinv", "algorithm", "learner")
    trainers = [c for c in calls_saying(code, *said) if "split" not in last_name(c).lower()]
    return trainers or code.calls(*CROSS_VALIDATORS)


@deed("fit(")
def refits(code: Code) -> object:
    return any(map(code.loops_around, code.calls("fit")))


@deed()
def searches(code: Code) -> object:
    """It trains several models on each part of the data, to compare them."""
    return sum(map(code.loops_around, code.calls("fit"))) > 1


@deed("predict classify score polyval knn")
def predicts(code: Code) -> object:
    return calls_saying(code, "predict", "classify", "score", "polyval", "knn")


def is_score(node: ast.AST) -> bool:
    """A metric of a library, or a count of the predictions that equal their labels."""
    if not isinstance(node, ast.Call):
        return getattr(node, "attr", None) == "best_score_"
    if last_name(node) in ("mean", "sum", "average", "count_nonzero"):
        counted = [getattr(each, "elt", each) for each in (*node.args[:1], receiver(node))]
        return any(compares_variables(each, ast.Eq, ast.NotEq) for each in counted)
    return last_name(node) in (*_SCORERS, *OTHER_METRICS, *CROSS_VALIDATORS[:2])


@deed(
    "score( accuracy( report( crossval bestscore mean( sum(",
    r"(score|accuracy|report)\(|crossval|bestscore|(mean|sum)\(.*[=!]=|=.*\)\.(mean|sum)\(",
)
def scores(code: Code) -> object:
    """It says how well predictions agree with labels."""
    return any(map(is_score, code.every(ast.Call, ast.Attribute)))


def _is_complement(node: ast.AST) -> bool:
    return isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub) and number(node.left) == 1


def _is_threshold(node: ast.AST) -> bool:
    if is_comparison(node, *INEQUALITIES):
        limit = node.comparators[0]
        return number(limit) == 0 or variable(limit).lower().startswith(("thresh", "theta"))
    return isinstance(node, ast.Call) and last_name(node) in ("sign", "heaviside", "signum")


@deed("", r"sign|heaviside|[<>]=?(0|thresh|theta|self.th)")
def corrects_mistakes(code: Code) -> object:
    """It moves the weights of a plane, by a step that depends on which side a row lies."""
    for node, weights, step in code.steps(ast.Add, ast.Sub):
        if isinstance(step, ast.Call) and last_name(step) in ("int", "abs", "sum", "len", "float"):
            continue  # it counts mistakes
        outer = list(code.around(node))
        tests = [each.test for each in outer if isinstance(each, ast.If)]
        for loop in (each for each in outer if isinstance(each, ast.For | ast.While)):
            skips = [n for n in loop.body if isinstance(n, ast.If)]
            tests += [n.test for n in skips if isinstance(n.body[-1], ast.Continue)]
        origin = code.origin(step, *tests)
        products = [n for n in origin if is_operation(n, ast.MatMult, ast.Mult)]
        is_linear = weights in map(variable, origin) and (products or _DOTS & last_names(origin))
        if is_linear and any(map(_is_threshold, origin)):
            return True
    return False


@deed()
def adjusts(code: Code) -> object:
    """It adds a product to some weights, on whatever condition."""
    origin = code.origin(*(step for _, _, step in code.steps(ast.Add, ast.Sub)))
    return any(is_operation(node, ast.Mult) for node in origin) or _DOTS & last_names(origin)


@deed()
def hinges(code: Code) -> object:
    """It asks for a margin of 1, as a support vector machine does."""
    return any(
        any(is_operation(n, ast.Mult) for n in code.nearby(node.left))
        and (_is_complement(node.left) or number(node.comparators[0]) == 1)
        for node in code.comparisons(*INEQUALITIES)
    )


@deed()
def keeps_best(code: Code) -> object:
    """It puts a copy of its weights aside when they do better."""
    weights = {name for _, name, _ in code.steps(ast.Add, ast.Sub)}
    copies = [
        node
        for branch in code.every(ast.If)
        if is_comparison(branch.test, *INEQUALITIES) and number(branch.test.comparators[0]) is None
        for node in branch.body
        if isinstance(node, ast.Assign) and not parts(node.value, ast.BinOp)
    ]
    return any(
        (weights & set(map(variable, walk(node.value)))) - set(map(variable, targets(node)))
        for node in copies
    )


@deed("log (1-")
def reweights(code: Code) -> object:
    """It multiplies weights by a factor that comes from the odds of an error, or a logarithm."""
    steps = [
        s for _, _, s in code.steps(ast.Mult, ast.Div) if not is_operation(s, ast.Add, ast.Sub)
    ]
    products = [n for n in code.operations(ast.Mult) if "exp" in last_names([n.left, n.right])]
    return any(_is_complement(n) or last_name(n) == "log" for n in code.origin(*steps, *products))


@deed(".632 .368 0.63* 0.37* exp(-1)")
def blends(code: Code) -> object:
    """It adds a product with the weight 0.632 or 0.368 in it, however that is written."""
    terms = [side for node in code.operations(ast.Add) for side in (node.left, node.right)]
    origin = code.origin(*(term for term in terms if is_operation(term, ast.Mult)))
    powers = [n for n in origin if isinstance(n, ast.Call) and last_name(n) == "exp"]
    weights = {round(number(node) or 0, 3) for node in origin}
    return weights & {0.632, 0.368, 0.63, 0.37} or any(number(argument(n, 0)) == -1 for n in powers)


@deed("bias", r"bias.*[=:]")
def squares_bias(code: Code) -> object:
    """It assigns or returns a bias that is squared, or that counts wrong predictions."""
    keyed = [pair for node in code.every(ast.Dict) for pair in entries(node)]
    assigned = [node for node in code.nodes if isinstance(node, ast.Assign | ast.AugAssign)]
    keyed += [(variable(name), node.value) for node in assigned for name in targets(node)]
    origin = code.origin(*(value for name, value in keyed if "bias" in name.lower()))
    return last_names(origin) & {"mean", "average", "mode", "argmax", "max"} and (
        last_names(origin) & {"square", "abs"}
        or any(is_operation(n, ast.Pow) or is_comparison(n, ast.NotEq) for n in origin)
    )
