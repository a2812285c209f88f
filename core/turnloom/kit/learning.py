"""The two features through which a game meets reinforcement learning. The engine has both for its games."""

from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from turnloom import engine
from turnloom.engine import batches
from turnloom.errors import UsageError
from turnloom.kit.features import BATCH, ENCODING
from turnloom.protocols import Action, Game

Cells = NDArray[Any]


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


def encoding_of(game: Game) -> Encoding:
    """The game's own, or else the engine's. Raises UsageError if there is neither."""
    if isinstance(game, engine.Game) and not ENCODING.find(game.name):
        return batches.Encoding(game)
    return ENCODING.require(game.name)(game)


def batch_of(game: Game, count: int, seed: int) -> Batch:
    """Likewise."""
    if isinstance(game, engine.Game) and not BATCH.find(game.name):
        encoding = encoding_of(game)
        if not isinstance(encoding, batches.Encoding):
            raise UsageError(f"for batches, {game.name}'s encoding must extend turnloom.engine.batches.Encoding")
        if not game.plays_in_bulk and game.players > 1:
            raise UsageError(f"with these options, {game.name} cannot be played in batches")
        return batches.Batch(game, count, seed, encoding)
    if game.players > 1 and not isinstance(game, engine.Game):
        raise UsageError(f"{game.name} has {game.players} players: use AECEnv")
    return BATCH.require(game.name)(game, count, seed)
