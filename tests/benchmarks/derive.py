"""How long `theorems derive` takes, and how much of the corpus it decides.

python tests/benchmarks/derive.py [--corpus]
"""

import argparse
import os
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import theorems

CORPUS = Path(__file__).parents[1] / "derivations" / "corpus"

# Ten steps, two of them false. Each copy gets its own array, so that none repeats another's work.
TEN_STEPS = """
let mean_X(m) = Sum(X[j], (j, 1, m))/m
let loo_X(i) = (n*mean_X(n) - X[i])/(n - 1)
Sum(loo_X(i), (i, 1, n))/n = mean_X(n)
(n - 1)/n*Sum((loo_X(i) - mean_X(n))^2, (i, 1, n))
  = Sum((X[i] - mean_X(n))^2, (i, 1, n))/(n*(n - 1))
  = (Sum(X[i]^2, (i, 1, n)) - n*mean_X(n)^2)/(n*(n - 1))
  = (Sum(X[i]^2, (i, 1, n))/n - mean_X(n)^2)/n
  >= 0
mean_X(n + 1)
  = mean_X(n) + (X[n + 1] - mean_X(n))/(n + 1)
  = mean_X(n) + (X[n + 1] - mean_X(n))/n
Sum((X[i] - c)^2, (i, 1, n)) >= Sum((X[i] - mean_X(n))^2, (i, 1, n))
Sum(X[i + 1] - X[i], (i, 1, n)) = X[n + 1] - X[1]
Sum((KroneckerDelta(i, 2) - 1/n)*X[i], (i, 1, n)) = X[2] - mean_X(n)
"""


def speed(copies):
    text = "assume n >= 2" + "".join(TEN_STEPS.replace("X", f"x{k}") for k in range(copies))
    before, start = os.times(), time.perf_counter()
    command = [sys.executable, "-m", "theorems", "derive", "-"]
    result = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    wall, after = time.perf_counter() - start, os.times()
    cpu = sum(after[2:4]) - sum(before[2:4])
    print(f"{10 * copies} steps: {cpu:.1f} s CPU, {wall:.1f} s; {result.stdout.splitlines()[-1]}")


def corpus():
    counts = Counter()
    for path in sorted(CORPUS.glob("*.txt")):
        text = path.read_text(encoding="utf-8")
        for step in theorems.derive(text).steps:
            line = text.splitlines()[step.line - 1]
            counts["false" if line.endswith("# false") else "true", step.outcome] += 1
            if step.outcome == "undecided":
                print(f"{path.name}:{step.line}: {line}")
    for (truth, outcome), count in sorted(counts.items()):
        print(f"{truth} and {outcome}: {count}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", action="store_true", help="also run the corpus: some minutes")
    arguments = parser.parse_args()
    speed(1)
    speed(10)
    if arguments.corpus:
        corpus()
