"""Measuring a board's difficulty: the bots' own choices, played in bulk."""

from array import array

from eram_tiles.board import Board
from eram_tiles.bots.best import best_move
from eram_tiles.bots.greedy import greedy_move
from eram_tiles.options import Options
from eram_tiles.rules import LEFT, PLAYING, ending, is_visible, lay_out, play, reveal, unpack
from turnloom.portable import Buffer, Ints, copied, overwrite, portable, runner, zeros


def playouts(board: Board, games: int, rng: Buffer, rules: Options, *, compiled: bool = True) -> "array[int]":
    """How many of the games ended with each number of tiles left. Item 0 counts the wins."""
    ends = array("q", bytes(8 * (len(board.faces) + 1)))
    wiring = board.shape.wiring(rules.blocking)
    runner(_play_out, compiled)(*wiring, board.faces, board.down, rules.pairs_only, games, rng, ends)
    return ends


@portable
def _play_out(
    links: Ints, start: Ints, faces: Ints, down: Ints, pairs_only: bool, games: int, rng: Buffer, ends: Buffer
) -> None:
    first_table = lay_out(start, down)
    table, scratch = copied(first_table), zeros(len(faces))
    for _ in range(games):
        overwrite(table, first_table)
        while ending(table, faces, pairs_only) == PLAYING:
            verb, first, second = unpack(greedy_move(table, faces, rng, scratch))
            play(links, table, faces, verb, first, second)
        ends[table[LEFT]] += 1


def best_playouts(
    board: Board, games: int, rng: Buffer, rules: Options, *, compiled: bool = True
) -> "array[int]":
    """As `playouts`, for the `best` bot."""
    ends = array("q", bytes(8 * (len(board.faces) + 1)))
    wiring, burdens = board.shape.wiring(rules.blocking), board.shape.burdens
    runner(_plan_out, compiled)(*wiring, board.faces, board.down, burdens, rules.pairs_only, games, rng, ends)
    return ends


@portable
def _plan_out(
    links: Ints,
    start: Ints,
    faces: Ints,
    down: Ints,
    burdens: Ints,
    pairs_only: bool,
    games: int,
    rng: Buffer,
    ends: Buffer,
) -> None:
    for _ in range(games):
        table, known = lay_out(start, down), zeros(len(faces))
        for tile in range(len(faces)):
            known[tile] = faces[tile] * is_visible(table[tile])
        while ending(table, faces, pairs_only) == PLAYING:
            verb, first, second = unpack(best_move(links, copied(table), known, burdens, pairs_only, rng))
            play(links, table, faces, verb, first, second)
            reveal(links, table, faces, known, first)
            reveal(links, table, faces, known, second)
        ends[table[LEFT]] += 1
