"""Long polling. Another worker may make the change, so each worker asks the database: one query for all who wait."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import batched

from sqlalchemy import Table, select
from sqlalchemy.exc import SQLAlchemyError

from turnloom_sim.serving.database import Database
from turnloom_sim.serving.limits import most_connections
from turnloom_sim.serving.refusals import Refusal

_EVERY = 0.05
_MOST_WAITING = 20_000
_AT_ONCE = 10_000  # below both databases' limits on a query's parameters


class Watch:
    """Over a table whose rows have an `id` and a `version`."""

    def __init__(self, database: Database, table: Table) -> None:
        self._database, self._columns = database, table.c
        self.closing = False
        """Once it is set, nobody is kept waiting."""
        self._waiting: dict[asyncio.Event, tuple[str, int]] = {}
        self._most, self._held = min(_MOST_WAITING, most_connections() // 2), Counter[str]()

    async def change(self, row: str, version: int, seconds: float, clients: Sequence[str]) -> None:
        """Return when the row has left this version, or after these seconds.

        `clients` name who waits, by link and by address. Each is refused once it holds as many waits as are free.
        """
        if any(self._held[each] >= self._most - len(self._waiting) for each in clients):
            raise Refusal(429, "too-many-waits", "this link or address has too many requests waiting", 5)
        self._held.update(clients)
        changed = asyncio.Event()
        self._waiting[changed] = row, version
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(changed.wait(), seconds)
        finally:
            del self._waiting[changed]
            for each in clients:
                self._held[each] -= 1
                if not self._held[each]:
                    del self._held[each]

    async def run(self) -> None:
        while True:
            await asyncio.sleep(_EVERY)
            for some in map(dict, batched(list(self._waiting.items()), _AT_ONCE, strict=False)):
                with suppress(SQLAlchemyError):  # those who wait will time out, and meet the fault themselves
                    versions = await asyncio.to_thread(self._versions, {row for row, _ in some.values()})
                    for changed, (row, version) in some.items():
                        if self.closing or versions.get(row) != version:
                            changed.set()

    def _versions(self, wanted: set[str]) -> dict[str, int]:
        with self._database.reading() as connection:
            table = self._columns
            rows = connection.execute(select(table.id, table.version).where(table.id.in_(wanted)))
            return {row.id: row.version for row in rows}
