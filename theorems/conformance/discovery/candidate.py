"""Something that is to be checked against one contract."""

from dataclasses import dataclass

from theorems.conformance.discovery.routines import Routine, routines_of
from theorems.conformance.targets.lifting.script import Excerpt
from theorems.conformance.targets.source import SourceFile


@dataclass(frozen=True)
class Candidate:
    contract: str
    name: str | None  # of a function or class; top-level code has none
    line: int
    cell: int | None
    method: str | None = None
    excerpt: Excerpt | None = None
    relies_on: tuple[str, ...] = ()  # the full names of routines of its file
    fallback: bool = False
    waived: tuple[str, ...] = ()

    @property
    def full_name(self) -> str | None:
        return f"{self.name}.{self.method}" if self.method else self.name


def located(contract: str, source: SourceFile, routine: Routine) -> Candidate:
    """A waiver stands on the first line of the routine, or of its class."""
    nodes = [routine.node, *filter(None, [routine.owner])]
    lines = [n.lineno for node in nodes for n in (node, *getattr(node, "decorator_list", ()))]
    return Candidate(
        contract,
        routine.name,
        routine.node.lineno,
        routine.cell,
        routine.method,
        relies_on=tuple(each.full_name for each in routine.helpers),
        waived=tuple(law for line in lines for law in source.waived(line, routine.cell)),
    )


def candidate_named(contract: str, source: SourceFile, name: str) -> Candidate | None:
    """A routine that the user has named, whatever it looks like."""
    for each in routines_of(source).get(name.partition(".")[0], ()):
        if name == each.full_name:
            return located(contract, source, each)
        if name == each.name and each.owner:
            line = each.owner.lineno
            return Candidate(contract, name, line, each.cell, waived=source.waived(line, each.cell))
    return None
