"""A strong bot for any game: information-set Monte Carlo tree search."""

import time
from collections.abc import Sequence
from random import Random
from typing import Any

from turnloom.agents import agent_factory
from turnloom.blame import fault_of
from turnloom.data import whole_number
from turnloom.engine import loops, search
from turnloom.engine.features import CANDIDATES
from turnloom.engine.games import Game
from turnloom.engine.imagining import MOST_AT_ONCE, MOST_LISTED, Imagination, candidate_numbers, listed
from turnloom.engine.policies import Chooser, Policy, chooser_of, is_policy
from turnloom.engine.running import buffer
from turnloom.engine.search import EDGE_WORDS, MAX_DEPTH, MOVE, NODE_WORDS, PAYOFF, TRIES
from turnloom.engine.state_search import StateSearch
from turnloom.errors import TurnloomError, UsageError, quote
from turnloom.portable import Engine, has_numba, needing_numba, wants_compiled
from turnloom.protocols import Action, Observation

ITERATIONS = 200
_MAX_ITERATIONS = 10**9
_MOST_NODES = 2**21
_MOST_EDGES = 2**22
_NODES_A_SECOND = 10**6
_MOST_TRIED_FOR_A_WIN = 10**6


class Ismcts:
    """Searches for `iterations` simulations a move, or for `seconds`, whichever ends first.

    By default it runs 200, or one for each move if there are more. With no secrets, it takes any certain win at once.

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
        self._tries_every_move = iterations is None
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
        if not isinstance(self._game, Game):
            return self._search(self._state_search(observation), began)
        imagined = Imagination.of(observation, self._rng, self._chooser, self._compiled)
        numbers = candidate_numbers(observation, imagined, self._rng, MOST_LISTED)
        most = self._iterations_for(numbers)
        most = most if self._seconds is None else min(most, int(self._seconds * _NODES_A_SECOND))
        tree = _PositionSearch(observation.game, imagined, numbers, most, self._exploration)

        def again(plainly: Imagination) -> None:
            self._search(
                _PositionSearch(observation.game, plainly, numbers, most, self._exploration), began, tree.asked
            )

        try:
            return imagined.explaining(lambda _: self._search(tree, began), again)
        except Exception as error:
            if isinstance(error, TurnloomError) or isinstance(self._chooser, int):
                raise
            raise fault_of(error, self._chooser[0]) from error

    def _iterations_for(self, moves: Sequence[Action]) -> int:
        return max(self._iterations, len(moves)) if self._tries_every_move else self._iterations

    def _search(self, tree: _PositionSearch | StateSearch, began: float, exactly: int | None = None) -> Action:
        """Return a win at once, or else the best move after the bot's own budget or `exactly` so many simulations."""
        if (win := tree.win_in_one()) is not None:
            return win
        if len(tree.first_moves) == 1:
            return tree.first_moves[0]
        total, seconds = (exactly, None) if exactly else (self._iterations_for(tree.first_moves), self._seconds)
        done, more = 0, total if seconds is None else 1
        while more > 0:
            tree.grow(more := min(more, MOST_AT_ONCE))
            done += more
            more = total - done
            if seconds is not None:  # at the pace so far, use half of the time that is left
                spent = time.perf_counter() - began
                more = min(more, done, int(done * (seconds - spent) / spent / 2))
        return tree.best()

    def _state_search(self, observation: Observation) -> StateSearch:
        game, rng, own = self._game, self._rng, CANDIDATES.find(self._game.name)
        bots = [self._make(game, seat, rng.getrandbits(53)) for seat in range(game.players)] if self._make else []

        def moves_of(view: Observation) -> Sequence[Action]:
            return listed(own(view, rng) if own else view.actions, rng)

        def choose(view: Observation) -> Action:
            if not bots:
                return rng.choice(moves_of(view) if own else view.actions)
            try:
                return bots[view.player].act(view)
            except Exception as error:
                raise fault_of(error, bots[view.player]) from error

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

    def __init__(self, game: Game, imagined: Imagination, numbers: list[int], most: int, exploration: float) -> None:
        self._game, self._imagined, self._exploration, compiled = game, imagined, exploration, imagined.compiled
        self.first_moves, self.asked = list(map(game.action, numbers)), 0
        """The moves at the root, and the number of simulations that have been asked for."""
        nodes = min(_MOST_NODES, 2 << max(most, 4).bit_length())
        edges = len(numbers) + min(_MOST_EDGES, most * min(len(imagined.moves), max(16, len(numbers))))
        self._tree = (
            buffer(NODE_WORDS * nodes, compiled),
            buffer(EDGE_WORDS * edges, compiled, "d"),
            buffer(2 * MAX_DEPTH, compiled),
        )
        search.add_edges(self._tree, 0, numbers.copy(), len(numbers), buffer(imagined.rng.tolist()[::-1], False))

    def win_in_one(self) -> Any:
        """Return a move that is certain to win at once, in a game with no secrets; or else None."""
        seen, found = self._imagined.seen, buffer([-1], self._imagined.compiled)
        is_open = all(field.is_open for field in self._game.position_type.schema.own.values())
        if is_open and (seen.lists_moves or seen.count_moves() <= _MOST_TRIED_FOR_A_WIN):
            self._imagined.run(search.find_win, found)
        return self._game.action(int(found[0])) if found[0] >= 0 else None

    def grow(self, count: int) -> None:
        self.asked += count
        self._imagined.run(search.search, self._tree, count, self._exploration)

    def best(self) -> Any:
        edges = self._tree[1][: EDGE_WORDS * len(self.first_moves)].tolist()
        best = max(range(0, len(edges), EDGE_WORDS), key=lambda edge: (edges[edge + TRIES], edges[edge + PAYOFF]))
        return self._game.action(int(edges[best + MOVE]))
