"""The pages that look across the topics."""

from collections import Counter, defaultdict

import theorems
from proof_book.rst import directive, heading, link, plain, table
from proof_book.topics import introduction, standing
from theorems.claims.core.claim import NOTES, SLIDES
from theorems.claims.index import TOPICS, claims_of

MEANINGS = {
    "proved": "The kernel accepted for every size formulas that say what the title says.",
    "proved in part": "The same, of formulas that say less. The claim says what is left.",
    "computed": "Exact arithmetic on stated cases, or calculus that trusts sympy.",
    "tested": "The estimators obeyed it on every input that Hypothesis drew.",
    "simulated": "A seeded experiment agreed, with at most one false alarm in a million.",
    "undecided": "Some evidence could not be completed.",
    "fails": "Some evidence went against it.",
}


def contents(reports):
    counts = Counter(map(standing, reports.values()))
    yield heading("The proof book", 0)
    yield (
        f"The {len(reports)} claims. These pages are generated from the catalogue: "
        "every proof was checked, and every test run, while they were built. A claim is counted "
        "under its strongest evidence."
    )
    rows = [(name, counts[name], meaning) for name, meaning in MEANINGS.items() if counts[name]]
    yield table(("Standing", "Claims", "Meaning"), rows)
    yield table(
        ("Topic", "Claims", "In a sentence"),
        [(f":doc:`{t}`", len(claims_of(t)), plain(introduction(t)[1])) for t in TOPICS],
    )
    yield "See also the :doc:`errata`, :doc:`graph` and :doc:`lectures`."
    yield directive("toctree", "", "\n".join([*TOPICS, "errata", "graph", "lectures"]), hidden="")


def errata(reports):
    yield heading("Errata", 0)
    yield (
        "Statements that are false as printed. We read the lectures as text recovered by OCR, so "
        "each remark says whether the fault may lie there, or the lecture is merely loose."
    )
    for claim in theorems.catalogue().values():
        if claim.erratum:
            found = (e.detail for e in reports[claim.id].evidence if e.kind == "counterexample")
            yield heading(plain(claim.title), 1)
            yield f"{link(claim.id)}. {plain(claim.source)}."
            yield f"**As printed.** {plain(claim.erratum.printed)}"
            yield f"**Witness.** {plain('. '.join(found))}."
            yield f"**Correction.** {plain(claim.erratum.correction)}"
            yield f"**Remark.** {plain(claim.erratum.remark)}"


def lectures():
    yield heading("From the lectures to the claims", 0)
    yield heading(plain(SLIDES), 1)
    yield _places("Equation", lambda source: source.equations)
    yield "Statements without an equation number, by slide. Slide numbers may be off by one."
    yield _places("Slide", lambda source: source.slides)
    yield heading(plain(NOTES), 1)
    yield _places("Section", lambda source: source.sections)


def _places(kind, places_of):
    claims_at = defaultdict(list)
    for claim in theorems.catalogue().values():
        for place in places_of(claim.places):
            claims_at[place].append(link(claim.id) + (" (erratum)" if claim.erratum else ""))
    return table((kind, "Claims"), [(p, ", ".join(claims_at[p])) for p in sorted(claims_at)])
