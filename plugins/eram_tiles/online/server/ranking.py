"""The top 20. Anyone can print a level's certificate, so a rank rises no faster than a fast person could play."""

import time
from bisect import bisect_right, insort
from threading import Lock
from typing import Any

from sqlalchemy import Connection, func, select

from eram_tiles.levels.recipes import recipe
from eram_tiles.online.messages import Ranked
from eram_tiles.online.server.players import may_meet
from eram_tiles.online.server.tables import pack_completions, pack_standings, players
from eram_tiles.online.settings import Settings

TOP = 20


class Ranking:
    def __init__(self, settings: Settings, pack: str | None = None) -> None:
        """It ranks the pack, if one is named."""
        self._pace, self._pack, self._lock = settings.pace, pack, Lock()
        self._due = [-60 * settings.allowance]
        """By level: the seconds after registering from which it counts."""

    def top(self, connection: Connection, viewer: str) -> list[Ranked]:
        """On one level, whoever reached it first stands higher."""
        standings = (pack_standings if self._pack else players).c
        query = (
            select(*players.c["id", "name", "registered_at"], *standings["level", "reached_at", "tiles"])
            .where(standings.level > 0, ~players.c.hidden, may_meet(viewer, players.c.id))
            .order_by(standings.level.desc(), standings.reached_at)
        )
        if self._pack:
            query = query.where(standings.pack == self._pack, standings.player == players.c.id)
        wanted = TOP
        while True:
            rows, best = connection.execute(query.limit(wanted + 1)).all(), list[tuple[int, float, str, str]]()
            for row in rows:
                # The pace only ever holds a player back, so no later row can pass twenty who stand above this one.
                if len(best) >= TOP and best[TOP - 1][:2] <= (-row.level, row.reached_at):
                    break
                level, since = (
                    self._paced_in_pack(connection, row)
                    if self._pack
                    else self._paced(row.level, row.registered_at, row.reached_at)
                )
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

    def _paced_in_pack(self, connection: Connection, row: Any) -> tuple[int, float]:
        """Each player has cleared levels of their own, so the pace is reckoned on their own total of tiles."""
        began = row.registered_at + self._due[0]
        if (due := began + self._pace * row.tiles) <= time.time():
            return row.level, max(due, row.reached_at)
        tiles = pack_completions.c.tiles
        query = (
            select(func.count(), func.coalesce(func.max(tiles), 0))
            .select_from(pack_completions)
            .filter_by(player=row.id, pack=self._pack)
        )
        level, total = connection.execute(query.where(tiles * self._pace <= time.time() - began)).one()
        return level, began + self._pace * total
