"""Searching for a whole strategy: at each position try the few most promising guesses, each to the end."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from attrs import define, field

from codebreaker_master.rules import Size, pegs_of
from codebreaker_master.search.choosing import NOTHING, choose, rate, rate_guesses
from codebreaker_master.search.criteria import UNIT, Criterion, clue_kinds, part_costs
from codebreaker_master.search.kernels import Numbers
from codebreaker_master.search.trees import Tree, lower_bound, parts_of, tree_of


@define
class Beam:
    size: Size
    goal: Criterion
    """Its prices, from the first row on, must rise."""
    widths: tuple[int, ...]
    """How many guesses to try, by row. The last serves for all later rows."""
    _known: dict[tuple[int, bytes], tuple[int, int]] = field(factory=dict)
    """By row and secrets: the cost and the guess, or a cost that it cannot be under and 0."""

    def tree(self, secrets: Numbers, played: int = 0, row: int = 0, guess: int = 0) -> tuple[int, Tree]:
        """The best strategy found, with its cost. `row` counts the guesses so far."""
        guess = guess or self._solve(secrets, played, row, 1 << 60)[1]
        parts = self.parts(secrets, guess)
        trees = {clue: self.tree(part, with_colours(played, guess), row + 1) for clue, part in parts.items()}
        return self.joined(secrets, guess, row, trees)

    def sketch(self, secrets: Numbers, played: int, row: int, smallest: int) -> tuple[int, Tree]:
        """For a game too large to search: each guess is the one after which `choose` does best.

        The tree stops at parts under `smallest`, and leaves them to `choose`.
        """
        if len(secrets) < smallest:
            return self._unsearched(secrets, played, row), []
        guess = min(self.promising(secrets, played, row), key=partial(self._unsearched, secrets, played, row))
        parts, played = self.parts(secrets, guess), with_colours(played, guess)
        return self.joined(
            secrets, guess, row, {clue: self.sketch(parts[clue], played, row + 1, smallest) for clue in parts}
        )

    def _unsearched(self, secrets: Numbers, played: int, row: int, guess: int = 0) -> int:
        if len(secrets) <= 2:
            return self._floor(len(secrets), row)
        guess = guess or choose(self.size, secrets, played, self.goal.after(row))[0]
        parts, played = self.parts(secrets, guess).values(), with_colours(played, guess)
        found = len(secrets) - sum(map(len, parts))
        return found * self.goal.price(row) + sum(self._unsearched(part, played, row + 1) for part in parts)

    def joined(self, secrets: Numbers, guess: int, row: int, trees: dict[str, tuple[int, Tree]]) -> tuple[int, Tree]:
        cost = self.goal.price(row) * int(guess in secrets) + sum(cost for cost, _ in trees.values())
        return cost, tree_of(guess, self.size.pegs, {clue: tree for clue, (_, tree) in trees.items() if tree})

    def parts(self, secrets: Numbers, guess: int) -> dict[str, Numbers]:
        return parts_of(secrets, self.size.pegs, guess)

    def promising(self, secrets: Numbers, played: int, row: int) -> Iterator[int]:
        """One guess for each of the best ratings: guesses that rate the same are nearly always alike."""
        guesses, ratings, _ = rate_guesses(self.size, secrets, played, self.goal.after(row))
        width = self.widths[min(row, len(self.widths) - 1)]
        near = np.flatnonzero(ratings <= ratings.min() + len(secrets) * UNIT * self._step(row) // 2)
        return map(int, guesses[near[np.unique(ratings[near], return_index=True)[1][:width]]])

    def _solve(self, secrets: Numbers, played: int, row: int, bound: int) -> tuple[int, int]:
        """The cost and the guess; or, if no cost under `bound` was found, the bound and 0."""
        count = len(secrets)
        if count <= 2:
            return self._floor(count, row), int(secrets[0])
        key = row, secrets.tobytes()
        cost, guess = self._known.get(key, (0, 0))
        if guess or cost >= bound:
            return cost, guess
        guesses = None
        if count <= clue_kinds(self.size.pegs) + 1:
            # No impossible row costs less than finding every secret with the guess after it.
            ratings = rate(secrets, secrets, self.size.pegs, *self._costs(secrets, row), NOTHING)
            if ratings.min() <= 2 * UNIT * count * self.goal.price(row + 1):
                guesses = iter([int(secrets[ratings.argmin()])])
        best = bound, 0
        for guess in guesses or self.promising(secrets, played, row):
            parts = sorted(self.parts(secrets, guess).values(), key=len, reverse=True)
            cost = self.goal.price(row) * (count - sum(map(len, parts)))
            cost += sum(self._floor(len(part), row + 1) for part in parts)
            for part in parts:
                if cost >= best[0] or len(part) <= 2:
                    break
                cost -= self._floor(len(part), row + 1)
                cost += self._solve(part, with_colours(played, guess), row + 1, best[0] - cost)[0]
            if cost < best[0]:
                best = cost, guess
        self._known[key] = best
        return best

    def _floor(self, count: int, row: int) -> int:
        return lower_bound(self.goal, self.size.pegs, count, row)

    def _costs(self, secrets: Numbers, row: int) -> tuple[Any, int]:
        return part_costs(self.goal.after(row), self.size.pegs, len(secrets))

    def _step(self, row: int) -> int:
        return max(self.goal.price(later + 1) - self.goal.price(later) for later in range(row, row + 6))


def with_colours(played: int, guess: int) -> int:
    return played | sum({1 << peg for peg in pegs_of(guess)})
