"""Words with mathematics typed among them, such as x[i] or (1 - 1/n)^n, typeset as HTML."""

import re
import unicodedata

from theorems.expressions.markup import plain

_SIGNS = {">=": "≥", "<=": "≤", "!=": "≠", "->": "→", "+-": "±", "-": "−"}
_GREEK = "alpha|beta|gamma|delta|epsilon|eps|eta|theta|kappa|lambda|mu|nu|pi|rho|sigma|tau|phi"
_BRACKETED = r"\((?:[^()]|\([^()]*\))*\)"
_PIECE = re.compile(
    rf"""(?P<code>\b[A-Za-z]\w*_[a-z][a-z]\w*)
    | (?<=\w)\[(?P<below>(?:[^\[\]]|\[[^\[\]]*\])+)\]
    | (?<=[A-Za-z])_(?P<label>[A-Za-z0-9]+)
    | (?<=[\w)\]|])\^(?P<above>{_BRACKETED}|-?(?:\d+(?:\.\d+)?|[A-Za-z]+))
    | \bsqrt(?P<root>(?=\())
    | \b(?P<greek>{_GREEK})(?P<square>2)?(?![A-Za-z0-9])
    | (?P<sign>[<>!]=|->|\+-|(?<=\ )-(?=\ )|(?<![\w)-])-(?=\d))
    | (?<![\w'.’])(?P<letter>(?![aAI]\ [a-z])[A-Za-z](?![A-Za-z0-9'’]|\.[a-z]))""",
    re.VERBOSE,
)


def typeset(words: str) -> str:
    """Whatever is not one of those shapes stays text."""
    pieces, done = list[str](), 0
    for found in _PIECE.finditer(words):
        pieces += plain(words[done : found.start()]), _piece(found)
        done = found.end()
    return "".join([*pieces, plain(words[done:])])


def _piece(found: re.Match[str]) -> str:
    if name := found["greek"]:
        spelled = {"eps": "epsilon", "lambda": "lamda"}.get(name, name)
        letter = unicodedata.lookup(f"greek small letter {spelled}")
        return f"<i>{letter}</i>" + ("<sup>2</sup>" if found["square"] else "")
    kind = found.lastgroup or ""
    inner = found[kind]
    match kind:
        case "code":
            return f"<code>{inner}</code>"
        case "below" if found.string[: found.start()].split()[-1].lstrip("(") == "E":
            return f"[{typeset(inner)}]"  # an expectation
        case "below" | "label":
            return f"<sub>{typeset(inner)}</sub>"
        case "above":
            bare = inner[1:-1] if inner.startswith("(") else inner
            return f"<sup>{typeset(bare).replace('-', '−')}</sup>"
        case "root":
            return "√"
        case "sign":
            return _SIGNS[inner]
    return f"<i>{inner}</i>"
