"""Averages."""

from collections import Counter
from math import sqrt

from attrs import define


@define
class Mean:
    count: int = 0
    total: float = 0

    def add(self, value: float) -> None:
        self.count += 1
        self.total += value

    @property
    def value(self) -> float | None:
        return self.total / self.count if self.count else None

    def __format__(self, spec: str) -> str:
        return "-" if self.value is None else format(self.value, spec)


def mean_and_error(counts: Counter[float]) -> tuple[float | None, float | None]:
    """The mean of values given by how often they came up, and its standard error."""
    number = counts.total()
    if not number:
        return None, None
    mean = sum(value * count for value, count in counts.items()) / number
    squares = sum((value - mean) ** 2 * count for value, count in counts.items())
    return mean, sqrt(squares / (number - 1) / number) if number > 1 else None
