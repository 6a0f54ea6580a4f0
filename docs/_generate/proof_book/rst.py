"""Pieces of reStructuredText. Whatever comes from the catalogue goes through `plain`."""

import re
import textwrap

# Claims are worded for a terminal.
_SIGNS = {" >= ": " ≥ ", " <= ": " ≤ ", " != ": " ≠ ", r"\^2(?![\w^]|\.\d)": "²"}


def plain(words):
    for typed, sign in _SIGNS.items():
        words = re.sub(typed, sign, words)
    return re.sub(r"([\\*`|_\[\]:]|^[-+#.\d(])", r"\\\1", " ".join(words.split()))


def heading(words, level):
    return f"{words}\n{'=-~'[level] * len(words)}"


def directive(name, argument="", *blocks, **options):
    lines = [f".. {name}:: {argument}".rstrip()]
    lines += [f"   :{key}: {value}".rstrip() for key, value in options.items()]
    return "\n\n".join(["\n".join(lines), *(textwrap.indent(block, "   ") for block in blocks)])


def container(css_class, *blocks):
    return directive("container", css_class, *blocks)


def formula(latex):
    return directive("math", "", latex)


def link(claim_id):
    return f":ref:`{claim_id} <{claim_id}>`"


def table(header, rows):
    lines = (
        f"{'  ' if k else '* '}- {cell}" for row in (header, *rows) for k, cell in enumerate(row)
    )
    return directive("list-table", "", "\n".join(lines), **{"header-rows": 1})
