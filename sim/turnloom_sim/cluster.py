"""Workers on a Dask cluster."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from turnloom import UsageError
from turnloom.errors import describe
from turnloom.kit.extras import needing
from turnloom.kit.parallel import Workers, all_cores

_PATIENCE = 10  # seconds


@contextmanager
def workers_for(jobs: int | None, scheduler: str | None) -> Iterator[Workers]:
    """Local processes, or the scheduler's workers."""
    if scheduler is None:
        yield Workers(jobs or all_cores())
        return
    with needing("cluster"):
        from distributed import Client
    logging.getLogger("distributed").setLevel(logging.ERROR)
    try:
        client = Client(scheduler, timeout=_PATIENCE, set_as_default=False)
    except Exception as error:
        raise UsageError(f"cannot reach a scheduler at {scheduler}: {describe(error)}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_PATIENCE)
        except TimeoutError:
            raise UsageError(f"the scheduler at {scheduler} has no workers") from None
        yield Workers(jobs or len(client.nthreads()), client.get_executor(pure=False))
