"""What one worker's requests share: the database, the threads that use it, and the limits."""

from asyncio import to_thread
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Concatenate

from fastapi import Request
from sqlalchemy import Connection

from eram_tiles.levels.locks import read_lock
from eram_tiles.online.messages import Match, Refusal
from eram_tiles.online.server import completions, matches, players, tables
from eram_tiles.online.server.completions import Completion
from eram_tiles.online.server.database import Database
from eram_tiles.online.server.matches import Seated
from eram_tiles.online.server.packs import ServedPack
from eram_tiles.online.server.players import Player
from eram_tiles.online.server.ranking import Ranking
from eram_tiles.online.settings import Mode, Settings
from turnloom_sim.serving.batches import Batches
from turnloom_sim.serving.limits import Limit, address
from turnloom_sim.serving.watch import Watch

type Work[**P, T] = Callable[Concatenate[Connection, P], T]

WRONG_CODES = 10


class Service:
    """What one worker's requests share."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self.database = settings, Database(settings.database)
        self.watch, self.confirm = Watch(self.database, tables.matches), Batches(self._confirm_all)
        self.pack = ServedPack(read_lock(Path(settings.lock))) if settings.lock else None
        self.ranking = Ranking(settings, self.pack.name if self.pack else None)
        self.requests = Limit(settings.rate, 60, "requests")
        self.registrations = Limit(settings.rate, 3600, "registrations")
        self.guesses = Limit(WRONG_CODES, 60, "wrong room codes")
        self.guesses_by_address = Limit(max(WRONG_CODES, settings.rate // 20), 60, "wrong room codes from one address")

    async def read[**P, T](self, work: Work[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await self._run(self.database.reading, lambda connection: work(connection, *args, **kwargs))

    async def write[**P, T](self, work: Work[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await self._run(self.database.transaction, lambda connection: work(connection, *args, **kwargs))

    async def play[**P](self, work: Work[P, Seated], /, *args: P.args, **kwargs: P.kwargs) -> Match:
        return await to_thread(matches.tell, await self.write(work, *args, **kwargs))

    def admit(self, request: Request, found: Player | None) -> Player:
        self.requests.spend(found.id if found else address(request))
        if not found:
            raise players.unknown_token()
        request.state.player = found.id
        return found

    def require(self, mode: Mode) -> None:
        if mode not in self.settings.open:
            raise Refusal(403, "closed", f"this server has not opened {mode}")

    def _confirm_all(self, sent: Sequence[tuple[Request, str, bytes]]) -> list[int | Exception]:
        """A passage to a thread or to the database costs more than a replay, so a batch shares them."""
        with self.database.reading() as connection:
            senders = players.find(connection, [token for _, token, _ in sent])
        checked: list[Completion | int | Exception] = []
        for (request, _, record), found in zip(sent, senders, strict=True):
            try:
                checked.append(completions.check(self.admit(request, found), record))
            except Exception as error:
                checked.append(error)
        new = [each for each in checked if isinstance(each, Completion)]
        levels = completions.keep(self.database, new) if new else {}
        return [
            (levels.get(each.player.id) or players.unknown_token()) if isinstance(each, Completion) else each
            for each in checked
        ]

    async def _run[T](self, connect: Callable[[], Any], work: Callable[[Connection], T]) -> T:
        def run() -> T:
            with connect() as connection:
                return work(connection)

        return await to_thread(run)
