"""Finding claims. A topic is imported when one of its claims is first wanted."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import MappingProxyType, ModuleType

from theorems.claims.core.claim import Claim
from theorems.claims.core.page import Draft
from theorems.claims.outside import claims_in, offered
from theorems.outcome import UsageError, unknown_name

Wanted = str | Path | Claim | Draft

TOPICS = (
    "nfl",
    "duckling",
    "bias-variance",
    "boundary",
    "jackknife",
    "bootstrap",
    "cv",
    "point632",
    "criteria",
    "bagging",
    "boosting",
    "perceptron",
)


def catalogue() -> Mapping[str, Claim]:
    """Every claim by its id, in the order of the lectures; then those of installed packages."""
    ours = [claim for topic in TOPICS for claim in claims_of(topic)]
    return MappingProxyType({claim.id: claim for claim in _distinct([*ours, *offered()])})


def module_of(topic: str) -> ModuleType:
    _require_our_estimators()
    return import_module(f"theorems.claims.{topic.replace('-', '_')}")


@cache
def claims_of(topic: str) -> tuple[Claim, ...]:
    if topic not in TOPICS:
        return tuple(claim for claim in offered() if claim.topic == topic)
    return tuple(draft.finished for draft in module_of(topic).page.drafts)


def find(claim_id: str) -> Claim:
    for claim in claims_of(claim_id.partition(".")[0]):
        if claim.id == claim_id:
            return claim
    raise unknown_name("claim", claim_id, catalogue())


def mentioning(phrase: str) -> list[Claim]:
    """The claims in which each word of the phrase occurs, first those that have it in the title."""
    stems = [word.removesuffix("s") if len(word) > 3 else word for word in _words(phrase)]

    def count(*texts: str) -> int:
        words = _words(" ".join(texts))
        return sum(any(word.startswith(stem) for word in words) for stem in stems)

    def heading(topic: str) -> str:
        return (module_of(topic).__doc__ or "").partition(": ")[0] if topic in TOPICS else ""

    found = (
        claim
        for claim in catalogue().values()
        if count(claim.id, claim.title, claim.statement.words, heading(claim.topic)) == len(stems)
    )
    return sorted(found, key=lambda claim: -count(claim.id, claim.title)) if stems else []


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", text.casefold())


def select(wanted: Sequence[Wanted]) -> list[Claim]:
    """What the ids, topics, globs, files and claims name; without any, the whole catalogue."""
    chosen = dict.fromkeys(claim for each in wanted or ["*"] for claim in _matching(each))
    order = {topic: place for place, topic in enumerate(TOPICS)}

    def place(claim: Claim) -> tuple[int, int]:
        ours = claim.topic in order and claim in claims_of(claim.topic)
        return (
            (order[claim.topic], claims_of(claim.topic).index(claim)) if ours else (len(order), 0)
        )

    return _distinct(sorted(chosen, key=place))


def _matching(wanted: Wanted) -> Sequence[Claim]:
    if isinstance(wanted, Claim | Draft):
        return [wanted.finished if isinstance(wanted, Draft) else wanted]
    if not isinstance(wanted, str | Path):
        raise UsageError(f"wanted a claim, or an id, topic, glob or file; got {wanted!r}")
    if isinstance(wanted, Path) or wanted.endswith(".py"):
        return claims_in(Path(wanted))
    if set(wanted).isdisjoint("*?["):
        if "." in wanted:
            return [find(wanted)]
        if topic := claims_of(wanted):
            return topic
        raise unknown_name("claim or topic", wanted, [*TOPICS, *catalogue()])
    if matches := [claim for claim in catalogue().values() if fnmatchcase(claim.id, wanted)]:
        return matches
    raise UsageError(f"no claim matches {wanted!r}. `theorems list` shows them all.")


def _distinct(claims: list[Claim]) -> list[Claim]:
    for claim_id, count in Counter(claim.id for claim in claims).items():
        if count > 1:
            raise UsageError(f"{count} claims have the id {claim_id!r}; give each its own")
    return claims


def _require_our_estimators() -> None:
    """Decided without importing it: someone else's module must not be run."""
    spec = find_spec("estimators")
    folders = [Path(folder) for folder in (spec and spec.submodule_search_locations) or ()]
    parts = "resampling", "assessment", "learners"
    if not any(all((folder / part).is_dir() for part in parts) for folder in folders):
        found = (spec and spec.origin) or next(iter(folders), "nothing")
        raise UsageError(
            f"`import estimators` finds {found}, not the package of learning-theorems. "
            "The claims are about that package: run from another folder, or rename yours. "
            "To test your own code, use `theorems check`."
        )
