"""The few moves that a general search should consider."""

from random import Random

from eram_tiles.notation import Move
from eram_tiles.observation import Observation
from eram_tiles.rules import TRAY, holds


def candidates(view: Observation, rng: Random) -> list[Move]:
    """One flip, as flips cost nothing; or else the moves that break a pair; or else any board move."""
    moves = [move for move in view.actions if move.code]
    flips = [move for move in moves if move.verb == "flip"]
    breaking = [move for move in moves if move.verb == "match" or holds(view.tableau[TRAY], view.known[move.tiles[0]])]
    return flips[:1] or breaking or moves
