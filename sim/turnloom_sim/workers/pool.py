"""Local worker processes.

The usual pools, loky among them, give a task to any worker and fail as a whole when one dies. Here a task says which
workers may take it, so that no bot meets a deal twice, and a dead worker costs only its own task.
"""

from collections.abc import Callable, Hashable
from concurrent.futures import CancelledError
from threading import Lock
from typing import Self

from turnloom_sim.workers.worker import Worker, WorkerDied


class Pool[T, R]:
    """Calls `function` in workers, for any number of threads. It starts them as needed, and keeps `most_idle`."""

    def __init__(self, function: Callable[[T], R], most_idle: int) -> None:
        self._function, self._most_idle, self._lock = function, most_idle, Lock()
        self._started, self._closed = 0, False
        self._workers: set[Worker[T, R]] = set()
        self._idle: list[tuple[Hashable, Worker[T, R]]] = []

    def call(self, argument: T, group: Hashable = None) -> R:
        """In a worker that has served no other group. Raises whatever the function does, or WorkerDied."""
        worker = self._take(group)
        try:
            result = worker.call(argument)
        except WorkerDied:
            raise CancelledError if self._closed else WorkerDied from None
        with self._lock:
            self._idle.append((group, worker))
            surplus = [self._idle.pop(0)] if len(self._idle) > self._most_idle else []
        for idle in surplus:
            self._retire(idle)
        return result

    def _retire(self, idle: tuple[Hashable, Worker[T, R]]) -> None:
        """A group's worker has run users' code, which may have something to save."""
        group, worker = idle
        worker.kill() if group is None else worker.dismiss()
        with self._lock:
            self._workers.discard(worker)

    def _take(self, group: Hashable) -> Worker[T, R]:
        with self._lock:
            if self._closed:
                raise CancelledError
            for place in reversed(range(len(self._idle))):
                if self._idle[place][0] == group:
                    return self._idle.pop(place)[1]
            self._workers.add(worker := Worker(self._function, self._started))
            self._started += 1
            return worker

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._closed, idle, self._idle = True, self._idle, []
        try:
            for each in idle:
                self._retire(each)
        finally:
            with self._lock:
                for worker in self._workers:
                    worker.kill()
