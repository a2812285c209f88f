"""The two features through which a game meets reinforcement learning. `turnloom_sim.rl` adapts them."""

from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from turnloom.protocols import Action, Data

Cells = NDArray[np.int8]


class Encoding(Protocol):
    """Observations as arrays of small numbers from 0, and moves as numbers."""

    def __init__(self, game: Any) -> None: ...

    @property
    def highest(self) -> Cells:
        """An array of the observation's shape, with each cell's highest value."""

    @property
    def actions(self) -> int: ...

    def encode(self, observation: Any) -> Cells: ...

    def mask(self, observation: Any) -> Cells:
        """Per action number, 1 if it is legal."""

    def decode(self, observation: Any, number: int) -> Action: ...


class Batch(Protocol):
    """Many one-player games on the compiled rules, in their `Encoding`. Its arrays are overwritten each step."""

    observations: Cells
    masks: Cells
    payoffs: NDArray[np.float64]
    ended: NDArray[np.bool_]

    def __init__(self, game: Any, count: int, seed: int) -> None: ...

    def step(self, actions: NDArray[np.int64]) -> None:
        """Move in each game, or deal again where it has ended, as all have at first. An illegal move forfeits."""

    def setup(self, index: int) -> Data:
        """The deal of one game."""
