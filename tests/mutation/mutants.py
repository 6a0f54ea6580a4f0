"""The mutants of a package, made by cosmic-ray's operators."""

import ast
import re
from dataclasses import dataclass
from pathlib import Path

from cosmic_ray import plugins
from cosmic_ray.ast import ast_nodes, get_ast
from cosmic_ray.mutating import mutate_code

# Slips that a person could make. The rest of cosmic-ray's table, such as + to <<, mostly crashes
# at once, which would only flatter the score.
_ARITHMETIC = (
    "Add_Sub Sub_Add Mul_Div Div_Mul FloorDiv_Mul Mod_FloorDiv Pow_Mul BitOr_BitAnd BitAnd_BitOr"
)
_COMPARISONS = (
    "Eq_NotEq NotEq_Eq Lt_LtE LtE_Lt Gt_GtE GtE_Gt Lt_Gt LtE_GtE Gt_Lt GtE_LtE Is_IsNot IsNot_Is"
)
OPERATORS = [
    *(f"ReplaceBinaryOperator_{swap}" for swap in _ARITHMETIC.split()),
    *(f"ReplaceComparisonOperator_{swap}" for swap in _COMPARISONS.split()),
    "ReplaceUnaryOperator_Delete_USub",
    "ReplaceUnaryOperator_Delete_Not",
    "ReplaceUnaryOperator_Delete_Invert",
    "AddNot",
    "ReplaceTrueWithFalse",
    "ReplaceFalseWithTrue",
    "ReplaceAndWithOr",
    "ReplaceOrWithAnd",
    "ReplaceBreakWithContinue",
    "ReplaceContinueWithBreak",
    "NumberReplacer",
    "ZeroIterationForLoop",
]


@dataclass(frozen=True)
class Mutant:
    path: Path  # from the repository's root
    line: int
    operator: str
    occurrence: int

    def applied_to(self, source):
        return mutate_code(source, _operator(self.operator), self.occurrence)


def mutants_of(root, package, is_aside):
    """All of them, less those in annotations and in the syntax that `is_aside` picks out."""
    for path in sorted((root / package).rglob("*.py")):
        source = path.read_text(encoding="utf-8")
        spans = [_span(node) for node in _left_out(ast.parse(source), path, is_aside)]
        nodes = list(ast_nodes(get_ast(source)))
        for name in OPERATORS:
            operator = _operator(name)
            starts = (start for node in nodes for start, _ in operator.mutation_positions(node))
            for occurrence, start in enumerate(starts):
                if not any(first <= start < last for first, last in spans):
                    yield Mutant(path.relative_to(root), start[0], name, occurrence)


def _operator(name):
    return plugins.get_operator(f"core/{name}")()


def _span(node):
    return (node.lineno, node.col_offset), (node.end_lineno, node.end_col_offset)


def _left_out(tree, path, is_aside):
    for node in ast.walk(tree):
        yield from filter(None, (getattr(node, key, None) for key in ("annotation", "returns")))
        if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
            yield node
        if isinstance(node, ast.AnnAssign) and ast.unparse(node.annotation) == "TypeAlias":
            yield node
        if isinstance(node, ast.stmt | ast.expr) and is_aside(node, path):
            yield node


def is_validation(node, path):
    """Input validation, warnings and progress: no theorem is about those."""
    if path.name == "checks.py" or isinstance(node, ast.Raise | ast.Assert):
        return True
    if isinstance(node, ast.Call):
        return bool(re.match(r"checks\.|warnings\.", ast.unparse(node.func)))
    if isinstance(node, ast.If) and not node.orelse:
        only = node.body[-1].value if isinstance(node.body[-1], ast.Expr) else node.body[-1]
        return is_validation(only, path) or "progress" in ast.unparse(node.test)
    return False
