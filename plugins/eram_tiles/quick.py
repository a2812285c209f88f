"""Replaying long logs on the compiled rules."""

from array import array
from functools import lru_cache

from eram_tiles import rules
from eram_tiles.board import Board
from eram_tiles.game import Eram
from eram_tiles.levels.recipes import CALIBRATED, recipe
from eram_tiles.notation import parse
from eram_tiles.observation import OUTCOMES
from turnloom import NotationError, Record, SetupError
from turnloom.features import Ending
from turnloom.portable import runner


class _Packed(dict[str, int]):
    """Board moves by their exact notation. Anything else is a KeyError."""

    def __missing__(self, text: str) -> int:
        move = parse(text)
        if not move.code or str(move) != text or max(move.tiles) >= rules.MAX_TILES:
            raise KeyError(text)
        self[text] = rules.pack(*move.code)
        return self[text]


_packed = _Packed().__getitem__


def quick_replay(game: Eram, record: Record) -> Ending | None:
    options = game.options
    try:
        moves = array("q", list(map(_packed, record.moves)))
        if record.setup is None and options.deal == "level":
            board = _public_board(options.level)
        else:
            board = game.board(record.seed, record.setup, compiled=True)
    except (KeyError, NotationError, SetupError):
        return None
    links, start = board.shape.wiring(options.blocking)
    played, end = runner(rules.run_moves, True)(
        links, start, board.faces, board.down, options.pairs_only, moves
    )
    return Ending(board.digest, OUTCOMES[end]) if played == len(moves) else None


@lru_cache(maxsize=CALIBRATED)
def _public_board(level: int) -> Board:
    return recipe(level).certified(compiled=True).board
