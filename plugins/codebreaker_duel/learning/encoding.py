"""The duel for reinforcement learning: Master's encoding, and a last line for the role and the track."""

from typing import Any

import numpy as np

from codebreaker_duel.rules import CODE, COLOURS, PEGS, ROWS, TRACK
from codebreaker_master.learning import encoding
from codebreaker_master.learning.encoding import FIRST_ROW, LAST, row_so_far, write_pegs
from codebreaker_master.rules import MAX_PEGS
from turnloom.engine.encodings import PENDING
from turnloom.portable import portable


class Encoding(encoding.Encoding):
    def __init__(self, game: Any) -> None:
        self.highest, self.actions = np.full((FIRST_ROW + ROWS + 1, LAST + 1), MAX_PEGS, np.int8), LAST

    @staticmethod
    @portable(allocates=False)
    def write_cells(view: Any, cells: Any) -> None:
        write_pegs(view, cells, PEGS, COLOURS, 1, ROWS)
        line, own, other = cells[FIRST_ROW + ROWS], view.holes[view.player], view.holes[1 - view.player]
        # Each hole is two octal digits, as large cells would drown the others.
        line[0], line[1], line[2], line[3], line[4] = (
            view.player == view.maker,
            own // 8,
            own % 8,
            other // 8,
            other % 8,
        )

    @staticmethod
    @portable(allocates=False)
    def write_mask(view: Any, mask: Any) -> None:
        for colour in range(1, COLOURS + 1):
            mask[colour] = 1
        for place in range(len(view.memory) if view.player == view.maker else 0):
            mask[view.memory[place]] = 0

    @staticmethod
    @portable(allocates=False)
    def move_of(view: Any, number: int) -> int:
        row = row_so_far(view) << 4 | number
        return PENDING if len(view.memory) + 1 < PEGS else row + CODE * int(view.player == view.maker)

    @staticmethod
    @portable(allocates=False)
    def potential_of(view: Any) -> float:
        """By the lead on the track."""
        return float(0.5 + (view.holes[view.player] - view.holes[1 - view.player]) / (2 * TRACK))
