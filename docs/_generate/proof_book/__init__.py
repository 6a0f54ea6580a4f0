"""A Sphinx extension that writes docs/book/ afresh from the catalogue, with computed statuses."""

import re
import shutil
from pathlib import Path

from sphinx.util import logging

import theorems
from proof_book import figures, graph, overviews, reference, topics
from theorems.claims.index import TOPICS


def generate(app):
    folder = Path(app.srcdir) / "book"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    reports = {report.id: report for report in theorems.verify().claims}
    pages = {
        "index": overviews.contents(reports),
        "graph": graph.page(reports),
        "errata": overviews.errata(reports),
        "lectures": overviews.lectures(),
        "commands": reference.commands(),
        **{topic: topics.page(topic, reports, figures.draw(topic, folder)) for topic in TOPICS},
    }
    for name, blocks in pages.items():
        page = "\n\n".join(blocks) + "\n"
        for source in re.findall(r'<code class="latex">(.*?)</code>', page):
            logging.getLogger(__name__).warning("bad LaTeX in %s: %s", name, source)
        (folder / f"{name}.rst").write_text(page, encoding="utf-8")


def setup(app):
    app.connect("builder-inited", generate)
    return {"parallel_read_safe": True}
