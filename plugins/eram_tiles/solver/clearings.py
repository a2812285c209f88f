"""The moves that a search with the tray needs to consider.

With the tray, a match is two takes. A take that holds a slot can always wait until a break needs it. So every
win can be played as a series of *clearings*: up to three takes that hold slots, then one that breaks, where
each of the former either is the breaking tile's twin or helps to free a later tile of the clearing.
"""

from eram_tiles.rules import FREE, FREE_COUNT, SLOTS, TILE_BITS, TILE_MASK, TRAY, admit, holds, lift, put_back
from turnloom.portable import Buffer, Ints, portable

SPARE = 3 * SLOTS
"""The places that `list_clearings` needs in its scratch buffer, beyond one per tile."""


@portable(allocates=False)
def tile_of(clearing: int, index: int) -> int:
    """A clearing is its tiles plus one, ten bits each, the first lowest. Past its end this gives -1."""
    return (clearing >> TILE_BITS * index & TILE_MASK) - 1


@portable(allocates=False)
def take(links: Ints, tableau: Buffer, faces: Ints, tile: int) -> None:
    lift(links, tableau, tile)
    tableau[TRAY] = admit(tableau[TRAY], faces[tile])


@portable(allocates=False)
def untake(links: Ints, tableau: Buffer, faces: Ints, tile: int) -> None:
    """Reverse the last `take`, though not the order in the tray."""
    put_back(links, tableau, tile)
    tableau[TRAY] = admit(tableau[TRAY], faces[tile])


@portable(allocates=False)
def list_clearings(
    links: Ints,
    tableau: Buffer,
    faces: Ints,
    pairs_only: bool,
    holding: int,
    scratch: Buffer,
    found: Buffer,
    top: int,
    limit: int,
) -> tuple[int, int]:
    """Append to `found` the clearings with this many holding takes, among the tiles whose face is not 0.

    Returns its new top, and the nodes spent. It stops early when the top reaches `limit`.
    """
    # `scratch` lists tiles as they come free. Taking them in that order only, each set is met once.
    at_first = tableau[FREE_COUNT]
    for index in range(at_first):
        scratch[index] = tableau[FREE - index]
    cursors = len(faces)
    ends = cursors + SLOTS
    scratch[cursors], scratch[ends] = 0, at_first
    depth = clearing = work = 0
    while depth or (scratch[cursors] < at_first and top < limit):
        index, end = scratch[cursors + depth], scratch[ends + depth]
        work += 1
        if index == end or top == limit:
            depth -= 1
            untake(links, tableau, faces, tile_of(clearing, depth))
            clearing &= (1 << TILE_BITS * depth) - 1
            continue
        scratch[cursors + depth] = index + 1
        tile = scratch[index]
        if faces[tile] == 0 or holds(tableau[TRAY], faces[tile]) != (depth == holding):
            continue
        longer = clearing | (tile + 1) << TILE_BITS * depth
        if depth < holding:
            before = tableau[FREE_COUNT] - 1
            take(links, tableau, faces, tile)
            for place in range(before, tableau[FREE_COUNT]):
                scratch[end] = tableau[FREE - place]
                end += 1
            depth, clearing, work = depth + 1, longer, work + 4
            scratch[cursors + depth], scratch[ends + depth] = index + 1, at_first if pairs_only else end
        elif _all_needed(links, faces, longer, holding, scratch, at_first):
            found[top] = longer
            top, work = top + 1, work + 4
    return top, work // 4


@portable(allocates=False)
def _all_needed(links: Ints, faces: Ints, clearing: int, holding: int, scratch: Ints, at_first: int) -> bool:
    broken = faces[tile_of(clearing, holding)]
    for index in range(holding):
        tile = tile_of(clearing, index)
        needed = faces[tile] == broken
        for later in range(index + 1, holding + 1):
            # A cursor stands just past its tile, so this asks whether that tile was blocked at first.
            if not needed and scratch[len(faces) + later] > at_first:
                for link in range(links[tile], links[tile + 1]):
                    needed |= links[link] & TILE_MASK == tile_of(clearing, later)
        if not needed:
            return False
    return True
