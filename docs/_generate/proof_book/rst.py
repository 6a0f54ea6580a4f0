"""Pieces of reStructuredText. Whatever comes from the catalogue goes through `plain`."""

import html
import re
import textwrap

from theorems.expressions.prose import typeset

_ROLES = {"i": "emphasis", "sub": "sub", "sup": "sup", "code": "literal"}


def plain(words):
    """With its mathematics typeset. Roles do not nest, so each keeps only the text inside it."""
    typed = typeset(" ".join(words.split()))
    first, *rest = re.split(r"<(i|sub|sup|code)>(.*?)</\1>", typed)
    pieces = [_escaped(first)]
    for tag, inner, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        pieces += rf"\ :{_ROLES[tag]}:`{_text(inner)}`\ ", _escaped(after)
    return "".join(pieces).removeprefix("\\ ").removesuffix("\\ ")


def _text(markup):
    return html.unescape(re.sub("<[^>]*>", "", markup))


def _escaped(markup):
    return re.sub(r"([\\*`|_\[\]:]|^[-+#.\d(])", r"\\\1", _text(markup))


def heading(words, level):
    return f"{words}\n{'=-~'[level] * len(words)}"


def directive(name, argument="", *blocks, **options):
    lines = [f".. {name}:: {argument}".rstrip()]
    lines += [f"   :{key}: {value}".rstrip() for key, value in options.items()]
    return "\n\n".join(["\n".join(lines), *(textwrap.indent(block, "   ") for block in blocks)])


def raw(markup):
    return directive("raw", "html", markup)


def link(claim_id):
    return f":ref:`{claim_id} <{claim_id}>`"


def table(header, rows):
    lines = (
        f"{'  ' if k else '* '}- {cell}" for row in (header, *rows) for k, cell in enumerate(row)
    )
    return directive("list-table", "", "\n".join(lines), **{"header-rows": 1})
