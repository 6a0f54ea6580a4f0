"""A claim, as the catalogue holds it."""

from dataclasses import dataclass
from typing import Literal

from theorems.claims.core.evidence import Evidence, KernelProof
from theorems.claims.core.statement import Statement
from theorems.kernel.propositions import Proposition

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
    uses: tuple[str, ...]
    erratum: Erratum | None
    unproved: str | None = None  # what the title or the lecture says, and the formulas do not

    def __repr__(self) -> str:
        return f"<Claim {self.id}: {self.title}>"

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
