"""Advice for the player to move, in games that can give it."""

from collections.abc import Callable
from typing import Any, Literal

from attrs import frozen

from turnloom.features import Feature
from turnloom.protocols import Action, Data, Game, Observation, State


@frozen
class Advice:
    """`win` comes with the next `move`. `loss` comes with the `undos` that lead back to a win, if any do."""

    verdict: Literal["win", "loss", "unknown"]
    move: Action | None = None
    undos: int | None = None

    def to_data(self) -> Data:
        return {"verdict": self.verdict, "move": None if self.move is None else str(self.move), "undos": self.undos}

    def __str__(self) -> str:
        if self.verdict == "win":
            return "The game is won." if self.move is None else f"Play {self.move}."
        if self.verdict == "unknown":
            return "It is too hard to tell whether this can be won."
        back = f" {self.undos} undo{'s' * (self.undos != 1)} would lead back to one." if self.undos else ""
        return f"There is no win from here.{back}"


HINT = Feature[Callable[[Any], Advice]]("hint", "hints")


def hint(state: State) -> Advice:
    """Advice for the player to move. It draws on the secrets, so show it only once a hint is paid for.

    Raises UsageError if the game offers none.
    """
    return HINT.require(state.game.name)(state)


FORCED = Feature[Callable[[Any], Action | None]]("forced", "forced moves")
"""From an observation to a move that ends the game, when every move would, and no choice is left."""


def forced_move(game: Game, view: Observation) -> Action | None:
    """A front end makes it at once, so that nobody has to play out a certain loss."""
    find = FORCED.find(game.name)
    return find(view) if find and view.turn and view.turn.player == view.player else None
