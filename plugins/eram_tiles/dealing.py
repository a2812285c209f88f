"""Dealing boards that can be won: clear the bare shape pair by pair, then give each pair one face.

Released levels depend on every random number drawn here, so the order of the draws is frozen.
"""

from array import array
from typing import NamedTuple

from eram_tiles.board import Board
from eram_tiles.rules import FACES, FLIP, FREE, FREE_COUNT, LEFT, MATCH, WIDE_FACE, lift, pack
from eram_tiles.shape import Shape
from turnloom import SetupError
from turnloom.portable import Buffer, Ints, copied, overwrite, portable, runner, zeros
from turnloom.rng import below, shuffle, stream

ATTEMPTS = 200
NEUTRAL = 8
"""The hardness of an unbiased deal with four tiles to a face. Below it, more faces are on two tiles only,
which cannot be mismatched. Above it, the solution digs down and leaves tempting tiles lying free."""
HARDEST = 16


class Certified(NamedTuple):
    board: Board
    certificate: "array[int]"
    """Packed flips and matches that clear the board under strict blocking."""


def deal(shape: Shape, face_down: int, hardness: int, rng: Buffer, *, compiled: bool = False) -> Certified:
    """A board on this shape with its certificate. Raises SetupError rather than deal one without."""
    count = len(shape)
    faces, down = bytearray(count), bytearray(count)
    moves = array("q", bytes(8 * (count // 2 + face_down)))
    kernel, given = runner(deal_faces, compiled), (*shape.strict, shape.heights, face_down)
    # On a shape with very few solutions luck may run out. The order that proved it clearable serves then.
    if not (
        kernel(*given, hardness, rng, rng, faces, down, moves)
        or kernel(*given, min(hardness, NEUTRAL), proving_stream(), rng, faces, down, moves)
    ):
        raise SetupError(f"the shape cannot be cleared in pairs: all {ATTEMPTS} attempts ended with a lone free tile")
    return Certified(Board(shape, bytes(faces), bytes(down)), moves)


def proving_stream() -> Buffer:
    """A shape that can be dealt from this stream can be dealt from any."""
    return stream("eram", "layout")


@portable
def deal_faces(
    links: Ints,
    start: Ints,
    heights: Ints,
    face_down: int,
    hardness: int,
    order_rng: Buffer,
    rng: Buffer,
    faces: Buffer,
    down: Buffer,
    moves: Buffer,
) -> bool:
    order = zeros(len(faces))
    if not peel(links, start, heights, max(0, hardness - NEUTRAL), False, order_rng, order):
        return False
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
    return True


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
def peel(links: Ints, start: Ints, heights: Ints, dig: int, tray: bool, rng: Buffer, order: Buffer) -> bool:
    """Find an `order` that clears the table two free tiles at a time.

    With a `tray`, a lone free tile may wait there for the next. Some tile is always free, so it cannot fail.
    """
    table = copied(start)
    for attempt in range(ATTEMPTS):
        overwrite(table, start)
        done = 0
        while table[LEFT] and (tray or table[FREE_COUNT] > 1):
            # Tall piles are what strand a lone tile, so later attempts lower them first.
            caution = max(0, attempt - 8)
            first = _pick(table, heights, -1, dig, caution, rng)
            if table[FREE_COUNT] == 1:
                lift(links, table, first)
                second = _pick(table, heights, -1, dig, caution, rng)
            else:
                second = _pick(table, heights, first, dig, caution, rng)
                lift(links, table, first)
            lift(links, table, second)
            order[done], order[done + 1] = first, second
            done += 2
        if not table[LEFT]:
            return True
    return False


@portable
def _pick(table: Ints, heights: Ints, taken: int, dig: int, caution: int, rng: Buffer) -> int:
    """A free tile other than `taken`: the highest (`caution` in 32), the newest (`dig` in 10), or any."""
    count = table[FREE_COUNT]
    if caution and below(rng, 32) < caution:
        best, offset = -1, below(rng, count)
        for index in range(count):
            tile = table[FREE - (index + offset) % count]
            if tile != taken and (best < 0 or heights[tile] > heights[best]):
                best = tile
        return best
    newest = FREE - count + 1
    if dig and below(rng, 10) < dig:
        return table[newest + (table[newest] == taken)]
    tile = table[FREE - below(rng, count - (taken >= 0))]
    return table[newest] if tile == taken else tile
