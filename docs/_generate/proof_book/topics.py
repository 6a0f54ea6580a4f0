"""One page for each topic: its introduction, its figures, and its claims with their proofs."""

import inspect

from proof_book.rst import heading, link, plain, raw
from theorems.claims.book import entry
from theorems.claims.index import claims_of, module_of


def introduction(topic):
    """A topic's docstring reads `Title: a summary`, then paragraphs."""
    first, *paragraphs = inspect.getdoc(module_of(topic)).split("\n\n")
    title, _, summary = first.partition(": ")
    return title, summary[:1].upper() + summary[1:], paragraphs


def standing(report):
    return report.standing or report.status


def css_class(name):
    return name.replace(" ", "-")


def page(topic, reports, figures):
    title, summary, paragraphs = introduction(topic)
    yield heading(plain(title), 0)
    yield from map(plain, [summary, *paragraphs])
    yield from figures
    for claim in claims_of(topic):
        report = reports[claim.id]
        yield f".. _{claim.id}:"
        yield heading(plain(claim.title), 1)
        yield raw(f'<div class="claim">{entry(claim, report)}</div>')
        if claim.uses:
            yield "**Uses.** " + ", ".join(map(link, claim.uses))
