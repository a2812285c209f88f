"""The errors that users are meant to see. Each message is one sentence that names the cause."""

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


def quote(value: object) -> str:
    """A user's value, made short and printable for a message."""
    text = repr(value)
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
    text = " ".join(f"{type(error).__name__}: {error}".split())[:300]
    return text.encode(errors="replace").decode()
