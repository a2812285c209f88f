"""Sharing a worker's slots, so that no client can take them all."""

import asyncio
from collections import Counter, deque
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager


class FairSlots:
    """Room for a number of jobs. Parties take turns, and one that has a job running never takes the last free slot."""

    def __init__(self, slots: int) -> None:
        self._free, self._running = slots, Counter[Hashable]()
        self._waiting: dict[Hashable, deque[asyncio.Future[None]]] = {}
        """The party that was served longest ago comes first."""

    @asynccontextmanager
    async def held_by(self, party: Hashable) -> AsyncIterator[None]:
        """Wait for the party's turn, and hold a slot within the block."""
        turn = asyncio.get_running_loop().create_future()
        self._waiting.setdefault(party, deque()).append(turn)
        self._admit()
        try:
            await turn
            yield
        finally:
            if not turn.cancelled():
                self._free += 1
                self._running -= Counter([party])
                self._admit()

    def _admit(self) -> None:
        while self._free and self._waiting:
            party = min(self._waiting, key=self._running.__getitem__)
            if self._running[party] and self._free == 1:
                return
            queue = self._waiting.pop(party)
            if not (turn := queue.popleft()).cancelled():
                self._free -= 1
                self._running[party] += 1
                turn.set_result(None)
            if queue:
                self._waiting[party] = queue
