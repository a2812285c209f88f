"""`map` over several workers."""

import os
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from turnloom_sim.workers.pool import Pool
from turnloom_sim.workers.worker import WorkerDied

MAX_JOBS = 256
_WATCH_SECONDS = 1

type Timed[R] = tuple[list[R], float]
"""A batch's results, and the seconds that they took."""


def all_cores() -> int:
    return min(os.process_cpu_count() or 1, MAX_JOBS)


class Workers(NamedTuple):
    """How many work at once: local processes, or an executor's."""

    jobs: int
    executor: Executor | None = None
    watch: Callable[[], None] = lambda: None
    """Called while a result is slow to come. It raises if none ever will."""

    def result[R](self, future: Future[R]) -> R:
        while not wait([future], _WATCH_SECONDS).done:
            self.watch()
        try:
            return future.result()
        except Exception as error:
            if isinstance(error, BrokenExecutor) or type(error).__name__ == "KilledWorker":  # Dask's
                raise WorkerDied from None
            raise


class Batching(NamedTuple):
    """Batches begin at `first` items, and grow up to `most` or until one takes `seconds`."""

    first: int = 1
    most: int = 500
    seconds: float = 0.05


def parallel_map[T, R](function: Callable[[T], R], items: Iterable[T], workers: Workers) -> Generator[R]:
    """Lazily, `function` of each item. One local job runs here; for any other, `function` must be picklable."""
    if workers.jobs == 1 and not workers.executor:
        yield from map(function, items)
    else:
        yield from map_batches(partial(_each, function), items, workers)


def map_batches[T, R](function: Callable[[list[T]], list[R]], items: Iterable[T], workers: Workers) -> Generator[R]:
    """As `parallel_map`, for a function that takes many items at once."""
    work = partial(_run_batch, function)
    if workers.jobs == 1 and not workers.executor:
        yield from in_batches(list, work, items, 1, Batching())
        return
    with submitting(workers) as submit, Pool(work, workers.jobs) as pool:
        start = partial(submit, work if workers.executor else pool.call)
        yield from in_batches(start, workers.result, items, 3 * workers.jobs, Batching())


@contextmanager
def submitting(workers: Workers) -> Iterator[Callable[..., Future[Any]]]:
    """The executor's `submit`, or else that of a thread for each job. Tasks not begun by the end are cancelled."""
    executor, unfinished = workers.executor or ThreadPoolExecutor(workers.jobs), set[Future[Any]]()

    def submit(*task: Any) -> Future[Any]:
        unfinished.add(future := executor.submit(*task))
        future.add_done_callback(unfinished.discard)
        return future

    try:
        yield submit
    except BrokenExecutor:
        unfinished.clear()  # a process pool fails if it finds a cancelled task as it breaks
        raise WorkerDied from None
    finally:
        for future in list(unfinished):
            future.cancel()
        if not workers.executor:
            executor.shutdown()


def in_batches[T, R](
    start: Callable[[list[T]], Any], finish: Callable[[Any], Timed[R]], items: Iterable[T], ahead: int, sizes: Batching
) -> Iterator[R]:
    """The results in order, with `ahead` batches under way. `finish` waits for what `start` began."""
    waiting, size, pending = iter(items), sizes.first, deque[Any]()
    while True:
        while len(pending) < ahead and (batch := list(islice(waiting, size))):
            pending.append(start(batch))
        if not pending:
            return
        results, seconds = finish(pending.popleft())
        size = max(1, min(int(len(results) * sizes.seconds / max(seconds, 1e-6)), 2 * size, sizes.most))
        yield from results


def _each[T, R](function: Callable[[T], R], batch: list[T]) -> list[R]:
    return list(map(function, batch))


def _run_batch[T, R](function: Callable[[list[T]], list[R]], batch: list[T]) -> Timed[R]:
    began = time.perf_counter()
    return function(batch), time.perf_counter() - began
