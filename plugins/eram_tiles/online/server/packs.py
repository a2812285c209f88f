"""Confirming the levels of a designer's pack, on any board that it has ever had.

Its order may change from week to week, so levels are confirmed in any order, and a player's level is their count.
"""

import time
from collections import defaultdict
from typing import Any

from attrs import evolve
from sqlalchemy import Connection, Row, delete, insert, select

from eram_tiles.levels.locks import Lock, LockedLevel
from eram_tiles.online.messages import PackProgress, Refusal
from eram_tiles.online.server import completions
from eram_tiles.online.server.database import Database
from eram_tiles.online.server.players import unknown_token
from eram_tiles.online.server.tables import pack_completions, pack_standings, players
from turnloom import RecordError


class ServedPack:
    def __init__(self, lock: Lock) -> None:
        self.name, self._lock = lock.name, lock
        self._boards = defaultdict[tuple[str, str], list[LockedLevel]](list)
        for level in (*lock.levels, *lock.retired):
            self._boards[level.id, level.digest].append(level)

    def progress(self, connection: Connection, player: str) -> PackProgress:
        query = (
            select(pack_completions.c.id).filter_by(player=player, pack=self.name).order_by(pack_completions.c.tiles)
        )
        return PackProgress(name=self.name, confirmed=list(connection.scalars(query)))

    def confirm(self, database: Database, player: str, id: str, digest: str, body: bytes) -> int:
        """Returns how many of the player's levels are confirmed. Raises a Refusal."""
        if not (known := self._boards.get((id, digest))):
            raise Refusal(409, "unknown-board", "this server's version of the pack has no such board, so far")
        try:
            record, options = completions.read(body, *[level.rules for level in known])
            with database.reading() as connection:
                standing = self._standing(connection, player)
            completions.check_tools_held(options, self._lock.most_earned(standing.level if standing else 0))
            record = completions.replayed(evolve(record, setup=known[0].board.setup))
        except RecordError as error:
            raise Refusal(422, error.reason, str(error)) from None
        mine = {"player": player, "pack": self.name}
        with database.transaction() as connection:
            if not connection.scalar(select(players.c.id).filter_by(id=player).with_for_update(key_share=True)):
                raise unknown_token()
            standing = self._standing(connection, player)
            level, tiles = (standing.level, standing.tiles) if standing else (0, 0)
            if connection.scalar(select(pack_completions.c.id).filter_by(**mine, id=id)):
                return level
            totals = {
                "tiles": tiles + known[0].tiles,
                **completions.tools_spent(record, standing, self._lock.most_earned(level)),
            }
            kept = {"id": id, "board": digest, "record": record.to_json(), "tiles": totals["tiles"]}
            connection.execute(insert(pack_completions), mine | kept)
            connection.execute(delete(pack_standings).filter_by(**mine))
            connection.execute(
                insert(pack_standings), {**mine, "level": level + 1, "reached_at": time.time(), **totals}
            )
        return level + 1

    def _standing(self, connection: Connection, player: str) -> Row[*tuple[Any, ...]] | None:
        return connection.execute(select(pack_standings).filter_by(player=player, pack=self.name)).first()
