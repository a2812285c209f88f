"""Counting the time in which the server could take no move, so that no player's clock is charged for it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import select, update
from sqlalchemy.exc import OperationalError

from turnloom_sim.host.tables import Database, uptime

HEARTBEAT_SECONDS = 0.5
_OUTAGE_SECONDS = 2
"""A longer gap between heartbeats is an outage."""
_DOUBT_SECONDS = 3
"""How long heartbeats stop after a failed write. A full disk may have room for them, and yet none for a move."""
_READ = select(uptime.c.heartbeat, uptime.c.downtime)


class Uptime:
    """Every worker writes a heartbeat to the database. A gap in them, for whatever cause, is downtime."""

    def __init__(self, database: Database) -> None:
        self._database, self._is_interrupted, self._doubted_until = database, True, 0.0
        with database.reading() as connection:
            heartbeat, downtime = connection.execute(_READ).one()
        self._last: tuple[float, float] = heartbeat, downtime

    @property
    def is_down(self) -> bool:
        return self._is_interrupted or time.time() - self._last[0] > _OUTAGE_SECONDS

    def downtime(self) -> float:
        """Return the seconds of all outages so far, with one that is under way."""
        return self._downtime_after(*self._last, time.time())

    def beat(self) -> None:
        """Record that the server is up, unless a write has just failed. Raises the database's error."""
        if time.monotonic() < self._doubted_until:
            return
        with self._database.transaction() as connection:
            heartbeat, downtime = connection.execute(_READ.with_for_update()).one()
            now = max(heartbeat, time.time())
            downtime = self._downtime_after(heartbeat, downtime, now)
            connection.execute(update(uptime).values(heartbeat=now, downtime=downtime))
        self._last, self._is_interrupted = (now, downtime), False

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Begin an outage if the database fails within the block."""
        try:
            yield
        except OperationalError:
            self._is_interrupted, self._doubted_until = True, time.monotonic() + _DOUBT_SECONDS
            raise

    def _downtime_after(self, heartbeat: float, downtime: float, now: float) -> float:
        gap = max(0.0, now - heartbeat)
        return downtime + gap * (self._is_interrupted or gap > _OUTAGE_SECONDS)
