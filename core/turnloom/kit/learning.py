"""The features through which a game meets reinforcement learning, and a bot made of what was learnt."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from turnloom import engine
from turnloom.engine.encodings import FieldEncoding
from turnloom.errors import BotFault, UsageError
from turnloom.kit.features import ENCODING
from turnloom.protocols import Action, Game

Cells = NDArray[Any]


class Encoding(Protocol):
    """Observations as arrays of small numbers from 0, and moves as numbers.

    A move may take several actions. `decode` then gives None until the last, and once any is chosen, the three methods
    are also given those so far. It may also have:

    - `potential(observation)`, from 0 to 1, by which a reward is shaped;
    - `numbers_of(observation, move)`, where trying each action in turn would not find a move's;
    - `parts_of(observation, move)`, the simpler moves that a move without actions of its own amounts to.
    """

    def __init__(self, game: Any) -> None: ...

    @property
    def highest(self) -> Cells:
        """An array of the observation's shape, with each cell's highest value."""

    @property
    def actions(self) -> int: ...

    def encode(self, observation: Any) -> Cells: ...

    def mask(self, observation: Any) -> Cells:
        """Per action number, 1 if it is legal."""

    def decode(self, observation: Any, number: int) -> Action | None: ...


class Batch(Protocol):
    """Many one-player games on the compiled rules, in their `Encoding`. Its arrays are overwritten each step."""

    @property
    def observations(self) -> Cells: ...

    masks: Cells
    payoffs: NDArray[np.float64]
    ended: NDArray[np.bool_]

    def __init__(self, game: Any, count: int, seed: int) -> None: ...

    def step(self, actions: NDArray[np.int64]) -> None:
        """Move in each game, or deal again where it has ended, as all have at first. An illegal move forfeits."""


def encoding_of(game: Game) -> Encoding:
    """The game's own, or else the engine's. Raises UsageError if there is neither."""
    if isinstance(game, engine.Game) and not ENCODING.find(game.name):
        return _field_encoding(game)
    return ENCODING.require(game.name)(game)


_field_encoding = lru_cache(maxsize=16)(FieldEncoding)  # it plays some games, and a bot is made for each of thousands


class Choice:
    """One seat's move, as it is chosen an action at a time."""

    def __init__(self, encoding: Encoding, view: Any, chosen: Sequence[int] = ()) -> None:
        self._encoding: Any = encoding
        self.view, self.chosen = view, tuple(chosen)
        self._more = [self.chosen] if chosen else []

    @property
    def cells(self) -> Cells:
        cells: Cells = self._encoding.encode(self.view, *self._more)
        return cells

    @property
    def mask(self) -> Cells:
        mask: Cells = self._encoding.mask(self.view, *self._more)
        return mask

    def take(self, number: int) -> Choice | Action:
        """The move, if this action completes it."""
        move: Action | None = self._encoding.decode(self.view, number, *self._more)
        return Choice(self._encoding, self.view, (*self.chosen, number)) if move is None else move


class EncodedBot:
    """A bot from a trained policy: a function from an observation's array and its mask to an action's number."""

    def __init__(self, game: Game, policy: Callable[[Cells, Cells], Any]) -> None:
        self._encoding, self.seated = encoding_of(game), policy

    def act(self, observation: Any) -> Action:
        choice: Any = Choice(self._encoding, observation)
        while isinstance(choice, Choice):
            number = int(self.seated(choice.cells, mask := choice.mask))
            if not (0 <= number < len(mask) and mask[number]):
                raise BotFault(f"illegal-move: the mask does not allow action {number}")
            choice = choice.take(number)
        move: Action = choice
        return move


def decisions(encoding: Encoding, state: Any, move: Action) -> Iterator[tuple[Choice, int]]:
    """The actions that make a legal move, each with the choice that it answers. Raises UsageError if there are none."""
    seat = state.turn.player
    parts = getattr(encoding, "parts_of", lambda *_: [move])(state.observe(seat), move)
    for index, part in enumerate(parts):
        state = state.apply(parts[index - 1]) if index else state
        choice: Any = Choice(encoding, state.observe(seat))
        if hasattr(encoding, "numbers_of"):
            numbers = encoding.numbers_of(choice.view, part)
        else:
            numbers = islice((each for each in np.flatnonzero(choice.mask).tolist() if choice.take(each) == part), 1)
        for number in numbers:
            yield choice, number
            choice = choice.take(number)
        if choice != part:
            raise UsageError(f"the encoding has no action for `{move}`")
