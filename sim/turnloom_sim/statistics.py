"""Running averages."""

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
