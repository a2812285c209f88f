"""ERAM Tiles as a `turnloom.Game`."""

from functools import lru_cache
from typing import ClassVar

from attrs import frozen

from eram_tiles import notation
from eram_tiles.board import Board, read_setup
from eram_tiles.levels.recipes import CALIBRATED, recipe
from eram_tiles.options import Options
from eram_tiles.state import Deal, State, first_state
from turnloom import choose_seed, portable
from turnloom.protocols import Data


@frozen
class Eram:
    name: ClassVar[str] = "eram"
    title: ClassVar[str] = "ERAM Tiles: clear a board of stacked tiles through a tray of four slots"
    rules: ClassVar[int] = 1
    options_type: ClassVar[type] = Options
    players: ClassVar[int] = 1

    options: Options

    def start(self, seed: int | None = None, setup: Data | None = None) -> State:
        seed = choose_seed(seed)
        return first_state(self, Deal(seed, setup is not None, self.board(seed, setup, compiled=portable.in_bulk)))

    def parse(self, text: str) -> notation.Move:
        return notation.parse(text)

    def board(self, seed: int, setup: Data | None = None, *, compiled: bool = False) -> Board:
        """The board that a game with this seed and setup starts on."""
        if setup is not None:
            return read_setup(setup)
        if self.options.deal == "level":
            return _public_board(self.options.level, compiled)
        return recipe(self.options.level).certified(seed, compiled=compiled).board

    def dealer_seed(self, seed: int) -> int | None:
        """The game's seed if it decides the faces; None for the level's public board."""
        return seed if self.options.deal == "seed" else None


@lru_cache(maxsize=CALIBRATED)
def _public_board(level: int, compiled: bool) -> Board:
    return recipe(level).certified(compiled=compiled).board
