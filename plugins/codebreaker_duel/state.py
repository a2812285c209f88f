"""A duel in progress."""

from typing import TYPE_CHECKING, NamedTuple

from codebreaker_duel.notation import UNSEEN, Code, code_refusal
from codebreaker_duel.observation import Observation, Round
from codebreaker_duel.rules import ROWS, SIZE, TRACK, points_for
from codebreaker_master import Guess, Row, score
from codebreaker_master.rules import Rows
from turnloom import IllegalAction, Outcome, Step, Turn, UsageError, checksum, draw
from turnloom.protocols import Data

if TYPE_CHECKING:
    from codebreaker_duel.game import Duel


class Deal(NamedTuple):
    seed: int
    pinned: bool
    first_maker: int

    @property
    def setup(self) -> Data:
        return {"first_maker": self.first_maker}

    @property
    def digest(self) -> str:
        return checksum(self.setup)


class State(NamedTuple):
    game: "Duel"
    deal: Deal
    rounds: tuple[Round, ...]
    code: Code | None
    rows: Rows
    holes: tuple[int, int]
    turn: Turn | None
    outcome: Outcome | None

    @property
    def maker(self) -> int:
        return (self.deal.first_maker + len(self.rounds)) % 2

    @property
    def history(self) -> list[Step]:
        return self.observe(self.maker).history

    def _repr_html_(self) -> str:
        return draw(self.game, self.observe(0), self)

    def observe(self, player: int) -> Observation:
        if player not in (0, 1):
            raise UsageError(f"the duel has players 0 and 1, not {player!r}")
        player = int(player)
        game, _, rounds, code, rows, holes, turn, outcome = self
        maker = self.maker
        seen = code if player == maker else code and UNSEEN
        return Observation(game, player, maker, rounds, seen, rows, holes, turn, outcome)

    def apply(self, action: Row) -> "State":
        game, deal, rounds, code, rows, holes, turn, _ = self
        if not turn:
            raise IllegalAction("game-over", action)
        if reason := self._refusal(action):
            raise IllegalAction(reason, action)
        if not code:
            assert isinstance(action, Code)
            return State(game, deal, rounds, action, (), holes, Turn(1 - turn.player, turn.number + 1), None)
        # The breaker moves next even when the round ends, as the new maker.
        breaker, turn = turn.player, Turn(turn.player, turn.number + 1)
        clue = score(action, code)
        rows += ((action, clue),)
        if clue.black < SIZE.pegs and len(rows) < ROWS:
            return State(game, deal, rounds, code, rows, holes, turn, None)
        points = points_for(len(rows)) if clue.black == SIZE.pegs else 0
        rounds += (Round(1 - breaker, code, rows, points),)
        hole = min(TRACK, holes[breaker] + points)
        holes = (holes[0], hole) if breaker else (hole, holes[1])
        outcome = None
        if hole == TRACK:
            outcome = Outcome((breaker,), holes, (float(not breaker), float(breaker)), "track-end")
        elif len(rounds) == game.options.max_rounds:
            outcome = Outcome((), holes, (0.5, 0.5), "round-limit")
        return State(game, deal, rounds, None, (), holes, None if outcome else turn, outcome)

    def _refusal(self, action: object) -> str | None:
        if type(action) is Code:
            return "wrong-phase" if self.code else code_refusal(action)
        if type(action) is Guess:
            return SIZE.refusal(action, holes=False) if self.code else "wrong-phase"
        return "not-an-action"
