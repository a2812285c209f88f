"""Playing 62 pairs-only games at once, one to each bit of an integer. A bit position is a *lane*.

This is `rules.is_free` laid out another way, and the tests hold the two equal. Tiles sit in *slots*, a row
of `WIDTH` to each face, so that a tile's possible partners are its neighbours in the row.
"""

from eram_tiles.rules import COVER, EAST, FACES, GONE, NORTH, SOUTH, TILE_BITS, TILE_MASK
from turnloom.portable import Buffer, Ints, portable, zeros

WIDTH = 8
SLOTS = WIDTH * (FACES + 1)
LANES = 62
ALL = (1 << LANES) - 1


@portable
def list_blockers(links: Ints, tableau: Ints, slot_of: Ints) -> Buffer:
    """Three words per slot, of four 9-bit slots each: those above it, west and east, north and south.

    Slot 0 stands for none, and is always gone.
    """
    blockers = zeros(3 * SLOTS)
    for tile in range(len(slot_of)):
        for link in range(links[tile], links[tile + 1]):
            other, weight = links[link] & TILE_MASK, links[link] >> TILE_BITS
            if not (tableau[tile] | tableau[other]) & GONE:
                place = 3 * slot_of[other] + (0 if weight >= COVER else 1 if weight < NORTH else 2)
                shift = 18 if weight in (EAST, SOUTH) else 0
                while blockers[place] >> shift & 511:
                    shift += 9
                blockers[place] |= slot_of[tile] << shift
    return blockers


@portable(allocates=False)
def reached(blockers: Ints, gone: Ints, slot: int) -> int:
    """The lanes in which this tile is free or gone."""
    above, beside, ends = blockers[3 * slot], blockers[3 * slot + 1], blockers[3 * slot + 2]
    uncovered = _both(gone, above) & _both(gone, above >> 18)
    return uncovered & (_both(gone, beside) | _both(gone, beside >> 18)) & (_both(gone, ends) | _both(gone, ends >> 18))


@portable(allocates=False)
def _both(gone: Ints, slots: int) -> int:
    return gone[slots & 511] & gone[slots >> 9 & 511]


@portable(allocates=False)
def sweep(blockers: Ints, sizes: Ints, order: Ints, pairs: Ints, gone: Buffer, scratch: Buffer) -> tuple[int, int]:
    """The lanes that a hopeful player clears, and the nodes spent.

    `pairs[WIDTH * slot + column]` has the lanes in which that slot may pair with that column of its row. The
    player lifts a free tile once any possible partner is free or gone. No real play gets further, and with
    one partner to a tile it is real play.
    """
    waiting = nodes = 0
    gone[0] = ALL
    for face in order:
        if sizes[face]:
            scratch[WIDTH + waiting] = face
            waiting += 1
            for column in range(WIDTH):
                gone[WIDTH * face + column] = 0
    moved, cleared = 1, ALL
    while moved and waiting:
        nodes += waiting
        moved, cleared, kept = 0, ALL, 0
        for index in range(waiting):
            face = scratch[WIDTH + index] & 63  # the mask spares Numba a sign check at every use
            row, size = WIDTH * face, sizes[face]
            if size <= 4:  # a constant lets the compiler unroll the usual case
                changed, finished = _lift_row(blockers, pairs, gone, scratch, row, 4, size)
            else:
                changed, finished = _lift_row(blockers, pairs, gone, scratch, row, WIDTH, size)
            moved |= changed
            cleared &= finished
            scratch[WIDTH + kept] = face
            kept += finished != ALL
        waiting = kept
    return cleared, nodes


@portable(allocates=False)
def _lift_row(
    blockers: Ints, pairs: Ints, gone: Buffer, scratch: Buffer, row: int, columns: int, size: int
) -> tuple[int, int]:
    """Returns the lanes in which a tile of this face went, and those in which all are gone."""
    changed, finished = 0, ALL
    for column in range(columns):
        scratch[column] = reached(blockers, gone, row + column)
    for column in range(columns):
        partnered = 0
        for other in range(columns):
            partnered |= scratch[other] & pairs[WIDTH * (row + column) + other]
        lifted = scratch[column] & partnered
        changed |= lifted ^ gone[row + column]
        gone[row + column] = lifted
        finished &= lifted if column < size else ALL
    return changed, finished
