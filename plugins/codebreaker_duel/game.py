"""The duel as a `turnloom.Game`."""

from random import Random
from typing import ClassVar, Literal

from attrs import frozen

from codebreaker_duel import notation
from codebreaker_duel.observation import Observation
from codebreaker_duel.options import Options
from codebreaker_duel.rules import ROWS, SIZE
from codebreaker_duel.state import Deal, State
from codebreaker_master import Row, Size
from turnloom import SetupError, Turn, UsageError, choose_seed, from_data
from turnloom.protocols import Data
from turnloom.rng import MAX_SEED, below, stream


@frozen
class _Setup:
    first_maker: Literal[0, 1]


@frozen
class Duel:
    name: ClassVar[str] = "duel"
    title: ClassVar[str] = "The CodeBreaker duel: make and break codes in turn, and be first to hole 30"
    rules: ClassVar[int] = 1
    options_type: ClassVar[type] = Options
    players: ClassVar[int] = 2
    size: ClassVar[Size] = SIZE
    rows: ClassVar[int] = ROWS

    options: Options

    def start(self, seed: int | None = None, setup: Data | None = None) -> State:
        seed = choose_seed(seed)
        try:
            maker = below(stream("duel", seed), 2) if setup is None else from_data(setup, _Setup).first_maker
        except UsageError as error:
            raise SetupError(f"impossible setup: {error}") from None
        return State(self, Deal(seed, setup is not None, maker), (), None, (), (0, 0), Turn(maker, 0), None)

    def parse(self, text: str) -> Row:
        return notation.parse(text)

    def sample(self, view: Observation, rng: Random) -> State:
        code = view.code
        if code == notation.UNSEEN:
            from codebreaker_master.search.positions import position  # only now is Numba needed

            code = notation.Code(position(SIZE, view.rows).pick(rng).pegs)
        deal = Deal(rng.randint(0, MAX_SEED), True, (view.maker + len(view.rounds)) % 2)
        return State(self, deal, view.rounds, code, view.rows, view.holes, view.turn, view.outcome)
