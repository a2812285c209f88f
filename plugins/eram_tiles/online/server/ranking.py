"""The top 20. Anyone can print a level's certificate, so a rank rises no faster than a fast person could play."""

import time
from bisect import bisect_right, insort
from threading import Lock

from sqlalchemy import Connection, select

from eram_tiles.levels.recipes import recipe
from eram_tiles.online.messages import Ranked
from eram_tiles.online.server.players import may_meet
from eram_tiles.online.server.tables import players
from eram_tiles.online.settings import Settings

TOP = 20


class Ranking:
    def __init__(self, settings: Settings) -> None:
        self._pace, self._lock = settings.pace, Lock()
        self._due = [-60 * settings.allowance]
        """By level: the seconds after registering from which it counts."""

    def top(self, connection: Connection, viewer: str) -> list[Ranked]:
        """On one level, whoever reached it first stands higher."""
        query = (
            select(*players.c["id", "name", "level", "registered_at", "reached_at"])
            .where(players.c.level > 0, ~players.c.hidden, may_meet(viewer, players.c.id))
            .order_by(players.c.level.desc(), players.c.reached_at)
        )
        wanted = TOP
        while True:
            rows, best = connection.execute(query.limit(wanted + 1)).all(), list[tuple[int, float, str, str]]()
            for row in rows:
                # The pace only ever holds a player back, so no later row can pass twenty who stand above this one.
                if len(best) >= TOP and best[TOP - 1][:2] <= (-row.level, row.reached_at):
                    break
                level, since = self._paced(row.level, row.registered_at, row.reached_at)
                if level:
                    insort(best, (-level, since, row.id, row.name))
            else:
                if len(rows) > wanted:
                    wanted *= 4
                    continue
            ranked = enumerate(best[:TOP], 1)
            return [Ranked(rank=rank, id=id, name=name, level=-level) for rank, (level, _, id, name) in ranked]

    def _paced(self, level: int, registered_at: float, reached_at: float) -> tuple[int, float]:
        """The level that counts by now, and since when."""
        age = time.time() - registered_at
        with self._lock:
            while len(self._due) <= level and self._due[-1] <= age:
                self._due.append(self._due[-1] + self._pace * len(recipe(len(self._due)).shape))
        counted = min(level, max(0, bisect_right(self._due, age) - 1))
        due = registered_at + self._due[counted]
        return counted, max(due, reached_at) if counted == level else due
