"""Master for reinforcement learning, in one shape for every level. docs/encodings.md has the cells.

A row is chosen a peg at a time, and an action is the next peg's colour. Each colour has a column, whose cells say how
it stands to that place, to the pegs so far, and to each clue.
"""

from typing import Any

import numpy as np

from codebreaker_master.rules import HOLE, MAX_COLOURS, MAX_PEGS, Row, clue_code
from turnloom.engine import encodings
from turnloom.portable import portable

POSSIBLE, PLACED, FIRST_ROW = range(3)
LAST = MAX_COLOURS + 1
"""The column after the colours'."""
ROWS = 30
"""Of the longest level."""
_MOST_TRIES = 500
"""For each colour, in looking for a secret that begins so. If they run out, there is taken to be one."""


class Encoding(encodings.Encoding):
    steps = MAX_PEGS

    def __init__(self, game: Any) -> None:
        self.highest = np.full((FIRST_ROW + max(ROWS, game.rows), LAST + 1), MAX_PEGS, np.int8)
        self.actions = LAST

    @staticmethod
    @portable(allocates=False)
    def write_cells(view: Any, cells: Any) -> None:
        write_pegs(view, cells, view.pegs, view.colours, view.repeats, view.rows)

    @staticmethod
    @portable(allocates=False)
    def write_mask(view: Any, mask: Any) -> None:
        for colour in range(1, view.colours + 1):
            mask[colour] = 1
        mask[HOLE] = view.allows_holes() and (len(view.memory) + 1 < view.pegs or row_so_far(view) != 0)

    @staticmethod
    @portable(allocates=False)
    def move_of(view: Any, number: int) -> int:
        return row_so_far(view) << 4 | number if len(view.memory) + 1 == view.pegs else encodings.PENDING

    @staticmethod
    @portable(allocates=False)
    def potential_of(view: Any) -> float:
        """By the best clue so far, up to a half."""
        best = 0
        for row in range(view.used):
            best = max(best, 2 * (view.clues[row] // 10) + view.clues[row] % 10)
        return float(best / (4 * view.pegs))

    def numbers_of(self, observation: Any, row: Row) -> tuple[int, ...]:
        return row.pegs


@portable(allocates=False)
def row_so_far(view: Any) -> int:
    row = 0
    for colour in view.memory:
        row = row << 4 | colour
    return row


@portable(allocates=False)
def write_pegs(view: Any, cells: Any, pegs: int, colours: int, repeats: int, rows: int) -> None:
    """The duel's too."""
    placed, begun = len(view.memory), row_so_far(view)
    cells[POSSIBLE, LAST], cells[PLACED, LAST] = pegs - placed, min(rows - view.used, 3)
    for colour in view.memory:
        cells[PLACED, colour] += 1
    is_open = cells[PLACED, HOLE] == 0 and _may_lead_to_secret(view, begun, placed, pegs, repeats)
    for colour in range(1, colours + 1 if is_open else 0):
        cells[POSSIBLE, colour] = _leads_to_secret(view, begun << 4 | colour, placed + 1, pegs, colours, repeats)
    for age in range(view.used):
        guess, clue, line = view.guesses[view.used - 1 - age], view.clues[view.used - 1 - age], cells[FIRST_ROW + age]
        for place in range(pegs):
            line[guess >> 4 * place & 15] = 1
        line[guess >> 4 * (pegs - 1 - placed) & 15] = 2
        so_far = clue_code(guess, begun << 4 * (pegs - placed))
        line[HOLE] = max(0, clue // 10 - so_far // 10)
        line[LAST] = max(0, clue // 10 + clue % 10 - so_far // 10 - so_far % 10)


@portable(allocates=False)
def _leads_to_secret(view: Any, begun: int, placed: int, pegs: int, colours: int, repeats: int) -> bool:
    """Whether some secret begins so and fits every clue, by a search in dictionary order."""
    row, length = begun, placed
    for _ in range(_MOST_TRIES):
        if _may_lead_to_secret(view, row, length, pegs, repeats):
            if length == pegs:
                return True
            row, length = row << 4 | 1, length + 1
            continue
        while length > placed and row & 15 == colours:
            row, length = row >> 4, length - 1
        if length == placed:
            return False
        row += 1
    return True


@portable(allocates=False)
def _may_lead_to_secret(view: Any, begun: int, placed: int, pegs: int, repeats: int) -> bool:
    """Whether the last peg is not one too many of its colour, and each clue is still within reach."""
    left, alike = pegs - placed, 0
    for place in range(placed):
        alike += begun >> 4 * place & 15 == begun & 15
    for row in range(view.used if alike <= repeats else 0):
        clue, so_far = view.clues[row], clue_code(view.guesses[row], begun << 4 * left)
        blacks = clue // 10 - so_far // 10
        if not (0 <= blacks <= left and 0 <= blacks + clue % 10 - so_far % 10 <= left):
            return False
    return alike <= repeats
