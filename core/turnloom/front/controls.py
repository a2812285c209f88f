"""Controls turn taps into actions and cues. They hold no UI, and nothing beyond one player's observation."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from turnloom.errors import NotationError, UsageError, quote
from turnloom.features import Feature
from turnloom.front.words import Words
from turnloom.protocols import Action, Game, Observation


class Cue(NamedTuple):
    """Something to show, sound or ignore. The game never waits for it."""

    name: str
    """`shake`, `refused`, `flip`, `enter` or `break`; or a name of the game's own."""
    part: str = ""
    """Where on the board, named as a tap is."""
    text: str = ""
    to: str = ""
    """The part that it moves to."""


class Reaction(NamedTuple):
    """What a tap leads to."""

    action: Action | None = None
    """A legal move, which the front end applies."""
    cues: Sequence[Cue] = ()


class Controls(Protocol):
    """The `controls` feature: one seat's state of selection, for one deal.

    They may have `marks` too: the player's notes as JSON data, which a front end saves, and sets again on resuming.
    """

    def __init__(self, observation: Any) -> None: ...

    def tap(self, part: str) -> Reaction:
        """Raises UsageError if the board has no such part."""

    def show(self, observation: Any) -> Sequence[Cue]:
        """Follow the game. Call it after every move, whoever made it."""

    def suggest(self, action: Any) -> None:
        """Point at a move, as a hint does, without playing it."""


CONTROLS = Feature[type[Controls]]("controls", "controls")


def controls(game: Game, observation: Observation) -> Any:
    """The game's own controls; or, if it has none, ones whose only tap is `move NOTATION`.

    They follow the `Controls` protocol. For a game's own attributes with their types, make its class directly.

    >>> game = turnloom.load("eram")
    >>> controls(game, game.start().observe(0)).tap("tile 13").action
    <Move flip 13>
    """
    own = CONTROLS.find(game.name)
    return own(observation) if own else _PlainControls(observation, game)


def refused(part: str, why: str) -> Reaction:
    """`why` is a sentence, or one of the rules' reasons."""
    return Reaction(cues=[Cue("refused", part, why if " " in why else Words(None).refusal(why))])


def no_such_part(part: str) -> UsageError:
    return UsageError(f"the board has no part {quote(part)}")


def read_tap(part: str) -> tuple[int | str, ...]:
    """Its words and numbers, for a `match` statement."""
    return tuple([int(word) if word.isdecimal() and len(word) < 9 else word for word in part.split()])


class _PlainControls:
    def __init__(self, observation: Observation, game: Game) -> None:
        self._view, self._game = observation, game

    def tap(self, part: str) -> Reaction:
        verb, _, text = part.partition(" ")
        if verb != "move":
            raise no_such_part(part)
        try:
            action = self._game.parse(text)
        except NotationError as error:
            return refused(verb, f"Not played: {error}.")
        return Reaction(action) if action in self._view.actions else refused(verb, f"{action} is not allowed now.")

    def show(self, observation: Observation) -> Sequence[Cue]:
        self._view = observation
        return ()

    def suggest(self, action: Action) -> None:
        pass
