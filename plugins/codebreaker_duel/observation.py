"""What one player sees: everything, but for the code that they are breaking."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from codebreaker_duel.notation import Code, codes
from codebreaker_duel.rules import SIZE
from codebreaker_master import Guess, Row
from codebreaker_master.notation import guesses
from codebreaker_master.observation import possible_secrets
from codebreaker_master.rules import Rows
from turnloom import engine
from turnloom.protocols import Data


class Round(NamedTuple):
    """A finished round. `points` are the breaker's."""

    maker: int
    code: Code
    rows: Rows
    points: int


class Rounds:
    """What a state and an observation both read from their past."""

    past: tuple[engine.Entry, ...]

    @property
    def maker(self) -> int:
        """Of the round under way."""
        return int(self.position.maker)  # type: ignore[attr-defined]

    @property
    def holes(self) -> tuple[int, ...]:
        """Where each seat stands on the track."""
        return tuple(self.position.holes)  # type: ignore[attr-defined]

    @property
    def code(self) -> Code | None:
        """None until it is set; then all holes to the breaker."""
        position = self.position  # type: ignore[attr-defined]
        return self.past[-1 - position.used].action if position.mover == 1 - position.maker else None

    @engine.cached
    def rows(self) -> Rows:
        return _rows(self.past[len(self.past) - self.position.used :])  # type: ignore[attr-defined]

    @engine.cached
    def rounds(self) -> tuple[Round, ...]:
        rounds, start = [], 0
        for end, entry in enumerate(self.past, 1):
            if entry.report and entry.report[1] is not None:
                maker, code, *_ = self.past[start]
                rounds.append(Round(maker, code, _rows(self.past[start + 1 : end]), entry.report[1]))
                start = end
        return tuple(rounds)


class Observation(Rounds, engine.Observation):
    def secrets(self) -> Sequence[Guess]:
        """The codes that this round's clues leave possible, each as the guess of it. It needs Numba."""
        return possible_secrets(SIZE, self.rows)

    def legal_actions(self) -> Sequence[Row]:
        if self.position.mover != self.player:
            return ()
        return codes() if self.player == self.maker else guesses(SIZE, False)

    if TYPE_CHECKING:

        @property
        def actions(self) -> Sequence[Row]: ...

    def to_data(self) -> Data:
        names = ("player", "turn", "outcome", "options", "maker", "code", "holes", "history")
        return {name: getattr(self, name) for name in names}


def _rows(entries: Sequence[engine.Entry]) -> Rows:
    return tuple([(guess, clue) for _, guess, (clue, _), _ in entries])
