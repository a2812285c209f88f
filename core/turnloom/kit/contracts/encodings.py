"""An encoding for reinforcement learning says what the rules say. It needs NumPy."""

from random import Random

import numpy as np

from turnloom.kit.contracts.breaches import require
from turnloom.kit.learning import Choice, Encoding
from turnloom.protocols import Observation

_TRIED = 100


def check_encoding(encoding: Encoding, view: Observation, rng: Random) -> None:
    """It follows one move from its first action to its last."""
    choice: object = Choice(encoding, view)
    while isinstance(choice, Choice):
        cells, mask, lowest = choice.cells, choice.mask, getattr(encoding, "lowest", None)
        require(
            (cells.shape, mask.shape) == (encoding.highest.shape, (encoding.actions,)),
            "an array has another shape than was declared",
        )
        require(
            np.all(cells <= encoding.highest) and np.all(cells >= (0 if lowest is None else lowest)),
            "a cell is out of its bounds",
        )
        if not len(view.actions):
            require(not mask.any(), "the mask allows a move to a seat that has none")
            return
        require(mask.any(), "the mask allows no move")
        require(len(choice.chosen) < _TRIED, "no number of actions makes a move")
        allowed = np.flatnonzero(mask).tolist()
        # Within a move, a mask may also hide a second way to the same legal move.
        for numbers in (allowed, [] if choice.chosen else np.flatnonzero(mask == 0).tolist()):
            for number in numbers if len(numbers) <= _TRIED else rng.sample(numbers, _TRIED):
                if not isinstance(move := choice.take(number), Choice):
                    require(
                        bool(mask[number]) == (move in view.actions), f"the mask is wrong for action {number}, `{move}`"
                    )
        choice = choice.take(rng.choice(allowed))
