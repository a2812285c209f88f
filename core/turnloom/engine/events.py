"""Events: what the rules tell the seats of a move. They go into the history, and cost nothing in compiled code."""

from collections.abc import Callable, Iterable
from inspect import signature
from string import Formatter
from typing import Any, NamedTuple

from turnloom.engine.values import as_data
from turnloom.errors import UsageError, quote
from turnloom.front.words import format_field
from turnloom.portable import portable
from turnloom.protocols import Data

EVERY_SEAT = -1
_RESERVED = ("self", "to", "event", "text")


def event(text: str) -> Callable[..., None]:
    """Declare an event in a position's class, as `rolled = engine.event("rolled a {die}")`.

    The rules then call it as a method, with a value for each name in braces: `self.rolled(die)`. All seats are told,
    unless the call ends with `to=seat`. A value whose name ends in `seat` or `player` is told as "Player 2".
    """
    names = list(dict.fromkeys(name for _, name, _, _ in Formatter().parse(text) if name is not None))
    if not all(name.isidentifier() and name not in _RESERVED for name in names):
        raise UsageError(f"put a name in each pair of braces, other than `to`, `event` and `text`: {quote(text)}")
    scope: dict[str, Any] = {"__name__": __name__}
    exec(f"def event({', '.join(['self', *names])}, to={EVERY_SEAT}): pass", scope)
    scope["event"].event_text = text
    return portable(allocates=False)(scope["event"])  # type: ignore[no-any-return]


class Told(NamedTuple):
    """The report of a move in a game that has events."""

    report: Any
    events: tuple[tuple[int, Data], ...]
    """Each with the seat that is told of it, or EVERY_SEAT."""

    def for_seat(self, seat: int | None) -> Told:
        """Return the report without the events that only other seats were told."""
        heard = [each for each in self.events if each[0] in (EVERY_SEAT, seat)]
        return self if len(heard) == len(self.events) else Told(self.report, tuple(heard))


def listening(events: Iterable[tuple[str, Any]], heard: list[tuple[int, Data]]) -> dict[str, Callable[..., None]]:
    """Return a stand-in for each named event, which adds what it is told to `heard`."""

    def stand_in(name: str, declared: Any) -> Callable[..., None]:
        def tell(*values: Any, **named: Any) -> None:
            given = dict(signature(declared).bind(None, *values, **named).arguments)
            seat = given.pop("to", EVERY_SEAT)
            data = {key: as_data(value) for key, value in given.items() if key != "self"}
            text = declared.event_text.format_map({key: format_field(key, value) for key, value in data.items()})
            heard.append((int(seat), {"event": name, **data, "text": text}))

        return tell

    return {name: stand_in(name, declared) for name, declared in events}
