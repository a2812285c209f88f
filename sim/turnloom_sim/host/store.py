"""Hosted games in the database, which alone says how each one stands."""

import hashlib
import secrets
import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, func, insert, select, update

from turnloom import HostedGame
from turnloom.front.hosting import HUMAN
from turnloom_sim.host.recent import Recent
from turnloom_sim.host.tables import Database, games, links
from turnloom_sim.host.uptime import Uptime
from turnloom_sim.serving.refusals import Refusal

Change = Callable[[HostedGame], HostedGame]

_OPEN_SECONDS = 86_400
_UNPLAYED_OPEN_SECONDS = 3600
_LEFT_TO_MOVE_SECONDS = 2
"""After which any worker may take up a bot's move. Two that both do choose alike, and it is made once."""
_READ = select(games.c.id, games.c.saved, games.c.downtime).where(games.c.id.in_(bindparam("ids", expanding=True)))
_HOLD = _READ.order_by(games.c.id).with_for_update()
_WRITE = update(games).where(games.c.id == bindparam("changed"))


class Place(NamedTuple):
    """Where a link leads. A spectator has no seat."""

    game: str
    seat: int | None


class Store:
    def __init__(self, database: Database, max_games: int) -> None:
        self.database, self.uptime, self._max_games = database, Uptime(database), max_games
        self.places = Recent[Place](50_000)
        """By token. A link never changes."""
        self._games = Recent[tuple[str, HostedGame]](5000)

    def create(self, hosted: HostedGame, address: str) -> tuple[str, dict[int | None, str]]:
        """Store a new game. Return its id, and a token for each person's seat and for spectators."""
        id, people = secrets.token_hex(8), [seat for seat, name in enumerate(hosted.seats) if name == HUMAN]
        tokens = {seat: secrets.token_urlsafe(24) for seat in (*people, None)}
        row, creator = self._row(id, hosted.awaiting(people), self.uptime.downtime()), _hash(address)[:16]
        with self.uptime.watching(), self.database.transaction() as connection:
            self._check_room(connection, creator)
            connection.execute(insert(games), {"id": id, "creator": creator, **row})
            rows = [{"token_hash": _hash(token), "game": id, "seat": seat} for seat, token in tokens.items()]
            connection.execute(insert(links), rows)
        return id, tokens

    def place(self, token: str) -> Place:
        with self.database.reading() as connection:
            row = connection.execute(
                select(links.c.game, links.c.seat).where(links.c.token_hash == _hash(token))
            ).first()
        if not row:
            raise Refusal(401, "unknown-link", "this link leads to no game here: check that all of it was copied")
        return self.places.put(token, Place(*row))

    def creator(self, id: str) -> str:
        """Return a name for the address that made a game."""
        with self.database.reading() as connection:
            return str(connection.scalar(select(games.c.creator).where(games.c.id == id)))

    def read_all(self, ids: Sequence[str]) -> list[HostedGame | Exception]:
        with self.database.reading() as connection:
            rows = {row.id: row for row in connection.execute(_READ, {"ids": list(set(ids))})}
        downtime = self.uptime.downtime()
        return [_caught(self._restored, rows[id], downtime) for id in ids]

    def change_all(self, changes: Sequence[tuple[str, Change]]) -> list[HostedGame | Exception]:
        """In one transaction, so that they share one wait for the disk. One that fails costs the others nothing."""
        changed: dict[str, HostedGame] = {}
        written: dict[str, dict[str, Any]] = {}

        def make(id: str, change: Change) -> HostedGame:
            before = changed.get(id) or self._restored(rows[id], downtime)
            if (after := change(before)) is not before:
                written[id] = self._row(id, after, downtime) | {"changed": id}
                changed[id] = after
            return after

        with self.uptime.watching(), self.database.transaction() as connection:
            rows = {row.id: row for row in connection.execute(_HOLD, {"ids": list({id for id, _ in changes})})}
            downtime = self.uptime.downtime()
            results = [_caught(make, id, change) for id, change in changes]
            if written:
                connection.execute(_WRITE, list(written.values()))
        return results

    def due(self) -> list[str]:
        with self.database.reading() as connection:
            due = games.c.due <= time.time() - self.uptime.downtime()
            return list(connection.scalars(select(games.c.id).where(due)))

    def _check_room(self, connection: Connection, creator: str) -> None:
        """Refuse a game on a full server, unless its creator has less than an equal share of the open ones."""
        is_open = games.c.open_until > time.time()
        if (connection.scalar(select(func.count()).where(is_open)) or 0) < self._max_games:
            return
        counts = connection.execute(select(games.c.creator, func.count()).where(is_open).group_by(games.c.creator))
        held = {creator: 0, **dict(counts.tuples().all())}
        if held[creator] >= self._max_games // len(held):
            detail = f"this server holds {self._max_games:,} open games, and this address has its share of them"
            raise Refusal(429, "too-many-games", detail, 60)

    def _restored(self, row: Any, downtime: float) -> HostedGame:
        saved, hosted = self._games.get(row.id) or (None, None)
        if not hosted or saved != row.saved:
            hosted = hosted.caught_up(row.saved) if hosted else HostedGame.restore(row.saved)
            self._games.put(row.id, (row.saved, hosted))
        return hosted.paused(max(0.0, downtime - row.downtime))

    def _row(self, id: str, hosted: HostedGame, downtime: float) -> dict[str, Any]:
        saved, now = self._games.put(id, (hosted.save(), hosted))[0], time.time()
        due = now + _LEFT_TO_MOVE_SECONDS if hosted.bot_to_move else hosted.deadline
        open_for = _OPEN_SECONDS if hosted.moves_made else _UNPLAYED_OPEN_SECONDS
        return {
            "version": hosted.version,
            "saved": saved,
            "due": due and due - downtime,
            "open_until": now + open_for if hosted.turn else 0,
            "downtime": downtime,
        }


def _hash(token: str) -> str:
    """Hash a token, which is 192 random bits and so needs neither salt nor a slow hash."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def _caught(work: Callable[..., HostedGame], *arguments: Any) -> HostedGame | Exception:
    try:
        return work(*arguments)
    except Exception as error:
        return error
