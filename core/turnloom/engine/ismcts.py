"""A strong bot for any game: information-set Monte Carlo tree search."""

import time
from collections.abc import Sequence
from random import Random
from typing import Any

from turnloom.agents import agent_factory
from turnloom.data import whole_number
from turnloom.engine import loops, search
from turnloom.engine.features import CANDIDATES
from turnloom.engine.games import Game
from turnloom.engine.imagining import Imagination, at_most
from turnloom.engine.policies import Chooser, Policy, chooser_of, is_policy
from turnloom.engine.positions import MOST_CANDIDATES
from turnloom.engine.running import buffer
from turnloom.engine.search import EDGE_WORDS, MAX_DEPTH, MOVE, NODE_WORDS, PAYOFF, TRIES
from turnloom.engine.state_search import StateSearch
from turnloom.errors import UsageError, quote
from turnloom.portable import Engine, has_numba, needing_numba, wants_compiled
from turnloom.protocols import Action, Observation

ITERATIONS = 200
_MAX_ITERATIONS = 10**9
_MOST_NODES = 2**21
_MOST_EDGES = 2**22
_NODES_A_SECOND = 10**6


class Ismcts:
    """It searches for `iterations` simulations a move, or for `seconds`, whichever ends first.

    `exploration` is UCB1's constant, for payoffs from 0 to 1. `policy` plays the games out: a bot's name, or on the
    engine a policy itself. The default picks among the game's candidates at random. No move depends on `engine`.
    """

    def __init__(
        self,
        game: Any,
        rng: Random,
        iterations: int | None = None,
        seconds: float | None = None,
        exploration: float = 0.7,
        policy: str | type[Policy] | None = None,
        engine: Engine = "auto",
    ) -> None:
        for name, value in (("seconds", 1 if seconds is None else seconds), ("exploration", exploration)):
            if type(value) not in (int, float) or not 0 <= value <= 86_400:
                raise UsageError(f"{name} must be a number from 0 to 86,400, not {quote(value)}")
        if iterations is None:
            iterations = ITERATIONS if seconds is None else _MAX_ITERATIONS
        self._iterations = whole_number(iterations, "iterations", range(1, _MAX_ITERATIONS + 1))
        self._game, self._rng, self._seconds, self._exploration = game, rng, seconds, float(exploration)
        self._compiled = wants_compiled(engine)
        if isinstance(game, Game) and not has_numba():
            _try_deducing(game)
        self._make = agent_factory(game.name, policy) if isinstance(policy, str) else None
        self._chooser: Chooser = loops.CANDIDATES
        if policy and (isinstance(game, Game) or not self._make):
            cls, options = (self._make.cls, self._make.options) if self._make else (policy, {})
            if not (is_policy(cls) and isinstance(game, Game)):
                raise UsageError(f"policy must be a function marked @engine.policy, unlike {quote(policy)}")
            self._chooser = chooser_of(cls, options)  # type: ignore[arg-type]

    def act(self, observation: Any) -> Action:
        began = time.perf_counter()
        tree = self._position_search(observation) if isinstance(self._game, Game) else self._state_search(observation)
        if len(tree.first_moves) == 1:
            return tree.first_moves[0]
        done, more = 0, self._iterations if self._seconds is None else 1
        while more > 0:
            tree.grow(more)
            done += more
            more = min(self._iterations - done, done)
            if self._seconds is not None:  # at the pace so far, use half of the time that is left
                spent = time.perf_counter() - began
                more = min(more, int(done * (self._seconds - spent) / spent / 2))
        return tree.best()

    def _position_search(self, observation: Any) -> "_PositionSearch":
        most = (
            self._iterations if self._seconds is None else min(self._iterations, int(self._seconds * _NODES_A_SECOND))
        )
        imagined = Imagination(observation, self._rng, self._chooser, self._compiled)
        return _PositionSearch(observation.game, imagined, most, self._exploration, self._compiled)

    def _state_search(self, observation: Observation) -> StateSearch:
        game, rng, own = self._game, self._rng, CANDIDATES.find(self._game.name)
        bots = [self._make(game, seat, rng.getrandbits(53)) for seat in range(game.players)] if self._make else []

        def moves_of(view: Observation) -> Sequence[Action]:
            return at_most(MOST_CANDIDATES, own(view, rng) if own else view.actions, rng)

        def choose(view: Observation) -> Action:
            return bots[view.player].act(view) if bots else rng.choice(moves_of(view) if own else view.actions)

        return StateSearch(observation, moves_of(observation), moves_of, choose, self._exploration, rng)


def _try_deducing(game: Game) -> None:
    """A game whose deduction needs Numba then says so when the bot is made, and not in play."""
    state = game.start(0)
    for _ in range(2):  # the first move may be to choose a secret, which needs no deduction
        if state.turn:
            view = state.observe(state.turn.player)
            with needing_numba():
                game.for_search(view, Random(0))
            state = state.apply(view.actions[0])


class _PositionSearch:
    """The tree of `search`, with room for about `most` simulations. Past that it grows no deeper."""

    def __init__(self, game: Game, imagined: Imagination, most: int, exploration: float, compiled: bool) -> None:
        self._game, self._imagined, self._exploration = game, imagined, exploration
        numbers = imagined.candidates()
        self.first_moves = list(map(game.action, numbers))
        nodes = min(_MOST_NODES, 2 << max(most, 4).bit_length())
        edges = MOST_CANDIDATES + min(_MOST_EDGES, most * min(len(imagined.moves), 16))
        self._tree = (
            buffer(NODE_WORDS * nodes, compiled),
            buffer(EDGE_WORDS * edges, compiled, "d"),
            buffer(2 * MAX_DEPTH, compiled),
        )
        rng = buffer(imagined.rng.tolist()[::-1], False)
        search.add_edges(self._tree, 0, numbers, len(numbers), rng)

    def grow(self, count: int) -> None:
        imagined = self._imagined
        imagined.run(
            search.search, self._tree, count, self._exploration, imagined.rng, imagined.players, imagined.moves
        )

    def best(self) -> Any:
        edges = self._tree[1][: EDGE_WORDS * min(len(self.first_moves), MOST_CANDIDATES)].tolist()
        best = max(range(0, len(edges), EDGE_WORDS), key=lambda edge: (edges[edge + TRIES], edges[edge + PAYOFF]))
        return self._game.action(int(edges[best + MOVE]))
