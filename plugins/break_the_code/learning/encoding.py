"""Break the Code for reinforcement learning, in one shape for two to four players. docs/encodings.md has the cells.

The actions are the 25 questions, the pass, and then the twenty tiles, of which a guess is chosen one at a time.
"""

from typing import Any

import numpy as np

from break_the_code.notation import Guess, Move
from break_the_code.rules import CARD_OF, GUESSING, PASSING, QUESTIONS, TILES
from turnloom.engine import encodings
from turnloom.portable import portable

OWN, CHOSEN, OFFERED, SEATS, FIRST_ANSWER = range(5)
_MOST_SEATS, _ANSWER_BITS = 4, 6
_FIRST_TILE = PASSING + 1
_FIRST_FIVE = 10


class Encoding(encodings.Encoding):
    steps = 5

    def __init__(self, game: Any) -> None:
        self.highest = np.ones((FIRST_ANSWER + _MOST_SEATS * (1 + _ANSWER_BITS), QUESTIONS), np.int8)
        self.actions = _FIRST_TILE + TILES

    @staticmethod
    @portable(allocates=False)
    def write_cells(view: Any, cells: Any) -> None:
        for tile in view.hand:
            cells[OWN, tile] = 1
        for number in view.memory:
            cells[CHOSEN, number - _FIRST_TILE] = 1
        for question in range(QUESTIONS):
            cells[OFFERED, question] = not view.right and view.place_on_table(CARD_OF[question]) >= 0
        for seat in range(view.players):
            later = (seat - view.player) % view.players
            flags = cells[SEATS, 4 * later : 4 * later + 4]
            flags[0], flags[1], flags[2], flags[3] = 1, seat == 0, view.out >> seat & 1, view.right >> seat & 1
            for question in range(QUESTIONS):
                said = view.said[seat][question]
                for bit in range(1 + _ANSWER_BITS if said else 0):
                    cells[FIRST_ANSWER + later * (1 + _ANSWER_BITS) + bit, question] = 2 * said - 1 >> bit & 1

    @staticmethod
    @portable(allocates=False)
    def write_mask(view: Any, mask: Any) -> None:
        for number in range(0 if len(view.memory) else _FIRST_TILE):
            mask[number] = view.is_legal(number)
        chosen = _chosen(view)
        for tile in range(TILES):
            mask[_FIRST_TILE + tile] = not chosen >> tile & 1
        # The two 5s are alike, so the first comes first.
        mask[_FIRST_TILE + _FIRST_FIVE + 1] &= chosen >> _FIRST_FIVE & 1

    @staticmethod
    @portable(allocates=False)
    def move_of(view: Any, number: int) -> int:
        if number < _FIRST_TILE:
            return GUESSING + 1 if len(view.memory) else number  # a guess of one tile, which is refused
        is_last = len(view.memory) + 1 == view.hand_size
        return GUESSING + (_chosen(view) | 1 << number - _FIRST_TILE) if is_last else encodings.PENDING

    def numbers_of(self, observation: Any, move: Move) -> list[int]:
        return [_FIRST_TILE + tile for tile in move.hand or ()] if isinstance(move, Guess) else [move.number]


@portable(allocates=False)
def _chosen(view: Any) -> int:
    tiles = 0
    for number in view.memory:
        tiles |= 1 << number - _FIRST_TILE
    return tiles
