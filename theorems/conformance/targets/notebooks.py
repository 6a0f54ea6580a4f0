"""Reading a Jupyter notebook as Python. Magics and shell lines are passed over, never run."""

import ast
import re
import warnings
from pathlib import Path

import nbformat
from IPython.core.inputtransformer2 import TransformerManager

from theorems.conformance.targets.source import NotPython
from theorems.outcome import UsageError

# Magics that run the rest of their line or cell as ordinary Python, so that its definitions stay.
_TRANSPARENT = ("time", "capture", "prun")
_MAGIC = re.compile(r"get_ipython\(\)\.run_(?:line|cell)_magic(\('(\w+)', .*\))$", re.M)
# Alone in its cell, a magic needs no %.
_AUTOMAGIC = re.compile(r"(pip3?|conda|cd|ls|pwd|mkdir|matplotlib|load_ext)( +[^\s=(].*)?")
# A cell without any of these is Python already, and tokenising it would take longer than the rest.
_IPYTHON_ONLY = re.compile(r"\A\s|(^|=)\s*[%!?]|\?\s*$|^\s*(>>>|In ?\[)|get_ipython", re.M)
_PREAMBLE = re.compile(r"(?:[ \t]*(?:#.*)?\n)*")


class _LineKeeper(TransformerManager):  # type: ignore[misc]
    """IPython joins the lines of a magic that goes on after a backslash. Later lines must stay."""

    def do_one_token_transform(self, lines: list[str]) -> tuple[bool, list[str]]:
        changed, new = super().do_one_token_transform(lines)
        if lost := len(lines) - len(new):
            place = next(i for i, line in enumerate(new) if line != lines[i]) + 1
            new[place:place] = ["\n"] * lost
        return changed, new


def _unwrapped(magic: re.Match[str]) -> str:
    if magic[2] not in (*_TRANSPARENT, "run"):
        return magic[0]
    name, line, *body = ast.literal_eval(magic[1])
    if name == "run":
        module = re.fullmatch(r"(?:-i +)?(?:\./)?(\w+)(?:\.py)?", line.strip())
        return f"from {module[1]} import *" if module else magic[0]
    return "\n" + as_python(body[0]) if body else line or "pass"


def as_python(cell: str) -> str:
    """Each line keeps its number."""
    preamble = _PREAMBLE.match(cell)[0]  # type: ignore[index]
    code = cell.removeprefix(preamble)
    if _AUTOMAGIC.fullmatch(code.strip()):
        return preamble
    if not _IPYTHON_ONLY.search(code):
        return cell
    try:
        with warnings.catch_warnings(action="ignore"):
            code = _LineKeeper().transform_cell(code)
        return preamble + _MAGIC.sub(_unwrapped, code)
    except (SyntaxError, RuntimeError, ValueError):  # Python will say what is wrong with it
        return cell


def cells(path: Path) -> dict[int, str]:
    """The code cells as they were typed, by a number that counts every cell from the top."""
    try:
        # `nbformat.read` would also hold outputs and metadata to the schema, which many fail.
        notebook = nbformat.from_dict(nbformat.reader.parse_json(content := path.read_bytes()))
        if notebook.get("nbformat", 4) < 4:
            notebook = nbformat.convert(nbformat.reader.reads(content), 4)
        language = notebook.get("metadata", {}).get("kernelspec", {}).get("language", "python")
        found = {
            number: re.sub(r"\r\n?", "\n", "".join(cell.source))
            for number, cell in enumerate(notebook.cells, 1)
            if cell.cell_type == "code"
        }
    except nbformat.reader.NotJSONError as error:
        cause = error.__cause__
        raise UsageError(f"{path.name} is not a notebook, for it is not JSON: {cause}") from None
    except (AttributeError, KeyError, TypeError, ValueError, nbformat.ValidationError):
        raise UsageError(f"{path.name} is not a notebook: its cells cannot be read") from None
    if not str(language).lower().startswith("python"):
        raise NotPython(f"{path.name} is a notebook in {language}, not in Python")
    return found
