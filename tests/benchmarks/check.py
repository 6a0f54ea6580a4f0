"""How long `theorems check` takes: `python -m tests.benchmarks.check`.

Each specimen of the test suite is checked by the real command, and the CPU time of both its
processes is counted. Targets: a median of 3 s, and none over 10 s but for `evaluation`.
"""

import inspect
import resource
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from tests.contracts.corpus import CORRECT, FAULTS


def cpu_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def targets(folder):
    """(contract, target) of every correct specimen, and of each contract's first fault."""
    for each in CORRECT:
        yield each.contract, f"{each.implementation.__module__}:{each.implementation.__name__}"
    for contract, fault in {fault.contract: fault for fault in reversed(FAULTS)}.items():
        file = folder / f"{contract}.py"
        file.write_text(
            f"from {inspect.getmodule(fault.correct).__name__} import *\n{fault.source}"
        )
        yield contract, f"{file}:{fault.correct.__name__}"


def main():
    times = defaultdict(list)
    root = Path(__file__).parents[2]
    with TemporaryDirectory() as folder:
        for contract, target in targets(Path(folder)):
            start = cpu_seconds()
            command = [sys.executable, "-m", "theorems", "check", contract, target]
            done = subprocess.run(
                command, cwd=root, env={"PYTHONPATH": str(root)}, capture_output=True
            )
            if done.returncode not in (0, 1):
                sys.exit(f"no verdict on {target}:\n{done.stdout.decode()}{done.stderr.decode()}")
            times[contract].append(cpu_seconds() - start)
    times["all"] = [seconds for each in list(times.values()) for seconds in each]
    for contract, seconds in times.items():
        print(
            f"{contract:17}{len(seconds):3} targets",
            f"median {median(seconds):.1f} s, most {max(seconds):.1f} s",
        )
    slowest = max(max(each) for name, each in times.items() if name not in ("all", "evaluation"))
    sys.exit(median(times["all"]) > 3 or slowest > 10)


if __name__ == "__main__":
    main()
