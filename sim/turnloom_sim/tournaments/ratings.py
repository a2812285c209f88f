"""Scores, ratings and a cross table, with intervals from a Bayesian bootstrap over deals.

For a lower bound the deals gain one more that went as badly as a deal can, and for an upper bound one that went as
well (Gaffke's bound). For plain wins and losses that is the Clopper-Pearson interval, which holds even near 0 and 1.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from turnloom_sim.results import Estimate
from turnloom_sim.tournaments.pairing import Matrix

_GROUPS = 1000
"""Deals are summed into at most this many groups, so memory stays flat."""
_RESAMPLES = 2000
_TAIL = 0.025


class Estimates(NamedTuple):
    """Arrays by bot, or by bot and rival. `low` and `high` bound the 95% interval."""

    value: Any
    low: Any
    high: Any

    def at(self, *index: int) -> Estimate:
        value, low, high = (round(float(array[index]), 6) + 0.0 for array in self)  # never -0.0
        return Estimate(value=value, low=min(low, value), high=max(high, value))


class Ratings(NamedTuple):
    deals: int
    score: Estimates
    """The mean payoff against all rivals."""
    elo: Estimates
    """About a mean of 0; or in a gauntlet, from the one that all meet."""
    cross: Estimates
    """A half, plus half of the lead in payoff. At two players that is the share of the points."""
    mixed: Estimates


def rate(deals: Iterable[Matrix], bots: int, seed: int, against: int | None = None) -> Ratings:
    """`against` is the bot that all the others meet, in a gauntlet."""
    is_met = np.arange(bots) == against if against is not None else np.ones(bots, bool)
    met = (is_met[:, None] | is_met) & ~np.eye(bots, dtype=bool)
    sums, counts = np.zeros((_GROUPS, bots, bots)), np.zeros(_GROUPS)
    for number, deal in enumerate(deals):
        sums[number % _GROUPS] += deal
        counts[number % _GROUPS] += 1
    sums, counts, rng = sums[counts > 0], counts[counts > 0], np.random.default_rng(seed)
    total, mean = counts.sum(), sums.sum(0) / counts.sum()
    # A group's mean already varies less than a deal's, so each group draws one unit of weight.
    weights = rng.standard_exponential((_RESAMPLES, len(counts)))
    drawn = np.tensordot(weights, sums, 1) / (weights @ counts)[:, None, None]
    added = rng.standard_exponential(_RESAMPLES)
    extra = (added / (added + weights @ counts))[:, None, None]  # the added deal's share of all the weight

    def bounds(resampled: Any, added_weight: Any) -> tuple[Any, Any]:
        worst = resampled * (1 - added_weight)
        return np.quantile(worst, _TAIL, axis=0), np.quantile(worst + added_weight, 1 - _TAIL, axis=0)

    # A clean sweep has no finite rating, so the value counts half a deal more won, and half a deal lost.
    elo = _elo(_shares((mean * total + 0.5) / (total + 1)), against)
    return Ratings(
        int(total),
        Estimates(_score(mean, met), *bounds(_score(drawn, met), extra[:, 0])),
        Estimates(elo, *_elo_bounds(_shares(drawn), extra[:, 0], 0.01 / total, against)),
        Estimates(_shares(mean), *bounds(_shares(drawn), extra)),
        Estimates(mean.diagonal(), *bounds(drawn.diagonal(0, 1, 2), extra[:, 0])),
    )


def _elo_bounds(shares: Any, extra: Any, margin: float, against: int | None) -> tuple[Any, Any]:
    """In the added deal a bot loses to, or beats, every rival. `margin` keeps the bounds of a clean sweep finite."""
    bots = shares.shape[-1]
    # The work grows with the fourth power of the bots, so a large field has fewer resamples.
    shares, extra = (each[: _RESAMPLES * 8 // max(8, bots)] for each in (shares, extra))
    low, high = np.zeros(bots), np.zeros(bots)
    for bot in range(bots):
        for bound, result, quantile in ((low, 0, _TAIL), (high, 1, 1 - _TAIL)):
            changed = shares.copy()
            changed[:, bot] += extra * (result - shares[:, bot])
            changed[:, :, bot] = 1 - changed[:, bot]
            changed[:, bot, bot] = 0.5
            bound[bot] = np.quantile(_elo(changed.clip(margin, 1 - margin), against)[:, bot], quantile)
    return low, high


def _score(payoffs: Any, met: Any) -> Any:
    return (payoffs * met).sum(-1) / met.sum(-1)


def _shares(payoffs: Any) -> Any:
    return 0.5 + (payoffs - payoffs.swapaxes(-1, -2)) / 2


def _elo(shares: Any, against: int | None) -> Any:
    """The Bradley-Terry strengths that best fit the shares, by Newton's method."""
    if against is not None:
        return 400 * np.log10(shares[..., against] / (1 - shares[..., against]))
    bots = shares.shape[-1]
    strength = np.log(shares / (1 - shares)).mean(-1)
    for _ in range(40):
        odds = np.exp(strength)
        expected = odds[..., :, None] / (odds[..., :, None] + odds[..., None, :])
        spread = expected * (1 - expected) + 1e-12
        slope = np.eye(bots) * spread.sum(-1)[..., None] - spread + 1 / bots
        step = np.linalg.solve(slope, (shares - expected).sum(-1)[..., None])[..., 0].clip(-1, 1)
        strength += step
        if np.abs(step).max() < 1e-4:
            break
    return (strength - strength.mean(-1, keepdims=True)) * 400 / np.log(10)
