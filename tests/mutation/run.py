"""Mutation scores: how many small slips in a package are noticed.

    python -m tests.mutation.run [estimators] [kernel] [--sample N] [--seed N] [--only TEXT]

Works on a scratch copy. Each mutant meets the tests that run its line, quickest first, in a forked
process, so this needs a Unix. The survivors are listed.
"""

import argparse
import difflib
import gc
import multiprocessing
import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path

import coverage
import pytest

from tests.mutation.mutants import is_validation, mutants_of

ROOT = Path(__file__).parents[2]
PATIENCE = 5  # times a test's usual CPU time, after which a mutant counts as stuck, so killed
PRELOADED = ["hypothesis.strategies", "joblib", "numpy", "rich.console", "sympy"]


@dataclass(frozen=True)
class Target:
    package: str
    tests: tuple[str, ...]
    is_aside: object = lambda node, path: False


TARGETS = {
    "estimators": Target("estimators", ("tests/mutation/claims_and_contracts.py",), is_validation),
    "kernel": Target("theorems/kernel", ("tests/kernel", "tests/mutation/proofs.py")),
}


def copy_of(root, scratch):
    folder = Path(scratch) / str(os.getpid())
    if not folder.exists():
        for name in ("estimators", "theorems", "tests"):
            shutil.copytree(
                root / name, folder / name, ignore=shutil.ignore_patterns("__pycache__")
            )
        shutil.copy(root / "pyproject.toml", folder)
    return folder


def survey(root, target):
    """Run the tests on the unchanged code: their seconds, and which of them run each line."""
    options = [f"--cov={target.package}", "--cov-context=test", "--cov-report=", "--durations=0"]
    command = [sys.executable, "-m", "pytest", "-q", *options, "--durations-min=0", *target.tests]
    done = subprocess.run(command, cwd=root, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"The tests fail before any mutation:\n{done.stdout}")
    timed = (line.split(None, 2) for line in done.stdout.splitlines() if "s call " in line)
    seconds = {test: float(time.removesuffix("s")) for time, _, test in timed}
    data = coverage.CoverageData(root / ".coverage")
    data.read()
    tests_at = defaultdict(set)
    for path in map(Path, data.measured_files()):
        for line, contexts in data.contexts_by_lineno(str(path)).items():
            names = {context.rpartition("|")[0] for context in contexts} & seconds.keys()
            tests_at[path.relative_to(root), line] = names or set(seconds)  # run on import
    return seconds, tests_at


def rewrite(path, source):
    """Compiled code is trusted by size and second, and a mutant may differ in neither."""
    path.write_text(source, encoding="utf-8")
    for compiled in (path.parent / "__pycache__").glob(f"{path.stem}.*"):
        compiled.unlink()


def survives(root, scratch, job):
    mutant, stages, seconds = job
    folder = copy_of(root, scratch)
    path, original = folder / mutant.path, (root / mutant.path).read_text(encoding="utf-8")
    rewrite(path, mutant.applied_to(original))
    if (child := os.fork()) == 0:
        os.chdir(folder)
        sys.path.insert(0, str(folder))
        for name in [name for name in sys.modules if name.partition(".")[0] == "tests"]:
            del sys.modules[name]
        for stream in (1, 2):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
        signal.setitimer(signal.ITIMER_PROF, 10 + PATIENCE * seconds)
        os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
        gc.set_threshold(100_000)
        options = ["-x", "-q", "--tb=no", "--assert=plain", "-p", "no:cacheprovider"]
        os._exit(any(pytest.main([*options, *stage]) for stage in stages))
    _, status = os.waitpid(child, 0)
    rewrite(path, original)
    return status == 0


def score(name, options, scratch):
    target, root = TARGETS[name], copy_of(ROOT, scratch)
    everything = list(mutants_of(root, target.package, target.is_aside))
    wanted = [m for m in everything if any(text in f"{m.path}:{m.line}:" for text in options.only)]
    chosen = random.Random(options.seed).sample(wanted, min(options.sample, len(wanted)))
    chosen.sort(key=lambda mutant: (mutant.path, mutant.line))
    seconds, tests_at = survey(root, target)
    jobs = []
    for mutant in chosen:
        # Coverage may credit a long statement to its first line only.
        lines = (tests_at.get((mutant.path, mutant.line - back)) for back in range(4))
        tests = sorted(next(filter(None, lines), seconds), key=seconds.get)
        # Most mutants die in the first part of the tests, so the later parts are loaded late.
        stages = [[test for test in tests if test.startswith(part)] for part in target.tests]
        jobs.append((mutant, [*filter(None, stages)], sum(map(seconds.get, tests))))
    killed = 0
    with multiprocessing.get_context("fork").Pool(options.jobs) as pool:
        fates = pool.imap(partial(survives, root, scratch), jobs)
        for number, (mutant, alive) in enumerate(zip(chosen, fates, strict=True), start=1):
            killed += not alive
            print(f"{number} of {len(chosen)}", end="\r", file=sys.stderr, flush=True)
            if alive:
                source = (root / mutant.path).read_text(encoding="utf-8")
                changes = difflib.ndiff(source.splitlines(), mutant.applied_to(source).splitlines())
                line = next((change[1:].strip() for change in changes if change[0] == "+"), "")
                print(f"survived {mutant.path}:{mutant.line} {mutant.operator}: {line}", flush=True)
    drawn = f"a sample with seed {options.seed}" if len(chosen) < len(wanted) else "all chosen"
    share = f"{killed} of {len(chosen)} killed, {killed / len(chosen):.1%}"
    print(f"{name}: {share} ({drawn}; {len(everything)} exist)")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="estimators|kernel", default=list(TARGETS))
    parser.add_argument("--sample", type=int, default=sys.maxsize, help="at most this many of each")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", nargs="+", default=[""], help="parts of 'path:line:' to match")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    sys.dont_write_bytecode = False
    for module in PRELOADED:
        import_module(module)
    gc.freeze()
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.targets:
            score(name, options, scratch)


if __name__ == "__main__":
    main()
