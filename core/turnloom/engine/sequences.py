"""A sequence too long to list, such as millions of legal moves."""

from collections.abc import Callable, Sequence
from typing import overload


class LazySequence[T](Sequence[T]):
    """Its items are made only when asked for. Give `contains` to answer `in` without a search."""

    def __init__(self, length: int, item: Callable[[int], T], contains: Callable[[object], bool] | None = None) -> None:
        self._places, self._item, self._contains = range(length), item, contains

    def __len__(self) -> int:
        return len(self._places)

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> list[T]: ...
    def __getitem__(self, index: int | slice) -> T | list[T]:
        chosen = self._places[index]
        return list(map(self._item, chosen)) if isinstance(chosen, range) else self._item(chosen)

    def __contains__(self, value: object) -> bool:
        return self._contains(value) if self._contains else super().__contains__(value)
