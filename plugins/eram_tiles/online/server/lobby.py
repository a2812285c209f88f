"""Who meets whom. All of it holds the lobby's lock first, so two who seek at once find each other."""

import secrets
import time

import orjson
from sqlalchemy import ColumnElement, Connection, delete, exists, insert, select

from eram_tiles.levels.recipes import recipe
from eram_tiles.online.messages import MAX_TIMER, NewRoom, Refusal
from eram_tiles.online.server import matches as in_play
from eram_tiles.online.server.matches import Seated
from eram_tiles.online.server.players import may_meet, unknown_token
from eram_tiles.online.server.tables import locks, matches, players, seats
from eram_tiles.online.settings import Settings
from turnloom import choose_seed

CODE_LETTERS = "ACDEFHJKMNPQRTUWXY34679"
"""None looks like another, or like one that is left out."""
CODE_LENGTH = 6
_WAIT = {"race": 30, "room": 900}  # seconds, for a second player
_UNTIMED = 7 * 86_400
"""Seconds, after which a room with no timer is taken to be abandoned."""
_KEPT = 86_400  # seconds after its deadline, for a player who asks how it ended


def enter(connection: Connection, player: str) -> None:
    connection.execute(select(locks).where(locks.c.name == "lobby").with_for_update())
    if not connection.scalar(select(exists().where(players.c.id == player))):
        raise unknown_token()


def current_match(connection: Connection, player: str) -> str | None:
    query = select(matches.c.id).join(seats).where(seats.c.player == player, seats.c.status == "playing")
    found: str | None = connection.scalar(query.where(matches.c.phase != "over", matches.c.deadline > time.time()))
    return found


def seek_race(connection: Connection, settings: Settings, player: str) -> Seated:
    return (
        _resumed(connection, player, "race")
        or _joined(connection, player, matches.c.kind == "race")
        or _opened(connection, settings, player, "race", settings.race_level, MAX_TIMER)
    )


def host_room(connection: Connection, settings: Settings, player: str, room: NewRoom) -> Seated:
    level, timer = room.level or settings.race_level, room.timer or 0
    seated = _resumed(connection, player, "room") or _opened(connection, settings, player, "room", level, timer)
    if (seated.own.number, orjson.loads(seated.own.options)["level"], seated.own.timer) != (0, level, timer):
        raise _already_in("room")
    return seated


def join_room(connection: Connection, player: str, typed: str) -> Seated:
    """A wrong, used, expired or blocked code all get the same answer."""
    code = "".join(c for c in typed.upper() if c.isalnum())
    seated = _resumed(connection, player, "room", code) or _joined(connection, player, matches.c.code == code)
    if not seated:
        raise Refusal(404, "no-such-room", "no room with this code is waiting for you")
    if seated.own.number == 0:
        raise Refusal(409, "own-room", "this is your own room: a guest needs another account, and so another profile")
    return seated


def delete_account(connection: Connection, player: str) -> None:
    enter(connection, player)
    if match := current_match(connection, player):
        in_play.withdraw(connection, match, player)
    connection.execute(delete(players).where(players.c.id == player))


def _resumed(connection: Connection, player: str, kind: str, code: str | None = None) -> Seated | None:
    """A player is in one match at a time, so asking twice is harmless."""
    enter(connection, player)
    if not (match := current_match(connection, player)):
        return None
    seated = in_play.read(connection, match, player)
    if seated.own.kind != kind or code not in (None, seated.own.code):
        raise _already_in(seated.own.kind)
    return seated


def _already_in(kind: str) -> Refusal:
    return Refusal(409, "already-playing", f"you are in another {kind}: finish it, or withdraw")


def _joined(connection: Connection, player: str, wanted: ColumnElement[bool]) -> Seated | None:
    query = (
        select(matches.c.id, seats.c.player)
        .join(seats)
        .where(wanted, matches.c.phase == "waiting", matches.c.deadline > time.time(), may_meet(player, seats.c.player))
        .order_by(matches.c.deadline)
    )
    for match, host in connection.execute(query).all():
        waiting = in_play.hold(connection, match, host).own
        if waiting.phase == "waiting":
            seat = {"match": match, "number": 1, "player": player, "tiles_left": waiting.tiles_left}
            connection.execute(insert(seats), seat)
            in_play.change(connection, match, phase="playing", deadline=time.time() + (waiting.timer or _UNTIMED))
            return in_play.read(connection, match, player)
    return None


def _opened(connection: Connection, settings: Settings, player: str, kind: str, level: int, timer: int) -> Seated:
    match, now = secrets.token_hex(8), time.time()
    connection.execute(delete(matches).where(matches.c.deadline < now - _KEPT))
    tools = {"undos": settings.undos, "hints": settings.hints, "shuffles": settings.shuffles}
    row = {
        "id": match,
        "kind": kind,
        "code": _new_code(connection) if kind == "room" else None,
        "options": orjson.dumps({"level": level, "deal": "seed", **tools}).decode(),
        "seed": choose_seed(None),
        "timer": timer,
        "phase": "waiting",
        "deadline": now + _WAIT[kind],
    }
    connection.execute(insert(matches), row)
    seat = {"match": match, "number": 0, "player": player, "tiles_left": len(recipe(level).shape)}
    connection.execute(insert(seats), seat)
    return in_play.read(connection, match, player)


def _new_code(connection: Connection) -> str:
    while True:
        code = "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))
        if not connection.scalar(select(exists().where(matches.c.code == code))):
            return code
