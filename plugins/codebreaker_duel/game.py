"""The duel as a `turnloom.Game`: its notation and its deals."""

from array import array
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from attrs import frozen

from codebreaker_duel import notation
from codebreaker_duel.notation import UNSEEN, Code
from codebreaker_duel.observation import Observation
from codebreaker_duel.options import Options
from codebreaker_duel.position import Imagined, Track
from codebreaker_duel.rules import CODE, PEGS, ROWS, SIZE
from codebreaker_duel.state import State
from codebreaker_master import Clue, Guess
from codebreaker_master.observation import deduced
from codebreaker_master.rules import CLUES
from turnloom import SetupError, UsageError, engine, from_data
from turnloom.protocols import Data
from turnloom.rng import MAX_SEED


@frozen
class _Setup:
    first_maker: Literal[0, 1]


class Duel(engine.Game):
    name: ClassVar[str] = "duel"
    title: ClassVar[str] = "The CodeBreaker duel: make and break codes in turn, and be first to hole 30"
    players = 2
    options_type: ClassVar[Any] = Options
    position_type = Track
    state_type = State
    observation_type = Observation
    endings = ("track-end", "round-limit")
    move_limit = 2 * CODE
    action = staticmethod(notation.row_of)
    parse = staticmethod(notation.parse)
    size = SIZE
    rows = ROWS

    options: Options

    if TYPE_CHECKING:

        def start(self, seed: int | None = None, setup: Data | None = None) -> State: ...

    def number_of(self, action: Any) -> int | None:
        if type(action) not in (Code, Guess) or len(action.pegs) != PEGS:
            return None
        return int(action.number) + CODE * (type(action) is Code)

    def refusal(self, position: Track, action: Any) -> str:
        if type(action) not in (Code, Guess):
            return "not-an-action"
        if (type(action) is Code) != (position.mover == position.maker):
            return "wrong-phase"
        return SIZE.refusal(action, holes=False) or "repeated-colour"

    def sealed_action(self, action: Code) -> Code:
        return UNSEEN

    def report(self, position: Track, move: int) -> tuple[Clue, int | None] | None:
        """A guess's clue, and the points if it ends the round."""
        return None if move >= CODE else (CLUES[position.clue], None if position.used else position.points)

    def result(self, entry: engine.Entry) -> Data:
        if not entry.report:
            return {}
        clue, points = entry.report
        return dict(clue.to_data()) | ({} if points is None else {"points": points})

    def setup_of(self, position: Track) -> Data:
        return {"first_maker": position.maker}

    def pin(self, position: Track, setup: Data) -> None:
        try:
            position.mover = position.maker = from_data(setup, _Setup).first_maker
        except UsageError as error:
            raise SetupError(f"impossible setup: {error}") from None

    def sample(self, observation: Observation, rng: Random) -> State:
        past, secret, code = list(observation.past), [0, 0], observation.code
        if code == UNSEEN:
            code, place = Code(rng.choice(observation.secrets()).pegs), -1 - len(observation.rows)
            past[place] = past[place]._replace(action=code)
        secret[observation.maker] = code.number if code else 0
        deal = self.deal(
            rng.randint(0, MAX_SEED), {"first_maker": (observation.maker + observation.position.round) % 2}
        )
        return State(
            self, deal, Track.changed(observation.words, secret=secret, rng=Track(deal.words).rng), tuple(past)
        )

    def for_search(self, observation: Observation, rng: Random) -> Track:
        position, pool = Imagined.blank(2), deduced(SIZE, observation.rows).pool(rng) if observation.code else []
        position.copy_from(observation.position)
        position.pool[: len(pool)], position.possible = array("q", pool), len(pool)
        return position
