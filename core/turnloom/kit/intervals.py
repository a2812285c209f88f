"""How far a measured rate may be from the true one."""

from math import sqrt

_Z = 1.959964


def wilson(rate: float, trials: int) -> tuple[float, float]:
    """Wilson's 95% interval, which stays sound at rates of 0 and 1."""
    spread = _Z * sqrt(rate * (1 - rate) / trials + (_Z / (2 * trials)) ** 2)
    middle, scale = rate + _Z**2 / (2 * trials), 1 + _Z**2 / trials
    return max(0.0, (middle - spread) / scale), min(1.0, (middle + spread) / scale)
