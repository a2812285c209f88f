"""Workers on a Dask cluster."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from turnloom import TurnloomError, UsageError
from turnloom.errors import describe
from turnloom.events import log
from turnloom.kit.extras import needing
from turnloom_sim.workers.mapping import Workers

CONNECT_TIMEOUT_SECONDS = 10
NO_WORKER_TIMEOUT_SECONDS = 30


class ClusterLost(TurnloomError):
    """The scheduler, or every worker, went away in the midst of the work."""


@contextmanager
def cluster(scheduler: str, jobs: int | None) -> Iterator[Workers]:
    """The scheduler's workers. Raises UsageError if there are none, and ClusterLost if later there are none."""
    with needing("cluster"):
        from distributed import Client
    try:
        client = Client(scheduler, timeout=CONNECT_TIMEOUT_SECONDS, set_as_default=False)
    except Exception as error:
        raise UsageError(f"cannot reach a scheduler at {scheduler}: {describe(error)}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=CONNECT_TIMEOUT_SECONDS)
        except TimeoutError:
            raise UsageError(f"the scheduler at {scheduler} has no workers") from None
        watch = _Watch(client, scheduler)
        try:
            yield Workers(jobs or len(client.nthreads()), client.get_executor(pure=False), watch)
        except Exception as error:
            if not isinstance(error, TurnloomError):
                watch.count_workers()  # Dask has many errors for a lost scheduler
            raise


class _Watch:
    """Dask would wait for ever, and in silence, for a worker to come."""

    def __init__(self, client: Any, scheduler: str) -> None:
        self._client, self._scheduler = client, scheduler
        self._empty_since: float | None = None

    def __call__(self) -> None:
        if self.count_workers():
            self._empty_since = None
        elif self._empty_since is None:
            self._empty_since = time.monotonic()
            log().warning("waiting, as the cluster has no workers", seconds=NO_WORKER_TIMEOUT_SECONDS)
        elif time.monotonic() - self._empty_since > NO_WORKER_TIMEOUT_SECONDS:
            raise ClusterLost(f"the scheduler at {self._scheduler} has no workers left")

    def count_workers(self) -> int:
        try:
            return len(self._client.nthreads(callback_timeout=CONNECT_TIMEOUT_SECONDS))
        except Exception:
            raise ClusterLost(f"lost the connection to the scheduler at {self._scheduler}") from None
