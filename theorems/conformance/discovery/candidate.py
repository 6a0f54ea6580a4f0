"""Something that is to be checked against one contract."""

from dataclasses import dataclass

from theorems.conformance.discovery.routines import Routine, full_names, routines_of
from theorems.conformance.targets.lifting.excerpt import Excerpt
from theorems.conformance.targets.source import SourceFile


@dataclass(frozen=True)
class Candidate:
    contract: str
    name: str | None  # of a function or class; top-level code has none
    line: int
    cell: int | None
    waived: tuple[str, ...] = ()  # the laws that its comments waive
    method: str | None = None
    excerpt: Excerpt | None = None  # set for top-level code
    relies_on: tuple[str, ...] = ()  # the full names of routines of its file
    fallback: bool = False  # as its sign is

    @property
    def full_name(self) -> str | None:
        return f"{self.name}.{self.method}" if self.method else self.name


def candidate_for(contract: str, source: SourceFile, routine: Routine) -> Candidate:
    """A waiver stands on the first line of the routine, or of its class."""
    nodes = [routine.node, *filter(None, [routine.owner])]
    lines = [n.lineno for node in nodes for n in (node, *getattr(node, "decorator_list", ()))]
    line, cell = routine.node.lineno, routine.cell
    waived, helpers = source.waived(lines, cell), full_names(routine.helpers)
    return Candidate(contract, routine.name, line, cell, waived, routine.method, relies_on=helpers)


def candidate_named(contract: str, source: SourceFile, name: str) -> Candidate | None:
    """A routine that the user has named, whatever it looks like."""
    for each in routines_of(source).get(name.partition(".")[0], ()):
        if name == each.full_name:
            return candidate_for(contract, source, each)
        if name == each.name and each.owner:
            line = each.owner.lineno
            return Candidate(contract, name, line, each.cell, source.waived([line], each.cell))
    return None
