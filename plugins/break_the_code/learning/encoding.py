"""Break the Code for reinforcement learning.

An observation is 27 wide. Line 0 marks the player's tiles, and line 1 the questions on offer. Then comes a line per
seat, the player's first: 1 + its answer to each question (0 if unheard), whether it is out, and whether it was right.
Actions are the 25 questions, then the pass, then every hand.
"""

from typing import Any

import numpy as np

from break_the_code.game import BreakTheCode
from break_the_code.rules import CARD_OF, GUESSING, PASSING, QUESTIONS, count_hands, hand_at
from turnloom.engine import batches
from turnloom.portable import portable


class Encoding(batches.Encoding):
    def __init__(self, game: BreakTheCode) -> None:
        self.highest = np.ones((2 + game.players, QUESTIONS + 2), np.int8)
        self.highest[2:, :QUESTIONS] = 64
        self.actions = QUESTIONS + 1 + count_hands(game.options.hand_size, 0)

    @staticmethod
    @portable(allocates=False)
    def write_cells(view: Any, cells: Any) -> None:
        for tile in view.hand:
            cells[0, tile] = 1
        for question in range(QUESTIONS):
            cells[1, question] = not view.right and view.place_on_table(CARD_OF[question]) >= 0
        for seat in range(view.players):
            line = cells[2 + (seat - view.player) % view.players]
            line[QUESTIONS], line[QUESTIONS + 1] = view.out >> seat & 1, view.right >> seat & 1
            for question in range(QUESTIONS):
                line[question] = view.said[seat][question]

    @staticmethod
    @portable(allocates=False)
    def write_mask(view: Any, mask: Any) -> None:
        for number in range(len(mask)):
            mask[number] = 1
        for number in range(PASSING + 1):
            mask[number] = view.is_legal(number)

    @staticmethod
    @portable(allocates=False)
    def move_of(view: Any, number: int) -> int:
        return number if number <= PASSING else GUESSING + hand_at(number - PASSING - 1, view.hand_size)
