"""Reading the score of an evaluation procedure: easy labels fix its direction and its scale."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from theorems.conformance import remedies
from theorems.conformance.calls.calling import Caller
from theorems.conformance.reading import Reading, Returned
from theorems.conformance.results import fields
from theorems.conformance.results.fields import Decoder, Place, Unreadable
from theorems.contracts.evaluation import EASY_SCORE
from theorems.contracts.model import Case, Run
from theorems.contracts.names import words

_ASIDE = {
    *("train", "training", "inner", "baseline", "chance", "majority"),
    *("std", "sd", "se", "var", "time", "n", "params"),
}
_DIRECTIONS = {"accuracy": {"accuracy", "acc"}, "error": {"error", "err", "loss"}}
_HELD_OUT = {"test", "holdout", "held", "outer", "nested"}
_PLAIN = {"mean", "average", "avg", "cv", "score", "rate", "estimate"}


def _rank(name: str, per_fold: bool) -> tuple[bool, int, bool]:
    """Lowest for the headline: `test_accuracy`, then `accuracy`, then `f1` or a score per fold."""
    said = set(words(name))
    qualifiers = said.difference(_HELD_OUT, _PLAIN, *_DIRECTIONS.values())
    return not said & _HELD_OUT, len(qualifiers), per_fold


def read_score(caller: Caller, runs: Sequence[Run], returns: Sequence[str]) -> Decoder:
    first = runs[0]["result"]
    if returns:
        names = fields.declared(first, returns)
    else:
        if hasattr(first, "predict"):
            raise Unreadable("it returns a model, and no score")
        leaves = fields.paths(
            first,
            lambda field: False,
            lambda value, depth: (
                depth == 0 and (type(value) is tuple or fields.numeric(value) is None)
            ),
        )
        names = {p: p.name or "" for p in leaves if not _ASIDE & set(words(p.name or ""))}
    found: list[tuple[Place, str, int, Any]] = []
    easy = np.array([run.case["labels"] == "easy" for run in runs])
    if easy.all() or not easy.any():
        raise Unreadable("it did not answer on both easy and noisy labels")
    for path, given in names.items():
        try:
            values = np.array([fields.number_at(path, run["result"]).mean() for run in runs])
        except Unreadable:
            continue
        unit = 100 if values.max() > 1.5 else 1
        spelled = [kind for kind, marks in _DIRECTIONS.items() if marks & set(words(given))]
        for kind in spelled or _DIRECTIONS:
            scores = values / unit if kind == "accuracy" else 1 - values / unit
            whole = len(names) > 1 and unit == 100 and (values == np.round(values)).all()
            # A spread is small on both kinds of labels, which no honest error is.
            later = path != next(iter(names))
            spread = later and not spelled and kind == "error" and scores[~easy].mean() > 0.7
            fair = 0 <= scores.min() <= scores.max() <= 1 and scores[easy].mean() >= EASY_SCORE
            new = not any(np.allclose(scores, other) for *_, other in found)
            if fair and new and not whole and not spread:
                found.append((path, kind, unit, scores))
    if not found:
        raise Unreadable(
            "no score that it returns is good on easy labels, so direction and scale are unknown"
        )
    ranks = [_rank(names[p], fields.number_at(p, first).ndim > 0) for p, *_ in found]
    found = [each for each, rank in zip(found, ranks, strict=True) if rank == min(ranks)]
    if len(found) > 1:
        places = " and ".join(f"result{path}" for path, *_ in found)
        path, kind, *_ = found[0]
        nearest = [Returned(path.keys, kind, "guessed")]
        option = remedies.returns(Reading((), fields.with_skipped(first, nearest)))
        raise Unreadable(f"{places} could each be the score: name one with --returns", option)
    path, kind, unit, scores = found[0]

    def digest(result: Any, case: Case) -> dict[str, float]:
        value = float(fields.number_at(path, result).mean()) / unit
        return {"accuracy": value if kind == "accuracy" else 1 - value}

    form = "{} in percent" if unit == 100 else "{}"
    results = fields.with_skipped(
        first, [Returned(path.keys, kind, "pinned" if returns else "observed", form)]
    )
    # With labels that it does not expect, it does worse on easy ones or is as good on noise.
    misfit = -round(scores[easy].mean(), 1), round(scores[~easy].mean(), 1)
    return Decoder(digest, frozenset({"accuracy"}), results, misfit=misfit, is_decisive=True)
