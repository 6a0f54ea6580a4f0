"""What a contract is made of.

A law draws cases, has the implementation run on them, and returns both sides of a relation.
It asserts nothing: `theorems.conformance` compares, shrinks and words the failure.
"""

import copy
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cache, cached_property
from inspect import Parameter
from random import Random
from typing import Any, Literal, Protocol

from theorems.contracts.names import words
from theorems.contracts.signs import Sign

# One input, by the role of each argument, in values that JSON can hold. A statistic or learner
# is given by name, class labels are 0 and 1, and a role that is left out keeps its default.
Case = Mapping[str, Any]
# How one implementation wants its arguments written: an option for the topic of each `Choice`.
Dialect = Mapping[str, str]
# In place of an argument, leaves its parameter the default.
OMIT: Any = object()


class Inapplicable(Exception):
    """The law says nothing about this case. The message is the reason that the user reads.

    `undecided` means that the law should have applied, so that the target cannot conform.
    """

    def __init__(self, reason: str, *, undecided: bool = False) -> None:
        super().__init__(reason)
        self.undecided = undecided


class Raised(Exception):
    """The implementation raised the wrapped exception where an answer was due."""


@dataclass(frozen=True)
class Fit:
    """What one call of a probe learner's `fit` was given. Labels are as the probe saw them."""

    rows: tuple[int, ...]
    labels: tuple[float, ...]
    earlier: tuple["Fit", ...] = field(default=(), repr=False, compare=False)  # of the same object


@dataclass(eq=False)
class Log:
    """What the probes that were passed to one call have seen so far."""

    rows: int = 0  # in the data that the call was given
    samples: list[tuple[float, ...]] = field(default_factory=list)
    fits: list[Fit] = field(default_factory=list)
    rows_lost: bool = False  # a fit was given features that are not those of any row
    extra: defaultdict[str, list[Any]] = field(default_factory=lambda: defaultdict(list))


@dataclass(frozen=True, eq=False)
class Run:
    """One call of the implementation."""

    case: Case
    answer: Mapping[str, Any]
    error: Exception | None = None
    samples: Sequence[tuple[float, ...]] = ()  # every argument of the probe statistic
    fits: Sequence[Fit] | None = ()  # None if the rows could no longer be recognised
    changed: tuple[str, ...] = ()  # the arguments that the call altered
    extra: Mapping[str, Sequence[Any]] = field(default_factory=dict)  # what other probes logged

    def require_answer(self) -> None:
        if self.error is not None:
            raise Raised(self.error)

    def __getitem__(self, quantity: str) -> Any:
        self.require_answer()
        return self.answer[quantity]

    @property
    def refused(self) -> bool:
        """Whether it raised one of the errors with which code declines an input."""
        return isinstance(self.error, ValueError | RuntimeError | AssertionError | KeyError)

    @property
    def averaged_nothing(self) -> bool:
        """It divided by zero after several fits, as for a row that was never left out.

        That is a fault. An earlier division by zero, as in `i % (rounds // 10)`, only shows that
        the code needs more rounds than it was given.
        """
        return isinstance(self.error, ZeroDivisionError) and len(self.fits or ()) > 2


@dataclass(frozen=True)
class Right:
    """A right answer, for the implementations that follow all of `variants`."""

    value: Any
    variants: tuple[str, ...] = ()
    margin: Any = 0.0  # room for chance or convention, apart from rounding
    rare: bool = False  # it is shown as the expected value only to code that follows its variants


class Deferred:
    """Mistakes that are worked out only if a failure has to be explained."""

    def __init__(self, mistakes: Callable[[], Iterable[tuple[str, Any]]]) -> None:
        self._listed = cache(lambda: list(mistakes()))

    def __iter__(self) -> Iterator[tuple[str, Any]]:
        return iter(self._listed())


@dataclass(frozen=True)
class Expected:
    """The right side of a relation."""

    rights: Sequence[Right]
    # The size of the numbers whose rounding errors reach the answer.
    scale: float = 1.0
    # What known mistakes would give. A wording may recur, once per variant.
    mistakes: Iterable[tuple[str, Any]] = ()
    # The sizes in which a wrong factor may be expressed, such as {"n": 5}.
    sizes: Mapping[str, int] = field(default_factory=dict)
    # Applied to the answer first, where only a summary of it is determined.
    view: Callable[[Any], Any] | None = None


def exactly(value: Any) -> Expected:
    return Expected([Right(value)], scale=0.0)


@dataclass(frozen=True)
class Comparison:
    what: str
    got: Any
    expected: Expected
    relation: Literal["=", "<=", ">="] = "="
    hint: str | None = None  # the diagnosis, unless a more specific one is found
    quantity: str | None = None  # set if `got` is a returned quantity as it stands
    remark: str | None = None  # what a pass does and does not show
    examples: int = 1
    error_bar: float | None = None  # as in `Quantity`
    error: Exception | None = None  # what it raised where an answer was due

    def against(self, **changes: Any) -> "Comparison":
        """With these fields of `expected` changed."""
        return replace(self, expected=replace(self.expected, **changes))


class Trial(Protocol):
    """An implementation, once it has been read."""

    def takes(self, role: str) -> bool:
        """Whether it has a parameter for the role.

        True also of each option of its dialect, and of "recording" if a probe's calls are seen.
        """

    def default(self, role: str) -> Any:
        """Of the role's parameter, or `OMIT` if it has none."""

    def is_named(self, phrase: str) -> bool:
        """Whether its name, or that of its class, has these words."""

    def says(self, names: str) -> bool:
        """Whether one of these words, parted by spaces, is a name in its source or part of one."""

    def returns(self, quantity: str) -> bool: ...

    def run(self, case: Case) -> Run: ...

    def seconds_left(self) -> float: ...

    def show_progress(self, text: str) -> None: ...


Cases = Callable[[Random, Trial], Iterable[Case]]
Compare = Callable[[Trial, Case], Iterable[Comparison]]
LawKind = Literal["value", "structure", "robustness"]


@dataclass(frozen=True)
class Law:
    """Only a `value` law can make an implementation conform; a `robustness` law only warns."""

    id: str  # the contract that lists it puts its own name in front
    statement: str
    cases: Cases
    compare: Compare
    claim: str | None = None
    kind: LawKind = "value"
    quantity: str | None = None  # the law is skipped unless this is returned
    shrinks: bool = True
    after: str | None = None  # it is skipped once a law whose name starts with this has failed
    every_case: bool = False  # each case shows another fault, so none is spared to save effort
    needs_python: bool = False  # it is about Python's own objects, which JSON cannot show
    confirms_recording: bool = False  # a pass shows that the right calls were taken for resamples

    @property
    def name(self) -> str:
        return self.id.rpartition(".")[2]


def law(
    name: str, cases: Cases, claim: str | None = None, kind: LawKind = "value", **more: Any
) -> Callable[[Compare], Law]:
    """Makes a law of the function that compares. Its docstring opens with the statement."""

    def stated(compare: Compare) -> Law:
        statement = " ".join((compare.__doc__ or name).partition("\n\n")[0].split())
        return Law(name, statement, cases, compare, claim, kind, **more)

    return stated


@dataclass(frozen=True)
class Choice:
    """Ways to write an argument, in the order in which they are tried."""

    topic: str
    options: Sequence[str]
    silent: bool = False  # a wrong option gives wrong answers, where others would raise
    usual: str | None = None  # goes without saying in a report
    # Options under which code may answer too, but differently. They are tried before accusing it.
    rivals: Sequence[str] = ()


Kind = Literal["array", "count", "number", "function", "flag", "text", "any"]


@dataclass(frozen=True)
class ParameterUse:
    """What the source shows of a parameter."""

    kind: Kind | None = None
    keys: tuple[str, ...] = ()  # the texts by which it is indexed
    attributes: frozenset[str] = frozenset()
    idle: bool = False  # it is never read, or only displayed
    configures: bool = False  # it is only handed to a model, as a depth or a penalty is
    among_columns: bool = False  # the code around it makes arrays of shape (k, 1)
    made_by: str | None = None  # the function beside it whose result it is named after


@dataclass(frozen=True)
class Each:
    """In place of an argument: a call for each value, with the list of results for an answer."""

    values: Sequence[Any]


@dataclass(frozen=True)
class Slot:
    """A parameter that has been given a role, and the call for which it is to be filled."""

    role: "Role"
    parameter: Parameter
    others: Mapping[str, Parameter]  # every parameter that has a role, by that role
    case: Case = field(default_factory=dict)
    dialect: Dialect = field(default_factory=dict)
    log: Log = field(default_factory=Log)
    use: ParameterUse = ParameterUse()
    # For a role that is observed: the implementation, and the global names of its code.
    target: Any = None
    namespace: dict[str, Any] = field(default_factory=dict)

    @property
    def required(self) -> bool:
        return self.parameter.default is Parameter.empty

    @property
    def words(self) -> set[str]:
        return set(words(self.parameter.name))

    @property
    def value(self) -> Any:
        """What the case holds for the role; else its fallback, if the parameter must be given."""
        return self.case.get(self.role.key, self.role.fallback if self.required else OMIT)


# The cases that are one step smaller than a case, given the fewest rows that it may have.
Shrink = Callable[[Case, int], Iterable[Case]]


@dataclass(frozen=True, eq=False)
class Role:
    """What a parameter can be for. Most roles need no field but the first four and `shrinks`.

    `spellings` are parameter names with spaces between them, the likeliest first. Case and
    underscores do not count.
    """

    name: str
    spellings: str
    kind: Kind
    required: bool = False
    # Words that mark the role inside a longer name, as `boot` does in `n_boot_draws`.
    stems: str = ""
    guessable: bool = True  # it may go to a parameter by position alone
    on_demand: bool = False  # it goes only to a parameter that has no default
    # Most implementations take it. So it is passed to a wrapper that takes only `*args`, and as a
    # setting it may go to a parameter with an unknown name, if that is used as its `kind`.
    usual: bool = False
    # A further test of a parameter whose default is of the right kind.
    accepts: Callable[[Parameter], bool] = lambda parameter: True

    instead: tuple["Role", ...] = ()  # that may take its place, such as a table for X and y
    covers: tuple[str, ...] = ()  # the roles for which it stands
    beside: tuple["Role", ...] = ()  # settings that come with it, such as the name of a column
    needs: str = ""  # a role without which it means nothing
    does_the_work: bool = False  # it is resampled already, so laws of structure say nothing

    # For a program in another language. By default it is offered the arguments, and no setting.
    for_programs: Literal["offered", "required", "absent"] | None = None

    supply: Callable[[Slot], Any] = lambda slot: slot.value
    choices: Callable[[Slot], Iterable[Choice]] = lambda slot: ()
    fallback: Any = OMIT  # for a parameter that must be given, in a case that has no value for it
    case_key: str | None = None  # under which a case holds it, if that is not its name
    optional: bool = False  # it is removed from the cases of code that does not take it
    records: bool = False  # it is a probe that fills `Run.samples`
    # Whether the recorded calls of a run confirm that it went to the right parameter.
    is_seen: Callable[[Run], bool] = lambda run: bool(run.samples or run.fits)
    neutral: Any = OMIT  # a harmless value to try, in case the name means something else
    floors: tuple[int, ...] = ()  # sizes to try in turn, on code that refuses small inputs
    # The entries of a case that must change for it to reach a floor.
    enlarged: Callable[[Case, int], Case] = lambda case, floor: {}

    # For code that has it built in: what to set up around a call, to see it used.
    observe: Callable[[Slot], AbstractContextManager[Any]] | None = None
    # Built-in values that cannot be told from a slip, as a level of 0.975 from a wrong 0.95.
    # Code that is right only under one of these is inconclusive.
    doubtful: tuple[Any, ...] = ()
    # Words such as `rmse`. Code that has one may compute another measure, so it is not accused.
    other_measures: str = ""
    # Of (value, name, docstring, string constants): whether they say that this value is built in.
    stated: Callable[[Any, str, str, Sequence[str]], bool] = lambda value, *said: False

    adapted: Callable[[Case, Dialect], Case] = lambda case, dialect: case  # to suit a dialect
    shrinks: tuple[Shrink, ...] = ()
    label: str | None = None  # what users are told that it is, if not its name
    coded: Callable[[Any, Dialect], Any] = lambda value, dialect: value  # as the code receives it
    legend: Callable[[Case], str] = lambda case: ""  # what a reader must know of its value

    @property
    def key(self) -> str:
        return self.case_key or self.name


def fixed(value: Any) -> Role:
    """The role of a parameter that is always given this value."""
    return Role("", "", "any", supply=lambda slot: copy.deepcopy(value), fallback=value)


@dataclass(frozen=True)
class Form:
    """One way to call an implementation."""

    arguments: tuple[Role, ...]  # in default order
    settings: tuple[Role, ...] = ()  # never bound by position
    foreign: str = ""  # names of parameters that are never given a role by position


@dataclass(frozen=True)
class Quantity:
    name: str
    spellings: str
    shape: Literal["number", "vector", "mean"] = "number"  # "mean": a number, or its terms
    # A companion is often returned beside the answer. It is recognised and left unchecked.
    companion: bool = False
    percent: bool = False  # it may be returned in percent
    beside: str = ""  # a companion is recognised only if one of these was found
    # It is right even without the method, as the statistic of the data is, so it shows nothing.
    trivial: bool = False
    # An unnamed value that is always 0 is taken for it only if one of these was found.
    zero_beside: str = ""
    error_bar: float | None = None  # an error bar is this power of it: 0.5 for a variance


@dataclass(frozen=True)
class Numbers:
    """How to read an answer that consists of numbers."""

    quantities: tuple[Quantity, ...]
    expect: Callable[[Run, str], Expected]
    ambiguous: Mapping[str, str] = field(default_factory=dict)  # spellings: what they may mean
    fillers: str = ""  # words that add nothing to a name
    ordered: tuple[str, ...] = ()  # unnamed values of these must come in this order
    pair: tuple[str, ...] = ()  # if two unnamed values are returned, the second is one of these
    longest_tuple: int = 4  # an array of numbers any longer is one vector


@dataclass(frozen=True)
class Shape:
    """An answer that is read as one thing. `conformance/results` has readers for `SHAPES`."""

    names: tuple[str, ...]  # of its parts, for `returns`
    accepted: str  # the forms that it may have
    simplest: str  # the one that an adapter is asked for


@dataclass(frozen=True)
class OwnShape(Shape):
    """An answer that the contract reads itself.

    `read(result, case, returns)` gives the parts by name; `returns` is what the user says they are.
    It must raise rather than guess, for laws accuse code on its word.
    """

    read: Callable[[Any, Case, Sequence[str]], Mapping[str, Any]]


_REFERENCE = "what the reference returns, in the same form"
AS_RETURNED = OwnShape(("value",), _REFERENCE, _REFERENCE, lambda result, *_: {"value": result})

ShapeName = Literal["folds", "weights", "predictor", "score"]
_CLASSIFIER = "a function from rows to their classes"
SHAPES: Mapping[ShapeName, Shape] = {
    "folds": Shape(
        ("train", "test"),
        "(train, test) pairs or test folds, of indices, masks or rows",
        "a list of (training indices, test indices)",
    ),
    "weights": Shape(
        ("weights", "bias"),
        "weights, with the bias first, last, apart or absent; or an object with predict",
        _CLASSIFIER,
    ),
    "predictor": Shape(("predictor",), "a function of X, or an object with predict", _CLASSIFIER),
    "score": Shape(
        ("accuracy", "error"),
        "an accuracy or an error rate, as a fraction or in percent",
        "the accuracy",
    ),
}


def shape_of(answer: ShapeName | OwnShape) -> Shape:
    return answer if isinstance(answer, OwnShape) else SHAPES[answer]


@dataclass(frozen=True)
class Answer:
    quantity: str
    value: Any  # a number or a list of them. A float is taken to be inexact
    variants: tuple[str, ...] = ()
    scale: float | None = None  # as in `Expected`. None leaves no room for rounding
    margin: float = 0.0
    closed_form: str | None = None  # of a value that is not rational


@dataclass(frozen=True)
class Vector:
    """A fixed input with its right answers, for a port to another language."""

    id: str  # names the mistake
    catches: str
    input: Case
    answers: Sequence[Answer]


@dataclass(frozen=True)
class Suite:
    notes: str  # what a porter needs beyond the schema
    vectors: Callable[[], Iterable[Vector]]


@dataclass(frozen=True)
class Contract:
    name: str
    summary: str
    forms: tuple[Form, ...]
    answer: Numbers | ShapeName | OwnShape
    # Given `Trial.takes`: fixed cases on which no two quantities agree, to tell values apart.
    probes: Callable[[Callable[[str], bool]], Sequence[Case]]
    laws: tuple[Law, ...]  # causes before their effects
    # Each choice that an implementation may make: {variant: description}, the usual one first.
    variants: tuple[Mapping[str, str], ...] = ()
    _: KW_ONLY
    signs: tuple[Sign, ...]  # by which a scan finds its implementations
    suite: Suite
    # What an implementation without the argument may have built in.
    built_in: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    methods: tuple[str, ...] = ()  # for a class: the method that does the work
    follow_ups: tuple[str, ...] = ()  # a method of the result that may give the answer
    fewest_rows: int = 5  # where shrinking stops
    patience: float | None = None  # CPU seconds for one call, where code may loop for ever
    stops_at_failure: bool = False  # for laws so slow that one failure is enough
    # {phrase: variants}. Code with the phrase in its name must follow one of the variants.
    promised: Mapping[str, str] = field(default_factory=dict)
    # Words by which a function's name says that it is a related method, with other laws.
    other_methods: str = ""
    # What a case holds for the laws' own use, and would say nothing to a reader.
    unshown: tuple[str, ...] = ("X_test",)
    legend: str = ""  # follows an input that is shown

    def __post_init__(self) -> None:
        vars(self)["laws"] = tuple(replace(w, id=f"{self.name}.{w.name}") for w in self.laws)

    @cached_property
    def roles(self) -> dict[str, Role]:
        every = [role for form in self.forms for role in (*form.arguments, *form.settings)]
        every += [each for role in every for each in role.instead]
        every += [each for role in every for each in role.beside]
        return {role.name: role for role in reversed(every)}

    @property
    def quantities(self) -> tuple[str, ...]:
        """The names that `returns` accepts."""
        if isinstance(self.answer, Numbers):
            return tuple(each.name for each in self.answer.quantities if not each.companion)
        return shape_of(self.answer).names
