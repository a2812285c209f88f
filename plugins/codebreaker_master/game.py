"""Codebreaker Master as a `turnloom.Game`: its notation and its deals."""

from collections.abc import Hashable, Sequence
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar

from attrs import frozen

from codebreaker_master import notation
from codebreaker_master.notation import Guess
from codebreaker_master.observation import Observation, deduced
from codebreaker_master.options import Options
from codebreaker_master.position import Board, Imagined
from codebreaker_master.rules import CLUES, DIGITS, Clue, Row, Size, row_text
from codebreaker_master.state import Deal, State
from turnloom import NotationError, SetupError, UsageError, engine, from_data
from turnloom.errors import quote
from turnloom.protocols import Data
from turnloom.rng import MAX_SEED


@frozen
class _Setup:
    secret: str


class Master(engine.Game):
    name: ClassVar[str] = "master"
    title: ClassVar[str] = "Codebreaker Master: find the secret row of pegs from black and white clues"
    players = 1
    options_type: ClassVar[Any] = Options
    position_type = Board
    deal_type = Deal
    state_type = State
    observation_type = Observation
    endings = ("solved", "out-of-rows")
    parse = staticmethod(notation.parse)

    options: Options

    if TYPE_CHECKING:

        def start(self, seed: int | None = None, setup: Data | None = None) -> State: ...

    @engine.cached
    def size(self) -> Size:
        return self.options.size

    @property
    def rows(self) -> int:
        return self.options.rows

    @property
    def move_limit(self) -> int:
        return 1 << 4 * self.options.pegs

    @property
    def numbering(self) -> Hashable:
        return Master, self.options.pegs

    def action(self, move: int) -> Guess:
        return notation.guess_of(move, self.options.pegs)

    def number_of(self, action: Any) -> int | None:
        return action.number if type(action) is Guess and len(action.pegs) == self.options.pegs else None

    def refusal(self, position: Board, action: Any) -> str:
        if type(action) is not Guess:
            return "not-an-action"
        return self.size.refusal(action, holes=True) or ("last-row-incomplete" if action.highest else "empty-row")

    def report(self, position: Board, move: int) -> Clue:
        return CLUES[position.clues[position.used - 1]]

    def result(self, entry: engine.Entry) -> Data:
        return dict(entry.report.to_data())

    def setup_of(self, position: Board) -> Data:
        return {"secret": f"{position.secret:X}"}

    def pin(self, position: Board, setup: Data) -> None:
        try:
            secret = Row(notation.read_pegs(from_data(setup, _Setup).secret))
        except (UsageError, NotationError) as error:
            raise SetupError(f"impossible secret: {error}") from None
        pegs, colours, repeats = self.size
        if self.size.refusal(secret, holes=False) or self.size.repeats_too_often(secret.pegs):
            needs = f"{pegs} pegs of the colours 1-{DIGITS[colours]}, and at most {repeats} of each"
            raise SetupError(f"impossible secret {quote(secret.text)}: it needs {needs}")
        position.secret = secret.number

    def sample(self, observation: Observation, rng: Random) -> State:
        secret = rng.choice(observation.secrets())
        deal = self.deal(rng.randint(0, MAX_SEED), {"secret": secret.text})
        words = Board.changed(observation.words, secret=secret.number, rng=Board(deal.words).rng)
        return State(self, deal, words, observation.past)

    def for_search(self, observation: Observation, rng: Random) -> Board:
        pool = deduced(self.size, observation.rows).pool(rng)
        position = Imagined.blank(1, rows=self.rows, pool_size=len(pool))
        position.copy_from(observation.position)
        position.set("pool", pool)
        position.possible = len(pool)
        return position


def every_deal(game: Master) -> tuple[int, Sequence[Data]]:
    """The `deals` feature."""
    return game.size.secrets, engine.LazySequence(
        game.size.secrets, lambda index: {"secret": row_text(game.size.secret(index))}
    )
