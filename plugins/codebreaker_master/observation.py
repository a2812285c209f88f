"""What the player sees: the rows played, and their clues."""

from collections.abc import Sequence
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from codebreaker_master.notation import Guess
from codebreaker_master.options import Options
from codebreaker_master.rules import Rows
from turnloom import Outcome, Step, Turn, draw
from turnloom.protocols import Data

if TYPE_CHECKING:
    from codebreaker_master.game import Master
    from codebreaker_master.state import State


class Observation(NamedTuple):
    game: "Master"
    rows: Rows
    turn: Turn | None
    outcome: Outcome | None

    @property
    def player(self) -> int:
        return 0

    @property
    def options(self) -> Options:
        return self.game.options

    @property
    def history(self) -> list[Step]:
        return [Step(0, guess, clue.to_data()) for guess, clue in self.rows]

    @property
    def actions(self) -> Sequence[Guess]:
        return self.game.choices[len(self.rows)] if self.turn else ()

    def sample(self, rng: Random) -> "State":
        return self.game.sample(self, rng)

    def _repr_html_(self) -> str:
        return draw(self.game, self)

    def to_data(self) -> Data:
        return {name: getattr(self, name) for name in ("player", "turn", "outcome", "options", "history")}
