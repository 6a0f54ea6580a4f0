"""Input validation, warnings and progress, found by their syntax. No theorem is about those."""

import ast
import re
from collections import defaultdict

# A call that stands alone, its value unused, is there to raise or to warn.
_CHECKER = re.compile(r"(self\.)?_?(check|refuse|warn|as_numbers|flag|one_of)")
_OPTIONS = {"minimum", "maximum", "min_rows", "progress"}
# These refuse or convert what a caller passes, and compute nothing.
_READERS = {"as_array", "_clean_frame", "_is_compound_label"}


def validation_in(trees):
    """The nodes of the trees, one for each path, that serve nothing else."""
    found = set()
    for path, tree in trees.items():
        roots = [tree] if path.name == "checks.py" else _guards(tree)
        found.update(node for root in roots for node in ast.walk(root))
    nodes = [node for tree in trees.values() for node in ast.walk(tree)]
    while more := {*_read_only_by(found, trees.values()), *_leading_only_to(found, nodes)} - found:
        found.update(node for root in more for node in ast.walk(root))
    return found


def _guards(tree):
    for node in ast.walk(tree):
        match node:
            case ast.Raise() | ast.Assert():
                yield node
            case ast.FunctionDef(name) if name in _READERS:
                yield node
            case ast.Expr(ast.Call(function)) if _CHECKER.match(ast.unparse(function)):
                yield node
            case ast.If(test) if "progress" in ast.unparse(test):
                yield test
            case ast.keyword(name, value) | ast.AnnAssign(ast.Name(name), value=value):
                if value and name in _OPTIONS:
                    yield value
            case ast.arguments():
                pairs = zip(node.kwonlyargs, node.kw_defaults, strict=True)
                yield from (value for name, value in pairs if value and name.arg in _OPTIONS)
            case ast.Call(ast.Attribute(attr="map"), [_, _, length_of_the_bar, _]):
                yield length_of_the_bar


def _leading_only_to(found, nodes):
    for node in nodes:
        if isinstance(node, ast.If | ast.For) and found.issuperset([*node.body, *node.orelse]):
            yield node


def _read_only_by(found, trees):
    """The functions, constants and local variables that nothing outside `found` reads."""
    # What := names may be used after the check.
    named = (node for node in found if isinstance(node, ast.NamedExpr))
    found = found - {node for each in named for node in ast.walk(each)}
    functions = [n for tree in trees for n in ast.walk(tree) if isinstance(n, ast.FunctionDef)]
    scopes = [[statement for tree in trees for statement in tree.body]]
    scopes += [[n for statement in each.body for n in ast.walk(statement)] for each in functions]
    for scope in scopes:
        reads = defaultdict(set)
        for node in (node for statement in scope for node in ast.walk(statement)):
            match node:
                case ast.Name(name, ast.Load()) | ast.Attribute(attr=name):
                    reads[name].add(node)
                case ast.Constant(str(name)) if scope is scopes[0]:  # as in __all__
                    reads[name].add(node)
        for node in scope:
            match node:
                case ast.FunctionDef(name) | ast.Assign([ast.Name(name)]):
                    if reads[name] and reads[name] <= found:
                        yield node
