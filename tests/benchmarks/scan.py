"""How long a scan takes, by the clock: `python -m tests.benchmarks.scan`.

The 5,000 files are this project's own modules over and over, which are much about resampling and so
slower to rule out than most. The 20 routines are the first cases of the finder's tests, half of
them scripts. Targets on two cores: 10 s and 30 s.
"""

import json
import subprocess
import sys
import time
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.conformance.discovery.cases import cases, save

ROOT = Path(__file__).parents[2]


def timed(folder, *flags):
    start = time.perf_counter()
    command = [sys.executable, "-m", "theorems", "check", ".", "--json", "--jobs", "2", *flags]
    done = subprocess.run(command, cwd=folder, capture_output=True)
    return time.perf_counter() - start, json.loads(done.stdout)


def main():
    modules = [path.read_bytes() for path in sorted((ROOT / "theorems").rglob("*.py"))]
    with TemporaryDirectory() as folder:
        for number, content in enumerate(islice(cycle(modules), 5000)):
            path = Path(folder, f"part{number // 50}", f"module{number}.py")
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(content)
        listing, _ = timed(folder, "--list")
    with TemporaryDirectory() as folder:
        for each in [each for each in cases() if len(each.contracts) == 1][:20]:
            save(Path(folder), each.name, each.text)
        checking, found = timed(folder)
    if len(found["reports"]) != 20:
        return f"{len(found['reports'])} reports on 20 routines"
    print("| work | seconds | target |\n|---|---|---|")
    print(f"| `--list` on 5,000 files | {listing:.1f} | 10 |")
    print(f"| a repository with 20 routines | {checking:.1f} | 30 |")
    return int(listing > 10 or checking > 30)


if __name__ == "__main__":
    sys.exit(main())
