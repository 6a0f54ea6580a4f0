"""One page for each topic: its introduction, its figures, and its claims with their proofs."""

import inspect

from proof_book.rst import container, directive, formula, heading, link, plain
from theorems.claims.exposition import Formulas, Heading, Prose, exposition
from theorems.claims.index import claims_of, module_of
from theorems.expressions.latex import SIGNS, latex
from theorems.proving.transcript import Block, Chain, Step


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
        badge = standing(report)
        yield container(f"standing {css_class(badge)}", f"``{claim.id}`` **{badge}**")
        findings = [(each.kind, each.detail) for each in report.evidence]
        yield from _set(exposition(claim, findings)[1:])


def _set(parts):
    for part in parts:
        match part:
            case Heading(words):
                yield directive("rubric", plain(words))
            case Prose("Standing"):  # the badge gives it, as this run found it
                pass
            case Prose("Uses", ids):
                yield "**Uses.** " + ", ".join(map(link, ids.split(", ")))
            case Prose(label, words):
                yield f"**{label}.** {plain(words)}" if label else plain(words)
            case Formulas(label, propositions):
                yield container(
                    "formulas", f"**{label}**", *(formula(latex(p)) for p in propositions)
                )
            case Step(proposition, reason):
                yield container("step", formula(latex(proposition)), plain(reason))
            case Chain(start, links):
                rows = (
                    container(
                        "link", formula(f"{{}} {SIGNS[k.sign]} {latex(k.term)}"), plain(k.reason)
                    )
                    for k in links
                )
                yield container("chain", formula(latex(start)), *rows)
            case Block(title, goal, assumptions, lines):
                said = [("Suppose", assumptions), ("To show", [] if goal is None else [goal])]
                setting = [Formulas(label, some) for label, some in said if some]
                yield container("subproof", f"*{plain(title)}*", *_set([*setting, *lines]))
