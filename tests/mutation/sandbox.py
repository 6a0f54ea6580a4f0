"""A scratch copy of the project for each process, and a fork in which to try one mutant."""

import gc
import multiprocessing
import os
import resource
import shutil
import signal
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

MAX_MEMORY = 4 * 2**30  # a mutant that loops for ever may also allocate for ever


def copy_of(root, scratch):
    # Under any folder not named "tests", Hypothesis would draw constants from the source files,
    # which it never does for an installed package.
    folder = Path(scratch).resolve() / "tests" / str(os.getpid())
    for name in ("estimators", "theorems", "tests", "docs"):
        built = shutil.ignore_patterns("__pycache__", "_build")
        shutil.copytree(root / name, folder / name, ignore=built)
    shutil.copy(root / "pyproject.toml", folder)
    return folder


def move_in(root, scratch, warm_up):
    """From here on this process works in a copy of its own, and imports from it."""
    os.chdir(copy_of(root, scratch))
    sys.path.insert(0, str(Path.cwd()))
    sys.dont_write_bytecode = False
    warm_up()
    gc.freeze()
    gc.set_threshold(100_000)


@contextmanager
def mutated(mutant):
    original = mutant.path.read_text(encoding="utf-8")
    _rewrite(mutant.path, mutant.applied_to(original))
    try:
        yield
    finally:
        _rewrite(mutant.path, original)


def _rewrite(path, source):
    """Compiled code is trusted by size and second, and a mutant may differ in neither."""
    path.write_text(source, encoding="utf-8")
    for compiled in (path.parent / "__pycache__").glob(f"{path.stem}.*"):
        compiled.unlink()


def in_a_fork(function, *args):
    """What the function returns. TimeoutError if the CPU timer that it set ran out.

    Any other end is an error of the run, and so never counts as a kill.
    """
    reader, writer = multiprocessing.Pipe(duplex=False)
    if (child := os.fork()) == 0:
        try:
            os.setpgid(0, 0)
            resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
            for stream in (1, 2):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
            writer.send(function(*args))
        except BaseException as error:
            writer.send(RuntimeError(f"{type(error).__name__}: {error}"))
        finally:
            os._exit(0)
    writer.close()
    try:
        answer = reader.recv()
    except EOFError:
        answer = RuntimeError("the fork died without an answer")
    status = os.waitpid(child, 0)[1]
    with suppress(ProcessLookupError):
        os.killpg(child, signal.SIGTERM)  # joblib's workers would idle for minutes
    if os.waitstatus_to_exitcode(status) == -signal.SIGPROF:
        raise TimeoutError
    if isinstance(answer, RuntimeError):
        raise answer
    return answer
