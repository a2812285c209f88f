"""Whether A beats B: a generalised sequential probability ratio test on each deal's paired games."""

from math import log
from typing import Any

from attrs import define

from turnloom import UsageError


def expected_share(elo: float) -> float:
    return float(1 / (1 + 10 ** (-elo / 400)))


@define
class Sprt:
    """It weighs "A leads by `elo0`" against "by `elo1`", wrongly choosing each at most about `error` of the time."""

    elo0: float
    elo1: float
    error: float
    deals: int = 0
    total: float = 0
    squares: float = 0

    def __attrs_post_init__(self) -> None:
        if not (-1000 <= self.elo0 < self.elo1 <= 1000 and 0 < self.error < 0.5):
            raise UsageError("--elo0 must be below --elo1, both within ±1,000, and --error between 0 and 0.5")

    def add(self, share: float) -> None:
        self.deals, self.total, self.squares = (
            self.deals + 1,
            self.total + share,
            self.squares + share * share,
        )

    @property
    def bound(self) -> float:
        return log((1 - self.error) / self.error)

    @property
    def ratio(self) -> float:
        """The log-likelihood ratio, in its normal approximation."""
        low, high, mean = expected_share(self.elo0), expected_share(self.elo1), self.total / self.deals
        # Counting one more deal won and one lost keeps a few alike results from deciding it.
        variance = (self.squares - self.total * mean + mean**2 + (1 - mean) ** 2) / (self.deals + 1)
        return self.deals * (high - low) * (2 * mean - low - high) / (2 * variance)

    @property
    def verdict(self) -> str:
        return "better" if self.ratio >= self.bound else "not-better" if self.ratio <= -self.bound else "undecided"

    def data(self) -> dict[str, Any]:
        names = ("verdict", "deals", "elo0", "elo1", "error", "ratio", "bound")
        return {name: getattr(self, name) for name in names} | {"share": self.total / self.deals}
