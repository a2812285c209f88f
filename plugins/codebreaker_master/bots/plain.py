"""Finding a row that fits the clues, with neither NumPy nor Numba."""

from functools import lru_cache
from itertools import combinations_with_replacement, permutations
from random import Random

from codebreaker_master.notation import Guess
from codebreaker_master.rules import Row, Rows, Size, score


def any_secret(size: Size, rows: Rows, rng: Random) -> Guess:
    """The colours first, and then their order: even Extreme has only thousands of each to try."""
    bags = _bags(size, rows)
    for bag in rng.sample(bags, len(bags)):
        orders = sorted(set(permutations(bag.pegs)))
        for pegs in rng.sample(orders, len(orders)):
            if all(sum(map(int.__eq__, pegs, guess.pegs, strict=True)) == clue.black for guess, clue in rows):
                return Guess(pegs)
    raise ValueError("no secret fits these clues")


@lru_cache(maxsize=64)
def _bags(size: Size, rows: Rows) -> list[Row]:
    """Each choice of colours that fits. Black plus white does not depend on their order."""
    if not rows:
        every = combinations_with_replacement(range(1, size.colours + 1), size.pegs)
        return [Row(pegs) for pegs in every if not size.repeats_too_often(pegs)]
    return [bag for bag in _bags(size, ()) if all(sum(score(guess, bag)) == sum(clue) for guess, clue in rows[::-1])]
