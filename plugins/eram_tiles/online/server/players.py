"""Accounts, privacy and the top 20."""

import hashlib
import secrets
import time
from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, bindparam, delete, exists, func, insert, select, update

from eram_tiles.online.messages import Person, Ranked, Refusal, Registration
from eram_tiles.online.server.tables import blocks, players, xp_intents

Player = Row[*tuple[Any, ...]]

TOP = 20
MAX_BLOCKS = 1000
_WINS_LISTED = 1000
_BY_TOKEN = select(players).where(players.c.token_hash.in_(bindparam("hashes", expanding=True)))


def unknown_token() -> Refusal:
    return Refusal(401, "unknown-token", "the server knows no account with this token")


def register(connection: Connection, name: str) -> Registration:
    made, now = Registration(id=secrets.token_hex(8), name=name, token=secrets.token_urlsafe(32)), time.time()
    row = {"id": made.id, "name": name, "token_hash": _hash(made.token), "registered_at": now, "reached_at": now}
    connection.execute(insert(players), row)
    return made


def find(connection: Connection, tokens: Sequence[str]) -> list[Player | None]:
    hashes = list(map(_hash, tokens))
    found = {row.token_hash: row for row in connection.execute(_BY_TOKEN, {"hashes": hashes})}
    return list(map(found.get, hashes))


def _hash(token: str) -> str:
    """A token is 256 random bits, so it needs neither salt nor a slow hash."""
    return hashlib.sha256(token.encode()).hexdigest()


def hide(connection: Connection, player: str, hidden: bool) -> None:
    connection.execute(update(players).where(players.c.id == player).values(hidden=hidden))


def block(connection: Connection, player: str, other: str) -> None:
    if other == player:
        raise Refusal(409, "own-account", "you cannot block yourself")
    if not connection.scalar(select(exists().where(players.c.id == other))):
        raise Refusal(404, "no-such-player", "there is no player with this id")
    unblock(connection, player, other)
    if connection.execute(select(func.count()).where(blocks.c.player == player)).scalar_one() >= MAX_BLOCKS:
        raise Refusal(409, "too-many-blocks", f"an account can block at most {MAX_BLOCKS:,} players")
    connection.execute(insert(blocks), {"player": player, "blocked": other})


def unblock(connection: Connection, player: str, other: str) -> None:
    connection.execute(delete(blocks).where(blocks.c.player == player, blocks.c.blocked == other))


def blocked_by(connection: Connection, player: str) -> list[Person]:
    query = select(players.c.id, players.c.name).join(blocks, blocks.c.blocked == players.c.id)
    return [Person(**row) for row in connection.execute(query.where(blocks.c.player == player)).mappings()]


def may_meet(player: str, other: ColumnElement[str]) -> ColumnElement[bool]:
    """A block works both ways."""
    return ~exists().where(blocks.c.player == player, blocks.c.blocked == other) & ~exists().where(
        blocks.c.player == other, blocks.c.blocked == player
    )


def wins(connection: Connection, player: str) -> list[str]:
    query = select(xp_intents.c.source).where(xp_intents.c.player == player).order_by(xp_intents.c.earned_at.desc())
    return list(connection.scalars(query.limit(_WINS_LISTED)))[::-1]


def top(connection: Connection, viewer: str) -> list[Ranked]:
    """On one level, whoever reached it first stands higher."""
    query = (
        select(players.c.id, players.c.name, players.c.level)
        .where(players.c.level > 0, ~players.c.hidden, may_meet(viewer, players.c.id))
        .order_by(players.c.level.desc(), players.c.reached_at)
        .limit(TOP)
    )
    return [Ranked(rank=rank, **row) for rank, row in enumerate(connection.execute(query).mappings(), 1)]
