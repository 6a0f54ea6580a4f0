"""The lemma library, which written proofs and the search both cite by name.

Importing a subject's module states its lemmas. Each is proved when it is first cited.
"""

from importlib import import_module

# In this order, since a proof may cite only the lemmas before it.
for _subject in (
    "basics",
    "order",
    "exponentials",
    "powers",
    "sums",
    "products",
    "binomials",
    "samples",
    "draws",
    "variances",
):
    import_module(f"{__name__}.{_subject}")
