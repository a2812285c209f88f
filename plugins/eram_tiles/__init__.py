"""ERAM Tiles: one player clears a board of stacked tiles through a tray of four slots."""

from eram_tiles.game import Eram
from eram_tiles.notation import Move
from eram_tiles.observation import Observation, Tile
from eram_tiles.solver import Solution, solve
from eram_tiles.state import State
from eram_tiles.ui.controls import Controls

__all__ = ["Controls", "Eram", "Move", "Observation", "Solution", "State", "Tile", "solve"]
