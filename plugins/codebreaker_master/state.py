"""A game in progress, and its secret."""

from typing import TYPE_CHECKING

from codebreaker_master.observation import Observation
from codebreaker_master.rules import Row, pegs_of
from turnloom import engine


class Deal(engine.Deal):
    @property
    def secret(self) -> Row:
        return Row(pegs_of(self.game.position_type(self.words).secret))


class State(engine.State):
    deal: Deal

    if TYPE_CHECKING:

        def observe(self, player: int | None) -> Observation: ...
