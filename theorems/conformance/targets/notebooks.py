"""Reading a Jupyter notebook as Python. Magics and shell lines are passed over, never run."""

import ast
import json
import re
from pathlib import Path

from theorems.outcome import UsageError

# What IPython lets a notebook use without an import.
BUILT_INS = {"display": print}

# Cell magics that run their body as ordinary Python, so that its definitions stay.
_TRANSPARENT = ("time", "capture", "prun")
_CELL_MAGIC = re.compile(r"(?:[ \t]*(?:#.*)?\n)*[ \t]*%%(\w+)")
_TIMED = re.compile(r"(\s*(?:[\w.,()\[\] ]+=\s*)?)%time\s+(\S.*)")
_NOT_PYTHON = re.compile(
    r"""
      (?:[\w.,()\[\] ]+=\s*)? (?: !(?!=) | %%?[A-Za-z] )    # !ls, %magic, files = !ls
    | \? | [\w.*]+\?\??\s*$                                 # ?np.mean, np.mean?
    | (?:pip3?|conda|cd|ls|mkdir|matplotlib|load_ext)\s+[^\s=(]   # a magic without its %
    """,
    re.VERBOSE,
)


def _parsed(source: str, label: str) -> ast.Module:
    """Only a line that Python rejects is taken for a magic, so strings and `%` stay whole."""
    magic = _CELL_MAGIC.match(source)
    if (magic and magic[1] not in _TRANSPARENT) or source.strip() in ("ls", "pwd"):
        return ast.Module([], [])
    margin = re.match(r"(?:[ \t]*\n)*([ \t]*)", source)
    lines = [line.removeprefix(margin[1] if margin else "") for line in source.split("\n")]
    while True:
        try:
            return ast.parse("\n".join(lines), label)
        except SyntaxError as error:
            place = min(error.lineno or 1, len(lines)) - 1
            # A shell line that goes on after a backslash may be rejected at its second line.
            while place and lines[place - 1].endswith("\\"):
                place -= 1
            line = lines[place]
            if timed := _TIMED.match(line):
                lines[place] = timed[1] + timed[2]
                continue
            if not _NOT_PYTHON.match(line.lstrip()):
                raise
            lines[place] = line[: -len(line.lstrip())] + "pass"
            while line.endswith("\\") and (place := place + 1) < len(lines):
                line, lines[place] = lines[place], ""


def cells(path: Path) -> dict[str, ast.Module]:
    """The code cells in order, by a label that counts every cell from the top."""
    try:
        notebook = json.loads(path.read_bytes())
        language = notebook.get("metadata", {}).get("kernelspec", {}).get("language", "python")
        sources = {
            f"{path}, cell {number}": re.sub(r"\r\n?", "\n", "".join(cell["source"]))
            for number, cell in enumerate(notebook["cells"], 1)
            if cell["cell_type"] == "code"
        }
    except ValueError as error:
        raise UsageError(f"{path.name} is not a notebook, for it is not JSON: {error}") from None
    except (AttributeError, KeyError, TypeError):
        raise UsageError(f"{path.name} is not a notebook of format 4, with its cells") from None
    if not str(language).lower().startswith("python"):
        raise UsageError(f"{path.name} is a notebook in {language}, not in Python")
    return {label: _parsed(source, label) for label, source in sources.items()}
