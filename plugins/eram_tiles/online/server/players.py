"""Accounts and privacy."""

import secrets
import time
from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, bindparam, delete, exists, func, insert, select, update

from eram_tiles.online.messages import Challenge, Person, Proof, Refusal, Registration, proof_of, token_hash
from eram_tiles.online.server.tables import blocks, locks, players, xp_intents

Player = Row[*tuple[Any, ...]]

MAX_BLOCKS = 1000
_WINS_LISTED = 1000
_BY_TOKEN = select(players).where(players.c.token_hash.in_(bindparam("hashes", expanding=True)))


def unknown_token() -> Refusal:
    return Refusal(401, "unknown-token", "the server knows no account with this token")


def register(connection: Connection, name: str, key: str | None) -> Registration:
    """The token follows from the key, so a client that has missed the reply gets the same account again."""
    token = token_hash(f"token/{key}") if key else secrets.token_urlsafe(32)
    connection.execute(select(locks).where(locks.c.name == "lobby").with_for_update())
    (known,) = find(connection, [token])
    if known:
        connection.execute(update(players).where(players.c.id == known.id).values(name=name))
        return Registration(id=known.id, name=name, token=token)
    made, now = Registration(id=secrets.token_hex(8), name=name, token=token), time.time()
    row = {"id": made.id, "name": name, "token_hash": token_hash(token), "registered_at": now, "reached_at": now}
    connection.execute(insert(players), row)
    return made


def prove(connection: Connection, challenge: Challenge) -> Proof:
    if not (hashed := connection.scalar(select(players.c.token_hash).where(players.c.id == challenge.player))):
        raise _no_such_player()
    return Proof(proof=proof_of(hashed, challenge.nonce))


def _no_such_player() -> Refusal:
    return Refusal(404, "no-such-player", "there is no player with this id")


def find(connection: Connection, tokens: Sequence[str]) -> list[Player | None]:
    hashes = list(map(token_hash, tokens))
    found = {row.token_hash: row for row in connection.execute(_BY_TOKEN, {"hashes": hashes})}
    return list(map(found.get, hashes))


def hide(connection: Connection, player: str, hidden: bool) -> None:
    connection.execute(update(players).where(players.c.id == player).values(hidden=hidden))


def block(connection: Connection, player: str, other: str) -> None:
    if other == player:
        raise Refusal(409, "own-account", "you cannot block yourself")
    if not connection.scalar(select(exists().where(players.c.id == other))):
        raise _no_such_player()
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
