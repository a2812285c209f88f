"""Observations as arrays and moves as numbers, for reinforcement learning. It needs NumPy and Numba."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from turnloom.engine.arrays import is_enum
from turnloom.engine.cards.slots import CAPACITY, KINDS, starts
from turnloom.engine.cards.views import cells_for
from turnloom.engine.games import Game
from turnloom.engine.policies import RandomAgent
from turnloom.engine.positions import Position
from turnloom.engine.running import for_kernel, kernel, room_for_moves
from turnloom.engine.states import Observation
from turnloom.engine.views import view_of
from turnloom.errors import UsageError
from turnloom.portable import Buffer, portable, runner
from turnloom.protocols import Action

PENDING = -2
"""From `move_of`: the move needs more actions."""

_MOST_ACTIONS = 2**20
_SAMPLED_MOVES, _MOST_SAMPLED_GAMES = 1500, 200
_MOST_CATEGORIES, _MOST_MEMBERS = 8, 64


class Encoding:
    """A subclass sets `highest` and `actions`, and writes portable functions of a `View`.

    The arrays that they write are all 0 at first. Where a move takes several actions, `view.memory` has those so far.
    """

    highest: NDArray[Any]
    lowest: NDArray[Any] | None = None
    """None stands for 0 throughout."""
    actions: int
    steps: ClassVar[int] = 1
    """The most actions that one move takes."""

    def __init__(self, game: Any) -> None:
        self.actions = game.move_limit
        if self.actions > _MOST_ACTIONS:
            raise UsageError(f"{game.name} has over {_MOST_ACTIONS:,} moves, so it needs an encoding of its own")

    @staticmethod
    def write_cells(view: Any, cells: Any) -> None:
        raise NotImplementedError("an encoding needs write_cells")

    @staticmethod
    def write_mask(view: Any, mask: Any) -> None:
        for move in range(len(mask)):
            mask[move] = view.is_legal(move)

    @staticmethod
    def move_of(view: Any, number: int) -> int:
        """Or PENDING."""
        return number

    @staticmethod
    def potential_of(view: Any) -> float:
        """How near the seat is to a good end, from 0 to 1, for shaping the reward."""
        return 0.0

    def blank(self, game: Any) -> Position | None:
        """The position whose `deal` begins each game of a batch. With None, the game deals them one by one."""
        return None if game.deals_in_python else game.position_type(game.blank)

    def blank_cells(self) -> NDArray[Any]:
        """What `write_cells` is given."""
        return np.zeros_like(self.highest)

    def finished(self, cells: NDArray[Any]) -> NDArray[Any]:
        """From many games' cells, a new array of their observations."""
        return cells.copy()

    def encode(self, observation: Observation, chosen: Sequence[int] = ()) -> NDArray[Any]:
        call(self.write_cells, observation, chosen, cells := self.blank_cells())
        finished: NDArray[Any] = self.finished(cells[None])[0]
        return finished

    def mask(self, observation: Observation, chosen: Sequence[int] = ()) -> NDArray[np.int8]:
        mask = np.zeros(self.actions, np.int8)
        if observation.position.mover == observation.player:
            call(self.write_mask, observation, chosen, mask)
        return mask

    def decode(self, observation: Observation, number: int, chosen: Sequence[int] = ()) -> Action | None:
        """None if the move needs more actions."""
        move = call(self.move_of, observation, chosen, number)
        return None if move == PENDING else observation.game.action(move)

    def potential(self, observation: Observation) -> float:
        return float(self.potential_of(view_of(observation.position, observation.player, [], [])))


class FieldEncoding(Encoding):
    """Any game's visible fields end to end, then its piles as `flatten_piles` writes them, and then the seat.

    Some random games, from fixed seeds, show each field's range. An enum or a number with few values has a cell
    for each but the lowest, of which one is set. Any other is scaled to its range. A value outside that shows beyond 0
    or 1.
    """

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        seen = np.array(list(_sampled_words(game)), np.int64)
        self._lows, self._spans = np.zeros((2, seen.shape[1]), np.int64)
        is_named = np.zeros(seen.shape[1], np.bool_)
        for words, kind in _words_by_field(game):
            members = list(kind) if is_enum(kind) and max(kind) - min(kind) < _MOST_MEMBERS else []
            met = np.append(seen[:, words], np.array(members, np.int64))
            span = np.ptp(met)
            self._lows[words], self._spans[words] = met.min(), np.maximum(1, span)
            is_named[words] = bool(members) and span <= _MOST_MEMBERS
        self._is_scaled = (self._spans >= _MOST_CATEGORIES) & ~is_named | (self._spans < 0)  # the last has overflowed
        pile_spans, seat_span = _spans_of_piles(game.start(0).position), max(1, game.players - 1)
        self._lows = np.append(self._lows, [0] * (len(pile_spans) + 1))
        self._spans = np.append(self._spans, [*pile_spans, seat_span])
        self._is_scaled = np.append(self._is_scaled, [*[True] * len(pile_spans), seat_span >= _MOST_CATEGORIES])
        self.highest = np.full(np.where(self._is_scaled, 1, self._spans).sum(), 2.0**64, np.float32)
        self.lowest = -self.highest

    @staticmethod
    def write_cells(view: Any, cells: Any) -> None:
        view._flatten(cells)

    def blank_cells(self) -> NDArray[Any]:
        return np.zeros_like(self._lows)

    def finished(self, cells: NDArray[Any]) -> NDArray[Any]:
        spread = np.zeros((len(cells), len(self.highest)), np.float32)
        runner(_spread, True)(cells, self._lows, self._spans, self._is_scaled, spread)
        return spread

    def numbers_of(self, observation: Observation, action: Action) -> list[int]:
        return [observation.game.number_of(action)]


@portable(allocates=False)
def _spread(words: Any, lows: Any, spans: Any, is_scaled: Any, cells: Any) -> None:
    for game in range(len(words)):
        start, given, own = 0, words[game], cells[game]
        for word in range(len(lows)):
            value, span = given[word] - lows[word], spans[word]
            if is_scaled[word]:
                own[np.uint64(start)] = value / span  # unsigned, which spares the check for a negative index
                start += 1
            else:
                category = min(max(value, 1), span) - 1
                own[np.uint64(start + category)] = value - category
                start += span


def _sampled_words(game: Game) -> Iterator[list[int]]:
    moves = 0
    for seed in range(_MOST_SAMPLED_GAMES):
        state, bot = game.start(seed), RandomAgent(seed)
        while moves < _SAMPLED_MOVES:
            for seat in range(game.players):
                runs = state.position.visible(seat)
                yield [word for start, end in runs for word in state.position.words[start:end]]
            if not state.turn:
                break
            state, moves = state.apply(bot.act(state.observe(state.turn.player))), moves + 1


def _words_by_field(game: Game) -> Iterator[tuple[slice, Any]]:
    """Give where each visible field lies in what `_flatten` writes, and the type of its values."""
    position, start = game.start(0).position, 0
    fields = [(name, field) for name, field in position.schema.own.items() if field.visibility != "hidden"]
    for name, field in sorted(
        fields, key=lambda each: (each[1].visibility == "private", each[1].is_sized, not each[1].is_constant)
    ):
        size = np.size(position.get(name)) // (game.players if field.visibility == "private" else 1)
        if size:
            yield slice(start, start := start + size), field.kind


def _spans_of_piles(position: Any) -> list[int]:
    """Return the number by which each cell of the piles is divided: a pile's capacity for its length, and else 1."""
    words, spans = position.words, []
    for start in starts(words, position._piles_start) if position.schema.has_piles else ():
        capacity = words[start + CAPACITY]
        spans += [max(1, capacity)] + [1] * (cells_for(capacity, words[start + KINDS]) - 1)
    return spans


def call(function: Callable[..., Any], observation: Observation, chosen: Sequence[int], argument: Any) -> Any:
    """A portable function of a view and one more argument, compiled."""
    moves, memory = np.zeros(room_for_moves(observation.position), np.int64), np.array(chosen, np.int64)
    compiled = kernel(_on_view, type(observation.position), True, function)
    return compiled(observation.words, observation.player, for_kernel(moves), for_kernel(memory), argument)


@portable(allocates=False)
def _on_view(position: Position, function: Any, seat: int, moves: Buffer, memory: Buffer, argument: Any) -> Any:
    return function(view_of(position, seat, moves, memory), argument)
