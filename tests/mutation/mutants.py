"""The mutants of a package, made by cosmic-ray's operators."""

import ast
import difflib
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

    def shown(self, source):
        changes = difflib.ndiff(source.splitlines(), self.applied_to(source).splitlines())
        line = next((change[1:].strip() for change in changes if change[0] == "+"), "")
        return f"{self.path}:{self.line} {self.operator}: {line}"


def mutants_of(root, package, aside):
    """All of them, less those in annotations and in the nodes that `aside` finds in the trees."""
    sources = {path: path.read_text("utf-8") for path in sorted((root / package).rglob("*.py"))}
    trees = {path: ast.parse(source) for path, source in sources.items()}
    excluded = aside(trees)
    for path, source in sources.items():
        spans = [_span(node) for node in _left_out(trees[path], excluded)]
        nodes = list(ast_nodes(get_ast(source)))
        spans += [(node.start_pos, node.end_pos) for node in nodes if _marks_keywords(node)]
        for name in OPERATORS:
            operator = _operator(name)
            places = (place for node in nodes for place in operator.mutation_positions(node))
            for occurrence, (start, _) in enumerate(places):
                if not any(first <= start < last for first, last in spans):
                    yield Mutant(path.relative_to(root), start[0], name, occurrence)


def _operator(name):
    return plugins.get_operator(f"core/{name}")()


def _marks_keywords(node):
    """The bare * of a signature, which cosmic-ray takes for a multiplication."""
    return node == "*" and node.parent.type == "parameters"


def _span(node):
    return (node.lineno, node.col_offset), (node.end_lineno, node.end_col_offset)


def _left_out(tree, excluded):
    for node in ast.walk(tree):
        yield from filter(None, (getattr(node, key, None) for key in ("annotation", "returns")))
        if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
            yield node
        if isinstance(node, ast.AnnAssign) and ast.unparse(node.annotation) == "TypeAlias":
            yield node
        if node in excluded and isinstance(node, ast.stmt | ast.expr):
            yield node
