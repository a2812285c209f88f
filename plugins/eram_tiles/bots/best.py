"""The strongest bot. It plans from the faces that it has seen, and uses no tools."""

from typing import Any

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
from turnloom import engine
from turnloom.portable import Buffer, Ints, copied, portable, zeros
from turnloom.rng import below

_FEWEST_RATED, _MOST_RATED = 4, 256
_WIDE = 80  # free tiles


@engine.policy
@portable
def best(view: Any, rng: Buffer) -> int:
    """Lists the shortest ways to break a pair, and starts on the one that leaves the most room to go on."""
    links, known, tiles_under, pairs_only = view.links, view.known, view.tiles_under, view.pairs_only != 0
    tableau = copied(view.tableau)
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
    chosen, best_worth = 0, -(1 << 30)
    for index in range(count):
        worth = _worth(links, tableau, known, tiles_under, gone, found[index]) + below(rng, 3)
        if worth > best_worth:
            chosen, best_worth = found[index], worth
    first, second = tile_of(chosen, 0), tile_of(chosen, 1)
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
