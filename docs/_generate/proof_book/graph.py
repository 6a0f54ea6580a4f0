"""The dependency graph, as inline SVG with a link in every node."""

from html import escape

import theorems
from proof_book.overviews import MEANINGS
from proof_book.rst import heading, raw
from proof_book.topics import css_class, standing

WIDTH, HEIGHT, ROW = 290, 26, 36  # of a node, and of the grid, in pixels


def page(reports):
    claims = theorems.catalogue()
    families = _families(claims)
    legend = (f'<span class="node {css_class(name)}">{name}</span>' for name in MEANINGS)
    alone = (
        f'<a class="node {css_class(standing(reports[claim.id]))}" href="{_address(claim)}">'
        f"{escape(claim.id)}</a>"
        for family in families
        if len(family) == 1
        for claim in family
    )
    yield heading("Dependency graph", 0)
    yield (
        "An arrow leads from a claim to one whose proof uses it. Colours are computed by running "
        "the evidence, and a claim inherits a failure from any that it uses."
    )
    yield _html("nodes", legend)
    yield _html("graphs", (_drawing(family, reports) for family in families if len(family) > 1))
    yield heading("Claims that stand alone", 1)
    yield _html("nodes", alone)


def _html(kind, pieces):
    return raw(f'<div class="{kind}">{" ".join(pieces)}</div>')


def _address(claim):
    return f"{claim.topic}.html#{claim.id.replace('.', '-')}"


def _families(claims):
    """The connected parts of the graph, each with a claim after all those that it uses."""
    family_of = {}
    for claim in claims.values():
        merged = {claim}.union(*(family_of.get(other, {other}) for other in claim.foundations))
        family_of.update(dict.fromkeys(merged, merged))
    order = list(dict.fromkeys(a for claim in claims.values() for a in claim.foundations))
    families = (tuple(other for other in order if other in family_of[claim]) for claim in order)
    return list(dict.fromkeys(families))


def _drawing(family, reports):
    """One claim a row, with the arrows in lanes beside them, so that it fits a phone."""
    claims = theorems.catalogue()

    def depth(claim):
        return max((1 + depth(claims[used]) for used in claim.uses), default=0)

    family = sorted(family, key=depth)
    sources = [claim.id for claim in family if any(claim.id in other.uses for other in family)]
    margin = 9 * len(sources) + 8
    top = {claim.id: row * ROW + 1 for row, claim in enumerate(family)}
    shapes = []
    for claim in family:
        y = top[claim.id]
        for k, used in enumerate(claim.uses):
            lane = 9 * sources.index(used) + 2
            leaves, arrives = top[used] + HEIGHT - 5, y + 7 + 6 * k
            shapes.append(
                f'<path d="M{margin} {leaves} H{lane} V{arrives} H{margin - 1} m-5 -3 l5 3 l-5 3"/>'
            )
        shapes.append(
            f'<a class="{css_class(standing(reports[claim.id]))}" href="{_address(claim)}">'
            f'<rect x="{margin}" y="{y}" width="{WIDTH}" height="{HEIGHT}" rx="5"/>'
            f'<text x="{margin + 8}" y="{y + 18}">{escape(claim.id)}</text></a>'
        )
    width, height = margin + WIDTH + 2, len(family) * ROW
    return f'<svg width="{width}" viewBox="0 0 {width} {height}">{"".join(shapes)}</svg>'
