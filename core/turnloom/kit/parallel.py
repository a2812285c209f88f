"""`map` over several processes: in order, in flat memory, and never left hanging."""

import gc
import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from turnloom.errors import TurnloomError
from turnloom.kit import RARELY, on_termination
from turnloom.logs import megabytes

T = TypeVar("T")
R = TypeVar("R")

_BATCH_SECONDS = 0.05
_MAX_BATCH = 500

LAST_WISHES: list[Callable[[], None]] = []
"""Called in a local worker as it is made to exit."""

_Timed = tuple[list[Any], float]
_one_at_a_time = threading.Lock()
"""An executor's threads would share the games' caches and the bots' processes."""
_function: Callable[[Any], Any]
"""In a worker: what it was started to run."""


class WorkerDied(TurnloomError):
    """A process ended without finishing its work."""


def all_cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, 61)  # Windows can wait for no more


def jobs_for_logs(logs: Iterable[Path], worthwhile: float) -> int:
    """All cores, unless the logs are under this many megabytes: too few to repay starting a process."""
    return all_cores() if megabytes(logs) >= worthwhile else 1


class Workers(NamedTuple):
    """How many work at once: local processes, or an executor's."""

    jobs: int
    executor: Executor | None = None


def parallel_map(function: Callable[[T], R], items: Iterable[T], workers: int | Workers) -> Generator[R, None, None]:
    """Lazily, `function` of each item. One local job runs here; for any other, `function` must be picklable."""
    jobs, executor = Workers(workers) if isinstance(workers, int) else workers
    try:
        if executor:
            yield from _in_batches(executor, partial(_run_batch, function=function), items, jobs)
        elif jobs == 1:
            yield from map(function, items)
        else:
            with _local_pool(function, jobs) as pool:
                yield from _in_batches(pool, _run_batch, items, jobs)
    except Exception as error:
        if not isinstance(error, BrokenExecutor) and type(error).__name__ != "KilledWorker":  # Dask's
            raise
        raise WorkerDied("a worker process died: it was killed, or a bot or game crashed it") from None


def _in_batches(
    executor: Executor, run: Callable[[list[Any]], _Timed], items: Iterable[Any], jobs: int
) -> Iterator[Any]:
    waiting, size = iter(items), 1
    pending: deque[Future[_Timed]] = deque()
    try:
        while True:
            while len(pending) < 3 * jobs and (batch := list(islice(waiting, size))):
                with _holding_ctrl_c():
                    pending.append(executor.submit(run, batch))
            if not pending:
                return
            results, seconds = pending.popleft().result()
            size = max(1, min(int(len(results) * _BATCH_SECONDS / max(seconds, 1e-6)), 2 * size, _MAX_BATCH))
            yield from results
    finally:
        if not isinstance(executor, ProcessPoolExecutor):  # which fails if it finds a cancelled task as it breaks
            for future in pending:
                future.cancel()


@contextmanager
def _holding_ctrl_c() -> Iterator[None]:
    """A worker started in here inherits the hold, so Ctrl-C cannot break into its imports with a traceback."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextmanager
def _local_pool(function: Callable[[Any], Any], jobs: int) -> Iterator[Executor]:
    context = multiprocessing.get_context("spawn")
    lifeline, held_end = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(jobs, context, initializer=_start_worker, initargs=(lifeline, function))
    try:
        yield pool
    finally:
        held_end.close()
        pool.shutdown(cancel_futures=True)


def _run_batch(batch: list[Any], function: Callable[[Any], Any] | None = None) -> _Timed:
    with _one_at_a_time:
        began = time.perf_counter()
        return list(map(function or _function, batch)), time.perf_counter() - began


def _start_worker(lifeline: Connection, function: Callable[[Any], Any]) -> None:
    """Leave Ctrl-C to the parent, and exit as soon as it lets go of the lifeline or dies."""

    def follow_parent() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        _leave()

    global _function
    gc.set_threshold(RARELY)
    _function = function
    on_termination(_leave)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()


def _leave(*_: object) -> None:
    for wish in LAST_WISHES:
        wish()
    os._exit(1)
