"""How far a measured rate may be from the true one."""

from math import sqrt

_Z = 1.959964


def wilson(rate: float, trials: int) -> tuple[float, float]:
    """Wilson's 95% interval with the continuity correction, without which it is too narrow near 0 and 1."""
    half = 0.5 / trials
    return _bound(rate - half, trials, -1) if rate else 0.0, _bound(rate + half, trials, 1) if rate < 1 else 1.0


def _bound(rate: float, trials: int, side: int) -> float:
    spread = _Z * sqrt(rate * (1 - rate) / trials + (_Z / (2 * trials)) ** 2)
    return (rate + _Z**2 / (2 * trials) + side * spread) / (1 + _Z**2 / trials)


def rate_with_interval(rate: float | None, trials: int) -> dict[str, float | None]:
    low, high = (None, None) if rate is None or not trials else (round(end, 4) for end in wilson(rate, trials))
    return {"win_rate": rate, "low": low, "high": high}
