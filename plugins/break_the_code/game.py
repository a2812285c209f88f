"""Break the Code as a `turnloom.Game`."""

from random import Random
from typing import ClassVar

from attrs import frozen

from break_the_code import notation
from break_the_code.dealing import Deal, dealt, read_setup
from break_the_code.observation import Observation
from break_the_code.options import Options
from break_the_code.sampling import sample
from break_the_code.state import State, new_round
from turnloom import choose_seed
from turnloom.protocols import Data


@frozen
class BreakTheCode:
    name: ClassVar[str] = "btc"
    title: ClassVar[str] = "Break the Code: deduce the hidden tiles from the answers to question cards"
    rules: ClassVar[int] = 1
    options_type: ClassVar[type] = Options

    options: Options

    @property
    def players(self) -> int:
        return self.options.players

    def start(self, seed: int | None = None, setup: Data | None = None) -> State:
        deal = self.deal(choose_seed(seed), setup)
        return new_round(self, deal, deal.layout, (), 0)

    def deal(self, seed: int, setup: Data | None) -> Deal:
        layout = dealt(self.players, seed, 0) if setup is None else read_setup(self.players, setup)
        return Deal(seed, setup is not None, layout)

    def parse(self, text: str) -> notation.Move:
        return notation.parse(text)

    def sample(self, view: Observation, rng: Random) -> State:
        return sample(view, rng)
