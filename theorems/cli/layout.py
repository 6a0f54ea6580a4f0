"""An exposition set for the terminal, or as LaTeX."""

from collections.abc import Iterator, Sequence

from theorems.claims.core.claim import Claim
from theorems.claims.exposition import Formulas, Heading, Part, Prose
from theorems.cli.output import say, say_wrapped
from theorems.expressions.latex import SIGNS, escaped, latex
from theorems.expressions.printing import definitions, quantifiers, text
from theorems.kernel.propositions import equal
from theorems.kernel.terms import Array, Symbol
from theorems.proving.transcript import Block, Chain, Step


def say_exposition(parts: Sequence[Part], margin: str = "") -> None:
    for number, part in enumerate(parts):
        if number and isinstance(part, Heading | Step | Chain | Block):
            say()
        match part:
            case Heading(words):
                say((words, "bold"))
            case Prose(label, words):
                say_wrapped(words, f"{label}: " if label else "")
            case Formulas(label, propositions):
                say(f"{label}:")
                for proposition in propositions:
                    say(f"    {text(proposition)}")
            case Step(proposition, reason):
                say(f"{margin}    {text(proposition)}")
                say_wrapped(f"[{reason}]", f"{margin}        ", style="cyan")
            case Chain(start, links):
                say(f"{margin}    {text(start)}")
                for link in links:
                    say(f"{margin} {link.sign:>2} {text(link.term)}")
                    say_wrapped(f"[{link.reason}]", f"{margin}        ", style="cyan")
            case Block(heading, goal, assumptions, lines):
                say_wrapped(heading, f"{margin}  ", style="bold")
                for assumption in assumptions:
                    say(f"{margin}  Suppose: {text(assumption)}")
                if goal is not None:
                    say(f"{margin}  To show: {text(goal)}")
                say_exposition(lines, margin + "  ")


def as_latex(parts: Sequence[Part], claim: Claim) -> str:
    """With the comments by which `theorems derive` reads the statement back."""
    title, *rest = parts
    assert isinstance(title, Heading)
    end = next(k for k, part in enumerate(rest) if isinstance(part, Heading))
    paragraphs = [rf"\section*{{{escaped(title.words)}}}", "\n".join(_declarations(claim))]
    for part, paragraph in zip(rest[:end], _paragraphs(rest[:end]), strict=True):
        declared = isinstance(part, Formulas) and part.label != "Then"
        paragraphs.append(paragraph.replace("\n\\[", "\n% skip\n\\[") if declared else paragraph)
    return "\n\n".join([*paragraphs, "% skip rest", *_paragraphs(rest[end:]), "% reset"])


def _declarations(claim: Claim) -> Iterator[str]:
    given, then = claim.statement.hypotheses, claim.statement.conclusions
    yield f"% use {claim.id}" if claim.proof else "% skip rest"
    free = {v for each in (*given, *then) for v in each.free}
    # Only an integer in a subscript is an index. Any other letter there is a label.
    indices = {binder.index for each in (*given, *then) for binder in quantifiers(each)[1]}
    indices |= {p for each in definitions(*given, *then) for p in each.parameters if p.integer}
    taken = {variable.name for variable in free}
    for variable in sorted(free | {i for i in indices if i.name not in taken}, key=repr):
        if isinstance(variable, Array):
            use = variable[tuple(Symbol(k, True) for k in "ijkl"[: variable.rank])]
            if variable.integer or variable.real_arguments:
                yield f"% {'integer' if variable.integer else 'function'} {latex(use)}"
        elif variable.integer:
            yield f"% integer {latex(variable)}"
    for each in definitions(*given, *then):
        yield f"% let {latex(equal(each(*each.parameters), each.body))}"
    yield from (f"% assume {latex(each)}" for each in given)


def _paragraphs(parts: Sequence[Part]) -> Iterator[str]:
    for part in parts:
        match part:
            case Heading(words):
                yield rf"\subsection*{{{escaped(words)}}}"
            case Prose(label, words):
                yield (rf"\textbf{{{label}.}} " if label else "") + escaped(words)
            case Formulas(label, propositions):
                yield rf"\textbf{{{label}.}}" + "".join(
                    f"\n\\[ {latex(p)} \\]" for p in propositions
                )
            case Step(proposition, reason):
                yield _aligned([f"& {latex(proposition)}", _because(reason)])
            case Chain(start, links):
                rows = (
                    [f"{SIGNS[k.sign]} {{}} & {latex(k.term)}", _because(k.reason)] for k in links
                )
                yield _aligned([f"& {latex(start)}", *(row for pair in rows for row in pair)])
            case Block(heading, goal, assumptions, lines):
                said = [f"Suppose ${latex(assumption)}$." for assumption in assumptions]
                said += [] if goal is None else [f"To show: ${latex(goal)}$."]
                yield " ".join([rf"\emph{{{escaped(heading)}}}", *said])
                yield from _paragraphs(lines)


def _because(reason: str) -> str:
    return rf"& \qquad \text{{\small ({escaped(reason)})}}"


def _aligned(rows: list[str]) -> str:
    return "\\begin{align*}\n" + " \\\\\n".join(rows) + "\n\\end{align*}"
