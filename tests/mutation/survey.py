"""Which trials run each line of a package, so that a mutant meets only those."""

import os
import time
from collections import defaultdict
from pathlib import Path

import coverage


def surveyed(package, trials, objection_of):
    """On the unchanged code: the CPU seconds of each trial, and the trials that run each line."""
    measure = coverage.Coverage(data_file=None, source=[package], config_file=False)
    trials, seconds = list(trials), {}
    measure.start()
    for position, trial in enumerate(trials):
        measure.switch_context(str(position))
        start = time.process_time()
        if objection := objection_of(*trial):
            raise SystemExit(f"Before any mutation, {objection[1]}")
        seconds[trial] = time.process_time() - start
    measure.stop()
    data, trials_at = measure.get_data(), defaultdict(set)
    for path in data.measured_files():
        for line, contexts in data.contexts_by_lineno(path).items():
            trials_at[Path(os.path.relpath(path)), line] = {trials[int(c)] for c in contexts if c}
    return seconds, trials_at
