"""Mutation scores: how many small slips in a package are noticed.

    python -m tests.mutation.run [TARGET...] [--sample N] [--seed N] [--seconds S] [--only TEXT]

Works on a scratch copy. Each mutant meets the trials that run its line, quickest first, in a forked
process, so this needs a Unix. The survivors are listed.
"""

import argparse
import ast
import math
import multiprocessing
import os
import random
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import accumulate
from pathlib import Path

from scipy.stats import binomtest

from tests.mutation import claims_and_contracts
from tests.mutation.mutants import mutants_of
from tests.mutation.sandbox import copy_of, in_a_fork, move_in, mutated
from tests.mutation.unit_tests import UnitTests
from tests.mutation.validation import validation_in

ROOT = Path(__file__).parents[2]
SCIKIT_LEARN = ("ensemble", "frozen", "naive_bayes", "pipeline", "utils.estimator_checks")
PEERS = ("distributed", "pandas", "scipy.stats", *(f"sklearn.{name}" for name in SCIKIT_LEARN))
KERNEL_TESTS = UnitTests("theorems/kernel", "tests/kernel", ("hypothesis", "numpy", "sympy"))
# Who judges the mutants, and which code is not mutated.
TARGETS = {
    "estimators": (UnitTests("estimators", "tests/estimators", PEERS), validation_in),
    "claims": (claims_and_contracts, validation_in),
    "kernel": (KERNEL_TESTS, lambda trees: set()),
}


def trials_for(mutant, source, trials_at):
    """Those that run the mutant's statement, or None for code that runs on import."""
    tree = ast.parse(source)
    spans = {node: _lines(node) for node in ast.walk(tree) if isinstance(node, ast.stmt)}
    around = [node for node, lines in spans.items() if mutant.line in lines]  # outermost first
    if not any(isinstance(node, ast.FunctionDef) for node in around):
        return None
    return set().union(*(trials_at.get((mutant.path, line), ()) for line in spans[around[-1]]))


def _lines(statement):
    first = min(each.lineno for each in [statement, *getattr(statement, "decorator_list", [])])
    return range(first, statement.end_lineno + 1)


def within(budget, trials, seconds):
    """The trials that fit in the budget, with their seconds.

    Quick ones come first, but a test's k-th case counts k times, so that the budget is not spent
    on one test's parameters.
    """
    earlier, rank = Counter(), {}
    for trial in sorted(trials, key=lambda trial: (seconds[trial], trial)):
        test = trial[0], str(trial[1]).partition("[")[0]
        rank[trial] = earlier[test]
        earlier[test] += 1
    ordered = sorted(rank, key=lambda trial: seconds[trial] * (1 + rank[trial]))
    spent = accumulate(seconds[trial] for trial in ordered)
    return {t: seconds[t] for t, total in zip(ordered, spent, strict=True) if total <= budget}


def fate(judge, job):
    """How the mutant ended, and the objection to it."""
    mutant, seconds = job
    with mutated(mutant):
        try:
            return in_a_fork(judge, seconds) or ("survived", "")
        except TimeoutError:
            return "stuck", "out of CPU time"


def summary(name, fates, population, seed):
    size = fates.total()
    killed = size - fates["survived"]
    ends = ", ".join(f"{fates[end]} {end}" for end in ("failed", "raised", "stuck"))
    text = f"{name}: {killed} of {size} killed, {killed / size:.1%} ({ends})"
    if size == population:
        return text
    low, high = binomtest(killed, size).proportion_ci(method="wilson")
    return (
        f"{text}; a sample of {population} with seed {seed}, 95% interval {low:.1%} to {high:.1%}"
    )


def score(name, options, root, scratch):
    judges, aside = TARGETS[name]
    everything = mutants_of(root, judges.PACKAGE, aside)
    wanted = [m for m in everything if any(text in f"{m.path}:{m.line}:" for text in options.only)]
    if not wanted:
        sys.exit(f"No mutant of {name} matches --only {' '.join(options.only)}")
    chosen = random.Random(options.seed).sample(wanted, min(options.sample, len(wanted)))
    chosen.sort(key=lambda mutant: (mutant.path, mutant.line))
    sources = {mutant.path: (root / mutant.path).read_text(encoding="utf-8") for mutant in chosen}
    fork, fates = multiprocessing.get_context("fork"), Counter()
    with ProcessPoolExecutor(options.jobs, fork, move_in, (root, scratch, judges.warm_up)) as pool:
        seconds, trials_at = pool.submit(in_a_fork, judges.survey).result()
        jobs = []
        for mutant in chosen:
            trials = trials_for(mutant, sources[mutant.path], trials_at)
            trials = seconds if trials is None else trials
            jobs.append((mutant, within(options.seconds, trials, seconds)))
        ends = pool.map(partial(fate, judges.judge), jobs)
        for mutant, (end, objection) in zip(chosen, ends, strict=True):
            fates[end] += 1
            print(f"{fates.total()} of {len(chosen)}", end="\r", file=sys.stderr, flush=True)
            if end == "survived" or options.verbose:
                why = f"\n    {objection[:200]}" if objection else ""
                print(f"{end} {mutant.shown(sources[mutant.path])}{why}", flush=True)
    print(summary(name, fates, len(wanted), options.seed))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="|".join(TARGETS), default=list(TARGETS))
    parser.add_argument("--sample", type=int, default=sys.maxsize, help="at most this many of each")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--seconds", type=float, default=math.inf, help="of trials for a mutant")
    parser.add_argument("--only", nargs="+", default=[""], help="parts of 'path:line:' to match")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--verbose", action="store_true", help="list the kills too, with reasons")
    options = parser.parse_args()
    if unknown := set(options.targets) - TARGETS.keys():
        parser.error(f"choose among {', '.join(TARGETS)}, not {' '.join(sorted(unknown))}")
    with tempfile.TemporaryDirectory() as scratch:
        root = copy_of(ROOT, scratch)
        for name in options.targets:
            score(name, options, root, scratch)


if __name__ == "__main__":
    main()
