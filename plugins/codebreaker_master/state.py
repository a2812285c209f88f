"""A game in progress: the player's view, and the secret. Both are tuples, which are the quickest to make."""

from typing import TYPE_CHECKING, NamedTuple

from codebreaker_master.notation import Guess
from codebreaker_master.observation import Observation
from codebreaker_master.options import MAX_ROWS
from codebreaker_master.rules import Row, score
from turnloom import IllegalAction, Outcome, Step, Turn, UsageError, checksum, draw
from turnloom.protocols import Data

if TYPE_CHECKING:
    from codebreaker_master.game import Master

_TURNS = [Turn(0, number) for number in range(MAX_ROWS)]
_make = tuple.__new__  # skips the named tuple's own constructor, which is written in Python


class Deal(NamedTuple):
    seed: int
    pinned: bool
    secret: Row

    @property
    def setup(self) -> Data:
        return {"secret": self.secret.text}

    @property
    def digest(self) -> str:
        return checksum(self.setup)


class State(NamedTuple):
    view: Observation
    deal: Deal
    turn: Turn | None
    outcome: Outcome | None
    """These two are the view's. Every step asks for them, and a field is quicker than a property."""

    @property
    def game(self) -> "Master":
        return self.view.game

    @property
    def history(self) -> list[Step]:
        return self.view.history

    def _repr_html_(self) -> str:
        return draw(self.game, self.observe(0), self)

    def observe(self, player: int) -> Observation:
        if player != 0:
            raise UsageError(f"master has one player, number 0, not {player!r}")
        return self.view

    def apply(self, action: Guess) -> "State":
        (game, rows, _, _), deal, turn, _ = self
        if not turn:
            raise IllegalAction("game-over", action)
        if type(action) is not Guess:
            raise IllegalAction("not-an-action", action)
        used = len(rows) + 1
        if reason := game.size.refusal(action, holes=True):
            raise IllegalAction(reason, action)
        if not action.highest or (used == game.rows and not action.lowest):
            raise IllegalAction("last-row-incomplete" if action.highest else "empty-row", action)
        clue = score(action, deal.secret)
        outcome = game.outcome_after(used, clue)
        turn = None if outcome else _TURNS[used]
        rows += ((action, clue),)
        return _make(State, (_make(Observation, (game, rows, turn, outcome)), deal, turn, outcome))


def first_state(game: "Master", deal: Deal) -> State:
    return _make(State, (_make(Observation, (game, (), _TURNS[0], None)), deal, _TURNS[0], None))
