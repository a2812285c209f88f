"""A bot's reply: a move or its notation, perhaps with a note, and perhaps still to be awaited."""

import math
from collections.abc import Awaitable, Mapping
from functools import cache
from threading import Lock, Thread
from typing import Any

from attrs import field, frozen

from turnloom import jsons
from turnloom.errors import IllegalAction, NotationError, Unreadable
from turnloom.protocols import Action, Data, Game

LONGEST_REMARK = 2000  # characters
_ROOM_FOR_NOTES = 160_000  # bytes of a record's meta
_starting = Lock()


def _evaluation(value: Any) -> float | None:
    if value is not None and not math.isfinite(value):
        raise ValueError(f"an evaluation is a finite number, not {value}")
    return None if value is None else float(value)


def _remark(value: object) -> str:
    return "" if value is None else str(value)[:LONGEST_REMARK].encode(errors="replace").decode()


@frozen
class Noted:
    """A move with what the bot thought of it. Return one from `act`, and the note goes into the log.

    >>> Noted("guess 1123", evaluation=0.7, remark="from the book").move
    'guess 1123'
    """

    move: Any
    evaluation: float | None = field(default=None, converter=_evaluation)
    remark: str = field(default="", converter=_remark)


def settled(reply: Any) -> Any:
    """What an `async def` gives in the end. Any other reply is returned as it is."""
    if not hasattr(reply, "__await__"):
        return reply
    from asyncio import run_coroutine_threadsafe  # slow to import

    with _starting:
        loop = _event_loop()
    result, error = run_coroutine_threadsafe(_caught(reply), loop).result()
    if error:
        raise error
    return result


def action_of(game: Game, reply: object) -> Action:
    """Any reply goes through notation, so that what is played is what is logged. Raises Unreadable."""
    answer = reply.move if type(reply) is Noted else reply
    text = game.notate(answer) if hasattr(game, "notate") else str(answer)
    try:
        return game.parse(text)
    except NotationError as error:
        raise Unreadable(
            str(error if isinstance(answer, str) else IllegalAction("not-an-action", text)), text
        ) from None


def notes_as_data(notes: Mapping[int, Noted]) -> list[Data]:
    """For a record's `meta`. Where they would not fit, the remarks are shortened, and then the last notes dropped."""
    kept, length = list(notes.items()), LONGEST_REMARK
    while True:
        full = [{"move": move, "evaluation": note.evaluation, "remark": note.remark[:length]} for move, note in kept]
        data: list[Data] = [{key: value for key, value in each.items() if value not in (None, "")} for each in full]
        if len(jsons.dumps(data)) <= _ROOM_FOR_NOTES:
            return data
        kept, length = kept if length else kept[: len(kept) // 2], length // 2


async def _caught(reply: Awaitable[Any]) -> tuple[Any, BaseException | None]:
    """A SystemExit would stop the loop, and with it every other bot."""
    try:
        return await reply, None
    except BaseException as error:
        return None, error


@cache
def _event_loop() -> Any:
    """One for the process, in a thread of its own, so that a bot's connections last from move to move."""
    from asyncio import new_event_loop

    loop = new_event_loop()
    Thread(target=loop.run_forever, daemon=True).start()
    return loop
