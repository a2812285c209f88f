"""A race or room in play. Every change holds the match's row lock, so the first to clear is the only winner."""

import time
from functools import lru_cache
from typing import Any, NamedTuple

import orjson
from sqlalchemy import Connection, Row, bindparam, insert, select, update

import turnloom
from eram_tiles.game import Eram
from eram_tiles.notation import HINT, parse
from eram_tiles.online import messages
from eram_tiles.online.boards import write_board
from eram_tiles.online.messages import BoardMessage, NewMove, Refusal, Rival
from eram_tiles.online.server.tables import matches, players, seats, xp_intents
from eram_tiles.options import Options
from eram_tiles.state import State
from turnloom import IllegalAction, NotationError

_LOCK = select(matches.c.id).where(matches.c.id == bindparam("id")).with_for_update()
_READ = (
    select(matches, *seats.c["number", "player", "status", "moves", "tiles_left"], players.c.name)
    .select_from(matches.join(seats).outerjoin(players))
    .where(matches.c.id == bindparam("id"))
)
_CHANGE = update(matches).where(matches.c.id == bindparam("changed")).values(version=matches.c.version + 1)
_CHANGE_SEAT = update(seats).where(seats.c.match == bindparam("changed"), seats.c.number == bindparam("seat"))


class Seated(NamedTuple):
    """A match from one side. Each row is a seat together with its match."""

    own: Row[*tuple[Any, ...]]
    rival: Row[*tuple[Any, ...]] | None

    @property
    def seconds_left(self) -> float:
        return 0 if self.own.phase == "over" else max(0.0, float(self.own.deadline) - time.time())

    @property
    def is_overdue(self) -> bool:
        return self.own.phase != "over" and not self.seconds_left


def read(connection: Connection, match: str, player: str) -> Seated:
    rows = connection.execute(_READ, {"id": match}).all()
    for row in rows:
        if row.player == player:
            return Seated(row, next((other for other in rows if other is not row), None))
    raise Refusal(404, "no-such-match", "you are in no race or room with this id")


def hold(connection: Connection, match: str, player: str) -> Seated:
    """Lock the match, and end it if its time has run out."""
    connection.execute(_LOCK, {"id": match})
    seated = read(connection, match, player)
    if not seated.is_overdue:
        return seated
    change(connection, match, phase="over", reason="time-out" if seated.rival else "no-opponent")
    return read(connection, match, player)


def change(connection: Connection, match: str, **values: object) -> None:
    connection.execute(_CHANGE, {"changed": match, **values})


def move(connection: Connection, match: str, player: str, new: NewMove) -> Seated:
    seated = hold(connection, match, player)
    own, made = seated.own, _moves(seated.own.moves)
    try:
        action = parse(new.move)
        if made[new.number : new.number + 1] == (str(action),):
            return seated
        if own.phase != "playing" or own.status != "playing":
            raise Refusal(409, "not-playing", "the match has not begun, or is over for you")
        if new.number != len(made):
            raise Refusal(409, "wrong-number", f"your next move is number {len(made)}")
        made += (str(action),)
        state = _position(own.options, own.seed, made)
    except (NotationError, IllegalAction) as error:
        raise Refusal(422, getattr(error, "reason", "bad-notation"), str(error)) from None
    status = "playing" if state.turn else "lost" if state.view.left else "cleared"
    return _settle(connection, seated, status, moves=",".join(made), tiles_left=state.view.left)


def withdraw(connection: Connection, match: str, player: str) -> Seated:
    seated = hold(connection, match, player)
    is_in = seated.own.phase != "over" and seated.own.status == "playing"
    return _settle(connection, seated, "withdrawn") if is_in else seated


def _settle(connection: Connection, seated: Seated, status: str, **values: object) -> Seated:
    """Write the seat, and whatever follows for the match."""
    own, rival = seated
    connection.execute(_CHANGE_SEAT, {"changed": own.id, "seat": own.number, "status": status, **values})
    if status == "cleared":
        change(connection, own.id, phase="over", reason="cleared", winner=own.number)
        intent = {"player": own.player, "source": messages.xp_source(own.kind, own.id), "earned_at": time.time()}
        connection.execute(insert(xp_intents), intent)
    elif status == "playing" or (rival and rival.status == "playing"):
        change(connection, own.id)
    else:
        change(connection, own.id, phase="over", reason="both-out" if rival else "cancelled")
    return read(connection, own.id, own.player)


def tell(seated: Seated) -> messages.Match:
    """What this player may know. A hint may take a search, so call it outside the transaction."""
    own, rival = seated
    return messages.Match(
        id=own.id,
        kind=own.kind,
        version=own.version,
        phase=own.phase,
        code=own.code if own.phase == "waiting" else None,
        seconds_left=round(seated.seconds_left, 3),
        timed=own.timer > 0,
        status=own.status,
        rival=Rival(id=rival.player, name=rival.name, status=rival.status, left=rival.tiles_left) if rival else None,
        winner=None if own.winner is None else "you" if own.winner == own.number else "rival",
        reason=own.reason,
        board=_board(own.options, own.seed, _moves(own.moves)) if rival else None,
    )


def _moves(text: str) -> tuple[str, ...]:
    return tuple(text.split(",")) if text else ()


@lru_cache(maxsize=256)
def _board(options: str, seed: int, moves: tuple[str, ...]) -> BoardMessage:
    state = _position(options, seed, moves)
    return write_board(state.view, turnloom.hint(state) if moves[-1:] == (str(HINT),) else None)


@lru_cache(maxsize=4096)
def _position(options: str, seed: int, moves: tuple[str, ...]) -> State:
    """Usually one move on from a cached position. The database alone says which moves were made."""
    if moves:
        return _position(options, seed, moves[:-1]).apply(parse(moves[-1]))
    return Eram(Options(**orjson.loads(options))).start(seed)
