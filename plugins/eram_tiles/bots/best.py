"""The strongest bot. It plans from the faces that it has seen, and uses no tools."""

from random import Random

from eram_tiles.notation import Move, unpacked
from eram_tiles.observation import Observation
from eram_tiles.rules import (
    DOWN,
    FACES,
    FLIP,
    FREE,
    FREE_COUNT,
    GONE,
    MATCH,
    SLOTS,
    TAKE,
    TRAY,
    held,
    is_free,
    pack,
    paired_faces,
)
from eram_tiles.solver.clearings import SPARE, list_clearings, take, tile_of, untake
from turnloom.portable import Buffer, Ints, portable, zeros
from turnloom.rng import below, stream

_MOST_WEIGHED = 256


class Best:
    """Lists the shortest ways to break a pair, and starts on the one that leaves the most room to go on."""

    def __init__(self, rng: Random) -> None:
        self.stream = stream(rng.getrandbits(64))

    def act(self, observation: Observation) -> Move:
        view, pairs_only = observation, observation.options.pairs_only
        table = list(view.table)
        return unpacked(best_move(view.wiring.links, table, view.known, view.shape.burdens, pairs_only, self.stream))


@portable
def best_move(links: Ints, table: Buffer, known: Ints, burdens: Ints, pairs_only: bool, rng: Buffer) -> int:
    """The packed move. `table` is played on, and put back but for the order of its free tiles and tray."""
    for index in range(table[FREE_COUNT]):
        tile = table[FREE - index]
        if table[tile] & DOWN:
            return pack(FLIP, tile, tile)
    scratch, found, gone = zeros(len(known) + SPARE), zeros(_MOST_WEIGHED), zeros(FACES + 1)
    for tile in range(len(known)):
        gone[known[tile]] += table[tile] & GONE != 0
    count = 0
    for holding in range(SLOTS - held(table[TRAY])):
        if holding < 2 or not count:
            count, _ = list_clearings(links, table, known, pairs_only, holding, scratch, found, count, len(found))
    if not count:  # nothing in sight breaks, so dig
        for count in range(1, min(table[FREE_COUNT], _MOST_WEIGHED) + 1):
            found[count - 1] = table[FREE - count + 1] + 1
    best, best_worth = 0, -(1 << 30)
    for index in range(count):
        worth = _worth(links, table, known, burdens, gone, found[index]) + below(rng, 3)
        if worth > best_worth:
            best, best_worth = found[index], worth
    first, second = tile_of(best, 0), tile_of(best, 1)
    if second >= 0 and known[first] == known[second] and is_free(table[second]):
        return pack(MATCH, min(first, second), max(first, second))
    return pack(TAKE, first, first)


@portable
def _worth(links: Ints, table: Buffer, known: Ints, burdens: Ints, gone: Ints, clearing: int) -> int:
    """The weights were tuned by hill climbing on fresh deals of levels 451-500."""
    worth = length = face = 0
    was_free = table[FREE_COUNT]
    while tile_of(clearing, length) >= 0:
        tile = tile_of(clearing, length)
        take(links, table, known, tile)
        face = known[tile]
        worth += burdens[tile]
        length += 1
    slots = held(table[TRAY])
    worth += 10 * (table[FREE_COUNT] - was_free + length) - 30 * slots - 50 * (slots == SLOTS - 1)
    pairs = paired_faces(table, known) & ~1
    worth += 40 * ((pairs != 0) + (pairs & pairs - 1 != 0))
    if gone[face] >= 2 or pairs >> face & 1:  # most faces have four tiles, so this one cannot be mismatched
        worth += 1000
    for index in range(length - 1, -1, -1):
        untake(links, table, known, tile_of(clearing, index))
    return worth
