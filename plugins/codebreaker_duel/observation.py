"""What one player sees: everything, but for the code that they are breaking."""

from collections.abc import Sequence
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from codebreaker_duel.notation import Code, codes
from codebreaker_duel.options import Options
from codebreaker_duel.rules import SIZE
from codebreaker_master import Row
from codebreaker_master.notation import guesses
from codebreaker_master.rules import Rows
from turnloom import Outcome, Step, Turn, draw
from turnloom.protocols import Data

if TYPE_CHECKING:
    from codebreaker_duel.game import Duel
    from codebreaker_duel.state import State


class Round(NamedTuple):
    """A finished round. `points` are the breaker's."""

    maker: int
    code: Code
    rows: Rows
    points: int


class Observation(NamedTuple):
    game: "Duel"
    player: int
    maker: int
    """Of the round under way."""
    rounds: tuple[Round, ...]
    code: Code | None
    """None until it is set; then all holes to the breaker."""
    rows: Rows
    holes: tuple[int, int]
    """Where each seat stands on the track."""
    turn: Turn | None
    outcome: Outcome | None

    @property
    def options(self) -> Options:
        return self.game.options

    @property
    def actions(self) -> Sequence[Row]:
        if not self.turn or self.turn.player != self.player:
            return ()
        return guesses(SIZE, False) if self.code else codes()

    @property
    def history(self) -> list[Step]:
        steps = []
        under_way = [(self.maker, self.code, self.rows, None)] if self.code else []
        for maker, code, rows, points in (*self.rounds, *under_way):
            steps.append(Step(maker, code, {}))
            steps += [Step(1 - maker, guess, clue.to_data()) for guess, clue in rows]
            if points is not None:
                steps[-1] = Step(1 - maker, rows[-1][0], rows[-1][1].to_data() | {"points": points})
        return steps

    def sample(self, rng: Random) -> "State":
        return self.game.sample(self, rng)

    def _repr_html_(self) -> str:
        return draw(self.game, self)

    def to_data(self) -> Data:
        names = ("player", "turn", "outcome", "options", "maker", "code", "holes", "history")
        return {name: getattr(self, name) for name in names}
