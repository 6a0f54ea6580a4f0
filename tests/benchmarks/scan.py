"""How long a scan takes, by the clock: `python -m tests.benchmarks.scan [FILES]`.

The 5,000 files are modules of Python's own packages over and over, of about 20 kB each. The 20
routines are the first cases of the finder's tests, half of them scripts. Targets on two cores: 10 s
and 30 s.
"""

import json
import subprocess
import sys
import sysconfig
import time
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.conformance.discovery.cases import cases, save

LIBRARY = Path(sysconfig.get_path("stdlib"))


def timed(folder, *flags):
    start = time.perf_counter()
    command = [sys.executable, "-m", "theorems", "check", ".", "--json", "--jobs", "2", *flags]
    done = subprocess.run(command, cwd=folder, capture_output=True)
    return time.perf_counter() - start, json.loads(done.stdout)


def main(count="5000"):
    modules = [path.read_bytes() for path in sorted(LIBRARY.glob("[a-r]*/*.py"))]
    with TemporaryDirectory() as folder:
        for number, content in enumerate(islice(cycle(modules), int(count))):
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
    print(f"| `--list` on {count} files | {listing:.1f} | 10 for 5000 |")
    print(f"| a repository with 20 routines | {checking:.1f} | 30 |")
    return int(listing > 10 or checking > 30)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
