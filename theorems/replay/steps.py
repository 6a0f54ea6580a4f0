"""Each step of a proof as a call of its rule in `coq/Rules.v`."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import Any

from theorems.kernel.normal import cleared, longest_first, normal
from theorems.kernel.polynomial import constant, total
from theorems.kernel.propositions import Proposition
from theorems.kernel.rules import Theorem
from theorems.kernel.terms import Definition, Product, Relation, Replacements, Sum, Symbol, lift
from theorems.replay import laws
from theorems.replay.conversions import conversion, expanded, outline
from theorems.replay.encoding import head, proposition, rank, term
from theorems.replay.source import CoqCode, call, parts_first

_step = partial(call, is_step=True)


class Steps:
    """The steps of one Coq file. What has been shown once is not shown again."""

    def __init__(self) -> None:
        self._seen: set[Theorem] = set()
        self._shown: dict[tuple[frozenset[Proposition], Proposition], CoqCode] = {}

    def of(self, theorem: Theorem) -> CoqCode:
        for each in parts_first([theorem], lambda t: _premises(t.arguments), self._seen):
            if (each.hypotheses, each.conclusion) not in self._shown:
                self._shown[each.hypotheses, each.conclusion] = self._replayed(each)
        return self._shown[theorem.hypotheses, theorem.conclusion]

    def _replayed(self, theorem: Theorem) -> CoqCode:
        given = theorem.arguments
        match rule := theorem.rule:
            case "combine":
                return self._combine(**given)
            case "axiom":
                return laws.law(laws.lemma_of(given["name"]))
            case "cut":
                result = self.of(given["theorem"])
                for lemma in given["lemmas"]:
                    result = _step("cut", result, self.of(lemma))
                return result
            case "instantiate":
                return _instance(self.of(given["theorem"]), given["replacements"])
            case "congruence":
                equations = call("NoMore")
                for placeholder, fact in given["equations"].items():
                    equations = call("Where", term(placeholder), self.of(fact), equations)
                return _step(rule, term(given["template"]), equations)
            case "establish":
                proofs = {proof.conclusion: proof for proof in given["proofs"]}
                return self.of(proofs[theorem.conclusion])
            case "add_up":
                fact = given["theorem"].conclusion
                sides: Replacements = {
                    laws.f: Definition("f", (fact.index,), fact.body.left),
                    laws.g: Definition("g", (fact.index,), fact.body.right),
                }
                instance = _on_range(laws.ADD_UP[fact.body.sign], fact, sides)
                return _step("cut", instance, self.of(given["theorem"]))
            case "constant_sum":
                return _on_range(rule, given["s"], {laws.c: given["s"].body})
            case "empty_sum" | "reverse_sum":
                return _on_range(rule, given["s"], _body(given["s"]))
            case "split_sum" | "sift":
                point = given["t" if rule == "sift" else "m"]
                return _on_range(rule, given["s"], {**_body(given["s"]), laws.m: point})
            case "empty_product" | "last_factor":
                return _on_range(rule, given["p"], _body(given["p"]))
        return _step(rule, *(self._argument(given[name]) for name in _ARGUMENTS[rule]))

    def _argument(self, given: Any) -> CoqCode:
        if isinstance(given, Theorem):
            return self.of(given)
        return proposition(given) if isinstance(given, Proposition) else term(given)

    def _combine(
        self,
        goal: Relation,
        parts: Sequence[tuple[Any, Theorem]] = (),
        slack: Fraction | int = 0,
        nonzero: Sequence[Theorem] = (),
    ) -> CoqCode:
        weighted, summands = call("slack", term(lift(slack))), []
        for operand, premise in parts:
            weight, fact = lift(operand), _relation(premise)
            if fact.sign != "=":
                weight = normal(weight).term  # Coq reads the sign off a number
            weighted = call("part", term(weight), self.of(premise), weighted)
            summands.append((weight, fact.gap))
        leftover = outline(goal.gap) - constant(slack)
        leftover -= total(outline(weight) * outline(gap) for weight, gap in summands)
        table = [expanded(atom) for atom in leftover.atoms if not isinstance(atom, Symbol)]
        clearing = call("Cleared")
        if nonzero:
            leftover = normal(goal.gap) - constant(slack)
            leftover -= total(normal(weight) * normal(gap) for weight, gap in summands)
            facts, needed = {_relation(premise).left: premise for premise in nonzero}, []
            for q in longest_first(facts):
                if 1 / q in leftover.atoms:
                    needed.append(q)
                    leftover = cleared(leftover, [q])
            for q in reversed(needed):
                clearing = call("Clear", self.of(facts[q]), conversion(q), clearing)
        return _step("combine", proposition(goal), weighted, list(dict.fromkeys(table)), clearing)


# The rules that take the same arguments in Coq as in the kernel.
_ARGUMENTS = {
    "assume": ("proposition",),
    "cases": ("split", "if_so", "if_not"),
    "contradiction": ("goal", "fact", "denial"),
    "either": ("goal", "fact"),
    "specialise": ("theorem", "value"),
    "generalise": ("goal", "k", "theorem"),
    "induction": ("goal", "k", "base", "step"),
}


def _premises(given: object) -> Iterator[Theorem]:
    if isinstance(given, Theorem):
        yield given
    elif isinstance(given, Mapping | tuple):
        for each in given.values() if isinstance(given, Mapping) else given:
            yield from _premises(each)


def _relation(theorem: Theorem) -> Relation:
    assert isinstance(theorem.conclusion, Relation)
    return theorem.conclusion


def _body(whole: Sum | Product) -> Replacements:
    return {laws.f: Definition("f", (whole.index,), whole.body)}


def _on_range(law: str, whole: Sum | Product, others: Replacements) -> CoqCode:
    return _instance(laws.law(law), {laws.a: whole.lower, laws.b: whole.upper, **others})


def _instance(step: CoqCode, replacements: Replacements) -> CoqCode:
    listed = call("Nothing")
    for old, new in replacements.items():
        value = term(new.body, new.parameters) if isinstance(new, Definition) else term(lift(new))
        listed = call("Put", call("App", head(old), [term(lift(0))] * rank(old)), value, listed)
    return _step("instantiate", step, listed)
