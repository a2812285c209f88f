"""The move that loses most games on a board: the first after which the solver can no longer win."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from attrs import evolve

from eram_tiles.boards.board import DealtBoard
from eram_tiles.options import Options
from eram_tiles.position import Board, first_position
from eram_tiles.rules import unpack
from eram_tiles.solver import search
from eram_tiles.solver.verdicts import LOSS
from eram_tiles.tools import move_in
from turnloom import engine

_MOST_GAMES = 24
_BUDGET = 50_000
"""A position that this does not decide counts as not yet lost."""


class FatalMove(NamedTuple):
    moves: list[int]
    """One lost game, without its flips, up to and with that move."""
    games: int
    """How many of those studied were lost by moving one of its tiles."""
    studied: int


def fatal_move(board: DealtBoard, rules: Options, trails: Sequence[Sequence[int]], compiled: bool) -> FatalMove | None:
    face_up = evolve(board, down=bytes(len(board.down)))
    start = bytes(first_position(face_up, rules.blocking, rules.pairs_only, compiled).words)

    def is_lost(moves: list[int], made: int) -> bool:
        engine.follow(position := Board(bytearray(start)), moves[:made], compiled)
        return search(board.shape, rules, position.tableau, board.faces, _BUDGET, compiled)[0] == LOSS

    games = [list(map(move_in, trail)) for trail in trails[:_MOST_GAMES] if trail]
    games = [moves[: _first_lost(partial(is_lost, moves), len(moves))] for moves in games]
    if not games:
        return None
    tile, count = Counter(tile for moves in games for tile in sorted(_tiles(moves[-1]))).most_common(1)[0]
    theirs = [moves for moves in games if tile in _tiles(moves[-1])]
    made = Counter(moves[-1] for moves in theirs)
    return FatalMove(max(theirs, key=lambda moves: made[moves[-1]]), count, len(games))


def _first_lost(is_lost: Callable[[int], bool], lost: int) -> int:
    """The tray forgives most mistakes, so the search starts from the end."""
    step = 1
    while lost > step and is_lost(lost - step):
        lost, step = lost - step, 2 * step
    return bisect_left(range(lost), True, max(1, lost - step + 1), key=is_lost)


def _tiles(move: int) -> set[int]:
    return set(unpack(move)[1:])
