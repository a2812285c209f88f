"""Games for a learner through `State`, which serves any game and any opponent. `engine.batches` is the quick way."""

from collections.abc import Sequence
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from turnloom.agents import Bot, make_agent
from turnloom.endings import Forfeit, final_outcome
from turnloom.engine.batches import ANY_SEAT, EVERY_SEAT
from turnloom.errors import IllegalAction, UsageError
from turnloom.kit.learning import Choice, Encoding
from turnloom.match import one_move
from turnloom.protocols import Agent, Game, State
from turnloom.rng import MAX_SEED

_MOST_DEALS = 1000


class Episode:
    """One game, an action at a time. `opponents` move for their seats."""

    _choice: Choice

    def __init__(self, state: State, encoding: Encoding, opponents: dict[int, Agent] | None = None) -> None:
        self._encoding, self._opponents = encoding, opponents or {}
        self.seat = min(set(range(state.game.players)) - self._opponents.keys())
        """The one to move; or at the end, the one that moved last."""
        self._go_on(state)

    def choice(self, seat: int) -> Choice:
        return self._choice if seat == self.seat else Choice(self._encoding, self.state.observe(seat))

    def step(self, number: int) -> None:
        """An illegal action forfeits."""
        try:
            if not self._choice.mask[number]:
                raise IllegalAction("not-legal", number)
            if isinstance(taken := self._choice.take(number), Choice):
                self._choice = taken
            else:
                self._go_on(self.state.apply(taken))
        except IllegalAction as error:
            self._go_on(self.state, Forfeit.at(self.state, self.seat, str(error)))

    def _go_on(self, state: State, forfeit: Forfeit | None = None) -> None:
        while not final_outcome(state, forfeit) and state.turn and state.turn.player in self._opponents:
            match = one_move(state, self._opponents[state.turn.player])
            state, forfeit = match.state, match.forfeit
        self.state, self.outcome = state, final_outcome(state, forfeit)
        self.seat = state.turn.player if state.turn and not self.outcome else self.seat
        self._choice = Choice(self._encoding, state.observe(self.seat))


class Episodes:
    """As `engine.batches.Batch`. `opponents` has a bot for each seat."""

    def __init__(
        self,
        games: Sequence[Game],
        count: int,
        encoding: Encoding,
        opponents: Sequence[Bot] = (),
        seat: int = EVERY_SEAT,
    ) -> None:
        self._games, self._encoding, self._opponents, self._seat, self._rng = games, encoding, opponents, seat, Random()
        self.episodes: list[Any] = [None] * count
        self._cells = np.zeros((count, *encoding.highest.shape), encoding.highest.dtype)
        self.masks, self.ended = np.zeros((count, encoding.actions), np.int8), np.ones(count, np.bool_)
        self.players, self.seat_payoffs = np.zeros(count, np.int64), np.zeros((count, games[0].players))
        self.payoffs, self.potentials = np.zeros(count), np.zeros(count)

    @property
    def observations(self) -> NDArray[Any]:
        return self._cells.copy()

    def reason(self, index: int) -> str:
        return str(self.episodes[index].outcome.reason)

    def reset(self, which: NDArray[np.bool_], seed: int) -> None:
        self._rng.seed(seed)
        for index in np.flatnonzero(which).tolist():
            self._show(index, self._dealt(), 0)

    def step(self, actions: NDArray[np.int64]) -> None:
        for index, (episode, number) in enumerate(zip(self.episodes, actions.tolist(), strict=True)):
            if self.ended[index]:
                self._show(index, self._dealt(), 0)
            else:
                seat = episode.seat
                episode.step(number)
                self._show(index, episode, seat)

    def _dealt(self) -> Episode:
        rng = self._rng
        for _ in range(_MOST_DEALS):
            game = rng.choice(self._games)
            seat = rng.randrange(game.players) if self._seat == ANY_SEAT else self._seat
            bots = {
                other: make_agent(game, bot, rng.randint(0, MAX_SEED), other)
                for other, bot in enumerate(self._opponents)
                if other != seat
            }
            if not (episode := Episode(game.start(rng.randint(0, MAX_SEED)), self._encoding, bots)).outcome:
                return episode
        raise UsageError("every game ends before that seat has a turn")

    def _show(self, index: int, episode: Episode, moved: int) -> None:
        choice, outcome, potential = (
            episode.choice(episode.seat),
            episode.outcome,
            getattr(self._encoding, "potential", None),
        )
        self.episodes[index], self.ended[index], self.players[index] = episode, bool(outcome), episode.seat
        self._cells[index], self.masks[index] = choice.cells, 0 if outcome else choice.mask
        self.seat_payoffs[index] = outcome.payoffs if outcome else 0
        self.payoffs[index] = self.seat_payoffs[index, moved]
        self.potentials[index] = potential(choice.view) if potential and not outcome else 0
