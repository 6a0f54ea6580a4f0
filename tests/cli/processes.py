"""What the tests of `theorems check` share."""

import os
import time
from pathlib import Path

import pytest
from click.testing import CliRunner

from theorems.cli import main

RIGHT = "def aic(loglik, k):\n    return 2 * k - 2 * loglik\n"
WRONG = RIGHT.replace("2 * k", "k")
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs process groups")
SPAWNS = """
import pathlib, subprocess, sys, time
helper = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
here = pathlib.Path(__file__)
(here.parent.parent / f"{here.stem}.pid").write_text(str(helper.pid))
time.sleep(600)
"""


def write(name, source):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(source, encoding="utf-8")
    return name


def check(*arguments):
    return CliRunner().invoke(main, ["check", "aic", *arguments])


def ends(pid):
    """Whether the process is gone, or dead and waiting to be reaped, within ten seconds."""
    for _ in range(200):
        try:
            os.kill(pid, 0)
            if Path(f"/proc/{pid}/stat").read_text().split()[2] == "Z":
                return True
        except (ProcessLookupError, FileNotFoundError):
            return True
        time.sleep(0.05)
    return False
