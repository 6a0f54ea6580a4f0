"""A Coq project that states the given theorems and replays their proofs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from theorems.kernel.conditions import conditions, has_derivative
from theorems.kernel.polynomial import Refusal
from theorems.kernel.propositions import Proposition
from theorems.kernel.rules import Theorem
from theorems.replay.encoding import proposition, rank
from theorems.replay.folders import PROJECT, replace
from theorems.replay.laws import has_lemma, hypotheses_of, laws
from theorems.replay.source import (
    CoqCode,
    CoqNames,
    call,
    camel_case,
    code,
    comment,
    shipped,
    with_definitions,
)
from theorems.replay.statements import sentence, type_of, variables, written
from theorems.replay.steps import Steps

_ROOT = "LearningTheorems"
# Each after those that it needs.
_CHECKER = (
    "Ranges",
    "Functions",
    "Terms",
    "Polynomials",
    "Conversions",
    "Propositions",
    "Rules",
    "Calculus",
    "Derivatives",
    "Statements",
)
_LAWS = "Laws"


@dataclass(frozen=True, eq=False)
class Entry:
    """One Coq theorem: the hypotheses of all these theorems imply all their conclusions.

    The name, the title and the group may be any text. Each group gets a file.
    """

    name: str
    theorems: Sequence[Theorem]
    title: str = ""
    group: str = "Results"

    def __post_init__(self) -> None:
        if not self.theorems:
            raise ValueError(f"{self.name} has no theorem to export")


def export(folder: Path, entries: Sequence[Entry]) -> dict[Entry, str]:
    """Write the project, and return each entry's name in Coq, as `Module.theorem`.

    It takes the place of an earlier export. If it would replace any other file, or one that has
    been edited, it raises `FileExistsError` and writes nothing.
    """
    texts, names = sources(entries)
    replace(folder, texts)
    return names


def sources(entries: Sequence[Entry]) -> tuple[dict[str, str], dict[Entry, str]]:
    """The text of each file by its path, and the name of each entry."""
    paths = ["Definitions.v", *(f"checker/{module}.v" for module in _CHECKER)]
    texts = {path: shipped(Path(path).stem) for path in paths}
    # Some file systems do not tell the cases apart.
    modules = CoqNames(
        ["Definitions", *_CHECKER, _LAWS, _LAWS + "Steps", "Coq", _ROOT], fold=str.lower
    )
    proved = [Entry(name, [law]) for name, law in laws().items() if has_lemma(name)]
    groups = {(_LAWS, _LAWS + "Steps"): proved}
    for entry in entries:
        module = modules.of(entry.group, camel_case(entry.group))
        groups.setdefault((module, modules.of((entry.group,), module + "Steps")), []).append(entry)
    found = {}
    for (module, steps), members in groups.items():
        names = CoqNames()
        named = {entry: names.of(entry, entry.name) for entry in members}
        texts[f"steps/{steps}.v"], texts[f"{module}.v"] = _group(steps, named, names)
        found.update({entry: f"{module}.{name}" for entry, name in named.items()})
    texts[PROJECT] = "\n".join([f"-Q . {_ROOT}", *texts, ""])
    return texts, {entry: found[entry] for entry in entries}


def _group(module: str, named: Mapping[Entry, str], names: CoqNames) -> tuple[str, str]:
    """The file of steps, and the file of statements."""
    steps = Steps()
    lemmas: list[CoqCode] = []
    stated = [f"From {_ROOT} Require Import Definitions.\nFrom {_ROOT} Require {module}."]
    for entry, name in named.items():
        hypotheses = _hypotheses(entry.theorems)
        conclusions = [theorem.conclusion for theorem in entry.theorems]
        established = [theorem for theorem in entry.theorems if theorem.rule == "establish"]
        defined = _distinct(c for t in established for c in conditions(t.conclusion))
        proofs = [*entry.theorems, *(p for t in established for p in t.arguments["proofs"])]
        replayed = list(dict.fromkeys(map(steps.of, proofs)))
        heading = ": ".join(filter(None, (entry.name, entry.title)))
        parts = [(name, conclusions, comment(heading) + "\n" if heading != name else "")]
        if defined:
            parts.append((names.of((entry,), f"{name}_defined"), defined, ""))
        for theorem, goals, remark in parts:
            lemma = f"replayed{len(lemmas) + 1}"
            lemmas.append(_lemma(lemma, theorem, hypotheses, goals, replayed))
            stated.append(
                f"{remark}Theorem {theorem} :\n{written(hypotheses, goals)}.\n"
                f"Proof. exact {module}.{lemma}. Qed."
            )
    lines = [f"From {_ROOT} Require Import Statements.", "", *with_definitions(lemmas)]
    return "\n".join(lines) + "\n", "\n\n".join(stated) + "\n"


def _hypotheses(theorems: Sequence[Theorem]) -> list[Proposition]:
    """In Coq a derivative is a limit, so its conditions come before it, unless they are proved."""
    listed: list[Proposition] = []
    for theorem in theorems:
        for hypothesis in hypotheses_of(theorem):
            listed += [*_differentiable(hypothesis), hypothesis]
        if theorem.rule != "establish":
            listed += _differentiable(theorem.conclusion)
    return _distinct(listed)


def _distinct(propositions: Iterable[Proposition]) -> list[Proposition]:
    """The first of those that differ only in the names of their indices."""
    first: dict[CoqCode, Proposition] = {}
    for each in propositions:
        first.setdefault(proposition(each), each)
    return list(first.values())


def _differentiable(subject: Proposition) -> Sequence[Proposition]:
    try:
        return conditions(subject) if has_derivative(subject) else ()
    except Refusal:  # the kernel has no rule for it, so no proof rests on it
        return ()


def _lemma(
    name: str,
    theorem: str,
    hypotheses: Sequence[Proposition],
    goals: Sequence[Proposition],
    proofs: list[CoqCode],
) -> CoqCode:
    """The statement as data, for any values of its variables, and its proof."""
    free = variables([*hypotheses, *goals])
    binders = "".join(f" (x{k} : {type_of(each)})" for k, each in enumerate(free))
    fields, numbered = [], []
    for field, integer, otherwise in (("real_of", False, "0"), ("integer_of", True, "0%Z")):
        cases = ""
        for k, each in enumerate(free):
            if each.integer == integer:
                indices = "".join(f" (nth {place} args 0)" for place in range(rank(each)))
                cases += f"{{}}%positive => x{k}{indices} | "
                numbered.append(each)
        fields.append(f"{field} name args := match name with {cases}_ => {otherwise} end")
    values = "{{| " + ";\n       ".join(fields) + " |}}"
    data = call("", list(map(sentence, hypotheses)), list(map(sentence, goals)))
    proof = call("replay", proofs)
    return code(
        f"\n(* {theorem} *)\nLemma {name}{binders} :\n  statement\n    {values}\n   {data.form}.\n"
        f"Proof. {proof.form}. Qed.\n",
        *numbered,
        *data.parts,
        *proof.parts,
    )
