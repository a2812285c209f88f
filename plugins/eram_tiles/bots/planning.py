"""Finding the ways to break a pair among the faces that have been seen, and judging them."""

from eram_tiles.rules import (
    FREE,
    FREE_COUNT,
    GONE,
    MATCH,
    TAKE,
    TILE_BITS,
    TRAY,
    free_faces,
    has_room,
    held,
    held_faces,
    is_free,
    pack,
)
from eram_tiles.solver.clearings import take, tile_of, untake
from turnloom.portable import Buffer, Ints, portable


@portable(allocates=False)
def list_in_plain_view(tableau: Ints, known: Ints, found: Buffer) -> int:
    """The clearings that need no planning: a held tile's free twin, or two free tiles. Returns how many."""
    tray, free, count = tableau[TRAY], tableau[FREE_COUNT], 0
    twins, pairs = held_faces(tray) & ~1, free_faces(tableau, known)[1] & ~1 if has_room(tray) else 0
    for index in range(free):
        tile = tableau[FREE - index]
        if twins >> known[tile] & 1 and count < len(found):
            found[count] = tile + 1
            count += 1
        elif pairs >> known[tile] & 1:
            for later in range(index + 1, free):
                if known[tableau[FREE - later]] == known[tile] and count < len(found):
                    found[count] = tile + 1 | (tableau[FREE - later] + 1) << TILE_BITS
                    count += 1
    return count


@portable(allocates=False)
def safe_faces(tableau: Ints, known: Ints) -> int:
    """As a bit set. Most faces have four tiles, so one cannot be mismatched once a pair is gone, or all are at hand."""
    gone = gone_twice = 0
    for tile in range(len(known)):
        face = (tableau[tile] & GONE != 0) << known[tile]
        gone_twice |= gone & face
        gone |= face
    once, twice, thrice, all_four = gone, 0, 0, 0
    for index in range(tableau[FREE_COUNT]):
        face = 1 << known[tableau[FREE - index]]
        all_four, thrice, twice, once = (
            all_four | thrice & face,
            thrice | twice & face,
            twice | once & face,
            once | face,
        )
    return gone_twice | all_four


@portable(allocates=False)
def worth(links: Ints, tableau: Buffer, known: Ints, tiles_under: Ints, safe: int, clearing: int) -> int:
    """How much room a clearing leaves to go on. The weights were tuned on levels 1,001-3,000."""
    length = covered = face = 0
    was_free, was_held = tableau[FREE_COUNT], held(tableau[TRAY])
    while tile_of(clearing, length) >= 0:
        tile = tile_of(clearing, length)
        take(links, tableau, known, tile)
        length, covered, face = length + 1, covered + tiles_under[tile], known[tile]
    slots = held(tableau[TRAY])
    singles, pairs, _ = free_faces(tableau, known)
    pairs &= ~1  # face 0 is not known
    total = 12 * covered // 10 + 13 * (tableau[FREE_COUNT] - was_free + length) - 100 * slots
    total += 25 * (pairs != 0) + 50 * (pairs & pairs - 1 != 0) + 55 * (singles & held_faces(tableau[TRAY]) & ~1 != 0)
    total += 90 * ((safe | pairs) >> face & 1) * (slots < was_held + length) - 30 * (singles >> face & 1)
    for index in range(length - 1, -1, -1):
        untake(links, tableau, known, tile_of(clearing, index))
    return total


@portable(allocates=False)
def first_move(tableau: Ints, known: Ints, clearing: int) -> int:
    first, second = tile_of(clearing, 0), tile_of(clearing, 1)
    if second >= 0 and known[first] == known[second] and is_free(tableau[second]):
        return pack(MATCH, min(first, second), max(first, second))
    return pack(TAKE, first, first)
