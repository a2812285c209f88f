"""Many games stepped at once, as arrays for reinforcement learning. It needs NumPy and Numba."""

from collections.abc import Callable
from random import Random
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from turnloom.engine.fields import WORD_BYTES
from turnloom.engine.games import Game
from turnloom.engine.loops import step
from turnloom.engine.positions import END, Position, position_at
from turnloom.engine.running import buffer, kernel, room_for_moves
from turnloom.engine.states import Observation
from turnloom.engine.views import View, view_of
from turnloom.errors import UsageError
from turnloom.portable import Buffer, portable
from turnloom.protocols import Action
from turnloom.rng import MAX_SEED, next_word, stream

_MOST_ACTIONS = 2**20


class Encoding:
    """Observations as arrays, and moves as numbers, by three portable functions of a `View`.

    As it stands it gives the visible fields end to end, and then the seat. A subclass sets `highest` and `actions`, and
    replaces any of the functions. The arrays that they write are all 0 at first.
    """

    highest: NDArray[Any]
    lowest: NDArray[Any] | None = None
    """None stands for 0 throughout."""
    actions: int
    always_legal: ClassVar[bool] = False
    """Whether every action is legal on every turn, so that a batch need fill no masks."""

    def __init__(self, game: Game) -> None:
        position, limits = game.start(0).position, np.iinfo(np.int64)
        size = 1 + sum(end - start for start, end in position.visible(0))
        self.lowest, self.highest = np.full(size, limits.min, np.int64), np.full(size, limits.max - 1, np.int64)
        self.actions = position.move_limit
        if self.actions > _MOST_ACTIONS:
            raise UsageError(f"{game.name} has over {_MOST_ACTIONS:,} moves, so it needs an encoding of its own")

    @staticmethod
    def write_cells(view: Any, cells: Any) -> None:
        view._flatten(cells)

    @staticmethod
    def write_mask(view: Any, mask: Any) -> None:
        for move in range(len(mask)):
            mask[move] = view.is_legal(move)

    @staticmethod
    def move_of(view: Any, number: int) -> int:
        return number

    def blank(self, game: Game) -> Position | None:
        """The position whose `deal` begins each game of a batch. With None, the game deals them one by one."""
        return None if game.deals_in_python else game.position_type(game.blank)

    def encode(self, observation: Observation) -> NDArray[Any]:
        return self._fill(observation, self.write_cells, np.zeros_like(self.highest))

    def mask(self, observation: Observation) -> NDArray[np.int8]:
        moving = observation.position.mover == observation.player
        mask = np.full(self.actions, moving and self.always_legal, np.int8)
        return self._fill(observation, self.write_mask, mask) if moving and not self.always_legal else mask

    def decode(self, observation: Observation, number: int) -> Action:
        view = view_of(
            observation.position, observation.player, buffer(room_for_moves(observation.position), False), []
        )
        action: Action = observation.game.action(self.move_of(view, number))
        return action

    def _fill(self, observation: Observation, write: Callable[..., None], cells: NDArray[Any]) -> NDArray[Any]:
        moves = np.empty(room_for_moves(observation.position), np.int64)
        kernel(_write_one, type(observation.position), True, write)(observation.words, observation.player, moves, cells)
        return cells


class Batch:
    """A `kit.learning.Batch` for any game on the engine. Each observation is that of the seat to move."""

    def __init__(self, game: Game, count: int, seed: int, encoding: Encoding) -> None:
        self._game, self._rng, self._stream = game.compiled(), Random(seed), buffer(stream("batch", seed), True)
        blank = encoding.blank(game)
        self._deals_itself, self._rules = blank is None, type(blank) if blank else game.position_type
        self._first = bytes(blank.words) if blank else self._game.deal(0, None).words
        self.rows = np.zeros((count, len(self._first) // WORD_BYTES), np.int64)
        """Each game's words."""
        self.observations = np.zeros((count, *encoding.highest.shape), encoding.highest.dtype)
        self._masks = np.zeros((count, 0 if encoding.always_legal else encoding.actions), np.int8)
        self.masks = np.broadcast_to(np.int8(1), (count, encoding.actions)) if encoding.always_legal else self._masks
        self.ended, self.players = np.ones(count, np.bool_), np.zeros(count, np.int64)
        self.payoffs, self.seat_payoffs = np.zeros(count), np.zeros((count, game.players))
        self._is_sparse = encoding.write_cells is not Encoding.write_cells
        self._moves = buffer(room_for_moves(self._rules(self._first)), True)
        self._step = kernel(_step, self._rules, True, encoding.write_cells, encoding.write_mask, encoding.move_of)

    def position(self, index: int) -> Any:
        """One game as it stands, secrets included."""
        return self._rules(self.rows[index].tobytes())

    def step(self, actions: NDArray[np.int64]) -> None:
        for game in np.flatnonzero(self.ended) if self._deals_itself else ():
            self.rows[game] = np.frombuffer(self._game.deal(self._rng.randint(0, MAX_SEED), None).words, np.int64)
        if self._is_sparse:
            self.observations.fill(0)
        self._masks.fill(0)
        seen, results = (self.observations, self._masks, self.players), (self.ended, self.payoffs, self.seat_payoffs)
        self._step(
            self._first, self.rows.ravel(), not self._deals_itself, self._stream, self._moves, actions, seen, results
        )


@portable(allocates=False)
def _write_one(position: Position, write: Callable[[View, Any], None], seat: int, moves: Buffer, cells: Any) -> None:
    write(view_of(position, seat, moves, moves[:0]), cells)


@portable(allocates=False)
def _step(
    blank: Position, write_cells: Any, write_mask: Any, move_of: Any, rows: Any, dealing: bool, rng: Buffer,
    moves: Buffer, actions: Any, seen: Any, results: Any,
) -> None:  # fmt: skip
    (observations, masks, players), (ended, payoffs, seat_payoffs) = seen, results
    for game in range(len(actions)):
        position, seat, forfeit = position_at(blank, rows, game * len(blank.words)), players[game], False
        if not ended[game]:
            forfeit = not step(position, move_of(view_of(position, seat, moves, moves[:0]), actions[game]))
        elif dealing:
            position.load(blank.words)
            for word in range(4):
                position.rng[word] = next_word(rng)
            position.deal()
        if position.mover != END and not 0 <= position.mover < position.players:
            raise IndexError("the rules have set `mover` to a seat that is not in the game")
        ended[game] = forfeit or position.mover == END
        for each in range(position.players):
            if forfeit:
                seat_payoffs[game, each] = 0 if each == seat else 1 / (position.players - 1)
            else:
                seat_payoffs[game, each] = position.payoff(each) if ended[game] else 0
        payoffs[game], players[game] = seat_payoffs[game, seat], seat if ended[game] else position.mover
        view, mask = view_of(position, players[game], moves, moves[:0]), masks[game]
        write_cells(view, observations[game])
        if len(mask) and not ended[game]:
            write_mask(view, mask)
