"""Lists every outcome of a deal or a move, by running the rules once for each sequence of their draws."""

from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from math import factorial, prod
from typing import Any

from attrs import evolve

from turnloom.data import whole_number
from turnloom.engine.games import Game
from turnloom.engine.states import State
from turnloom.errors import UsageError
from turnloom.portable import Buffer
from turnloom.rng import stream

MOST_OUTCOMES = 10_000
_MOST_DRAWS = 1000

Outcomes = list[tuple[Fraction, State]]


def outcomes_of_deal(game: Game, limit: int = MOST_OUTCOMES) -> Outcomes:
    """Return each first state that a game can have, with its probability. Raises UsageError if there are over `limit`.

    >>> game = turnloom.load("goofspiel", cards=2)
    >>> sorted((state.observe(0).prize, str(chance)) for chance, state in outcomes_of_deal(game))
    [(1, '1/2'), (2, '1/2')]
    """
    if not isinstance(game, Game) or game.deals_in_python:
        raise UsageError("only a deal that is made by a position's `deal` can be enumerated")
    return _outcomes(lambda script: game.first_state(game._narrated_deal(0, None, script)), stream(game.name, 0), limit)


def outcomes_of_move(state: State, action: Any, limit: int = MOST_OUTCOMES) -> Outcomes:
    """Return each state that a move can lead to, with its probability. Raises UsageError if there are over `limit`.

    No seed need give such a state, so it cannot be recorded. Raises IllegalAction as `apply` does.
    """
    if not isinstance(state, State) or not state.game.plays_in_bulk or type(state).apply is not State.apply:
        raise UsageError("only a move that is made by a position's rules alone can be enumerated")
    before = evolve(state, deal=evolve(state.deal, recordable=False))
    return _outcomes(lambda script: before.followed_by(*before.advanced(action, script)), state.position.rng, limit)


def _outcomes(run: Callable[[_Script], State], rng: Buffer, limit: int) -> Outcomes:
    """Run the rules by every script in turn, and add up the chances of the runs that end alike."""
    script, found = _Script(whole_number(limit, "limit", range(1, 10**7))), dict[object, tuple[Fraction, State]]()
    for _ in range(limit):
        state = run(script)
        if list(state.position.rng) != list(rng):
            raise UsageError("chance can be enumerated only if the rules draw with `self.random` and `shuffle` alone")
        alike = state.words, repr(state.past[-1:])
        found[alike] = script.chance + found.get(alike, (0,))[0], state
        if not script.advance():
            return list(found.values())
    raise _too_many(limit)


def _too_many(limit: int) -> UsageError:
    return UsageError(f"chance can go over {limit:,} ways here. If that is meant, raise `limit`")


class _Script:
    """Stands in for a position's luck. It goes through every sequence of draws as an odometer does."""

    def __init__(self, limit: int) -> None:
        self.chance, self._made, self._limit = Fraction(1), 0, limit
        self._draws: list[list[int]] = []
        """For each draw of this run, the choice that it takes and how many there are."""

    def advance(self) -> bool:
        """Prepare the next run. Return False if there is none."""
        self.chance, self._made = Fraction(1), 0
        while self._draws and self._draws[-1][0] + 1 == self._draws[-1][1]:
            self._draws.pop()
        if self._draws:
            self._draws[-1][0] += 1
        return bool(self._draws)

    def random(self, count: int) -> int:
        if not 0 < count <= 2**31:
            raise ValueError("random(n) needs an n from 1 to 2**31")
        self.chance /= count
        return self._choose(count)

    def shuffle(self, items: Buffer) -> None:
        """Choose an order. Equal items are not told apart, so that each order is run once."""
        left = Counter(items)
        if factorial(len(items)) > self._limit * prod(map(factorial, left.values())):
            raise _too_many(self._limit)
        for index in range(len(items)):
            item = sorted(+left)[self._choose(len(+left))]
            self.chance *= Fraction(left[item], len(items) - index)
            items[index] = item
            left[item] -= 1

    def _choose(self, count: int) -> int:
        if count > self._limit:
            raise _too_many(self._limit)
        if self._made == _MOST_DRAWS:
            raise UsageError(
                f"the rules drew {_MOST_DRAWS:,} times: a loop that draws until it is satisfied has no end"
            )
        if self._made == len(self._draws):
            self._draws.append([0, count])
        self._made += 1
        return self._draws[self._made - 1][0]
