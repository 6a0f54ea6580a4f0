"""How a contract tells `theorems check PATH` what its implementations look like.

A sign is a list of terms with spaces between them. `a|b` holds if either does, and `a&b` if both
do. A term is a deed, such as `leaves-out`, or words with the place where one must stand, such as
`named:jackknife,jk`. `boot*` is any that starts so.

    named    the name of the routine or of its class    takes    its parameters
    sets     the variables that it assigns              returns  what it returns
    calls    what it calls, by the whole last name      offers   the methods of its class
    uses     any name in its code                       says     any text, and its file's name

Whatever shows a sign is run, and is held to the contract. So a sign always includes a deed.
The package `deeds` has those that contracts share. A contract's module may add one with `@deed`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from theorems.syntax.code import Code

# What takes the place of the data of top-level code: one sample, two samples, features and labels
# to train on or to cut into folds, noise for the file that it loads, or the terms of one formula.
Feed = Literal["sample", "samples", "examples", "folds", "noise", "terms"]


@dataclass(frozen=True)
class Sign:
    needs: str  # all of these terms
    never: str = ""  # none of these
    feed: Feed | None = None  # set if top-level code is lifted, around the first term of `needs`
    fallback: bool = False  # if inconclusive, it is not reported where another check has a verdict
    # Code that leaves the work to another routine is checked too, if it does one of these itself.
    adds: str = ""


Test = Callable[[Code], object]


@dataclass(frozen=True)
class Deed:
    """Something that code does. Faulty code does it too, so no factor or bound may be tested.

    The hints and the shape rule code out before it is parsed. Both are looked for in its text,
    in lower case and with spaces and underscores removed.
    """

    test: Test
    hints: str  # bits of text, parted by spaces. Any code that does the deed contains one
    shape: str  # a regular expression that it matches too


DEEDS: dict[str, Deed] = {}


def deed(hints: str = "", shape: str = "") -> Callable[[Test], Test]:
    """Lets signs name a test of code: the function `leaves_out` is the term `leaves-out`."""

    def register(test: Test) -> Test:
        DEEDS[test.__name__.replace("_", "-")] = Deed(test, hints, shape)
        return test

    return register


# No contract is about code that shows one of these.
NEVER = ("has-side-effects", "handles-records")

# Terms and words that several contracts use.
MODEL_WORDS = "model,estimator,clf,classifier,learner,algorithm"
DEEP_LEARNING = "calls:backward,compile,Sequential,DataLoader"
TUNING = (
    "named:fit,predict&uses:self "
    "named:tune,tuning,select*,best,search,grid,plot*,choose,find,optim*,curve,compare"
)
FOLD_WORDS = "fold*,kfold*,cv,xval*,crossval*,loo,loocv,leaveone"
IN_TIME = (
    "named:walk*,forward,rolling,expanding,sliding,timeseries,ts,temporal,purged,chrono*,backtest*"
    "|says:expanding,walkforward,forwardchain*,rollingorigin|takes:gap,embargo,horizon"
)
SPLITTERS = "calls:KFold,StratifiedKFold,GroupKFold,TimeSeriesSplit,ShuffleSplit,LeaveOneOut"
