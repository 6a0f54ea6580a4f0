"""Printing that every command shares."""

import errno
import json
import os
import shutil
import textwrap
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO

from rich.console import Console
from rich.text import Text


def printable(text: str) -> str:
    """The text with control characters spelled out, so that it cannot steer a terminal."""
    return "".join(
        ascii(character)[1:-1]
        if character not in "\n\t" and unicodedata.category(character) in ("Cc", "Cf", "Cs")
        else character
        for character in text
    )


def discard(stream: IO[str]) -> None:
    """Send the rest nowhere, what is buffered included: it would fail again on exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _write(text: str, stream: IO[str]) -> None:
    """If the reader has left, as `head` does, the command goes on to its files and exit code."""
    try:
        stream.write(text)
        stream.flush()
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # the second is Windows' word for it
            raise
        discard(stream)


def say(*parts: str | tuple[str, str], error: bool = False) -> None:
    """Print one line from plain parts and (text, style) parts. No part is read as markup."""
    styled = [(part, "") if isinstance(part, str) else part for part in parts]
    line = Text.assemble(*((printable(text), style) for text, style in styled))
    console = Console(stderr=error, soft_wrap=True)
    with console.capture() as rendered:
        console.print(line)
    _write(rendered.get(), console.file)


def say_wrapped(prose: str, lead: str = "", *, style: str = "") -> None:
    """Print a paragraph after `lead`, with its later lines indented as far."""
    width = max(min(shutil.get_terminal_size((100, 0)).columns, 100) - len(lead), 30)
    lines = textwrap.wrap(prose, width, break_long_words=False, break_on_hyphens=False)
    for number, line in enumerate(lines):
        say(" " * len(lead) if number else lead, (line, style))


def say_json(document: object) -> None:
    _write(json.dumps(document, indent=2, allow_nan=False) + "\n", Console().file)


@contextmanager
def progress(total: int | None) -> Iterator[Callable[[str, int], None]]:
    """A transient line on standard error; yields a function of (description, number done)."""
    console = Console(stderr=True)
    if not console.is_terminal:
        yield lambda text, done: None
        return
    from rich.progress import MofNCompleteColumn, Progress, SpinnerColumn, TextColumn

    with Progress(
        SpinnerColumn(),
        MofNCompleteColumn(),
        TextColumn("{task.description}", markup=False),
        console=console,
        transient=True,
        redirect_stdout=Console().is_terminal,
    ) as display:
        task = display.add_task("", total=total)
        yield lambda text, done: display.update(task, description=printable(text), completed=done)
