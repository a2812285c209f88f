"""Master for reinforcement learning.

An observation has a line per row: its pegs, then black and white; unplayed rows are 0. An action is a full row's
place in dictionary order.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from codebreaker_master.game import Master
from codebreaker_master.notation import guesses
from codebreaker_master.observation import Observation
from codebreaker_master.rules import MAX_COLOURS, MAX_PEGS, Clue, Row, Rows
from codebreaker_master.search.kernels import Bytes, Numbers, score_block, spread_rows
from codebreaker_master.search.positions import position
from turnloom.kit.learning import Cells
from turnloom.portable import Buffer, portable, runner
from turnloom.protocols import Data
from turnloom.rng import below, stream


class Encoding:
    def __init__(self, game: Any) -> None:
        pegs, colours, _ = self._size = game.size
        self.highest: Cells = np.tile(np.array([colours] * pegs + [pegs, pegs], np.int8), (game.rows, 1))
        self.actions: int = colours**pegs

    def encode(self, observation: Any) -> Cells:
        rows: Rows = observation.rows
        cells = np.zeros_like(self.highest)
        for line, (guess, clue) in enumerate(rows):
            cells[line] = (*guess.pegs, *clue)
        return cells

    def mask(self, observation: Observation) -> Cells:
        return np.full(self.actions, bool(observation.turn), np.int8)

    def decode(self, observation: Observation, number: int) -> Row:
        return guesses(self._size, False)[number]


class Batch:
    def __init__(self, game: Master, count: int, seed: int) -> None:
        encoding, pegs = Encoding(game), game.size.pegs
        self.observations = np.zeros((count, *encoding.highest.shape), np.int8)
        self.masks: Cells = np.broadcast_to(np.int8(1), (count, encoding.actions))
        self.payoffs, self.ended = np.zeros(count), np.ones(count, np.bool_)
        self._secrets = np.zeros(count, np.uint32)
        # By rows used and black pegs: the payoff, or -1 while the game goes on.
        outcomes = [
            [game.outcome_after(used, Clue(black, 0)) for black in range(pegs + 1)] for used in range(game.rows + 1)
        ]
        endings = np.array([[each.payoffs[0] if each else -1 for each in row] for row in outcomes])
        rows = position(game.size._replace(repeats=pegs)).secrets
        spread, used = np.zeros((count, MAX_PEGS + MAX_COLOURS, 1), np.uint8), np.zeros(count, np.int64)
        self._given = (
            position(game.size).secrets,
            rows,
            endings,
            stream("master", seed),
            self._secrets,
            spread,
            used,
        )

    def step(self, actions: NDArray[np.int64]) -> None:
        runner(_step, True)(*self._given, actions, self.observations, self.payoffs, self.ended)

    def setup(self, index: int) -> Data:
        return {"secret": f"{self._secrets[index]:X}"}


@portable
def _step(
    possible: Numbers, rows: Numbers, endings: Any, rng: Buffer, secrets: Numbers, spread: Bytes, used: Any,
    actions: Any, observations: Cells, payoffs: Any, ended: Any,
) -> None:  # fmt: skip
    pegs, code = observations.shape[2] - 2, np.zeros(1, np.uint8)
    for game in range(len(actions)):
        if ended[game]:
            secrets[game] = possible[below(rng, len(possible))]
            spread_rows(secrets[game : game + 1], pegs, spread[game])
            observations[game], used[game], payoffs[game], ended[game] = 0, 0, 0, False
            continue
        guess, line = np.int64(rows[actions[game]]), used[game]
        score_block(spread[game], 1, pegs, guess, code)
        black, white = divmod(np.int64(code[0]), 10)
        for place in range(pegs):
            observations[game, line, place] = guess >> 4 * (pegs - 1 - place) & 15
        observations[game, line, pegs], observations[game, line, pegs + 1] = black, white
        used[game] = line + 1
        payoffs[game], ended[game] = max(0.0, endings[line + 1, black]), endings[line + 1, black] >= 0
