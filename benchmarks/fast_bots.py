"""One policy for ERAM, written as a user would: as an ordinary bot, and as a portable function."""

from random import Random
from typing import Any

from eram_tiles import Move, Observation
from eram_tiles.rules import FLIP, MATCH, unpack
from turnloom import engine
from turnloom.rng import below


class Ordinary:
    """Flips, else takes a held tile's twin, else matches, else takes; each at random."""

    def __init__(self, rng: Random) -> None:
        self.rng = rng

    def act(self, observation: Observation) -> Move:
        actions, tray = observation.actions, observation.tray
        flips = [move for move in actions if move.verb == "flip"]
        takes = [move for move in actions if move.verb == "take"]
        twins = [move for move in takes if observation.tile(move.tiles[0]).face in tray]
        return self.rng.choice(flips or twins or [move for move in actions if move.verb == "match"] or takes)


@engine.policy
def portable(view: Any, rng: Any) -> int:
    chosen, highest, ties = 0, -1, 0
    for move in view.legal_moves():
        verb, tile, _ = unpack(move)
        worth = 3 if verb == FLIP else 1 if verb == MATCH else 2 * view.holds(view.known[tile])
        if worth > highest:
            highest, ties = worth, 0
        if worth == highest:
            ties += 1
            chosen = chosen if below(rng, ties) else move
    return chosen
