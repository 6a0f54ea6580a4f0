"""Comparing the names that people choose, whatever their case and separators."""

import re

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_COUNT = re.compile(r"^(number of|number|num|nb|nr|no of) (?=\w)")


def words(name: str) -> list[str]:
    """`nBootSamples` and `n_boot_samples` both give n, boot, samples."""
    spelled = name.replace("+", " plus ").replace("²", "2")
    return [word.lower() for word in _WORD.findall(spelled)]


def key(name: str) -> str:
    """Equal for names that differ only in style: `numFolds`, `N_FOLDS`, `number_of_folds`."""
    return _COUNT.sub("n", " ".join(words(name))).replace(" ", "")


def has_words(name: str, phrase: str) -> bool:
    """Whether some run of the name's words spells the phrase: `BCaInterval` has "bca"."""
    said = words(name)
    runs = {"".join(said[i:j]) for j in range(len(said) + 1) for i in range(j)}
    return "".join(words(phrase)) in runs
