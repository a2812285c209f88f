"""Break the Code for reinforcement learning.

An observation is 27 wide. Line 0 marks the player's tiles, and line 1 the questions on offer. Then comes a line per
seat, the player's first: 1 + its answer to each question (0 if unheard), whether it is out, and whether it was right.
Actions are the 25 questions, then the pass, then every hand.
"""

import numpy as np

from break_the_code.events import SILENT
from break_the_code.game import BreakTheCode
from break_the_code.notation import ASKS, PASS, Ask, Move, guess_of
from break_the_code.observation import Observation, every_hand
from break_the_code.rules import QUESTIONS, hand_size
from turnloom.kit.learning import Cells

_OTHERS: tuple[Move, ...] = (*ASKS, PASS)


class Encoding:
    def __init__(self, game: BreakTheCode) -> None:
        self._players, self._hands = game.players, every_hand(hand_size(game.players))
        self.highest: Cells = np.ones((2 + game.players, QUESTIONS + 2), np.int8)
        self.highest[2:, :QUESTIONS] = 64
        self.actions = QUESTIONS + 1 + len(self._hands)

    def encode(self, observation: Observation) -> Cells:
        cells = np.zeros_like(self.highest)
        cells[0, list(observation.hand)] = cells[1, [ask.question for ask in observation.asks]] = 1
        for seat in range(self._players):
            line = cells[2 + (seat - observation.player) % self._players]
            line[QUESTIONS:] = observation.out >> seat & 1, observation.right >> seat & 1
            for _, move, answers, _ in observation.events:
                if isinstance(move, Ask) and answers[seat] != SILENT:
                    line[move.question] = 1 + answers[seat]
        return cells

    def mask(self, observation: Observation) -> Cells:
        actions = observation.actions
        mask = np.full(self.actions, bool(actions), np.int8)
        mask[: QUESTIONS + 1] = 0
        if actions:
            mask[[ask.question for ask in observation.asks]] = 1
            mask[QUESTIONS] = PASS in actions
        return mask

    def decode(self, observation: Observation, number: int) -> Move:
        return _OTHERS[number] if number <= QUESTIONS else guess_of(self._hands[number - QUESTIONS - 1])
