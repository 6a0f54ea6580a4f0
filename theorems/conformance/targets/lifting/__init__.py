"""Making a function of top-level code: from a result back to the data, which is then replaced.

`script` turns what a script prints into variables. `samples` cuts a resampling script or a
training loop off from its `inputs`, generalises its `constants` and names its `results`. `scores`
picks the results of an evaluation, `noise` replaces the `tables` that it loads, and `leaks` points
to a line. `formulas` takes one line alone. `lifted` runs what is left.
"""

from theorems.conformance.results.vocabulary import Vocabulary
from theorems.conformance.targets.lifting.lifted import Lifted
from theorems.conformance.targets.lifting.script import Excerpt, Script
from theorems.conformance.targets.source import SourceFile
from theorems.contracts.model import Contract, Numbers


def lifts(contract: Contract, source: SourceFile, excerpt: Excerpt) -> list[Lifted]:
    """Raises `Unliftable` if there is no way."""
    from theorems.conformance.targets.lifting import formulas, noise, samples

    if excerpt.feed == "terms":
        return formulas.lifted(source, excerpt)
    script, answer = Script(source, excerpt.scope), contract.answer
    if excerpt.feed == "noise":
        return noise.lifted(script, excerpt)
    if not isinstance(answer, Numbers):
        return samples.lifted(script, excerpt, lambda name: set())
    return samples.lifted(script, excerpt, Vocabulary(answer).of_field)
