"""Events: what the rules tell the seats of a move. They go into the history, and cost nothing in compiled code."""

from collections.abc import Callable, Iterable
from string import Formatter
from typing import Any, NamedTuple

from turnloom.engine.values import as_data
from turnloom.errors import UsageError, quote
from turnloom.front.words import format_field
from turnloom.portable import portable
from turnloom.protocols import Data

EVERY_SEAT = 2**62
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
    head = f"({', '.join(['self', *names])}, to={EVERY_SEAT})"
    exec(f"def event{head}: pass\ndef arguments{head}: return [{', '.join([*names, 'to'])}]", scope)
    vars(scope["event"]).update(event_text=text, event_names=names, arguments=scope["arguments"])
    return portable(allocates=False)(scope["event"])  # type: ignore[no-any-return]


class Event(NamedTuple):
    """One call of a declared event."""

    seat: int
    """The seat that is told, or EVERY_SEAT."""
    name: str
    values: tuple[Any, ...]

    def to_data_in(self, rules: type) -> Data:
        """Return the event as the history has it: its name, its values, and its text."""
        declared = getattr(rules, self.name)
        data = dict(zip(declared.event_names, map(as_data, self.values), strict=True))
        text = declared.event_text.format_map({key: format_field(key, value) for key, value in data.items()})
        return {"event": self.name, **data, "text": text}


class Told(NamedTuple):
    """The report of a move in a game that has events."""

    report: Any
    events: tuple[Event, ...]


class ToldInPrivate(Told):
    """The report of a move with an event that only one seat is told of."""


def told(report: Any, events: Iterable[Event]) -> Told:
    heard = tuple(events)
    return (ToldInPrivate if any(event.seat != EVERY_SEAT for event in heard) else Told)(report, heard)


def tell(heard: list[Event], players: int, name: str, declared: Any, /, *values: Any, **named: Any) -> None:
    """Stand in for a declared event, and add the call to `heard`."""
    try:
        if len(values) > len(declared.event_names):  # or else one too many would be taken for `to`
            raise TypeError
        *given, seat = declared.arguments(None, *values, **named)
    except TypeError:
        call = f"self.{name}({', '.join(declared.event_names)})"
        raise TypeError(f"call this event as `{call}`, or add `to=seat`") from None
    if seat != EVERY_SEAT and seat not in range(players):
        raise IndexError(f"the event `{name}` is for seat {seat}, which is not in the game")
    heard.append(Event(int(seat), name, _kept(given)))


def _kept(value: Any) -> Any:
    """Return a value as it is now. An array or a pile may change later."""
    return tuple(map(_kept, value)) if isinstance(value, Iterable) and not isinstance(value, str) else value
