"""The numbers that a function prints, under the words that it prints with them."""

import io
import re
from typing import Any

_MOST_KEPT = 20_000
_NUMBER = re.compile(r"(?<![\w.^])-?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|nan|inf)(?!\w|\.\d)")
# A level, as in "95% interval", and the way that numpy writes a number inside a tuple.
_NO_RESULT = re.compile(r"(?<![\d.])\d+(?:\.[05])? ?%(?= ?[A-Za-z].*\d)|np\.float\d+")
_LIST_GOES_ON = re.compile(r"[\s,;()\[\]%-]*(to|and)?\s*")
_ERROR_BAR = re.compile(r"[\s(%]*(±|\+/?-)\s*")
_QUALIFIER = re.compile(r"\b(?:of|for|is|was|from|using|with|after)\b|\(")
# The spread "of the replicates" is not said to be the answer, so such a label is kept whole.
_OF_REPLICATES = re.compile(r"\bof\b.*(replic|pseudo|(mean|estimate|value|sample|statistic)s\b)")


def _label(text: str) -> str:
    head = text if _OF_REPLICATES.search(text) else _QUALIFIER.split(text)[0]
    return " ".join(re.findall(r"[^\W\d]+", head) or re.findall(r"[^\W\d]+", text))


class Printed(io.TextIOBase):
    """Standard output, of which the end is kept."""

    encoding = "utf-8"
    text = ""

    def write(self, text: str) -> int:
        self.text += text
        if len(self.text) > 2 * _MOST_KEPT:
            self.text = self.text[-_MOST_KEPT:].partition("\n")[2]
        return len(text)

    def result(self) -> Any:
        """A dict by label, or else what was printed bare. Of two like labels the later counts."""
        found: dict[str, list[float]] = {}
        for whole in self.text.lower().splitlines():
            line, label, end = _NO_RESULT.sub("", whole), None, 0
            for match in _NUMBER.finditer(line):
                before, end = line[end : match.start()], match.end()
                if label is None or not _LIST_GOES_ON.fullmatch(before):
                    label = _label(before) or _label(_NUMBER.sub("", line[end:]))
                    label = "uncertainty" if _ERROR_BAR.fullmatch(before) else label
                    found[label] = []
                found[label].append(float(match[0]))
        values = {name: tuple(each) if each[1:] else each[0] for name, each in found.items()}
        bare = values.pop("", None)
        return values or bare
