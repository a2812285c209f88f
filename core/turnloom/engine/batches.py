"""Many games stepped at once, as arrays for reinforcement learning. It needs NumPy and Numba."""

from collections.abc import Sequence
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from turnloom.endings import ENDLESS, MAX_MOVES, Forfeit, level_outcome, teams_of
from turnloom.engine.encodings import PENDING, Encoding
from turnloom.engine.fields import WORD_BYTES
from turnloom.engine.games import Game
from turnloom.engine.loops import RANDOM, Players, imagined_move, step
from turnloom.engine.outcomes import ROUNDING
from turnloom.engine.policies import Chooser, seat_policies
from turnloom.engine.positions import END, Position, position_at
from turnloom.engine.running import for_kernel, kernel, room_for_moves
from turnloom.engine.views import view_of
from turnloom.engine.visibility import dropped_out
from turnloom.errors import RulesError, UsageError
from turnloom.portable import JIT_DISABLED, Buffer, portable
from turnloom.protocols import Outcome
from turnloom.rng import MAX_SEED, below, next_word, reseed

EVERY_SEAT, ANY_SEAT = -1, -2
"""In place of the learner's seat: it moves for all; or one is drawn for each game."""

_WAIT = -1
"""In place of an action."""
_MOST_DEALS = 1000


class Batch:
    """A `kit.learning.Batch` for any game on the engine. Each observation is that of the seat to move.

    Each deal is of one of `games`, which share an encoding. `opponents` has a policy for each seat.
    """

    def __init__(
        self,
        games: Sequence[Game],
        count: int,
        encoding: Encoding,
        opponents: Sequence[Chooser] = (),
        seat: int = EVERY_SEAT,
    ) -> None:
        self._games, self._encoding, self._seat = games, encoding, seat
        blanks, seats = list(map(encoding.blank, games)), games[0].players
        self._deals_itself, self._rules = blanks[0] is None, type(blanks[0]) if blanks[0] else games[0].position_type
        firsts = [
            bytes(each.words) if each else game.deal(0, None).words for each, game in zip(blanks, games, strict=True)
        ]
        self._like = max(firsts, key=len)
        self._blanks = np.array([np.frombuffer(each.ljust(len(self._like), b"\0"), np.int64) for each in firsts])
        self.rows = np.tile(np.frombuffer(self._like, np.int64), (count, 1))
        """Each game's words."""
        cells = encoding.blank_cells()
        self._cells, self.masks = (
            np.zeros((count, *cells.shape), cells.dtype),
            np.zeros((count, encoding.actions), np.int8),
        )
        self.ended, self.players, self.forfeited = (
            np.ones(count, np.bool_),
            np.zeros(count, np.int64),
            np.zeros(count, np.bool_),
        )
        self.payoffs, self.potentials, self.seat_payoffs = np.zeros(count), np.zeros(count), np.zeros((count, seats))
        self._rng, self._stream = Random(), np.zeros(4, np.int64)
        self._pending, self._lengths = np.zeros((count, 1 + encoding.steps), np.int64), np.zeros(count, np.int64)
        widest = max(map(self._rules, firsts), key=room_for_moves)
        self._has_rivals, self._choosers = bool(opponents), opponents or [RANDOM] * seats
        self._rivals = Players(None, *map(np.array, seat_policies(self._choosers, widest, False)[1:]))
        # The learner has a room for each seat, and the rivals another, as a list of moves may give a hand away.
        self._rooms = np.zeros((seats + 1, room_for_moves(widest)), np.int64)
        forfeits = [Forfeit(each, "").outcome(seats, teams_of(games[0])) for each in range(seats)]
        self._stopped_payoffs = np.array([each.payoffs for each in (*forfeits, level_outcome(games[0]))])
        self._has_dropouts = seats > 2 and callable(getattr(self._rules, "has_dropped_out", None))
        self._bind()

    def _bind(self) -> None:
        """Make the kernel and its arguments. They hold addresses and views, so each copy of a batch needs its own."""
        encoding, self._games = self._encoding, [game.compiled() for game in self._games]
        functions = encoding.write_cells, encoding.write_mask, encoding.move_of, encoding.potential_of
        self._step = kernel(_step, self._rules, True, *functions, _let_rivals_move if self._has_rivals else _nothing)
        policies = seat_policies(self._choosers, self._rules(self._like), not JIT_DISABLED).policies
        rivals = Players(policies, *map(for_kernel, self._rivals[1:]))
        games = self.rows.ravel(), self._blanks[: 0 if self._deals_itself else None], self._pending, self._lengths
        self._given = (
            tuple(map(for_kernel, games)),
            (for_kernel(self._stream), for_kernel(self._rooms), rivals, self._stopped_payoffs),
            (self._cells, self.masks, for_kernel(self.players), self.potentials),
            (self.ended, self.forfeited, self.payoffs, self.seat_payoffs),
        )

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("_step", "_given")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._bind()

    @property
    def observations(self) -> NDArray[Any]:
        """A new array each time."""
        return self._encoding.finished(self._cells)

    def position(self, index: int) -> Any:
        """One game as it stands, secrets included."""
        whole = self._rules(self.rows[index].tobytes())
        return self._rules(self.rows[index].tobytes()[: WORD_BYTES * whole._size])

    def reason(self, index: int) -> str:
        """Why a game has ended."""
        position = self.position(index)
        if self.forfeited[index] or position.mover != END:
            return "forfeit" if self.forfeited[index] else ENDLESS
        return str(self._games[0].endings[position.ending])

    def reset(self, which: NDArray[np.bool_], seed: int) -> None:
        """Deal these games again, and leave the others as they are."""
        self._rng.seed(seed)
        for number, stream in enumerate([self._stream, *self._rivals.streams]):
            reseed(words := [0] * 4, seed + number)
            stream[:] = words
        self.ended |= which
        self.step(np.where(which, 0, _WAIT))

    def step(self, actions: NDArray[np.int64]) -> None:
        if self._seat == EVERY_SEAT:
            return self._advance(actions)
        for _ in range(_MOST_DEALS):  # a game that ends before the learner's first turn is dealt again
            dealt = self.ended & (actions != _WAIT)
            self._advance(actions)
            if not np.count_nonzero(dealt & self.ended):  # several times quicker than `any`
                return None
            actions = np.where(dealt & self.ended, 0, _WAIT)
        raise UsageError("every game ends before that seat has a turn")

    def _advance(self, actions: NDArray[np.int64]) -> None:
        if self._deals_itself:
            for game in np.flatnonzero(self.ended & (actions != _WAIT)):
                deal = self._rng.choice(self._games).deal(self._rng.randint(0, MAX_SEED), None)
                words = np.frombuffer(deal.words, np.int64)
                self.rows[game, : len(words)] = words
        self._cells.fill(0)
        self._step(self._like, for_kernel(actions) if JIT_DISABLED else actions, self._seat, *self._given)
        if self._has_dropouts:
            for index in self.forfeited.nonzero()[0].tolist():
                self.seat_payoffs[index] = self._forfeit(index).payoffs

    def _forfeit(self, index: int) -> Outcome:
        """Return the outcome of a game that was forfeited, in which a seat that had dropped out gains nothing."""
        game, out = self._games[0], dropped_out(self.position(index))
        return Forfeit(int(self.players[index]), "", out).outcome(game.players, teams_of(game))


@portable(allocates=False)
def _step(
    like: Position, write_cells: Any, write_mask: Any, move_of: Any, potential_of: Any, let_rivals_move: Any,
    actions: Any, learner: int, games: Any, tools: Any, seen: Any, results: Any,
) -> None:  # fmt: skip
    (rows, blanks, pending, lengths), (rng, rooms, rivals, stopped_payoffs) = games, tools
    limit = MAX_MOVES if like.players > 1 else 2**62
    (observations, masks, players, potentials), (ended, forfeited, payoffs, seat_payoffs) = seen, results
    for game in range(len(actions)):
        start, seat, number = game * len(like.words), players[game], actions[game]
        if number != _WAIT and ended[game] and len(blanks):  # with no blanks, it has been dealt already
            _deal(like, rows, start, blanks[below(rng, len(blanks))], rng)
        position = position_at(like, rows, start)
        chosen, mask = pending[game], masks[game]  # `chosen[0]` counts the actions that follow it
        if number != _WAIT:
            if ended[game]:
                seat = below(rng, position.players) if learner == ANY_SEAT else max(learner, 0)
                forfeit, chosen[0], lengths[game] = False, 0, 0
            else:
                forfeit = not (mask[number] and _choose(position, move_of, rooms[seat], chosen, number))
                lengths[game] += not chosen[0]
            if not forfeit:
                lengths[game] += let_rivals_move(position, seat, rivals, rooms[-1], limit - lengths[game])
            if position.mover != END and not 0 <= position.mover < position.players:
                raise IndexError("the rules have set `mover` to a seat that is not in the game")
            ended[game], forfeited[game] = forfeit or position.mover == END or lengths[game] >= limit, forfeit
            for each in range(position.players):
                if position.mover == END:
                    seat_payoffs[game, each] = position.payoff(each)
                    if not -ROUNDING <= seat_payoffs[game, each] <= 1 + ROUNDING:
                        raise RulesError(
                            "a payoff is not from 0 to 1: give the position a `score_range` that holds every score"
                        )
                else:
                    seat_payoffs[game, each] = stopped_payoffs[seat if forfeit else -1, each] if ended[game] else 0
            payoffs[game], players[game] = seat_payoffs[game, seat], seat if ended[game] else position.mover
            chosen[0] *= not ended[game]
        view = view_of(position, players[game], rooms[players[game]], chosen[1 : 1 + chosen[0]])
        write_cells(view, observations[game])
        for action in range(len(mask)):
            mask[action] = 0
        potentials[game] = 0.0 if ended[game] else potential_of(view)
        if not ended[game]:
            write_mask(view, mask)


@portable(allocates=False)
def _deal(like: Position, rows: Any, start: int, blank: Any, rng: Buffer) -> None:
    """Deal a game into the row at `start`. The blank is copied first, as its sizes may not be the last game's."""
    row = rows[start : start + len(blank)]
    for word in range(len(blank)):
        row[word] = blank[word]
    position = position_at(like, rows, start)
    for word in range(4):
        position.rng[word] = next_word(rng)
    position.deal()


@portable(allocates=False)
def _choose(position: Position, move_of: Any, moves: Buffer, chosen: Buffer, number: int) -> bool:
    """Note the action, or make the move that it completes. Returns whether that was legal."""
    move = move_of(view_of(position, position.mover, moves, chosen[1 : 1 + chosen[0]]), number)
    if move == PENDING and chosen[0] + 1 < len(chosen):
        chosen[0] += 1
        chosen[chosen[0]] = number
        return True
    chosen[0] = 0
    return step(position, move)


@portable(allocates=False)
def _let_rivals_move(position: Position, seat: int, rivals: Players, moves: Buffer, most: int) -> int:
    """Play until it is this seat's turn, or for `most` moves. Returns how many were made."""
    made = 0
    while 0 <= position.mover < position.players and position.mover != seat and made < most:
        if not step(position, imagined_move(position, rivals, moves)):
            raise ValueError("an opponent's policy raised, or moved illegally")
        made += 1
    return made


@portable(allocates=False)
def _nothing(position: Position, seat: int, rivals: Players, moves: Buffer, most: int) -> int:
    return 0
