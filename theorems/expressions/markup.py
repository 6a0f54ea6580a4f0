"""Pieces of HTML that need no script and no network. Text that is passed in stays text."""

import html
import re
from collections.abc import Sequence

from theorems.expressions.latex import escaped, latex
from theorems.kernel.propositions import Proposition

_COLOURS = {
    **dict.fromkeys(("proved", "conditional", "holds", "conforms", "passed"), "#2e8540"),
    **dict.fromkeys(("proved in part", "computed", "tested", "simulated"), "#2f7bbf"),
    **dict.fromkeys(("refuted", "gap", "fails", "violates", "failed"), "#d9363e"),
}
_OTHERWISE = "#b57a00"
_PAGE_STYLE = """
:root { color-scheme: light dark; }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 52em; margin: 2em auto; padding: 0 1em; }
body, pre { overflow-wrap: break-word; }
pre { white-space: pre-wrap; }
math { font-family: "Latin Modern Math", "STIX Two Math", "Cambria Math", math; }
"""


def mathml(source: str) -> str:
    """Raises `ValueError` for LaTeX that docutils cannot typeset."""
    from docutils.utils.math.latex2mathml import tex2mathml

    # Inline with full-sized sums: a block would be centred, and proofs are set flush left.
    return str(tex2mathml(source)).replace("<math ", '<math displaystyle="true" ', 1)


def plain(words: str) -> str:
    # A notebook would typeset what stands between two dollar signs, unless an element parts them.
    return re.sub(r"[$\\]", r"<span>\g<0></span>", html.escape(words))


def formula(source: str, before: str = "", after: str = "") -> str:
    """One line of LaTeX, between two pieces of text."""
    try:
        typeset = mathml(source)
    except ValueError:
        typeset = f'<code class="latex">{plain(source)}</code>'
    remark = f'<span style="opacity: .7; margin-left: 2em">{plain(after)}</span>' if after else ""
    style = "margin: .4em 0 .4em 1.5em; overflow-x: auto; overflow-y: hidden"
    return f'<div style="{style}">{plain(before)} {typeset}{remark}</div>'


def paragraph(words: str, label: str = "") -> str:
    lead = f"<b>{plain(label)}</b> " if label else ""
    return f'<div style="margin: .3em 0; white-space: pre-wrap">{lead}{plain(words)}</div>'


def preformatted(words: str) -> str:
    return f"<pre>{plain(words)}</pre>"


def verdict(word: str, subject: str = "") -> str:
    colour = _COLOURS.get(word, _OTHERWISE)
    return f'<div><b style="color: {colour}">{plain(word)}</b> {plain(subject)}</div>'


def folded(summary: str, *parts: str) -> str:
    return f"<details><summary>{plain(summary)}</summary>{''.join(parts)}</details>"


def box(*parts: str) -> str:
    return f'<div style="border-left: 2px solid #8886; padding-left: 1em">{"".join(parts)}</div>'


def page(title: str, *parts: str) -> str:
    """A whole document."""
    head = '<meta charset="utf-8"><meta name="viewport" content="width=device-width">'
    head += f"<title>{html.escape(title)}</title><style>{_PAGE_STYLE}</style>"
    body = "\n".join([f"<h1>{plain(title)}</h1>", *parts])
    return f'<!DOCTYPE html>\n<html lang="en"><head>{head}</head><body>\n{body}\n</body></html>\n'


def displayed(heading: str, then: Sequence[Proposition], given: Sequence[Proposition]) -> str:
    """A statement in LaTeX, for a notebook that is converted and so cannot show HTML."""
    rows = [
        rf"\text{{{escaped(heading)}}}",
        *map(latex, then),
        *(rf"\text{{given }} {latex(each)}" for each in given),
    ]
    return r"$$\begin{aligned}" + r" \\ ".join(f"& {row}" for row in rows) + r"\end{aligned}$$"
