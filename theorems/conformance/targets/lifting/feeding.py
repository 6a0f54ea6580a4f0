"""The way to lift an excerpt follows from what takes the place of its data."""

from theorems.conformance.results.vocabulary import Vocabulary
from theorems.conformance.targets.lifting import formulas, noise, samples
from theorems.conformance.targets.lifting.excerpt import Excerpt, Unliftable
from theorems.conformance.targets.lifting.lifted import Lifted
from theorems.conformance.targets.lifting.script import Script
from theorems.conformance.targets.source import SourceFile
from theorems.contracts.model import Contract, Numbers


def lifts(contract: Contract, source: SourceFile, excerpt: Excerpt) -> list[Lifted]:
    """Raises `Unliftable` if there is no way."""
    if excerpt.feed == "terms":
        return formulas.lifted(source, excerpt)
    script, answer = Script(source, excerpt.scope), contract.answer
    if unknown := [name for name in excerpt.outputs if name not in script.flow.final]:
        raise Unliftable(f"it sets no variable {unknown[0]}")
    if excerpt.feed == "noise":
        return noise.lifted(script, excerpt)
    meanings = Vocabulary(answer).of_field if isinstance(answer, Numbers) else lambda name: set()
    return samples.lifted(script, excerpt, meanings)
