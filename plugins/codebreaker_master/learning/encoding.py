"""Master for reinforcement learning.

An observation has a line per row: its pegs, then black and white; unplayed rows are 0. An action is a full row's
place in dictionary order.
"""

from typing import Any

import numpy as np

from codebreaker_master.rules import row_at
from turnloom.engine import batches
from turnloom.portable import portable


class Encoding(batches.Encoding):
    always_legal = True

    def __init__(self, game: Any) -> None:
        pegs, colours, _ = game.size
        self.highest = np.tile(np.array([colours] * pegs + [pegs, pegs], np.int8), (game.rows, 1))
        self.actions = colours**pegs

    @staticmethod
    @portable(allocates=False)
    def write_cells(view: Any, cells: Any) -> None:
        write_rows(view, cells)

    @staticmethod
    @portable(allocates=False)
    def move_of(view: Any, number: int) -> int:
        return row_at(number, view.pegs, view.colours, 1)


@portable(allocates=False)
def write_rows(view: Any, cells: Any) -> None:
    pegs = cells.shape[1] - 2
    for line in range(view.used):
        write_row(view.guesses[line], cells[line])
        cells[line, pegs], cells[line, pegs + 1] = view.clues[line] // 10, view.clues[line] % 10


@portable(allocates=False)
def write_row(row: int, line: Any) -> None:
    for place in range(len(line) - 2):
        line[place] = row >> 4 * (len(line) - 3 - place) & 15
