"""Running in this process what code hands to worker processes, so that the probes see all of it.

A task gets a copy of its function and arguments, as it would by pickling, and a forked worker
starts from a copy of numpy's global generator. Workers that would repeat each other's draws
therefore do so here.
"""

import copy
import multiprocessing
import multiprocessing.pool
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import ExitStack
from functools import partial
from itertools import cycle
from types import CellType, FunctionType, SimpleNamespace
from typing import Any, Self

import numpy as np

from theorems.contracts.shared.observing import patch

_USUAL_WORKERS = 4


def _run_a_copy(function: Any, arguments: Any, keywords: Any) -> Any:
    if isinstance(function, FunctionType) and function.__closure__:
        held = [cell.cell_contents for cell in function.__closure__]
        cells = tuple(CellType(v if callable(v) else copy.deepcopy(v)) for v in held)
        code, names = function.__code__, function.__globals__
        defaults = function.__kwdefaults__
        function = FunctionType(code, names, None, function.__defaults__, cells)
        function.__kwdefaults__ = defaults
    function, arguments, keywords = copy.deepcopy((function, arguments, keywords))
    return function(*arguments, **keywords)


class _Pool:
    """Stands for `multiprocessing.Pool`. The workers take the tasks in turn."""

    def __init__(
        self,
        processes: Any = None,
        initializer: Any = None,
        initargs: Any = (),
        *_: Any,
        **more: Any,
    ) -> None:
        method = getattr(more.get("context"), "_name", None)
        forks = (method or multiprocessing.get_all_start_methods()[0]) == "fork"
        self.states, parent = [], np.random.get_state()
        seeds = np.random.randint(2**31, size=processes or _USUAL_WORKERS)
        for worker, seed in enumerate(seeds):
            self.states.append(parent if forks else np.random.RandomState(seed).get_state())
            if initializer:
                self._run(worker, initializer, initargs, {})
        self.turns = cycle(range(len(seeds)))

    def _run(self, worker: int, *task: Any) -> Any:
        with ExitStack() as stack:
            stack.callback(np.random.set_state, np.random.get_state())
            np.random.set_state(self.states[worker])
            # Workers are often seeded with the number of their process.
            patch(stack, os, "getpid", partial(int, os.getpid() + 1 + worker))
            result = _run_a_copy(*task)
            self.states[worker] = np.random.get_state()
        return result

    def apply(self, func: Any, args: Any = (), kwds: Any = None) -> Any:
        return self._run(next(self.turns), func, args, kwds or {})

    def starmap(self, func: Any, iterable: Iterable[Any], chunksize: Any = None) -> list[Any]:
        return [self.apply(func, arguments) for arguments in iterable]

    def map(self, func: Any, iterable: Iterable[Any], chunksize: Any = None) -> list[Any]:
        return self.starmap(func, zip(iterable))

    def imap(self, func: Any, iterable: Iterable[Any], chunksize: Any = None) -> Iterator[Any]:
        return iter(self.map(func, iterable))

    imap_unordered = imap

    def __getattr__(self, name: str) -> Callable[..., Any]:
        """`map_async` and its kind, which are done by the time that they return."""
        at_once = object.__getattribute__(self, name.removesuffix("_async"))

        def started(*arguments: Any, callback: Any = None, **keywords: Any) -> Any:
            keywords.pop("error_callback", None)
            result = at_once(*arguments, **keywords)
            if callback:
                callback(result)
            return SimpleNamespace(get=lambda *_, **__: result, wait=self.close, ready=lambda: True)

        return started

    def __enter__(self) -> Self:
        return self

    def close(self, *_: Any) -> None:
        pass

    join = terminate = __exit__ = close


def _submit(executor: Any, function: Any, /, *arguments: Any, **keywords: Any) -> Future[Any]:
    if "pool" not in vars(executor):
        start = executor._max_workers, executor._initializer, executor._initargs
        executor.pool = _Pool(*start, context=executor._mp_context)
    future = Future[Any]()
    future.set_result(executor.pool.apply(function, arguments, keywords))
    return future


def _parallel(parallel: Any, tasks: Iterable[Any]) -> Any:
    """For `joblib.Parallel`, whose processes do not inherit the global generator."""
    shares = parallel.n_jobs == 1 or getattr(parallel._backend, "supports_sharedmem", False)
    results = [
        f(*given, **named) if shares else _run_a_copy(f, given, named) for f, given, named in tasks
    ]
    return iter(results) if getattr(parallel, "return_generator", False) else results


def keep_in_this_process(stack: ExitStack) -> None:
    """Until the stack is closed."""
    patch(stack, multiprocessing.pool, "Pool", _Pool)
    patch(stack, ProcessPoolExecutor, "submit", _submit)
    if hasattr(sys.modules.get("joblib"), "Parallel"):
        patch(stack, sys.modules["joblib"].Parallel, "__call__", _parallel)
