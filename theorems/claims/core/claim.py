"""A claim, as the catalogue holds it."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from theorems.claims.core.evidence import Evidence, KernelProof
from theorems.claims.core.statement import Statement
from theorems.expressions import markup
from theorems.kernel.propositions import Proposition

if TYPE_CHECKING:
    from theorems.claims.core.page import Draft

Standing = Literal["proved", "proved in part", "computed", "tested", "simulated"]

SLIDES = 'Corso, "Algorithm Independent Topics" (2010)'
NOTES = 'The notes "Model selection and assessment; The perceptron"'


@dataclass(frozen=True)
class Source:
    """Places in the two lectures: equations and slides of the one, sections of the other."""

    equations: tuple[int, ...] = ()
    slides: tuple[int, ...] = ()
    sections: tuple[str, ...] = ()
    beyond: str = ""  # for a result that neither lecture states

    def __str__(self) -> str:
        lectures = {
            SLIDES: [
                _listed("eq.", "eqs.", self.equations),
                _listed("slide", "slides", self.slides),
            ],
            NOTES: [_listed("section", "sections", self.sections)],
        }
        cited = (
            ", ".join([name, *filter(None, places)])
            for name, places in lectures.items()
            if any(places)
        )
        return ". ".join(
            [*cited, *([f"Beyond the lectures: {self.beyond}"] if self.beyond else [])]
        )


def _listed(one: str, many: str, places: tuple[object, ...]) -> str:
    return f"{one if len(places) == 1 else many} {', '.join(map(str, places))}" if places else ""


@dataclass(frozen=True)
class Erratum:
    """A statement that is false as printed. The claim's `counterexample` is the witness."""

    printed: str
    correction: str
    remark: str  # in fairness: whether OCR may be the cause, or the lecture is merely loose


@dataclass(frozen=True, eq=False, repr=False)
class Claim:
    id: str
    title: str
    places: Source
    statement: Statement
    evidence: tuple[Evidence, ...]
    used: tuple["Draft", ...]  # which may still gain evidence
    erratum: Erratum | None
    unproved: str | None = None  # what the title or the lecture says, and the formulas do not

    def __repr__(self) -> str:
        return f"<Claim {self.id}: {self.title}>"

    def _repr_html_(self) -> str:
        """It is verified first: a standing is computed, never typed."""
        from theorems.claims.book import entry
        from theorems.claims.verification import verify

        title = markup.paragraph("", self.title)
        return markup.box(title, entry(self, verify(self).claims[0]))

    def _repr_latex_(self) -> str:
        return markup.displayed(self.title, self.statement.conclusions, self.hypotheses)

    @property
    def uses(self) -> tuple[str, ...]:
        return tuple(draft.claim.id for draft in self.used)

    @cached_property
    def foundations(self) -> tuple["Claim", ...]:
        """The claims that it uses, directly or not, each after those it uses; then itself."""
        below = (each for draft in self.used for each in draft.finished.foundations)
        return tuple(dict.fromkeys([*below, self]))

    @property
    def source(self) -> str:
        return str(self.places)

    @property
    def hypotheses(self) -> tuple[Proposition, ...]:
        return tuple(self.statement.hypotheses)

    @property
    def topic(self) -> str:
        return self.id.partition(".")[0]

    @property
    def standing(self) -> Standing:
        """What the strongest evidence shows, provided that all of it holds."""
        kinds = {each.kind for each in self.evidence}
        if "proof" in kinds:
            return "proved in part" if self.unproved else "proved"
        if kinds & {"exact", "calculus"}:
            return "computed"
        return "tested" if "property" in kinds else "simulated"

    @property
    def proof(self) -> KernelProof | None:
        return next((each for each in self.evidence if isinstance(each, KernelProof)), None)
