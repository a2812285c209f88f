"""Choosing one guess for a set of secrets: from all rows where that is affordable, and else by climbing."""

from functools import lru_cache
from itertools import combinations

import numpy as np

from codebreaker_master.rules import Size
from codebreaker_master.search import kernels
from codebreaker_master.search.criteria import Criterion, clue_kinds, part_costs
from codebreaker_master.search.kernels import Costs, Numbers
from turnloom.portable import runner

_ALWAYS_EXACT = 8**5
"""Guesses."""
_AFFORDABLE = 30_000_000
"""Guesses times secrets, with the cost of rating a guess counted as 50 more secrets."""
_FEW_GUESSES = 5000
"""So few are all rated even so, against a sample of the secrets if need be."""
_SAMPLE, _STARTS, _CLIMBERS, _CLIMBS = 6000, 1024, 16, 5
NOTHING = -(1 << 62)

rate = runner(kernels.rate, True)
split = runner(kernels.split, True)
colours_in = runner(kernels.colours_in, True)


def choose(size: Size, secrets: Numbers, played: int, criterion: Criterion) -> tuple[int, bool]:
    """The best guess, and whether every row was weighed against every secret.

    Among equals it is one that could be the secret, then the lowest. `played` is the colours in earlier
    guesses, as a bit set.
    """
    count = len(secrets)
    if count <= 2:
        return secrets.item(0), True
    enough = NOTHING
    if count <= clue_kinds(size.pegs):
        # Nothing beats a guess that tells all the secrets apart, least of all when it is one of them.
        costs, win = part_costs(criterion, size.pegs, count)
        enough = 2 * (count * int(costs[1]) if len(costs) else 1) + 1
        ratings = rate(secrets, secrets, size.pegs, costs, win, NOTHING)
        if ratings[best := ratings.argmin()] < enough:
            return int(secrets[best]), True
    guesses, ratings, exact = rate_guesses(size, secrets, played, criterion, enough)
    return int(guesses[ratings.argmin()]), exact


def rate_guesses(
    size: Size, secrets: Numbers, played: int, criterion: Criterion, enough: int = NOTHING
) -> tuple[Numbers, Costs, bool]:
    """Guesses, their ratings, and whether those are all the guesses against all the secrets."""
    affordable = _AFFORDABLE // (len(secrets) + 50)
    most = _ALWAYS_EXACT if size.colours**size.pegs <= _ALWAYS_EXACT else max(affordable, _FEW_GUESSES)
    guesses = _distinct_guesses(size, secrets, played, most)
    if guesses is None:
        return *_climb(size, secrets, criterion), False
    sample = secrets if size.secrets <= _ALWAYS_EXACT else _spaced(secrets, 5 * _AFFORDABLE // len(guesses))
    costs = part_costs(criterion, size.pegs, len(sample), len(secrets) / len(sample))
    return guesses, rate(guesses, sample, size.pegs, *costs, enough), len(sample) == len(secrets)


def _distinct_guesses(size: Size, secrets: Numbers, played: int, most: int) -> Numbers | None:
    """The lowest of each family of guesses that must split the secrets alike; or None if there are too many.

    Colours that no secret has are all alike. So are those not yet played, which may as well come in order.
    """
    present = colours_in(secrets)
    colours = range(1, size.colours + 1)
    absent = [colour for colour in colours if not present >> colour & 1]
    fresh = tuple(colour for colour in colours if (present & ~played) >> colour & 1)
    fixed = (*[colour for colour in colours if (present & played) >> colour & 1], *absent[:1])
    if len(fresh) == 1:
        fixed, fresh = fixed + fresh, ()
    if _count_rows(size.pegs, len(fixed), len(fresh)) > most:
        return None
    lister = list_rows if size.colours**size.pegs <= _ALWAYS_EXACT else list_rows.__wrapped__
    return lister(size.pegs, tuple(sorted(fixed)), fresh)


@lru_cache(maxsize=1024)
def _count_rows(pegs: int, fixed: int, fresh: int) -> int:
    if not pegs:
        return 1
    return fixed * _count_rows(pegs - 1, fixed, fresh) + (fresh and _count_rows(pegs - 1, fixed + 1, fresh - 1))


@lru_cache(maxsize=1024)
def list_rows(pegs: int, fixed: tuple[int, ...], fresh: tuple[int, ...]) -> Numbers:
    """In rising order, the rows of these colours in which the `fresh` ones first come in their own order."""
    rank = np.full(max(fixed + fresh) + 1, pegs, np.int8)
    rank[list(fixed)], rank[list(fresh)] = -1, range(len(fresh))
    rows, begun = np.zeros(1, np.uint32), np.zeros(1, np.int8)
    for _ in range(pegs):
        row, colour = np.nonzero(rank <= begun[:, None])
        rows, begun = rows[row] << 4 | colour.astype(np.uint32), begun[row] + (rank[colour] == begun[row])
    return rows


def _climb(size: Size, secrets: Numbers, criterion: Criterion) -> tuple[Numbers, Costs]:
    """Start from possible secrets, and keep trying the neighbours of the best rows so far."""
    sample = _spaced(secrets, _SAMPLE)
    costs = part_costs(criterion, size.pegs, len(sample), len(secrets) / len(sample))
    rows = new = _spaced(secrets, _STARTS)
    ratings: Costs = rate(new, sample, size.pegs, *costs, NOTHING)
    climbed = np.zeros(0, np.int64)
    for _ in range(_CLIMBS):
        order = np.argsort(ratings, kind="stable")[: _CLIMBERS + len(climbed)]
        climbers = order[~np.isin(order, climbed)][:_CLIMBERS]
        new = np.setdiff1d(_neighbours(size, rows[climbers]), rows)
        climbed, rows = np.append(climbed, climbers), np.append(rows, new)
        ratings = np.append(ratings, rate(new, sample, size.pegs, *costs, NOTHING))
    return rows, ratings


def _spaced(secrets: Numbers, count: int) -> Numbers:
    """One from each of `count` equal stretches. It draws no random numbers, so a position has one answer."""
    if len(secrets) <= count:
        return secrets
    stretch = np.arange(count)
    jitter = stretch * 40503 % 65536  # the golden ratio, which falls in step with no pattern
    return secrets.take((stretch * 65536 + jitter) * len(secrets) // (count * 65536))


def _neighbours(size: Size, rows: Numbers) -> Numbers:
    """The rows with one peg changed, or two swapped."""
    shifts, colours = range(0, 4 * size.pegs, 4), np.arange(1, size.colours + 1, dtype=np.uint32)
    found = [((rows ^ rows & 15 << shift)[:, None] | colours << shift).ravel() for shift in shifts]
    for one, other in combinations(shifts, 2):
        difference = (rows >> one ^ rows >> other) & 15
        found.append(rows ^ (difference << one | difference << other))
    return np.concatenate(found)
