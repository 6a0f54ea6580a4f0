"""The results of a script that claim to say how well a classifier does on rows it has not seen."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from theorems.conformance.targets.lifting.script import SHOWN, Script
from theorems.conformance.targets.statements import ScriptStatement
from theorems.contracts.deeds.learning import CROSS_VALIDATORS, is_score
from theorems.contracts.names import words
from theorems.syntax.code import Code
from theorems.syntax.nodes import (
    Definition,
    in_scope,
    last_name,
    last_names,
    parts,
    receiver,
    strings,
    variable,
)
from theorems.syntax.scopes import free

_HELD_OUT = {"test", "testing", "val", "valid", "validation", "holdout", "held", "te", "nested"}
_NO_ESTIMATE = {"train", "training", "tr", "std", "sd", "var", "deviation", "baseline", "params"}
_SCORE_WORDS = {"accuracy", "acc", "score", "scores", "error", "err", "auc", "cv", "accuracies"}
# What may be done to scores, and leave a score.
_KEEPS_SCORE = ("mean", "average", "max", "median", "array", "round", "float", "sum", "len")


@dataclass(frozen=True)
class Score:
    variable: str
    statement: ScriptStatement
    rank: int  # 0: of held-out rows, by its words; 1: it does not say; 2: the best of several
    data: frozenset[tuple[str, ScriptStatement]]  # what it is trained and tested on


def _scorers(value: ast.AST, code: Code) -> Iterator[ast.AST]:
    """The calls that score, of which the value is a mean, a percentage or the like."""
    waiting, seen = [value], set[str]()
    while waiting:
        node = waiting.pop()
        if is_score(node):
            yield node
        elif isinstance(node, ast.Call) and last_name(node) in _KEEPS_SCORE:
            waiting += [*node.args[:1], receiver(node)]
        elif isinstance(node, ast.Call | ast.Name) and last_name(node) not in seen:
            seen.add(last_name(node))
            given = code.values(last_name(node))
            waiting += [each for each in given if isinstance(each, ast.expr)]
            returns = (n for each in given for n in in_scope(each) if isinstance(n, ast.Return))
            waiting += [each.value for each in returns if each.value]
        elif isinstance(node, ast.BinOp):
            waiting += [node.left, node.right]
        elif isinstance(node, ast.Subscript | ast.ListComp | ast.GeneratorExp):
            waiting.append(node.value if isinstance(node, ast.Subscript) else node.elt)


def _tested_on(scorer: ast.AST, code: Code) -> list[ast.AST]:
    """The rows that are predicted."""
    if last_name(scorer) == "score" and isinstance(scorer, ast.Call):
        return list(scorer.args[:1])
    direct = [n for n in ast.walk(scorer) if isinstance(n, ast.Name | ast.Call)]
    given = [value for node in direct for value in code.values(last_name(node))[-1:]]
    calls = [
        c for each in (scorer, *given) for c in parts(each, ast.Call) if "predict" in last_name(c)
    ]
    return [call.args[0] for call in calls if call.args and "cross" not in last_name(call)]


def _score(script: Script, statement: ScriptStatement, name: str, value: ast.expr) -> Score | None:
    flow = script.flow
    upstream = flow.upstream([statement])
    code = Code([each.node for each in upstream])
    label = script.labels.get(name)
    said = set(words(label.words if label else name))
    keys = set(words(" ".join(strings(ast.walk(value)))))
    scorers = list(_scorers(value, code))[-1:]
    if not scorers or (said | keys) & {"std", "sd", "time", "params", "k"}:
        return None
    if isinstance(value, ast.Name) and last_name(scorers[0]) == "cross_validate":
        return None
    tested = _tested_on(scorers[0], code)
    named = {word for each in tested for name in free(each) for word in words(name)}
    fitted = {ast.dump(call.args[0]) for call in code.calls("fit") if call.args}
    held_out = named & _HELD_OUT or code.calls(*CROSS_VALIDATORS)
    on_training = (named | said) & _NO_ESTIMATE or any(ast.dump(each) in fitted for each in tested)
    if on_training and not named & _HELD_OUT:
        return None
    best = "best" in said or last_names([*ast.walk(value), *scorers]) & {"max", "best_score_"}
    uses = code.calls("fit", "predict", "score", *CROSS_VALIDATORS)
    fed = {variable(each) for call in uses for each in call.args[:3]}
    data = frozenset((n, s) for s in upstream for n in flow.sets[s] & fed if not _makes_model(s))
    return Score(name, statement, 2 if best else 0 if held_out else 1, data)


def _makes_model(statement: ScriptStatement) -> bool:
    value = getattr(statement.node, "value", None)
    called = last_name(value) if isinstance(value, ast.Call) else ""
    return called[:1].isupper() and "Frame" not in called


def scores_of(script: Script) -> list[Score]:
    """One for each way of preparing the data. Models that share a way share its leaks."""
    found = []
    for each in script.own:
        for node in () if isinstance(each.node, Definition) else in_scope(each.node):
            if isinstance(node, ast.Assign) and (name := getattr(node.targets[0], "id", "")):
                unused = node is each.node and (name, each) not in script.flow.used
                if name.startswith(SHOWN) or (unused and _SCORE_WORDS & set(words(name))):
                    found.append(_score(script, each, name, node.value))
    scores = [each for each in found if each]
    rank = min((each.rank for each in scores), default=0)
    return list({each.data: each for each in reversed(scores) if each.rank == rank}.values())[::-1]
