"""Run every benchmark, or one with its options: `tox -e bench -- estimators --scale 10`."""

import subprocess
import sys
from pathlib import Path

FOLDER = Path(__file__).parent


def main(name=None, *options):
    names = [name] if name else sorted(path.stem for path in FOLDER.glob("[!_]*.py"))
    missed = False
    for each in names:
        print(f"\n## {each}\n", flush=True)
        command = [sys.executable, "-m", f"tests.benchmarks.{each}", *options]
        missed |= subprocess.run(command, cwd=FOLDER.parents[1]).returncode != 0
    return int(missed)


sys.exit(main(*sys.argv[1:]))
