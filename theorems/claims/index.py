"""Finding claims. A topic is imported when one of its claims is first wanted."""

from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import MappingProxyType, ModuleType

from theorems.claims.core.claim import Claim
from theorems.outcome import UsageError, unknown_name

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
    """Every claim by its id, in the order of the lectures."""
    return MappingProxyType({claim.id: claim for topic in TOPICS for claim in claims_of(topic)})


def module_of(topic: str) -> ModuleType:
    _require_our_estimators()
    return import_module(f"theorems.claims.{topic.replace('-', '_')}")


@cache
def claims_of(topic: str) -> tuple[Claim, ...]:
    return tuple(draft.claim for draft in module_of(topic).page.drafts)


def find(claim_id: str) -> Claim:
    topic = claim_id.partition(".")[0]
    for claim in claims_of(topic) if topic in TOPICS else ():
        if claim.id == claim_id:
            return claim
    raise unknown_name("claim", claim_id, catalogue())


def foundations_first(claim: Claim) -> list[Claim]:
    """All the claims that this one uses, directly or not, each after those it uses; then itself."""
    below = (each for used in claim.uses for each in foundations_first(find(used)))
    return list(dict.fromkeys([*below, claim]))


def select(patterns: Sequence[str]) -> list[Claim]:
    """The claims that any of the ids, topics and globs names; without patterns, all of them."""
    chosen = {claim for pattern in patterns or ["*"] for claim in _matching(pattern)}
    topics = (topic for topic in TOPICS if any(claim.topic == topic for claim in chosen))
    return [claim for topic in topics for claim in claims_of(topic) if claim in chosen]


def _matching(pattern: str) -> Sequence[Claim]:
    if pattern in TOPICS:
        return claims_of(pattern)
    if set(pattern).isdisjoint("*?["):
        if "." not in pattern:
            raise unknown_name("claim or topic", pattern, [*TOPICS, *catalogue()])
        return [find(pattern)]
    if matches := [claim for claim in catalogue().values() if fnmatchcase(claim.id, pattern)]:
        return matches
    raise UsageError(f"no claim matches {pattern!r}. `theorems list` shows them all.")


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
