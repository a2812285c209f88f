"""The rules of the board and the tray, as portable functions. Tools are in `state`.

A position is one flat buffer, the *table*. `table[tile]` is that tile's mark: what blocks it, and whether it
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

# Places in the table. The i-th free tile is at `FREE - i`.
TRAY, LEFT, FREE_COUNT, FREE = -1, -2, -3, -4

FLIP, TAKE, MATCH = range(3)

REFUSALS = (
    "", "pairs-only", "same-tile", "no-such-tile", "blocked", "face-up", "face-down",
    "different-faces", "no-room",
)  # fmt: skip
ALLOWED, PAIRS_ONLY, SAME_TILE, NO_SUCH_TILE, BLOCKED, FACE_UP, FACE_DOWN, DIFFERENT_FACES, NO_ROOM = range(9)

ENDINGS = ("", "cleared", "tray-full", "no-moves")
PLAYING, CLEARED, TRAY_FULL, NO_MOVES = range(4)


@portable
def pack(verb: int, first: int, second: int) -> int:
    """A board move as one integer. A move of one tile names it twice."""
    return verb << 20 | first << 10 | second


@portable
def unpack(move: int) -> tuple[int, int, int]:
    return move >> 20, move >> 10 & 1023, move & 1023


@portable
def is_free(mark: int) -> bool:
    beside = mark | mark >> 1  # each side's low bit now says whether it has any neighbour
    return (mark & (7 * COVER | GONE)) | (beside & beside >> 2 & (WEST | NORTH)) == 0


@portable
def is_visible(mark: int) -> bool:
    return mark & (HIDDEN | DOWN | GONE) == 0


@portable
def held(tray: int) -> int:
    """How many slots are held. The tray is one face to a byte, the oldest lowest."""
    return (tray > 0) + (tray > 0xFF) + (tray > 0xFFFF) + (tray > 0xFFFFFF)


@portable
def holds(tray: int, face: int) -> bool:
    return (tray & 0xFF == face) | (tray >> 8 & 0xFF == face) | (tray >> 16 & 0xFF == face)


@portable
def has_room(tray: int) -> bool:
    """Whether a pair can enter; which is also whether a lone tile can, without losing the game."""
    return held(tray) + 2 <= SLOTS


@portable
def admit(tray: int, face: int) -> int:
    """The tray after one tile enters: it breaks with its twin, or holds the next slot."""
    shift = 0
    while tray >> shift:
        if tray >> shift & 0xFF == face:
            return tray & ((1 << shift) - 1) | tray >> (shift + 8) << shift
        shift += 8
    return tray | face << shift


@portable
def lift(links: Ints, table: Buffer, tile: int) -> None:
    """Take a free tile off the board."""
    _unlist(table, tile)
    table[tile] |= GONE
    table[LEFT] -= 1
    for link in range(links[tile], links[tile + 1]):
        other = links[link] & 1023
        before = table[other]
        after = table[other] = before - (links[link] >> 10)
        if is_free(after) and not is_free(before):
            _list(table, other)


@portable
def put_back(links: Ints, table: Buffer, tile: int) -> None:
    """Reverse the last `lift`, for a search. The order of the free tiles is not restored."""
    for link in range(links[tile], links[tile + 1]):
        other = links[link] & 1023
        before = table[other]
        after = table[other] = before + (links[link] >> 10)
        if is_free(before) and not is_free(after):
            _unlist(table, other)
    table[tile] &= ~GONE
    table[LEFT] += 1
    _list(table, tile)


@portable
def _list(table: Buffer, tile: int) -> None:
    table[FREE - table[FREE_COUNT]] = tile
    table[FREE_COUNT] += 1


@portable
def _unlist(table: Buffer, tile: int) -> None:
    """The other free tiles keep their order, which steers the dealer."""
    table[FREE_COUNT] -= 1
    place = FREE - table[FREE_COUNT]
    carried, table[place] = table[place], 0
    while carried != tile:
        place += 1
        table[place], carried = carried, table[place]


@portable
def refusal(table: Ints, faces: Ints, pairs_only: bool, verb: int, first: int, second: int) -> int:
    """The first rule that a board move breaks, or ALLOWED."""
    if verb == TAKE and pairs_only:
        return PAIRS_ONLY
    if verb == MATCH and first == second:
        return SAME_TILE
    if not (0 <= first < len(faces) and 0 <= second < len(faces)):
        return NO_SUCH_TILE
    one, other = table[first], table[second]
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
    return NO_ROOM if verb == MATCH and not has_room(table[TRAY]) else ALLOWED


@portable
def play(links: Ints, table: Buffer, faces: Ints, verb: int, first: int, second: int) -> None:
    """Make a board move that `refusal` allows."""
    if verb == FLIP:
        table[first] &= ~DOWN
        return
    lift(links, table, first)
    if verb == MATCH:
        lift(links, table, second)
    else:
        table[TRAY] = admit(table[TRAY], faces[first])


@portable
def reveal(links: Ints, table: Ints, faces: Ints, known: Buffer, tile: int) -> None:
    """Add to `known` the faces that came into view when this tile was flipped or lifted."""
    known[tile] = faces[tile]
    for link in range(links[tile], links[tile + 1]):
        other = links[link] & 1023
        if is_visible(table[other]):
            known[other] = faces[other]


@portable
def paired_faces(table: Ints, faces: Ints) -> int:
    """The faces on two or more free tiles, as a bit set."""
    once = twice = 0
    for index in range(table[FREE_COUNT]):
        bit = 1 << faces[table[FREE - index]]
        twice |= once & bit
        once |= bit
    return twice


@portable
def ending(table: Ints, faces: Ints, pairs_only: bool) -> int:
    if table[LEFT] == 0:
        return CLEARED
    if pairs_only:
        return PLAYING if paired_faces(table, faces) else NO_MOVES
    return TRAY_FULL if held(table[TRAY]) == SLOTS else PLAYING


@portable
def lay_out(start: Ints, down: Ints) -> Buffer:
    """A board's first table, from its shape's."""
    table = copied(start)
    for tile in range(len(down)):
        table[tile] |= DOWN * down[tile]
    return table


@portable
def run_moves(links: Ints, start: Ints, faces: Ints, down: Ints, pairs_only: bool, moves: Ints) -> tuple[int, int]:
    """Play packed moves until one is refused. Returns how many were played, and the ending."""
    table = lay_out(start, down)
    end = ending(table, faces, pairs_only)
    for index in range(len(moves)):
        verb, first, second = unpack(moves[index])
        if end != PLAYING or refusal(table, faces, pairs_only, verb, first, second) != ALLOWED:
            return index, end
        play(links, table, faces, verb, first, second)
        end = ending(table, faces, pairs_only)
    return len(moves), end
