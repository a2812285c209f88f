"""The fewest rows in all that any strategy takes, with proof: a branch and bound over every guess, holes included."""

from typing import NamedTuple

import numpy as np

from codebreaker_master.rules import HOLE, Size, pegs_of
from codebreaker_master.search.choosing import NOTHING, colours_in, rate
from codebreaker_master.search.criteria import FEWEST_ROWS, clue_kinds
from codebreaker_master.search.kernels import Numbers
from codebreaker_master.search.nodes import node_at
from codebreaker_master.search.symmetry import Symmetries
from codebreaker_master.search.trees import Tree, lower_bound, parts_of, tree_of
from turnloom import UsageError

MAX_SECRETS, MAX_PEGS = 2500, 5
_ANY = 1 << 30


class Optimum(NamedTuple):
    total: int
    """Rows, over all secrets."""
    tree: Tree


def optimum(size: Size, holes: bool = True) -> Optimum:
    """Raises UsageError for a size whose search might not end in hours."""
    if size.secrets > MAX_SECRETS or size.pegs > MAX_PEGS:
        limit = f"{MAX_PEGS} pegs and {MAX_SECRETS:,} secrets"
        raise UsageError(f"the exact search takes up to {limit}, and this size has {size.pegs} and {size.secrets:,}")
    search, secrets = _Search(size, holes), node_at(size).secrets
    return Optimum(search.solve(secrets, Symmetries.of(size), _ANY), search.tree(secrets))


def improved(size: Size, secrets: Numbers, tree: Tree, most: int) -> Tree:
    """A whole strategy, with an optimal one in place of each branch of up to `most` secrets that is not."""
    search = _Search(size, holes=True)

    def improve(secrets: Numbers, tree: Tree, symmetries: Symmetries) -> Tree:
        if len(secrets) <= most:
            total = _total_rows(secrets, size.pegs, tree)
            return (
                search.tree(secrets) if len(secrets) > 2 and search.solve(secrets, symmetries, total) < total else tree
            )
        parts, symmetries = parts_of(secrets, size.pegs, guess := int(tree[0], 16)), symmetries.after(guess)
        return [tree[0], {clue: improve(part, tree[1][clue], symmetries) for clue, part in parts.items()}]

    return improve(secrets, tree, Symmetries.of(size))


def _total_rows(secrets: Numbers, pegs: int, tree: Tree) -> int:
    parts = parts_of(secrets, pegs, int(tree[0], 16))
    return len(secrets) + sum(_total_rows(part, pegs, tree[1][clue]) for clue, part in parts.items())


class _Search:
    def __init__(self, size: Size, holes: bool) -> None:
        self._size, self._holes = size, holes
        self._bounds = [lower_bound(FEWEST_ROWS, size.pegs, count, 0) for count in range(size.secrets + 1)]
        self._costs = np.array(self._bounds)
        self._known: dict[bytes, tuple[int, int]] = {}
        """By secrets: the total and the guess that gives it, or a lower bound and 0."""

    def solve(self, secrets: Numbers, symmetries: Symmetries, limit: int) -> int:
        """The fewest rows, if that is under the limit; or else a lower bound that is not."""
        count, key = len(secrets), secrets.tobytes()
        bound, guess = self._known.get(key, (0, 0))
        if guess or bound >= max(limit, 1):
            return bound
        if not bound and count <= clue_kinds(self._size.pegs) + 1:
            # A row that cannot be the secret takes two rows for each at best, and one that can often does as well.
            totals = self._totals(secrets, secrets)
            if totals[best := totals.argmin()] <= 2 * count:
                self._known[key] = int(totals[best]), int(secrets[best])
                return int(totals[best])
        guesses = symmetries.guesses(secrets, self._holes)
        totals = self._totals(guesses, secrets)
        found = max(limit, int(totals.min())), 0
        if totals.min() < limit:
            hopeful = np.flatnonzero(totals < limit)
            hopeful = hopeful[totals[hopeful].argsort(kind="stable")]
            for guess, bound in zip(guesses[hopeful].tolist(), totals[hopeful].tolist(), strict=True):
                if bound >= found[0]:
                    break
                if (total := self._after(guess, bound, secrets, symmetries, found[0])) < found[0]:
                    found = total, guess
        self._known[key] = found
        return found[0]

    def tree(self, secrets: Numbers) -> Tree:
        """Of secrets that have been solved. Where some colour is ruled out, it is played in place of a hole."""
        pegs, colours, _ = self._size
        guess, present = self._known[secrets.tobytes()][1] if len(secrets) > 2 else int(secrets[0]), colours_in(secrets)
        absent = next((colour for colour in range(1, colours + 1) if not present >> colour & 1), HOLE)
        guess = int("".join([f"{peg or absent:x}" for peg in pegs_of(guess, pegs)]), 16)
        return tree_of(guess, pegs, {clue: self.tree(part) for clue, part in parts_of(secrets, pegs, guess).items()})

    def _totals(self, guesses: Numbers, secrets: Numbers) -> Numbers:
        """A lower bound for each guess, from the sizes of its parts."""
        totals: Numbers = (rate(guesses, secrets, self._size.pegs, self._costs, 0, NOTHING) >> 1) + len(secrets)
        return totals

    def _after(self, guess: int, total: int, secrets: Numbers, symmetries: Symmetries, limit: int) -> int:
        """As `solve`, for one guess. Its bound is raised part by part: first by a look at each, and then exactly."""
        parts = [part for part in parts_of(secrets, self._size.pegs, guess).values() if len(part) > 2]
        parts.sort(key=len, reverse=True)
        if parts and len(parts[0]) == len(secrets):  # it tells nothing
            return limit
        bounds, symmetries = [self._bounds[len(part)] for part in parts], symmetries.after(guess)
        for exactly in (False, True):
            for index, part in enumerate(parts):
                rest = total - bounds[index]
                bounds[index] = self.solve(part, symmetries, limit - rest if exactly else 0)
                if (total := rest + bounds[index]) >= limit:
                    return total
        return total
