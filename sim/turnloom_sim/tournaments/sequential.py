"""Whether A beats B: a generalised sequential probability ratio test on each deal's paired games."""

from math import log, sqrt

from attrs import define

from turnloom import UsageError
from turnloom_sim.results import Verdict

_NORMALISED_ELO = 800 / log(10) / sqrt(2)
"""Per standard deviation of a deal's share, a deal being a pair of games."""


def expected_share(elo: float) -> float:
    return float(1 / (1 + 10 ** (-elo / 400)))


@define
class Sprt:
    """It weighs "A leads by `elo0`" against "by `elo1`", wrongly choosing each at most about `error` of the time.

    Logistic Elo stands for a share of the payoff. Normalised Elo measures the lead against its own spread, so the same
    bounds suit a game whose payoffs differ by little and one that is won or lost.
    """

    elo0: float
    elo1: float
    error: float
    normalised: bool = False
    deals: int = 0
    _leads: float = 0
    _squares: float = 0

    def __attrs_post_init__(self) -> None:
        if not (-1000 <= self.elo0 < self.elo1 <= 1000 and 0 < self.error < 0.5):
            name = "--nelo" if self.normalised else "--elo"
            raise UsageError(f"{name}0 must be below {name}1, both within ±1,000, and --error between 0 and 0.5")

    def add(self, share: float) -> None:
        self.deals += 1
        self._leads += share - 0.5
        self._squares += (share - 0.5) ** 2

    @property
    def share(self) -> float:
        return 0.5 + self._leads / self.deals

    @property
    def bound(self) -> float:
        return log((1 - self.error) / self.error)

    @property
    def ratio(self) -> float:
        """The log-likelihood ratio, in its normal approximation."""
        lead = self._leads / self.deals
        if self.normalised:
            # Leads are measured in root mean squares, which a few alike results cannot shrink to nothing.
            low, high = (elo / sqrt(_NORMALISED_ELO**2 + elo**2) for elo in (self.elo0, self.elo1))
            lead, variance = lead / sqrt(self._squares / self.deals) if self._squares else 0, 1.0
        else:
            # Counting one more deal won and one lost keeps a few alike results from deciding it.
            low, high = expected_share(self.elo0) - 0.5, expected_share(self.elo1) - 0.5
            variance = (self._squares - self._leads * lead + 0.5 + 2 * lead**2) / (self.deals + 1)
        return self.deals * (high - low) * (2 * lead - low - high) / (2 * variance)

    @property
    def verdict(self) -> Verdict:
        return "better" if self.ratio >= self.bound else "not-better" if self.ratio <= -self.bound else "undecided"
