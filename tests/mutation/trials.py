"""Running the trials of a judge: once on the unchanged code, and then on each mutant."""

import os
import signal
import time
from collections import defaultdict
from importlib import import_module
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


def first_objection(package, objection_of, seconds, *, grace):
    """That of the first trial to have one, or None. The trials come with their usual seconds.

    A trial is stuck after `grace` seconds of CPU time, plus as many times what it takes under
    coverage.
    """
    signal.setitimer(signal.ITIMER_PROF, grace)
    try:
        module = import_module(package.replace("/", "."))
    except Exception as error:
        return "raised", f"on import: {error!r}"
    assert Path(module.__file__).is_relative_to(Path.cwd()), "this is not the mutated copy"
    for trial, usual in seconds.items():
        signal.setitimer(signal.ITIMER_PROF, grace * (1 + usual))
        if objection := objection_of(*trial):
            return objection
    return None
