"""The text of a file or notebook, and its statements. A syntax error costs only its own."""

import ast
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from theorems.conformance.targets.statements import ScriptStatement
from theorems.outcome import UsageError
from theorems.syntax.nodes import parts

SUFFIXES = (".py", ".ipynb")
MOST_CODE = 2**20  # characters
MOST_NOTEBOOK = 100 * 2**20  # bytes, with its outputs
_MOST_ERRORS = 20  # in one file or cell, beyond which none of it is read

_PRINT_STATEMENT = re.compile(r"(^|[:;])([ \t]*)print\b(?=[ \t]*[\"']|[ \t]+[^\s=(>,.])", re.M)
_STARTS_STATEMENT = re.compile(r"(?!(else|elif|except|finally)\b)[\w@]")
_BOUND = re.compile(r"^(?:(?:async )?def|class) +(\w+)|^(\w+)(?:\[.*\])? *[-+*/]?=", re.M)
_WAIVER = re.compile(r"#\s*theorems:\s*ignore\s*\[([^\]]*)\]", re.I)


class NotPython(UsageError):
    """A sound file, in another language."""


class _PrintCalls(ast.NodeTransformer):
    """Python 2's `print a, b` was turned into `print, a, b`, which parses over any line breaks."""

    def visit_Expr(self, node: ast.Expr) -> ast.Expr:
        match node.value:
            case ast.Tuple(elts=[ast.Name(id="print") as name, *values]):
                node.value = ast.copy_location(ast.Call(name, values, []), node)
        return node


def _parsed(text: str, label: str) -> list[ast.stmt]:
    with warnings.catch_warnings(action="ignore"):
        try:
            return ast.parse(text, label).body
        except SyntaxError:  # Python 2 also let tabs and spaces mix
            text, prints = _PRINT_STATEMENT.subn(r"\1\2print,", text)
            if not prints and "\t" not in text:
                raise
        return _PrintCalls().visit(ast.parse(text.expandtabs(), label)).body  # type: ignore[no-any-return]


def _statements(text: str, label: str, cell: int | None) -> Iterator[ScriptStatement]:
    """What cannot be parsed becomes one statement that fails, and sets the names it seems to."""
    lines, broken = text.split("\n"), list[ScriptStatement]()
    while True:
        try:
            nodes = _parsed("\n".join(lines), label)
            break
        except (SyntaxError, ValueError, RecursionError, MemoryError) as raised:
            error = raised if isinstance(raised, SyntaxError) else SyntaxError(str(raised))
        error.filename = label
        starts = [i for i, line in enumerate(lines) if _STARTS_STATEMENT.match(line)]
        # An error after a colon is reported on the first line that should have been indented.
        at = (error.lineno or 1) - 1 - ("indented block" in error.msg)
        start = max((i for i in starts if i <= at), default=0)
        while start and lines[start - 1].startswith("@"):
            start -= 1
        end = min((i for i in starts if i > at), default=len(lines))
        if len(broken) >= _MOST_ERRORS or not error.lineno or not any(lines[start:end]):
            start, end = 0, len(lines)
        names = {a or b for a, b in _BOUND.findall("\n".join(lines[start:end]))}
        node = ast.Pass(lineno=start + 1, col_offset=0, end_lineno=end, end_col_offset=0)
        broken.append(ScriptStatement(node, label, cell, error=error, unparsed=frozenset(names)))
        lines[start:end] = [""] * (end - start)
    shown = nodes[-1] if cell and nodes and type(nodes[-1]) is ast.Expr else None
    whole = [ScriptStatement(node, label, cell, shown=node is shown) for node in nodes]
    yield from sorted(whole + broken, key=lambda statement: statement.node.lineno)


@dataclass(frozen=True)
class SourceFile:
    path: Path
    cells: Mapping[int | None, str]  # as Python; a file is one cell, which has no number

    @classmethod
    def read(cls, path: Path) -> Self:
        """Raises `UsageError` with the reason why it cannot be."""
        cells: Mapping[int | None, str]
        is_notebook = path.suffix.lower() == ".ipynb"
        try:
            if path.stat().st_size > (MOST_NOTEBOOK if is_notebook else 4 * MOST_CODE):
                raise _too_long(path, is_notebook)
            if is_notebook:
                from theorems.conformance.targets import notebooks

                cells = {n: notebooks.as_python(c) for n, c in notebooks.cells(path).items()}
            else:
                # What is not UTF-8 stands in comments and messages, which decide no verdict.
                cells = {None: path.read_text("utf-8-sig", "replace")}
        except OSError as error:
            raise UsageError(f"{path.name} cannot be read: {error.strerror}") from None
        except UnicodeError:
            raise UsageError(f"{path.name} is not UTF-8 text; save it as UTF-8") from None
        if sum(map(len, cells.values())) > MOST_CODE:
            raise _too_long(path, False)
        return cls(path, cells)

    def label(self, cell: int | None) -> str:
        """The name that tracebacks give to its code."""
        return f"{self.path}, cell {cell}" if cell else str(self.path)

    @cached_property
    def statements(self) -> list[ScriptStatement]:
        return [
            statement
            for cell, text in self.cells.items()
            for statement in _statements(text, self.label(cell), cell)
        ]

    @cached_property
    def _lines(self) -> dict[int | None, list[str]]:
        return {cell: text.split("\n") for cell, text in self.cells.items()}

    def text(self, node: ast.stmt | ast.expr, cell: int | None) -> str:
        """The lines of a statement, with the comments and decorators right above it."""
        lines, start = self._lines[cell], node.lineno - 1
        while start and lines[start - 1].lstrip().startswith(("#", "@")):
            start -= 1
        return "\n".join(lines[start : node.end_lineno])

    @cached_property
    def constants(self) -> list[ast.stmt]:
        """The assignments of plain arithmetic, such as `W = 1 - np.exp(-1)`."""
        nodes = [each.node for each in self.statements if isinstance(each.node, ast.Assign)]
        one_line = (node for node in nodes if node.lineno == node.end_lineno)
        return [node for node in one_line if isinstance(node.value, ast.Constant | ast.BinOp)]

    @property
    def does_work(self) -> bool:
        """Whether importing it would do more than define things."""
        quiet = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
        others = [s for s in self.statements if not (s.is_main_guard or isinstance(s.node, quiet))]
        return any(each.error or parts(each.node, ast.Call) for each in others)

    @cached_property
    def heading(self) -> str:
        """The comments and the docstring with which it opens."""
        first = next((s for s in self.statements if not s.is_import), None)
        lines = self._lines[first.cell][: first.node.end_lineno] if first else []
        is_text = first and isinstance(getattr(first.node, "value", None), ast.Constant)
        return "\n".join(line for line in lines if is_text or line.startswith("#"))

    def waived(self, lines: Iterable[int], cell: int | None) -> tuple[str, ...]:
        """The laws that comments on these lines ask to ignore."""
        texts = (text for line in lines for text in self._lines[cell][line - 1 : line])
        lists = (listed for text in texts for listed in _WAIVER.findall(text))
        return tuple(" ".join(lists).replace(",", " ").split())


def _too_long(path: Path, with_outputs: bool) -> UsageError:
    limit = f"{MOST_NOTEBOOK >> 20} MB" if with_outputs else f"{MOST_CODE >> 20} MB of code"
    return UsageError(f"{path.name} is over the limit of {limit}")
