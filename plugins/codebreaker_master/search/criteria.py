"""What makes one guess better than another: a cost for each size of part that it may leave."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from codebreaker_master.search.kernels import Costs

UNIT = 1 << 20


class Criterion(NamedTuple):
    name: str
    """`knuth`, `most-parts`, `entropy` or `best`."""
    prices: tuple[int, ...] = ()
    """For `best`: the cost of finding a secret with this guess, the next, and so on. Later ones add 1."""

    def price(self, later: int) -> int:
        last = len(self.prices) - 1
        return self.prices[later] if later <= last else self.prices[last] + later - last

    def after(self, rows: int) -> Criterion:
        """The same goal, once this many guesses are made."""
        return Criterion(self.name, self.prices and (self.prices[rows:] or (self.price(rows),)))


FEWEST_ROWS = Criterion("best", (1,))


def clue_kinds(pegs: int) -> int:
    return (pegs + 1) * (pegs + 2) // 2 - 1


def part_costs(criterion: Criterion, pegs: int, secrets: int, scale: float = 1) -> tuple[Costs, int]:
    """The `costs` and `win` of `kernels.rate`. In a sample, each secret stands for `scale` real ones."""
    return _part_costs(criterion, pegs, 1 << secrets.bit_length(), scale)


@lru_cache(maxsize=256)
def _part_costs(criterion: Criterion, pegs: int, length: int, scale: float) -> tuple[Costs, int]:
    sizes = np.arange(length)
    if criterion.name == "knuth":
        return sizes[:0], 0
    if criterion.name == "most-parts":
        return -np.sign(sizes), -1
    if criterion.name == "entropy":
        return sizes * np.rint(UNIT * np.log2(np.maximum(sizes, 1))).astype(np.int64), 0
    return np.rint(UNIT * _foreseen(criterion, pegs, sizes * scale)).astype(np.int64), UNIT * criterion.price(0)


def _foreseen(criterion: Criterion, pegs: int, sizes: NDArray[Any]) -> Any:
    """An estimate of what the secrets of a part will cost in all. It is exact for one or two.

    One more guess finds one of them, and each guess after that could find several times as many as the last.
    The factors were tuned on whole games of 5x8 and 6x5, where the result hardly depends on them.
    """
    cost = sizes * criterion.price(1) + np.maximum(sizes - 1, 0) * (criterion.price(2) - criterion.price(1))
    reach, rest = float(clue_kinds(pegs)), np.maximum(sizes - 2, 0)
    for later in range(3, 16):
        missed = rest * rest / (rest + reach)  # near 0 while `reach` is ample, and then near `rest - reach`
        cost = cost + missed * (criterion.price(later) - criterion.price(later - 1))
        reach *= max(1.5, 0.35 * clue_kinds(pegs))
    return cost
