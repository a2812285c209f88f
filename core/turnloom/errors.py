"""The errors that users are meant to see. Each message is one sentence that names the cause."""

import reprlib
from collections.abc import Iterable

JOINERS = "\N{ZERO WIDTH JOINER}\N{ZERO WIDTH NON-JOINER}\N{MONGOLIAN VOWEL SEPARATOR}"
"""Invisible, but part of the spelling in Persian, Mongolian, Indic scripts and emoji."""


class TurnloomError(Exception):
    """The base of every error below."""


class UsageError(TurnloomError, ValueError):
    """A name, value or file cannot be used."""


class OptionError(UsageError):
    """A game has no such option, or the option no such value."""


class SetupError(UsageError):
    """A pinned deal is malformed or impossible."""


class MissingLibrary(UsageError, ImportError):
    """The work needs a library that is not installed, or that does not load."""


class NotPortable(UsageError):
    """Numba cannot compile a function. The message gives its file and line, and what to write instead."""


class RulesError(UsageError):
    """A game's own code failed, or gave no true result. It stops a run, and no bot forfeits for it."""


class InternalError(TurnloomError):
    """Turnloom's own code failed. It is raised, and never recorded as a bot's forfeit."""


class NotationError(TurnloomError, ValueError):
    """The text is not a move of this game, in any position."""


class IllegalAction(TurnloomError, ValueError):
    """The rules refuse this move here. `reason` is their word for why."""

    def __init__(self, reason: str, action: object) -> None:
        super().__init__(reason, action)
        self.reason = reason
        self.action = action

    def __str__(self) -> str:
        return f"{quote(str(self.action))} is refused: {self.reason}"


class RecordError(TurnloomError, ValueError):
    """A record is malformed or untrue. `move` counts from 1, and is None when no move is to blame."""

    def __init__(self, reason: str, detail: str, move: int | None = None) -> None:
        super().__init__(reason, detail, move)
        self.reason = reason
        self.detail = detail
        self.move = move

    def __str__(self) -> str:
        return self.detail if self.move is None else f"move {self.move}: {self.detail}"


class BotFault(TurnloomError):
    """Raised from `act` by whatever stands between a bot and the game. The message is the forfeit's cause."""

    def __init__(self, cause: str, trace: str = "") -> None:
        super().__init__(cause, trace)
        self.cause, self.trace = one_line(cause), trace

    def __str__(self) -> str:
        return self.cause


class Unreadable(BotFault):
    """A bot's answer is not in the game's notation."""

    def __init__(self, why: str, answer: str) -> None:
        super().__init__(f"illegal-move: {why}")
        self.args, self.why, self.answer = (why, answer), why, answer


class Outage(TurnloomError):
    """Raise it from a bot when a service that it needs is down. The run stops, and the bot forfeits nothing."""


def quote(value: object) -> str:
    """A user's value, made short and printable for a message."""
    text = repr(value) if isinstance(value, str) else reprlib.repr(value)  # `repr` would overflow on deep nesting
    return text if len(text) <= 60 else f"{text[:57]}..."


def printable(text: str) -> str:
    """The text with its control characters spelt out, so that it cannot drive a terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in JOINERS else repr(c)[1:-1] for c in text)


def unknown(kind: str, name: object, known: Iterable[str]) -> str:
    """The sentence for a wrong name, with the right ones."""
    choices = ", ".join(known)
    return f"unknown {kind} {quote(name)} ({f'choose from {choices}' if choices else 'there are none'})"


def describe(error: BaseException) -> str:
    """An exception from someone else's code, on one line."""
    return f"{type(error).__name__}: {one_line(error)}".strip()


def one_line(value: object) -> str:
    """The `str` of someone else's value, short and valid Unicode, even if making it fails."""
    try:
        return " ".join(str(value).split())[:300].encode(errors="replace").decode()
    except Exception:
        return f"<unprintable {type(value).__name__}>"
