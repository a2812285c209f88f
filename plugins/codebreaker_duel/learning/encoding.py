"""The duel for reinforcement learning.

An observation is Master's, and one more line: the code if the player made it, then their hole and the other's. An
action is a row's place in dictionary order, and sets the code or guesses as the phase requires.
"""

from typing import Any

import numpy as np

from codebreaker_duel.game import Duel
from codebreaker_duel.rules import CODE, COLOURS, PEGS, ROWS, TRACK
from codebreaker_master.learning import encoding
from codebreaker_master.learning.encoding import write_row, write_rows
from codebreaker_master.rules import fits, row_at
from turnloom.engine import batches
from turnloom.portable import portable, runner


class Encoding(batches.Encoding):
    def __init__(self, game: Duel) -> None:
        board = encoding.Encoding(game)
        self.highest = np.vstack([board.highest, [COLOURS] * PEGS + [TRACK] * 2]).astype(np.int8)
        self.actions = board.actions

    @staticmethod
    @portable(allocates=False)
    def write_cells(view: Any, cells: Any) -> None:
        write_rows(view, cells)
        write_row(view.secret, cells[ROWS])
        cells[ROWS, PEGS], cells[ROWS, PEGS + 1] = view.holes[view.player], view.holes[1 - view.player]

    @staticmethod
    @portable(allocates=False)
    def write_mask(view: Any, mask: Any) -> None:
        breaking = view.player != view.maker
        for number in range(len(mask)):
            mask[number] = _IS_CODE[number] | breaking

    @staticmethod
    @portable(allocates=False)
    def move_of(view: Any, number: int) -> int:
        return row_at(number, PEGS, COLOURS, 1) + CODE * int(view.player == view.maker)


@portable(allocates=False)
def _mark_codes(mask: Any) -> None:
    for number in range(len(mask)):
        mask[number] = fits(row_at(number, PEGS, COLOURS, 1), PEGS, COLOURS, 1)


_IS_CODE = np.zeros(COLOURS**PEGS, np.int8)
runner(_mark_codes, True)(_IS_CODE)
