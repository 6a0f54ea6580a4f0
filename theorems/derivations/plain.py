"""A plain file as a whole. Unlike a document, it is refused if any part cannot be read."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from theorems.derivations import notes
from theorems.derivations.judging import Judge
from theorems.derivations.limits import MAX_TOTAL_PARTS, NotUnderstood
from theorems.derivations.lowering import guessing
from theorems.derivations.lowering.probability import Lowering
from theorems.derivations.lowering.problem import Problem, is_internal, lowered
from theorems.derivations.lowering.scope import Misshapen, Scope, Typing
from theorems.derivations.lowering.tensors import Tensor
from theorems.derivations.parsing.tree import (
    Declaration,
    Declared,
    Derivation,
    WrittenStep,
    named,
    numeral,
    related,
)
from theorems.derivations.refuting.unbounded import is_unbounded
from theorems.expressions.walk import subterms
from theorems.kernel.terms import Apply, Array, Element, Sum, Symbol, Variable


def reviewed(source: Derivation, judge: Judge) -> tuple[Derivation, tuple[str, ...]]:
    """With the integers that its declarations imply, and notes on how it was read."""
    declared, first = Declared(source.declarations), source.steps[0]
    _refuse_two_ranks(source, declared)

    def integers(names: Iterable[str]) -> tuple[Declaration, ...]:
        return tuple(Declaration("integer", first.place, (named(name),)) for name in names)

    stated = source.declarations + integers(sorted(_integers_in_lets(declared) - declared.integers))
    setting = lowered(WrittenStep(first.place, "", related(numeral(0), "=", numeral(0)), stated))
    # Each step is tried without the assumptions, so that the work here is linear in the file.
    bare = tuple(each for each in stated if each.kind != "assume")
    bare += integers(v.name for v in setting.variables if v.integer)
    about: dict[str, list[Declaration]] = defaultdict(list)
    for each in bare:
        about[each.head.text if each.kind in ("let", "integer") else ""].append(each)
    problems, work = [], setting.size
    for step in source.steps:
        problems.append(lowered(replace(step, declarations=_reached(["", *step.texts], about))))
        if (work := work + problems[-1].size) > MAX_TOTAL_PARTS:
            problem = f"with its lets written out, the file has more than {MAX_TOTAL_PARTS:,} parts"
            raise NotUnderstood(step.place.line, problem)
    steps = tuple(replace(step, declarations=stated) for step in source.steps)
    hints = dict.fromkeys(_hints(source.steps, problems, declared))
    said = (*_kinds_of_names(setting, problems), *(f"Hint: {hint}" for hint in hints))
    warnings = (*judge.obstacles(setting),)
    return replace(source, steps=steps, warnings=warnings), (*said, *warnings)


def _reached(names: list[str], about: Mapping[str, list[Declaration]]) -> tuple[Declaration, ...]:
    found: dict[str, list[Declaration]] = {}
    while names:
        if (name := names.pop()) not in found:
            names.append(name.rstrip("'"))
            found[name] = about.get(name, [])
            names += (used for each in found[name] for used in each.names)
    return tuple(each for some in found.values() for each in some)


def _refuse_two_ranks(source: Derivation, declared: Declared) -> None:
    """x and x[i] in one file are most likely a mistake."""
    facts = [each.parts[-1] for each in declared.of("assume", "let")]
    facts += (step.relation for step in source.steps if step.relation)
    parts = [part for each in sorted(facts, key=lambda e: e.line) for part in each.walk()]
    local = {p.text for each in declared.of("let") for p in each.head.parts}
    local |= {r.index for each in declared.all for r in each.ranges}
    local |= {p.parts[0].text for p in parts if p.kind == "tuple"}
    exempt = local | declared.defined | declared.tensors
    ranks: dict[str, tuple[int, int]] = {}
    for use in (p for p in parts if p.is_variable and p.text not in exempt):
        rank, line = ranks.setdefault(use.text, (len(use.parts), use.line))
        if rank != len(use.parts):
            words = {0: "no index", 1: "one index"}
            here, there = (words.get(k, f"{k} indices") for k in (len(use.parts), rank))
            raise NotUnderstood(use.line, f"{use.text} has {here} here but {there} on line {line}")


def _integers_in_lets(declared: Declared) -> set[str]:
    """Every let is lowered, so that a mistake is found even in one that no step uses."""

    def written_out(integers: frozenset[str]) -> tuple[Lowering, dict[str, Tensor]]:
        terms, bodies = Lowering(declared, Typing(integers), document=False), {}
        for (name, _), let in declared.lets.items():
            args = [Tensor(terms.placeholder(each.text)) for each in let.head.parts]
            try:
                bodies[name] = terms.applied(let, args, Scope(let.place.line))
            except Misshapen:
                if not args:  # else a parameter may be a vector
                    raise
        return terms, bodies

    facts = [each.parts[0] for each in declared.of("assume")]
    positions = written_out(declared.integers)[0].positions
    counted = guessing.integers(positions, declared.integers, facts)
    if declared.integers & declared.defined:
        bodies = written_out(frozenset(counted))[1]
        for each in declared.of("integer"):
            if (name := each.head.text) in bodies and not bodies[name].entry.is_integer:
                raise NotUnderstood(
                    each.place.line,
                    f"{name} is a let, so it cannot be declared an integer: declare the names in "
                    f"it, or replace the let by assume {name} = ...",
                )
    return counted


def _kinds_of_names(setting: Problem, problems: Sequence[Problem]) -> Iterator[str]:
    found = {v for each in (setting, *problems) for v in each.variables if not is_internal(v)}
    special = {name for each in problems for name in each.random | each.events}
    variables = sorted((v for v in found if v.name not in special), key=lambda v: v.name)
    in_steps = {v for each in problems for v in each.goal.free}
    whole = {v.name for v in variables if v.integer}
    variables = [v for v in variables if v.integer or v.name not in whole or v in in_steps]
    for kind, integer in (("Integers", True), ("Reals", False)):
        if names := dict.fromkeys(_name(v, whole) for v in variables if v.integer == integer):
            yield f"{kind}: {', '.join(names)}"
    if special:
        yield f"Random: {', '.join(sorted(special))}"
    fixed = {v.name for v in in_steps}
    for each in filter(is_unbounded, setting.assumptions):
        if getattr(each, "index", Symbol("")).name not in fixed:
            yield f"Assumed: {notes.formula(each, setting)}"


def _name(variable: Variable, integers: set[str]) -> str:
    if isinstance(variable, Array):
        places = ", ".join("." * variable.rank)
        return variable.name + (f"({places})" if variable.real_arguments else f"[{places}]")
    both = variable.name in integers and not variable.integer
    return f"{variable.name} (in a chain where it is no index or limit)" if both else variable.name


def _hints(
    steps: Sequence[WrittenStep], problems: Sequence[Problem], declared: Declared
) -> Iterator[str]:
    unranged = {
        index.text: each.place.line
        for each in declared.of("assume")
        for use in each.parts[0].walk()
        if use.kind == "element"
        for index in use.parts
        if index.kind == "name" and index.text in each.names
    }
    lookalikes: dict[str, str] = {}
    for step, problem in zip(steps, problems, strict=True):
        for name, index in problem.uncaptured:
            let = declared.let(name)
            parameters = ", ".join((*map(str, let.head.parts), index))
            yield (
                f"line {let.place.line}: the {index} in {name} is one fixed number, not the index "
                f"of the sum in which {name} is used. To make it vary, write "
                f"let {name}({parameters}) = ..."
            )
        free, line = {v.name for v in problem.goal.free}, step.place.line
        for part, bound in subterms(problem.goal):
            match part:
                case Sum(body, summed) if (name := summed.name.rstrip("0123456789")) in free:
                    if name in unranged and any(isinstance(p, Element) for p, _ in subterms(body)):
                        yield (
                            f"line {unranged[name]}: {name} is free on line {line}, so there this "
                            f"is assumed of that one {name}. "
                            f"To assume it of all, add: for every {name}"
                        )
                case Apply("pow" | "log", (Symbol("e" | "E" as name), *rest)):
                    if not rest or rest[0].free:
                        advice = "is a plain name. For Euler's number, write exp(1)"
                        lookalikes.setdefault(name, f"line {line}: {name} {advice}")
                case Symbol(name) if part not in bound:
                    array, _, letter = name.rpartition("_")
                    if array and Symbol(letter, integer=True) in bound:
                        advice = f"{name} is one fixed number. To make it vary, write"
                        lookalikes.setdefault(name, f"line {line}: {advice} {array}[{letter}]")
    yield from lookalikes.values()
