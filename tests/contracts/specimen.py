"""Implementations to check: correct ones, and faults that are edited into their source."""

import inspect
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Correct:
    contract: str
    implementation: object
    shows: str = ""  # words that the reading or the variants must contain
    options: dict = field(default_factory=dict)

    def __str__(self):
        return f"{self.contract}-{self.implementation.__name__}"


@dataclass(frozen=True)
class Fault:
    """`laws` must all catch it, and the first of them must be given as the root cause."""

    contract: str
    correct: object
    edits: dict
    laws: str
    diagnosis: str = ""

    @property
    def law_ids(self):
        return [f"{self.contract}.{law}" for law in self.laws.split()]

    @property
    def source(self):
        source = inspect.getsource(self.correct)
        for old, new in self.edits.items():
            assert old in source, f"{old!r} is not in {self.correct.__name__}"
            source = source.replace(old, new)
        return source

    def implementation(self):
        namespace = dict(vars(inspect.getmodule(self.correct)))
        exec(compile(self.source, "faulty.py", "exec"), namespace)
        return namespace[self.correct.__name__]

    def __str__(self):
        return f"{self.law_ids[0]}-{self.correct.__name__}-{next(iter(self.edits.values()))[:30]}"
