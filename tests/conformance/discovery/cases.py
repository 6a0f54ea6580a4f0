"""Model-written files in the shapes of public code, kept in `cases.txt`.

A case starts with `### NAME CONTRACT...`, and is correct. One that names no contract is a decoy.
`#--` parts the cells of a notebook, and `#! OLD => NEW` plants a fault.
"""

import json
import re
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Case:
    name: str
    contracts: list
    text: str
    faulty: str | None


def cases():
    blocks = re.split(r"^### ", Path(__file__).with_suffix(".txt").read_text(), flags=re.M)
    for block in blocks[1:]:
        heading, _, body = block.partition("\n")
        name, *contracts = heading.split()
        text, _, fault = body.partition("#! ")
        old, _, new = fault.rstrip("\n").replace("\\n", "\n").partition(" => ")
        assert old in text
        yield Case(name, contracts, text, text.replace(old, new) if old else None)


def save(folder, name, text):
    if name.endswith(".ipynb"):
        cells = [{"cell_type": "code", "source": each} for each in text.split("#--\n")]
        text = json.dumps({"cells": cells})
    (path := folder / name).parent.mkdir(exist_ok=True, parents=True)
    path.write_text(text)
    return path
