"""ERAM Tiles as a `turnloom.Game`."""

from functools import lru_cache
from random import Random
from typing import ClassVar

from attrs import evolve, field, frozen

from eram_tiles import notation
from eram_tiles.boards.board import DealtBoard, read_setup
from eram_tiles.levels.recipes import CALIBRATED, recipe
from eram_tiles.observation import Observation
from eram_tiles.options import Options
from eram_tiles.sampling import sample
from eram_tiles.state import Deal, State, first_state
from turnloom import choose_seed
from turnloom.protocols import Data


@frozen
class Eram:
    name: ClassVar[str] = "eram"
    title: ClassVar[str] = "ERAM Tiles: clear a board of stacked tiles through a tray of four slots"
    rules: ClassVar[int] = 1
    options_type: ClassVar[type] = Options
    players: ClassVar[int] = 1

    options: Options
    is_compiled: bool = field(default=False, eq=False, repr=False)

    def compiled(self) -> "Eram":
        """The same game, dealing the same boards with compiled code."""
        return evolve(self, is_compiled=True)

    def start(self, seed: int | None = None, setup: Data | None = None) -> State:
        seed = choose_seed(seed)
        return first_state(self, Deal(seed, setup is not None, self.board(seed, setup)))

    def parse(self, text: str) -> notation.Move:
        return notation.parse(text)

    def board(self, seed: int, setup: Data | None = None) -> DealtBoard:
        """The board that a game with this seed and setup starts on."""
        if setup is not None:
            return read_setup(setup)
        if self.options.deal == "level":
            return _public_board(self.options.level, self.is_compiled)
        return recipe(self.options.level).certified(seed, compiled=self.is_compiled).board

    def sample(self, view: Observation, rng: Random) -> State:
        return sample(view, rng)

    def dealer_seed(self, seed: int) -> int | None:
        """The game's seed if it decides the faces; None for the level's public board."""
        return seed if self.options.deal == "seed" else None


@lru_cache(maxsize=CALIBRATED)
def _public_board(level: int, compiled: bool) -> DealtBoard:
    return recipe(level).certified(compiled=compiled).board
