"""Scores, ratings and a cross table, with intervals from a Bayesian bootstrap over deals."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from turnloom_sim.tournaments.pairing import Matrix

_GROUPS = 1000
"""Deals are summed into at most this many groups, so memory stays flat."""
_RESAMPLES = 1000


class Estimate(NamedTuple):
    """Arrays by bot, or by bot and rival. `low` and `high` bound the 95% interval."""

    value: Any
    low: Any
    high: Any

    def at(self, *index: int) -> dict[str, float]:
        return {name: round(float(array[index]), 6) for name, array in self._asdict().items()}


class Ratings(NamedTuple):
    deals: int
    score: Estimate
    """The mean payoff against all rivals."""
    elo: Estimate
    """About a mean of 0."""
    cross: Estimate
    """A half, plus half of the lead in payoff. At two players that is the share of the points."""


def rate(deals: Iterable[Matrix], bots: int, seed: int) -> Ratings:
    sums, counts = np.zeros((_GROUPS, bots, bots)), np.zeros(_GROUPS)
    for number, deal in enumerate(deals):
        sums[number % _GROUPS] += deal
        counts[number % _GROUPS] += 1
    sums, counts, rng = sums[counts > 0], counts[counts > 0], np.random.default_rng(seed)
    total, mean = counts.sum(), sums.sum(0) / counts.sum()
    # A group's mean already varies less than a deal's, so each group draws one unit of weight.
    weights = rng.standard_exponential((_RESAMPLES, len(counts))) * counts
    # Half a deal won and half a deal lost (Jeffreys's prior) keep a clean sweep from looking certain.
    won = rng.standard_gamma(0.5, (_RESAMPLES, bots, bots))
    lost = won.swapaxes(1, 2)
    drawn = (np.tensordot(weights, sums / counts[:, None, None], 1) + won) / (
        weights.sum(1)[:, None, None] + won + lost
    )

    def estimate(value: Any, resampled: Any) -> Estimate:
        low, high = np.quantile(resampled, [0.025, 0.975], axis=0)
        return Estimate(value, np.minimum(low, value), np.maximum(high, value))

    return Ratings(
        int(total),
        estimate(_score(mean), _score(drawn)),
        estimate(_elo(_shares((mean * total + 0.5) / (total + 1))), _elo(_shares(drawn))),
        estimate(_shares(mean), _shares(drawn)),
    )


def _score(payoffs: Any) -> Any:
    bots = payoffs.shape[-1]
    return (payoffs * (1 - np.eye(bots))).sum(-1) / (bots - 1)


def _shares(payoffs: Any) -> Any:
    return 0.5 + (payoffs - payoffs.swapaxes(-1, -2)) / 2


def _elo(shares: Any) -> Any:
    """The Bradley-Terry strengths that best fit the shares, by Newton's method."""
    bots = shares.shape[-1]
    clipped = shares.clip(1e-9, 1 - 1e-9)
    strength = np.log(clipped / (1 - clipped)).mean(-1)
    for _ in range(40):
        expected = 1 / (1 + np.exp(strength[..., None, :] - strength[..., :, None]))
        spread = expected * (1 - expected) + 1e-12
        slope = np.eye(bots) * spread.sum(-1)[..., None] - spread + 1 / bots
        strength += np.linalg.solve(slope, (clipped - expected).sum(-1)[..., None])[..., 0].clip(-1, 1)
    return (strength - strength.mean(-1, keepdims=True)) * 400 / np.log(10)
