"""With no option, each shape of code conforms, and violates once its fault is edited in."""

import tomllib
from pathlib import Path

import pytest

import theorems

SHAPES = tomllib.loads(Path(__file__).with_name("shapes.toml").read_text(encoding="utf-8"))
IMPORTS = "import math\nimport random\n\nimport numpy as np\n"


@pytest.mark.corpus
@pytest.mark.parametrize("verdict", ["conforms", "violates"])
@pytest.mark.parametrize("shape", SHAPES.values(), ids=list(SHAPES))
def test_a_shape_is_judged_unaided(shape, verdict, tmp_path):
    source = shape["source"].replace(*shape["fault"]) if verdict == "violates" else shape["source"]
    path, names = tmp_path / "shape.py", {"__name__": "shape"}
    path.write_text(IMPORTS + source, encoding="utf-8")
    exec(compile(IMPORTS + source, path, "exec"), names)
    report = theorems.check(shape["contract"], names[shape["name"]])
    assert report.verdict == verdict, str(report)
