"""The duel for reinforcement learning.

An observation is Master's, and one more line: the code if the player made it, then their hole and the other's. An
action is a row's place in dictionary order, and sets the code or guesses as the phase requires.
"""

import numpy as np

from codebreaker_duel.game import Duel
from codebreaker_duel.notation import Code, codes
from codebreaker_duel.observation import Observation
from codebreaker_duel.rules import SIZE, TRACK
from codebreaker_master import Guess, Row
from codebreaker_master.learning import encoding
from codebreaker_master.notation import guesses
from turnloom.kit.learning import Cells


class Encoding:
    def __init__(self, game: Duel) -> None:
        self._board, self._rows = encoding.Encoding(game), guesses(SIZE, False)
        self.highest: Cells = np.vstack([self._board.highest, [SIZE.colours] * SIZE.pegs + [TRACK] * 2]).astype(np.int8)
        self.actions = self._board.actions
        self._codes = np.zeros(self.actions, np.int8)
        self._codes[[self._rows.index(Guess(code.pegs)) for code in codes()]] = 1

    def encode(self, observation: Observation) -> Cells:
        code, holes, me = observation.code, observation.holes, observation.player
        last = [*(code.pegs if code else [0] * SIZE.pegs), holes[me], holes[1 - me]]
        return np.vstack([self._board.encode(observation), last]).astype(np.int8)

    def mask(self, observation: Observation) -> Cells:
        if observation.code or not observation.actions:
            return np.full(self.actions, bool(observation.actions), np.int8)
        return self._codes.copy()

    def decode(self, observation: Observation, number: int) -> Row:
        return self._rows[number] if observation.code else Code(self._rows[number].pegs)
