"""A duel in progress."""

from typing import TYPE_CHECKING

from codebreaker_duel.observation import Observation, Rounds
from turnloom import engine


class State(Rounds, engine.State):
    """It has an observation's attributes, and the true `code`."""

    if TYPE_CHECKING:

        def observe(self, player: int | None) -> Observation: ...
