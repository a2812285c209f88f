"""`map` over several processes: in order, in flat memory, and never left hanging."""

import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import suppress
from itertools import islice
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, TypeVar

from turnloom.errors import TurnloomError
from turnloom.logs import megabytes

T = TypeVar("T")
R = TypeVar("R")

_BATCH_SECONDS = 0.05
_MAX_BATCH = 500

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


def parallel_map(function: Callable[[T], R], items: Iterable[T], jobs: int) -> Generator[R, None, None]:
    """Lazily, `function` of each item. One job runs here; for more, `function` must be picklable."""
    if jobs == 1:
        yield from map(function, items)
        return
    context = multiprocessing.get_context("spawn")
    lifeline, held_end = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(jobs, context, initializer=_start_worker, initargs=(lifeline, function))
    waiting = iter(items)
    pending: deque[Future[tuple[list[R], float]]] = deque()
    size = 1
    try:
        while True:
            while len(pending) < 3 * jobs and (batch := list(islice(waiting, size))):
                pending.append(pool.submit(_run_batch, batch))
            if not pending:
                break
            results, seconds = pending.popleft().result()
            size = max(1, min(int(len(results) * _BATCH_SECONDS / max(seconds, 1e-6)), 2 * size, _MAX_BATCH))
            yield from results
        pool.shutdown()
    except BrokenExecutor:
        raise WorkerDied("a worker process died: it was killed, or a bot or game crashed it") from None
    finally:
        held_end.close()
        pool.shutdown(cancel_futures=True)


def _run_batch(batch: list[Any]) -> tuple[list[Any], float]:
    began = time.perf_counter()
    return list(map(_function, batch)), time.perf_counter() - began


def _start_worker(lifeline: Connection, function: Callable[[Any], Any]) -> None:
    """Leave Ctrl-C to the parent, and exit as soon as it lets go of the lifeline or dies."""

    def follow_parent() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(1)

    global _function
    _function = function
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()
