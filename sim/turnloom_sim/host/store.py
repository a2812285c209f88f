"""Hosted games in the database, which alone says how each one stands."""

import hashlib
import secrets
import time
from collections.abc import Callable, Sequence
from threading import Lock
from typing import Any, Generic, NamedTuple, TypeVar

from sqlalchemy import bindparam, func, insert, select, update

from turnloom import HostedGame
from turnloom.front.hosting import HUMAN
from turnloom_sim.host.tables import Database, games, links
from turnloom_sim.serving.refusals import Refusal

T = TypeVar("T")
Change = Callable[[HostedGame], HostedGame]

_OPEN_SECONDS = 86_400
_LEFT_TO_MOVE_SECONDS = 2
"""After which any worker may take up a bot's move. Two that both do choose alike, and it is made once."""
_READ = select(games.c.id, games.c.saved).where(games.c.id.in_(bindparam("ids", expanding=True)))
_HOLD = _READ.order_by(games.c.id).with_for_update()
_WRITE = update(games).where(games.c.id == bindparam("changed"))


class Place(NamedTuple):
    """Where a link leads. A spectator has no seat."""

    game: str
    seat: int | None


class Recent(Generic[T]):
    """A cache that forgets its oldest entries."""

    def __init__(self, most: int) -> None:
        self._most, self._lock, self._values = most, Lock(), dict[str, T]()
        self.get = self._values.get

    def put(self, key: str, value: T) -> T:
        with self._lock:
            self._values.pop(key, None)
            self._values[key] = value
            if len(self._values) > self._most:
                del self._values[next(iter(self._values))]
        return value


class Store:
    def __init__(self, database: Database, max_games: int) -> None:
        self.database, self._max_games = database, max_games
        self.places = Recent[Place](50_000)
        """By token. A link never changes."""
        self._games = Recent[tuple[str, HostedGame]](5000)

    def create(self, hosted: HostedGame) -> tuple[str, dict[int | None, str]]:
        """Its id, and a token for each person's seat and for spectators."""
        id, people = secrets.token_hex(8), [seat for seat, name in enumerate(hosted.seats) if name == HUMAN]
        tokens = {seat: secrets.token_urlsafe(24) for seat in (*people, None)}
        row = self._row(id, hosted)
        with self.database.transaction() as connection:
            still_open = connection.scalar(select(func.count()).where(games.c.open_until > time.time()))
            if (still_open or 0) >= self._max_games:
                raise Refusal(429, "too-many-games", f"this server holds {self._max_games:,} open games at most", 60)
            connection.execute(insert(games), {"id": id, **row})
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

    def read_all(self, ids: Sequence[str]) -> list[HostedGame | Exception]:
        with self.database.reading() as connection:
            saved = {row.id: row.saved for row in connection.execute(_READ, {"ids": list(set(ids))})}
        return [_caught(self._restored, id, saved[id]) for id in ids]

    def change_all(self, changes: Sequence[tuple[str, Change]]) -> list[HostedGame | Exception]:
        """In one transaction, so that they share one wait for the disk. One that fails costs the others nothing."""
        written: dict[str, dict[str, Any]] = {}

        def make(id: str, change: Change) -> HostedGame:
            before = self._restored(id, saved[id])
            if (after := change(before)) is not before:
                written[id] = self._row(id, after) | {"changed": id}
                saved[id] = written[id]["saved"]
            return after

        with self.database.transaction() as connection:
            saved = {row.id: row.saved for row in connection.execute(_HOLD, {"ids": list({id for id, _ in changes})})}
            results = [_caught(make, id, change) for id, change in changes]
            if written:
                connection.execute(_WRITE, list(written.values()))
        return results

    def due(self) -> list[str]:
        with self.database.reading() as connection:
            return list(connection.scalars(select(games.c.id).where(games.c.due <= time.time())))

    def _restored(self, id: str, saved: str) -> HostedGame:
        known = self._games.get(id)
        return known[1] if known and known[0] == saved else self._games.put(id, (saved, HostedGame.restore(saved)))[1]

    def _row(self, id: str, hosted: HostedGame) -> dict[str, Any]:
        saved, now = self._games.put(id, (hosted.save(), hosted))[0], time.time()
        due = now + _LEFT_TO_MOVE_SECONDS if hosted.bot_to_move else hosted.deadline
        return {
            "version": hosted.version,
            "saved": saved,
            "due": due,
            "open_until": (hosted.turn and now + _OPEN_SECONDS) or 0,
        }


def _hash(token: str) -> str:
    """A token is 192 random bits, so it needs neither salt nor a slow hash."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def _caught(work: Callable[..., HostedGame], *arguments: Any) -> HostedGame | Exception:
    try:
        return work(*arguments)
    except Exception as error:
        return error
