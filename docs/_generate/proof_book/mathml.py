"""LaTeX to MathML at build time. The usual renderers would load scripts from the network."""

from docutils import nodes
from docutils.utils.math import MathError
from docutils.utils.math.latex2mathml import tex2mathml
from sphinx.util import logging


def register(app):
    app.add_html_math_renderer("mathml", (_visit, None), (_visit, None))


def _visit(translator, node):
    try:
        # Inline with full-sized sums: a block would be centred, and proofs are set flush left.
        markup = tex2mathml(node.astext()).replace("<math ", '<math displaystyle="true" ', 1)
    except MathError as error:
        logging.getLogger(__name__).warning("bad LaTeX: %s", error, location=node)
    else:
        block = isinstance(node, nodes.math_block)
        translator.body.append(f'<div class="formula">{markup}</div>\n' if block else markup)
    raise nodes.SkipNode
