"""The rules of the board and the tray, as portable functions, which `position`, the dealer and the solver share.

A position is one flat buffer, the *tableau*. `tableau[tile]` is that tile's mark: what blocks it, and whether it
is gone or face down. The far end holds the tray, two counts, and the free tiles in the order they came free.
A shape's *links* say whose marks fall when a tile is lifted. Faces are numbers from 1.
"""

from turnloom.portable import Buffer, Ints, copied, portable

MAX_TILES = 1000
FACES = 50
WIDE_FACE = 45
SLOTS = 4

# A mark counts the neighbours on each side (0-2), and the tile's covered quarters (0-4).
WEST, EAST, NORTH, SOUTH, COVER = 1, 4, 16, 64, 256
HIDDEN, GONE, DOWN = 4 * COVER, 2048, 4096

# Places in the tableau. The i-th free tile is at `FREE - i`.
TRAY, LEFT, FREE_COUNT, FREE = -1, -2, -3, -4

FLIP, TAKE, MATCH, UNDO, HINT, SHUFFLE = range(6)

# Moves, links and clearings each pack tile numbers into an integer.
TILE_BITS = 10
TILE_MASK = (1 << TILE_BITS) - 1
MOVE_LIMIT = 6 << 2 * TILE_BITS

REFUSALS = (
    "", "pairs-only", "same-tile", "no-such-tile", "blocked", "face-up", "face-down",
    "different-faces", "no-room",
)  # fmt: skip
ALLOWED, PAIRS_ONLY, SAME_TILE, NO_SUCH_TILE, BLOCKED, FACE_UP, FACE_DOWN, DIFFERENT_FACES, NO_ROOM = range(9)

ENDINGS = ("", "cleared", "tray-full", "no-moves")
PLAYING, CLEARED, TRAY_FULL, NO_MOVES = range(4)


@portable(allocates=False)
def pack(verb: int, first: int, second: int) -> int:
    """A move as one integer. A move of one tile names it twice, and a tool names tile 0."""
    return (verb << TILE_BITS | first) << TILE_BITS | second


@portable(allocates=False)
def unpack(move: int) -> tuple[int, int, int]:
    return move >> 2 * TILE_BITS, move >> TILE_BITS & TILE_MASK, move & TILE_MASK


@portable(allocates=False)
def is_free(mark: int) -> bool:
    beside = mark | mark >> 1  # each side's low bit now says whether it has any neighbour
    return (mark & (7 * COVER | GONE)) | (beside & beside >> 2 & (WEST | NORTH)) == 0


@portable(allocates=False)
def is_visible(mark: int) -> bool:
    return mark & (HIDDEN | DOWN | GONE) == 0


@portable(allocates=False)
def held(tray: int) -> int:
    """How many slots are held. The tray is one face to a byte, the oldest lowest."""
    return (tray > 0) + (tray > 0xFF) + (tray > 0xFFFF) + (tray > 0xFFFFFF)


@portable(allocates=False)
def held_faces(tray: int) -> int:
    """The faces in the tray of a game that goes on, as a bit set. An empty slot counts as face 0."""
    return 1 << (tray & 0xFF) | 1 << (tray >> 8 & 0xFF) | 1 << (tray >> 16 & 0xFF)


@portable(allocates=False)
def holds(tray: int, face: int) -> bool:
    return held_faces(tray) >> face & 1 == 1


@portable(allocates=False)
def has_room(tray: int) -> bool:
    """Whether a pair can enter; which is also whether a lone tile can, without losing the game."""
    return held(tray) + 2 <= SLOTS


@portable(allocates=False)
def admit(tray: int, face: int) -> int:
    """The tray after one tile enters: it breaks with its twin, or holds the next slot."""
    shift = 0
    while tray >> shift:
        if tray >> shift & 0xFF == face:
            return tray & ((1 << shift) - 1) | tray >> (shift + 8) << shift
        shift += 8
    return tray | face << shift


@portable(allocates=False)
def lift(links: Ints, tableau: Buffer, tile: int) -> None:
    """Take a free tile off the board."""
    _unlist(tableau, tile)
    tableau[tile] |= GONE
    tableau[LEFT] -= 1
    count = tableau[FREE_COUNT]
    for link in range(links[tile], links[tile + 1]):
        other = links[link] & TILE_MASK
        before = tableau[other]
        after = tableau[other] = before - (links[link] >> TILE_BITS)
        freed = is_free(after) & (not is_free(before))
        # The place after the last free tile is spare, so this needs no branch, which would be mispredicted.
        tableau[FREE - count] = other * freed
        count += freed
    tableau[FREE_COUNT] = count


@portable(allocates=False)
def put_back(links: Ints, tableau: Buffer, tile: int) -> None:
    """Reverse the last `lift`, for a search. The order of the free tiles is not restored."""
    for link in range(links[tile], links[tile + 1]):
        other = links[link] & TILE_MASK
        before = tableau[other]
        after = tableau[other] = before + (links[link] >> TILE_BITS)
        if is_free(before) and not is_free(after):
            _unlist(tableau, other)
    tableau[tile] &= ~GONE
    tableau[LEFT] += 1
    _list(tableau, tile)


@portable(allocates=False)
def _list(tableau: Buffer, tile: int) -> None:
    tableau[FREE - tableau[FREE_COUNT]] = tile
    tableau[FREE_COUNT] += 1


@portable(allocates=False)
def _unlist(tableau: Buffer, tile: int) -> None:
    """The other free tiles keep their order, which steers the dealer."""
    tableau[FREE_COUNT] -= 1
    place = FREE - tableau[FREE_COUNT]
    carried, tableau[place] = tableau[place], 0
    while carried != tile:
        place += 1
        tableau[place], carried = carried, tableau[place]


@portable(allocates=False)
def refusal(tableau: Ints, faces: Ints, pairs_only: bool, verb: int, first: int, second: int) -> int:
    """The first rule that a board move breaks, or ALLOWED."""
    if verb == TAKE and pairs_only:
        return PAIRS_ONLY
    if verb == MATCH and first == second:
        return SAME_TILE
    if not (0 <= first < len(faces) and 0 <= second < len(faces)):
        return NO_SUCH_TILE
    one, other = tableau[first], tableau[second]
    if (one | other) & GONE:
        return NO_SUCH_TILE
    if not (is_free(one) and is_free(other)):
        return BLOCKED
    if verb == FLIP:
        return ALLOWED if one & DOWN else FACE_UP
    if (one | other) & DOWN:
        return FACE_DOWN
    if faces[first] != faces[second]:
        return DIFFERENT_FACES
    return NO_ROOM if verb == MATCH and not has_room(tableau[TRAY]) else ALLOWED


@portable(allocates=False)
def play(links: Ints, tableau: Buffer, faces: Ints, verb: int, first: int, second: int) -> None:
    """Make a board move that `refusal` allows."""
    if verb == FLIP:
        tableau[first] &= ~DOWN
        return
    lift(links, tableau, first)
    if verb == MATCH:
        lift(links, tableau, second)
    else:
        tableau[TRAY] = admit(tableau[TRAY], faces[first])


@portable(allocates=False)
def reveal(links: Ints, tableau: Ints, faces: Ints, known: Buffer, tile: int) -> None:
    """Add to `known` the faces that came into view when this tile was flipped or lifted."""
    known[tile] = faces[tile]
    for link in range(links[tile], links[tile + 1]):
        other = links[link] & TILE_MASK
        known[other] = faces[other] if is_visible(tableau[other]) else known[other]


@portable(allocates=False)
def free_faces(tableau: Ints, faces: Ints) -> tuple[int, int, int]:
    """The faces on one or more free tiles, and on two or more, as bit sets; and those tiles' marks, or-ed together."""
    once = twice = marks = 0
    for index in range(tableau[FREE_COUNT]):
        tile = tableau[FREE - index]
        bit = 1 << faces[tile]
        twice |= once & bit
        once |= bit
        marks |= tableau[tile]
    return once, twice, marks


@portable(allocates=False)
def first_face_down(tableau: Ints) -> int:
    """Of the free tiles; or -1."""
    for index in range(tableau[FREE_COUNT]):
        if tableau[tableau[FREE - index]] & DOWN:
            return tableau[FREE - index]
    return -1


@portable(allocates=False)
def ending(tableau: Ints, faces: Ints, pairs_only: bool) -> int:
    if tableau[LEFT] == 0:
        return CLEARED
    if pairs_only:
        return PLAYING if free_faces(tableau, faces)[1] else NO_MOVES
    return TRAY_FULL if held(tableau[TRAY]) == SLOTS else PLAYING


def undone(earlier: Ints, tableau: Ints, tiles: int) -> tuple[int, ...]:
    """The tableau after an undo: the earlier one, with the flips made since."""
    return (*[earlier[tile] & (tableau[tile] | ~DOWN) for tile in range(tiles)], *earlier[tiles:])


@portable
def lay_out(start: Ints, down: Ints) -> Buffer:
    """A board's first tableau, from its shape's."""
    tableau = copied(start)
    for tile in range(len(down)):
        tableau[tile] |= DOWN * down[tile]
    return tableau
