"""How long a class takes: `python -m tests.benchmarks.submissions [COUNT]`.

Jackknife submissions go through the real command, two at a time, by the clock. Of 100, a fifth are
notebooks, half are faulty, four read an absent file, and one hangs until the default timeout.
Target: 100 in under 3 minutes on two cores.
"""

import csv
import json
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

SCRIPT = """import numpy as np

def jackknife(data, statistic):
    n = len(data)
    replicates = np.array([statistic(np.delete(data, i)) for i in range(n)])
    bias = (n - 1) * (replicates.mean() - statistic(data))
    variance = (n - 1) / n * np.sum((replicates - replicates.mean()) ** 2)
    return {"corrected": statistic(data) - bias, "bias": bias, "se": np.sqrt(variance)}

print(jackknife(np.arange(200.0), np.mean))
"""
FAULTS = [
    ("(n - 1) / n", "1 / n"),
    ("bias = (n - 1)", "bias = n"),
    ("- bias", "+ bias"),
    ("np.delete(data, i)", "data[data != data[i]]"),
    ("np.sqrt(variance)", "variance"),
]


def submission(number):
    """Its source, and the verdict that is due."""
    if number == 50:
        return SCRIPT.replace("n = len(data)", "while True: pass"), "inconclusive"
    if number % 25 == 8:
        return SCRIPT + "np.loadtxt('heights.txt')\n", "conforms"
    if number % 2:
        return SCRIPT.replace(*FAULTS[number // 2 % len(FAULTS)]), "violates"
    return SCRIPT, "conforms"


def main(count="100"):
    due = {}
    with TemporaryDirectory() as folder:
        for number in range(int(count)):
            source, verdict = submission(number)
            name = f"{number:03}.{'py' if number % 5 else 'ipynb'}"
            if name.endswith("ipynb"):
                cell = {"cell_type": "code", "source": f"%matplotlib inline\n{source}"}
                source = json.dumps({"cells": [cell]})
            Path(folder, name).write_text(source)
            due[name] = verdict
        options = ["--function", "jackknife", "--csv", "grades.csv", "--jobs", "2"]
        command = [sys.executable, "-m", "theorems", "check", "jackknife", *due, *options]
        start = time.perf_counter()
        subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL)
        seconds = time.perf_counter() - start
        with Path(folder, "grades.csv").open(encoding="utf-8-sig", newline="") as table:
            found = {row["file"]: row["verdict"] for row in csv.DictReader(table)}
    if wrong := [name for name in due if found[name] != due[name]]:
        return f"wrong verdicts on {', '.join(wrong)}"
    print("| work | seconds | target |\n|---|---|---|")
    print(f"| {count} submissions, two at a time | {seconds:.0f} | under 180 for 100 |")
    return int(seconds >= 180)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
