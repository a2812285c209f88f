"""The strongest bot. It plans from the faces that it has seen, and uses no tools."""

from random import Random

from eram_tiles.notation import Move, unpacked
from eram_tiles.observation import Observation
from eram_tiles.rules import (
    FACES,
    FLIP,
    FREE,
    FREE_COUNT,
    GONE,
    MATCH,
    SLOTS,
    TAKE,
    TRAY,
    first_face_down,
    free_faces,
    held,
    is_free,
    pack,
)
from eram_tiles.solver.clearings import SPARE, list_clearings, take, tile_of, untake
from turnloom.portable import Buffer, Ints, portable, zeros
from turnloom.rng import below, stream

_FEWEST_RATED, _MOST_RATED = 4, 256
_WIDE = 80  # free tiles


class Best:
    """Lists the shortest ways to break a pair, and starts on the one that leaves the most room to go on."""

    def __init__(self, rng: Random) -> None:
        self.stream = stream(rng.getrandbits(64))

    def act(self, observation: Observation) -> Move:
        view, pairs_only = observation, observation.options.pairs_only
        tableau = list(view.tableau)
        return unpacked(
            best_move(view.wiring.links, tableau, view.known, view.shape.tiles_under, pairs_only, self.stream)
        )


@portable
def best_move(links: Ints, tableau: Buffer, known: Ints, tiles_under: Ints, pairs_only: bool, rng: Buffer) -> int:
    """The packed move. `tableau` is played on, and put back but for the order of its free tiles and tray."""
    tile = first_face_down(tableau)
    if tile >= 0:
        return pack(FLIP, tile, tile)
    # Rating a clearing takes longer the more tiles are free, and where those are many, few clearings are bad.
    most = max(_FEWEST_RATED, _MOST_RATED * _WIDE**2 // max(_WIDE, tableau[FREE_COUNT]) ** 2)
    scratch, found, gone = zeros(len(known) + SPARE), zeros(most), zeros(FACES + 1)
    for tile in range(len(known)):
        gone[known[tile]] += tableau[tile] & GONE != 0
    count = 0
    for holding in range(SLOTS - held(tableau[TRAY])):
        if holding < 2 or not count:
            count, _ = list_clearings(links, tableau, known, pairs_only, holding, scratch, found, count, len(found))
    if not count:  # nothing in sight breaks, so dig
        for count in range(1, min(tableau[FREE_COUNT], most) + 1):
            found[count - 1] = tableau[FREE - count + 1] + 1
    best, best_worth = 0, -(1 << 30)
    for index in range(count):
        worth = _worth(links, tableau, known, tiles_under, gone, found[index]) + below(rng, 3)
        if worth > best_worth:
            best, best_worth = found[index], worth
    first, second = tile_of(best, 0), tile_of(best, 1)
    if second >= 0 and known[first] == known[second] and is_free(tableau[second]):
        return pack(MATCH, min(first, second), max(first, second))
    return pack(TAKE, first, first)


@portable(allocates=False)
def _worth(links: Ints, tableau: Buffer, known: Ints, tiles_under: Ints, gone: Ints, clearing: int) -> int:
    """The weights were tuned by hill climbing on fresh deals of levels 451-500."""
    worth = length = face = 0
    was_free = tableau[FREE_COUNT]
    while tile_of(clearing, length) >= 0:
        tile = tile_of(clearing, length)
        take(links, tableau, known, tile)
        face = known[tile]
        worth += tiles_under[tile]
        length += 1
    slots = held(tableau[TRAY])
    worth += 10 * (tableau[FREE_COUNT] - was_free + length) - 30 * slots - 50 * (slots == SLOTS - 1)
    pairs = free_faces(tableau, known)[1] & ~1
    worth += 40 * ((pairs != 0) + (pairs & pairs - 1 != 0))
    if gone[face] >= 2 or pairs >> face & 1:  # most faces have four tiles, so this one cannot be mismatched
        worth += 1000
    for index in range(length - 1, -1, -1):
        untake(links, tableau, known, tile_of(clearing, index))
    return worth
