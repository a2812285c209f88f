"""The built-in bots' own choices, played in bulk. This is how difficulty is measured."""

from array import array
from typing import NamedTuple

from eram_tiles.boards.board import DealtBoard
from eram_tiles.bots.best import best_move
from eram_tiles.bots.greedy import greedy_move
from eram_tiles.options import Options
from eram_tiles.rules import LEFT, PLAYING, ending, is_visible, lay_out, play, reveal, unpack
from turnloom.portable import Buffer, Ints, copied, overwrite, portable, runner, zeros


class Playouts(NamedTuple):
    ends: "array[int]"
    """How many of the games ended with each number of tiles left."""
    moves: "array[int]"
    """The last game's, packed."""
    ending: int
    """The last game's."""

    @property
    def wins(self) -> int:
        return self.ends[0]


def playouts(
    board: DealtBoard, games: int, rng: Buffer, rules: Options, *, best: bool = False, compiled: bool = True
) -> Playouts:
    """Games of `greedy`, or of `best`, that draw on this one stream."""
    ends, moves = (array("q", bytes(8 * size)) for size in (len(board.faces) + 1, 2 * len(board.faces)))
    given = (
        *board.shape.wiring(rules.blocking),
        board.faces,
        board.down,
        rules.pairs_only,
        games,
        rng,
        ends,
        moves,
    )
    if best:
        length, end = runner(_play_best, compiled)(*given, board.shape.tiles_under)
    else:
        length, end = runner(_play_greedy, compiled)(*given)
    return Playouts(ends, moves[:length], end)


@portable
def _play_greedy(
    links: Ints, start: Ints, faces: Ints, down: Ints, pairs_only: bool,
    games: int, rng: Buffer, ends: Buffer, moves: Buffer,
) -> tuple[int, int]:  # fmt: skip
    first_tableau = lay_out(start, down)
    tableau, scratch, length = copied(first_tableau), zeros(len(faces)), 0
    for _ in range(games):
        overwrite(tableau, first_tableau)
        length = 0
        while ending(tableau, faces, pairs_only) == PLAYING:
            moves[length] = move = greedy_move(tableau, faces, rng, scratch)
            verb, first, second = unpack(move)
            play(links, tableau, faces, verb, first, second)
            length += 1
        ends[tableau[LEFT]] += 1
    return length, ending(tableau, faces, pairs_only)


@portable
def _play_best(
    links: Ints, start: Ints, faces: Ints, down: Ints, pairs_only: bool,
    games: int, rng: Buffer, ends: Buffer, moves: Buffer, tiles_under: Ints,
) -> tuple[int, int]:  # fmt: skip
    tableau, known, length = copied(start), zeros(len(faces)), 0
    for _ in range(games):
        tableau, length = lay_out(start, down), 0
        for tile in range(len(faces)):
            known[tile] = faces[tile] * is_visible(tableau[tile])
        while ending(tableau, faces, pairs_only) == PLAYING:
            moves[length] = move = best_move(links, copied(tableau), known, tiles_under, pairs_only, rng)
            verb, first, second = unpack(move)
            play(links, tableau, faces, verb, first, second)
            reveal(links, tableau, faces, known, first)
            reveal(links, tableau, faces, known, second)
            length += 1
        ends[tableau[LEFT]] += 1
    return length, ending(tableau, faces, pairs_only)
