"""Notebooks, and scripts that are loaded by their definitions only."""

import json
import signal
from pathlib import Path
from types import ModuleType, SimpleNamespace

import pytest

from theorems import UsageError
from theorems.conformance.targets import loading, modules, notebooks, stand_ins
from theorems.conformance.targets.source import SourceFile


def notebook(folder, *sources):
    cells = [{"cell_type": "markdown", "source": ["x = 'prose'"]}]
    cells += [{"cell_type": "code", "source": source.splitlines(True)} for source in sources]
    (path := folder / "work.ipynb").write_text(json.dumps({"cells": cells}))
    return path


def whole(path):
    module = ModuleType("work")
    module.get_ipython = lambda: stand_ins.StandIn(stand_ins.Absence("", "IPython"))
    modules.run_whole(module, SourceFile.read(path))
    return module


@pytest.mark.parametrize(
    ("cell", "x"),
    [
        ("%matplotlib inline\nx = 1", 1),
        ("!pip install numpy \\\n   scipy --quiet\nx = 1", 1),
        ("!echo it's (here\nx = 1\n!ls", 1),
        ("files = !ls\ntiming = %timeit -o f()\nx = 1", 1),
        ("for i in range(2):\n    !echo {i}\n    x = i", 1),
        ("pip install numpy", 0),
        ("ls", 0),
        ("ls = 1\nx = ls", 1),
        ("np.mean?\n??np.var\nx = 1", 1),
        ("%time x = 1", 1),
        ("x = %time 2 - 1", 1),
        ("%timeit x = 1", 0),
        ("%%time\nx = 1", 1),
        ("\n%%capture out\n!ls\nx = 1", 1),
        ("%%bash\nx=1", 0),
        ("# tidy up\n%%timeit\nx = 1", 0),
        ("%%writefile other.py\nx = 1", 0),
        ("  y = 1\n  x = y", 1),
        (">>> y = 1\n>>> x = y", 1),
        ("y = [1]\ny[0]?\nx = 1", 1),
        ("get_ipython().run_line_magic('matplotlib', 'inline')\nx = 1", 1),
        ("import asyncio\nx = await asyncio.sleep(0, 1)", 1),
        ("%pwd\r\nx = 1\r\n", 1),
        ("%pwd\nn = 4\nx = (7\n%n\n!= 0)", True),
        ("%pwd\nx = '''\n%timeit\n!ls'''", "\n%timeit\n!ls"),
    ],
)
def test_a_cell_runs_without_its_magics(tmp_path, cell, x):
    assert whole(notebook(tmp_path, "x = 0", cell)).x == x


@pytest.mark.parametrize("line", ["def f(:", "y = 1 +", "y = (1 %", "x != "])
def test_a_syntax_error_names_its_cell_and_line(tmp_path, line):
    with pytest.raises(SyntaxError, match=r"work.ipynb, cell 3, line 2"):
        whole(notebook(tmp_path, "x = 1", f"%pwd\n{line}"))


def test_the_value_of_a_cell_is_kept_in_an_underscore(tmp_path):
    assert whole(notebook(tmp_path, "1 + 1", "x = _")).x == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<html>", "not JSON"),
        ("", "not JSON"),
        ("[]", "cells cannot be read"),
        ('{"worksheets": []}', "cells cannot be read"),
        ('{"cells": [], "metadata": {"kernelspec": {"language": "R"}}}', "in R, not in Python"),
    ],
)
def test_what_is_no_python_notebook_is_named(tmp_path, text, message):
    (tmp_path / "work.ipynb").write_text(text)
    with pytest.raises(UsageError, match=message):
        notebooks.cells(tmp_path / "work.ipynb")


def lazy(source):
    ran, module = [], ModuleType("work")
    module.work = lambda *_: ran.append(1)
    modules.make_lazy(module, SourceFile(Path("work.py"), {None: source}))
    return module, ran


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer of CPU time")
@pytest.mark.parametrize(("work", "is_whole"), [("time.sleep(0.3)", True), ("while 1: 0", False)])
def test_the_limit_on_loading_counts_cpu_time_and_not_the_clock(work, is_whole):
    def module_of(source):
        return importer.lazily or exec(f"import time\n{work}")

    importer = SimpleNamespace(lazily=False, module_of=module_of)
    importer.start_over = vars(importer).update
    loading.load(importer, SourceFile(Path("work.py"), {}), 0.1)
    assert importer.lazily is not is_whole


DEMO = """
data = work()
for i in range(3):
    print(f(), work())
with work() as file:
    pass
assert work()
import math
math.floor(work())
def main():
    return data
if __name__ == "__main__":
    K = work()
"""


@pytest.mark.parametrize(
    "source",
    [
        "K = 2\ndef f(): return K",
        "import math\nK = math.sqrt(4)\ndef f(): return K",
        "def f(): return K\nK = 1\nK = int('2')",
        "K = 1\nK += int('1')\ndef f(): return K",
        "K = {}\nK['a'] = int('2')\ndef f(): return K['a']",
        "K = []\nfor j in (1, 2): K.append(j)\ndef f(): return len(K)",
        "K = 1\ndef g():\n    global K\n    K = 2\ndef h(): g()\nh()\ndef f(): return K",
        "K = []\ndef g(): K.append(2)\ng()\ndef f(): return K[0]",
        "x = int('2')\ndef f(k=x): return k\nx = work()",
        "x = int('1')\nK = 2 * x\nx = work()\ndef f(): return K",
        "def set_up(d): d['a'] = 2\nK = {}\nset_up(K)\ndef f(): return K['a']",
        "def g(:\n    pass\ndef f(): return 2",
        "print 'a', 1\ndef f():\n    print 'b %d' % 2\n    return 2",
        "def f(data=2): return data",
        "from functools import partial\ndef g(k): return k * K\nf = partial(g, 1)\nK = abs(2)",
        "class A: pass\nsetattr(A, 'k', 2)\ndef f(): return A.k",
        "try:\n    from nowhere import K\nexcept ImportError:\n    K = abs(2)\nf = lambda: K",
        "from math import *\ndef f(): return sqrt(4)",
        "from google.colab import drive\ndrive.mount(work())\ndef f(): return 2",
        "from __future__ import annotations\ndef f(k: Nowhere = 2): return k",
        "def f(): return 1\ndef f(): return 2",
        "calls = []\ndef f():\n    calls.append(1)\n    return 2",
    ],
)
def test_the_function_is_as_the_whole_script_leaves_it_and_nothing_else_runs(source):
    module, ran = lazy(source + DEMO)
    assert (module.f(), ran) == (2, [])


def test_without_a_name_every_signature_is_defined():
    module, ran = lazy("B = int('9')\ndef f(n=B): return data" + DEMO)
    module.__runner__.define_all()
    assert (vars(module)["f"].__defaults__, "main" in vars(module), ran) == ((9,), True, [])


@pytest.mark.parametrize("needed", ["from nowhere import K", "K = 1\nK = open('nowhere')"])
@pytest.mark.parametrize("use", ["K + 1", "1 if K else 2", "[k for k in K]", "K.shuffle([1, 2])"])
def test_a_value_that_could_not_be_had_is_never_made_up(needed, use, monkeypatch):
    monkeypatch.setattr(stand_ins, "touched", [])
    module, _ = lazy(f"{needed}\ndef f():\n    try: return {use}\n    except Exception: return 0")
    module.f()
    assert "nowhere" in stand_ins.touched[0].reason
