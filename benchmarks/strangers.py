"""ERAM players that the model of a player does not contain, to test its fit on."""

from eram_tiles.bots.greedy import greedy
from eram_tiles.rules import FLIP, MATCH, MAX_TILES, unpack
from turnloom import engine
from turnloom.rng import below

_greedy = greedy.choose


@engine.policy(memory=MAX_TILES)
def fumbler(view, rng, slips=0.3):
    """As `greedy`, but some of its moves are any move at all."""
    return view.random_move(rng) if below(rng, 1000) < 1000 * slips else _greedy(view, rng)


@engine.policy
def climber(view, rng, noise=50):
    """Never plans, but likes the tiles that lie on most others."""
    chosen, highest = 0, -1
    for move in view.legal_moves():
        verb, first, second = unpack(move)
        breaks = verb == MATCH or view.holds(view.known[first])
        value = 9000 * (verb == FLIP) + 1000 * breaks + view.tiles_under[first] + view.tiles_under[second]
        value += below(rng, noise)
        if value > highest:
            chosen, highest = move, value
    return chosen
