"""A worker's memory of what it has worked out lately."""

from collections.abc import Callable
from threading import Lock


class Recent[T]:
    """A cache that forgets its oldest entries, once their sizes add up to more than `most`."""

    def __init__(self, most: int, size_of: Callable[[T], int] = lambda _: 1) -> None:
        self._room, self._size_of, self._lock, self._values = most, size_of, Lock(), dict[str, T]()
        self.get = self._values.get

    def put(self, key: str, value: T) -> T:
        with self._lock:
            if key in self._values:
                self._forget(key)
            self._values[key] = value
            self._room -= self._size_of(value)
            while self._room < 0:
                self._forget(next(iter(self._values)))
        return value

    def _forget(self, key: str) -> None:
        self._room += self._size_of(self._values.pop(key))
