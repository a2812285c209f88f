"""Whether A beats B: a sequential test by betting, whose error rates hold for any payoffs from 0 to 1.

The evidence against a hypothesis is the wealth of a gambler who begins with 1, and makes only bets that the hypothesis
says cannot gain on average. If it is true, the wealth ever reaches 1 / error with a chance of at most `error` (Ville's
inequality). The gambler must survive the worst deal that is possible, however rare, so small leads alone decide nothing
quickly. Waudby-Smith and Ramdas (2024) describe the method.
"""

from math import log, log1p, sqrt

from attrs import define, field

from turnloom import UsageError
from turnloom_sim.results import Verdict

_NORMALISED_ELO = 800 / log(10) / sqrt(2)
"""Per standard deviation of a deal's share, a deal being a pair of games."""
_MOST_STAKED = 0.9
"""The part of the wealth that the worst possible deal would lose."""
_STEP = 2**0.5
_SPREADS = [0.5 / _STEP**power for power in range(39)]
"""Root mean squares that a deal's lead may have, down to a millionth."""
_BETWEEN_SPREADS = (_STEP**0.5 + _STEP**-0.5) / 2
"""The factor by which the nearest of those can loosen the bound in `_Gambler`."""


def expected_share(elo: float) -> float:
    return float(1 / (1 + 10 ** (-elo / 400)))


@define
class _Account:
    """A run of bets on one quantity, whose mean the hypothesis says is 0 at most."""

    squares: float
    """The sum of the gains' squares. It begins as a guess at one of them."""
    gains: float = 0
    bets: int = 0
    log_wealth: float = 0

    def bet(self, gain: float, worst: float, edge: float) -> None:
        """Stake as is best for a mean gain of `edge`, or for the nearest that the earlier gains leave likely."""
        self.bets += 1
        mean, square = self.gains / self.bets, self.squares / self.bets
        doubt = 2 * sqrt(square / self.bets)
        edge = max(0, min(max(edge, mean - doubt), mean + 2 * doubt))
        # This is Kelly's stake if all the spread came from the worst gain, so no skew makes it too large.
        self.log_wealth += log1p(gain * min(edge / (square - edge * worst), _MOST_STAKED / -worst))
        self.gains, self.squares = self.gains + gain, self.squares + gain * gain


class _Gambler:
    """Bets against "the mean lead is at most `lead`, plus `ratio` times its root mean square". Leads lie within ±0.5.

    The root mean square is at most the mean of (lead² / s + s) / 2 for any s, and equal to it at the true one. So each
    s gives a bet. With a negative `ratio` only the true s makes that bet fair: all are tried, and the poorest counts.
    """

    def __init__(self, lead: float, ratio: float) -> None:
        self.lead, self.ratio = lead, ratio / _BETWEEN_SPREADS if ratio < 0 else ratio
        self._accounts = {scale: _Account(scale**2) for scale in _SPREADS} if ratio < 0 else {0.0: _Account(0.25)}
        self.evidence = 0.0

    def bet(self, lead: float, spread: float, edge: float, enough: float) -> None:
        """Bet on one more deal. An account whose logarithm has reached `enough` has ruled its s out for good."""
        ratio = self.ratio
        for fixed, account in self._accounts.items():
            if account.log_wealth < enough:
                scale, worst = fixed or spread, max(-0.5, fixed / ratio) if fixed else -0.5
                gain, loss = (each - self.lead - ratio * (each * each / scale + scale) / 2 for each in (lead, worst))
                account.bet(gain, loss, edge)
        self.evidence = min(account.log_wealth for account in self._accounts.values())


@define
class LeadTest:
    """Weighs "A leads by `elo0` at most" against "by `elo1` at least". It errs at most `error` of the time.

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
    _for_a: _Gambler = field(init=False)
    _for_b: _Gambler = field(init=False)

    def __attrs_post_init__(self) -> None:
        if not (-1000 <= self.elo0 < self.elo1 <= 1000 and 0 < self.error < 0.5):
            name = "--nelo" if self.normalised else "--elo"
            raise UsageError(f"{name}0 must be below {name}1, both within ±1,000, and --error between 0 and 0.5")
        self._for_a, self._for_b = self._gambler(self.elo0), self._gambler(-self.elo1)

    def add(self, share: float) -> None:
        """Count one more deal, in which A had this share. Each stake depends only on the deals before."""
        if not -1e-9 <= share <= 1 + 1e-9:
            raise UsageError(f"a comparison needs payoffs from 0 to 1, but one deal gave a share of {share:g}")
        deals, low, high = self.deals + 1, self._for_a, self._for_b
        spread = sqrt((self._squares + 0.25 / deals) / deals)
        # Each gambler bets as if the other bound were the truth, until the deals say otherwise.
        edge = -(low.lead + high.lead) - (low.ratio + high.ratio) * spread
        low.bet(share - 0.5, spread, edge, self.bound)
        high.bet(0.5 - share, spread, edge, self.bound)
        self.deals, self._leads, self._squares = deals, self._leads + share - 0.5, self._squares + (share - 0.5) ** 2

    @property
    def share(self) -> float:
        return 0.5 + self._leads / self.deals

    @property
    def bound(self) -> float:
        return -log(self.error)

    @property
    def ratio(self) -> float:
        """The logarithm of the stronger evidence: positive if against `elo0`, and negative if against `elo1`."""
        better, worse = self._for_a.evidence, self._for_b.evidence
        return max(better, 0) if better >= worse else -max(worse, 0)

    @property
    def verdict(self) -> Verdict:
        return "better" if self.ratio >= self.bound else "not-better" if self.ratio <= -self.bound else "undecided"

    def _gambler(self, elo: float) -> _Gambler:
        if self.normalised:
            return _Gambler(0, elo / sqrt(_NORMALISED_ELO**2 + elo**2))
        return _Gambler(expected_share(elo) - 0.5, 0)
