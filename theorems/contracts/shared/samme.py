"""AdaBoost on three classes with stumps, and the law that holds code to it."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from random import Random

import numpy as np

from theorems.contracts.model import Case, Comparison, Expected, Inapplicable, Right, Trial, law
from theorems.contracts.shared import values
from theorems.contracts.shared.boosting import GRID, STUMPS, Row, best_stump
from theorems.contracts.shared.learners import Floats

MANY_CLASSES = {
    "samme": "on K classes a stump's say is ln((1 - e)/e) + ln(K - 1)",
    "m1": "it is ln((1 - e)/e), and boosting stops at the first error of 1/2 or more",
}
CLASSES = 3

# From a weighted error, the say and the logarithm of the factor for mistakes; None to stop.
Round = Callable[[float], tuple[float, float] | None]


def _log_odds(error: float) -> float:
    return math.log((1 - error) / error)


def samme(error: float) -> tuple[float, float]:
    say = _log_odds(error) + math.log(CLASSES - 1)
    return say, say


def m1(error: float) -> tuple[float, float] | None:
    return (_log_odds(error), _log_odds(error)) if error < 0.5 else None


_SLIPS: dict[str, Round] = {
    "A stump's say lacks ln(K - 1), so one that errs on over half votes against its own class.": (
        lambda error: (_log_odds(error), _log_odds(error))
    ),
    "It stops at an error of 1/2. On K classes, guessing errs on 1 - 1/K.": (
        lambda error: samme(error) if error < 0.5 else None
    ),
    "A stump's say has ln K for ln(K - 1).": (
        lambda error: (_log_odds(error) + math.log(CLASSES),) * 2
    ),
    "Mistakes are reweighted without ln(K - 1).": lambda e: (samme(e)[0], _log_odds(e)),
    "Mistakes gain the square of their factor.": lambda e: (samme(e)[0], 2 * samme(e)[1]),
    "Mistakes gain the root of their factor.": lambda e: (samme(e)[0], samme(e)[1] / 2),
    "The weights never change.": lambda error: (samme(error)[0], 0),
}


def votes(case: Case, rule: str, each_round: Round, points: Sequence[Row] = GRID) -> Floats | None:
    """For each class at each point; None unless every round has one best stump."""
    X, y = case["X"], case["y"]
    weights, found = np.full(len(y), 1 / len(y)), np.zeros((len(points), CLASSES))
    for _ in range(case["n_rounds"]):
        if (stump := best_stump(rule, X, y, weights.tolist(), CLASSES)) is None:
            return None
        wrong = np.not_equal([*map(stump, X)], y)
        if (step := each_round(float(weights @ wrong))) is None:
            break
        found[np.arange(len(points)), [*map(stump, points)]] += step[0]
        weights = weights * np.exp(step[1] * wrong)
        weights /= weights.sum()
    return found


def _is_telling(case: Case) -> bool:
    """Each rule for stumps gives one ensemble, which differs from that of the commonest slips."""
    for rule in STUMPS:
        right, *wrong = (votes(case, rule, each) for each in (samme, *list(_SLIPS.values())[:2]))
        if right is None or not any(each is not None and each.any() for each in wrong):
            return False
        if any(w is not None and (w.argmax(1) == right.argmax(1)).all() for w in wrong):
            return False
    return True


@lru_cache(maxsize=8)
def telling_case(seed: int, rounds: int) -> Case:
    rng = Random(seed)
    while True:
        rows = rng.sample(GRID, rng.randint(36, 48))
        labels = [
            rng.randrange(CLASSES) if rng.random() < 0.45 else int(row[0] + row[1] + 1) // 3
            for row in rows
        ]
        if _is_telling(case := {"X": rows, "y": labels, "n_rounds": rounds}):
            return case


def _cases(rng: Random, trial: Trial) -> Iterator[Case]:
    if not trial.takes("n_rounds"):
        raise Inapplicable("its number of rounds cannot be set")
    named = any(map(trial.is_named, ("samme", "multiclass", "multi class")))
    if not named and not trial.says("samme multiclass argmax"):
        raise Inapplicable("nothing shows that it is meant for more than two classes")
    for rounds in 3, 5, 6, 8:
        case = telling_case(rng.randrange(1000), rounds)
        yield {**case, "X_test": GRID, "seed": values.draw_seed(rng)}


@law("many-classes", _cases, "boosting.reweighting", shrinks=False)
def many_classes(trial: Trial, case: Case) -> Iterator[Comparison]:
    """If it takes three classes, it predicts as the exact ensemble of SAMME or of M1 does."""
    run, named = trial.run(case), trial.is_named("samme") or trial.is_named("multiclass")
    if not named and (run.error is not None or not {*run["predictions"]} <= {*range(CLASSES)}):
        raise Inapplicable("it is for two classes")
    got = run["predictions"]
    if got != trial.run({**case, "seed": 0, "global_seed": 0})["predictions"]:
        raise Inapplicable("its stumps are chosen at random")

    def predictions(each_round: Round) -> Iterator[tuple[str, list[float]]]:
        for rule in STUMPS:
            if (found := votes(case, rule, each_round)) is not None:
                # A vote that is all but even may go either way.
                even = np.ptp(np.sort(found)[:, -2:], axis=1) < 1e-3
                yield rule, np.where(even, got, found.argmax(axis=1)).tolist()

    rights = [
        Right(classes, (name,))
        for name, each_round in zip(MANY_CLASSES, (samme, m1), strict=True)
        for _, classes in predictions(each_round)
    ]
    mistakes = [(said, found) for said, slip in _SLIPS.items() for _, found in predictions(slip)]
    known = [*(right.value for right in rights), *(found for _, found in mistakes)]
    if got not in known and not named and len(set(got)) < CLASSES:
        raise Inapplicable("it is for two classes")
    if got not in known and (trial.says("proba") or not named):
        raise Inapplicable("on three classes it follows neither SAMME nor M1", undecided=True)
    hint = "Compare each round's stump, weighted error and say with SAMME's."
    what = "classes at the 64 points of {0, 1, 2, 3}^3"
    yield Comparison(what, got, Expected(rights, 0.0, mistakes), hint=hint)
