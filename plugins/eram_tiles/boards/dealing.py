"""Dealing boards that can be won: clear the bare shape pair by pair, then give each pair one face.

Released levels depend on every random number drawn here, so the order of the draws is frozen.
"""

from array import array
from functools import partial
from typing import NamedTuple

from eram_tiles.boards.board import DealtBoard
from eram_tiles.boards.shape import Shape
from eram_tiles.rules import (
    DOWN,
    FACES,
    FLIP,
    FREE,
    FREE_COUNT,
    LEFT,
    MATCH,
    TAKE,
    TRAY,
    WIDE_FACE,
    has_room,
    is_free,
    lay_out,
    lift,
    pack,
    play,
)
from turnloom import SetupError
from turnloom.portable import Buffer, Ints, copied, overwrite, portable, runner, zeros
from turnloom.rng import below, shuffle, stream

ATTEMPTS = 200
NEUTRAL = 8
"""The hardness of an unbiased deal with four tiles to a face. Below it, more faces are on two tiles only,
which cannot be mismatched. Above it, the solution digs down and leaves tempting tiles lying free."""
HARDEST = 16


class Certified(NamedTuple):
    board: DealtBoard
    certificate: array[int]
    """Packed moves that clear the board."""


class Peeling(NamedTuple):
    """The rules by which a bare shape is cleared. A board dealt so can be won under these, and under any laxer."""

    blocking: str = "strict"
    tray: bool = False
    order: tuple[int, ...] = ()
    """A way to clear it, for a shape on which random attempts fail."""

    @property
    def needs(self) -> tuple[str, ...]:
        return (("blocking=classic",) if self.blocking == "classic" else ()) + (("tray=singles",) if self.tray else ())


STRICT_PAIRS = Peeling()


def deal(
    shape: Shape, face_down: int, hardness: int, rng: Buffer, peeling: Peeling = STRICT_PAIRS, *, compiled: bool = False
) -> Certified:
    """A board on this shape with its certificate. Raises SetupError rather than deal one without."""
    count, wiring, dig = len(shape), shape.wiring(peeling.blocking), max(0, hardness - NEUTRAL)
    faces, down, order = bytearray(count), bytearray(count), array("q", peeling.order or bytes(8 * count))
    attempt = partial(runner(peel, compiled), *wiring, shape.heights)
    # On a shape with very few solutions luck may run out. The order that proved it clearable serves then.
    if not (peeling.order or attempt(dig, peeling.tray, rng, order) or attempt(0, False, proving_stream(), order)):
        raise SetupError(f"the shape cannot be cleared in pairs: all {ATTEMPTS} attempts ended with a lone free tile")
    moves = array("q", bytes(8 * (count + face_down)))
    length = runner(deal_faces, compiled)(order, face_down, hardness, rng, faces, down, moves)
    if peeling.tray:
        length = write_moves(wiring.links, lay_out(wiring.start, down), faces, False, order, moves)
    return Certified(DealtBoard(shape, bytes(faces), bytes(down)), moves[:length])


def proving_stream() -> Buffer:
    """A shape that can be dealt from this stream can be dealt from any."""
    return stream("eram", "layout")


@portable
def deal_faces(
    order: Ints, face_down: int, hardness: int, rng: Buffer, faces: Buffer, down: Buffer, moves: Buffer
) -> int:
    """Give each pair of the order a face, and turn tiles down. Returns how many moves it wrote to `moves`."""
    pair_faces = _choose_faces(len(order) // 2, min(hardness, NEUTRAL), rng)
    marked = 0
    while marked < face_down:
        tile = below(rng, len(order))
        marked += 1 - down[tile]
        down[tile] = 1
    written = 0
    for index in range(len(order)):
        tile = order[index]
        faces[tile] = pair_faces[index // 2]
        if down[tile]:
            moves[written] = pack(FLIP, tile, tile)
            written += 1
        if index % 2:
            moves[written] = pack(MATCH, min(tile, order[index - 1]), max(tile, order[index - 1]))
            written += 1
    return written


@portable(allocates=False)
def write_moves(links: Ints, tableau: Buffer, faces: Ints, pairs_only: bool, order: Ints, moves: Buffer) -> int:
    """Lift the tiles in this order, by `match` where the rules allow it. Returns how many moves that wrote."""
    done = written = 0
    while done < len(order):
        first, second = order[done], order[min(done + 1, len(order) - 1)]
        if not (pairs_only or (faces[first] == faces[second] and is_free(tableau[second]) and has_room(tableau[TRAY]))):
            second = first
        verb, count = (TAKE, 1) if first == second else (MATCH, 2)
        for place in range(done, done + count):
            moves[written] = pack(FLIP, order[place], order[place])
            written += tableau[order[place]] & DOWN != 0
        first, second = min(first, second), max(first, second)
        moves[written] = pack(verb, first, second)
        if not pairs_only:
            play(links, tableau, faces, verb, first, second)
        done, written = done + count, written + 1
    return written


@portable
def _choose_faces(pairs: int, doubled: int, rng: Buffer) -> Buffer:
    """A face for each pair. `doubled` eighths of the pairs share theirs, or more if the faces run out."""
    palette = zeros(FACES - 1)
    for index in range(FACES - 1):
        palette[index] = index + 1 + (index + 1 >= WIDE_FACE)
    shuffle(rng, palette)
    used = min(FACES - 1, pairs - pairs // 2 * doubled // NEUTRAL)
    faces = zeros(pairs)
    for pair in range(pairs):
        faces[pair] = palette[pair % used]
    shuffle(rng, faces)
    return faces


@portable
def peel(links: Ints, start: Ints, heights: Ints, dig: int, tray: bool, rng: Buffer, order: Buffer) -> int:
    """Find an `order` that clears the tableau two free tiles at a time. Returns the attempts that took, or 0 for none.

    With a `tray`, a lone free tile may wait there for the next. Some tile is always free, so it cannot fail.
    """
    tableau = copied(start)
    for attempt in range(ATTEMPTS):
        overwrite(tableau, start)
        done = 0
        while tableau[LEFT] and (tray or tableau[FREE_COUNT] > 1):
            # Tall piles are what strand a lone tile, so later attempts lower them first.
            caution = max(0, attempt - 8)
            first = _pick(tableau, heights, -1, dig, caution, rng)
            if tableau[FREE_COUNT] == 1:
                lift(links, tableau, first)
                second = _pick(tableau, heights, -1, dig, caution, rng)
            else:
                second = _pick(tableau, heights, first, dig, caution, rng)
                lift(links, tableau, first)
            lift(links, tableau, second)
            order[done], order[done + 1] = first, second
            done += 2
        if not tableau[LEFT]:
            return attempt + 1
    return 0


@portable(allocates=False)
def _pick(tableau: Ints, heights: Ints, taken: int, dig: int, caution: int, rng: Buffer) -> int:
    """A free tile other than `taken`: the highest (`caution` in 32), the newest (`dig` in 10), or any."""
    count = tableau[FREE_COUNT]
    if caution and below(rng, 32) < caution:
        best, offset = -1, below(rng, count)
        for index in range(count):
            tile = tableau[FREE - (index + offset) % count]
            if tile != taken and (best < 0 or heights[tile] > heights[best]):
                best = tile
        return best
    newest = FREE - count + 1
    if dig and below(rng, 10) < dig:
        return tableau[newest + (tableau[newest] == taken)]
    tile = tableau[FREE - below(rng, count - (taken >= 0))]
    return tableau[newest] if tile == taken else tile
