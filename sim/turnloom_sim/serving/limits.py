"""Limits on how often something may happen. Each worker counts for itself, in memory."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

from fastapi import Request

from turnloom_sim.serving.refusals import Refusal


class Limit:
    """Fixed windows: when one ends its counts go all at once, so no timer has to sweep them."""

    def __init__(self, most: int, seconds: float, what: str) -> None:
        self._most, self._seconds, self._what = most, seconds, what
        self._ends, self._lock = 0.0, Lock()
        self._counts: Counter[str] = Counter()

    def spend(self, key: str) -> None:
        """Count one, or raise a Refusal if the key has had its share."""
        with self._lock:
            now = time.monotonic()
            if now >= self._ends:
                self._ends, self._counts = now + self._seconds, Counter()
            if self._counts[key] >= self._most:
                detail = f"the limit is {self._most:,} {self._what} in {self._seconds:g} s"
                raise Refusal(429, "too-many-requests", detail, self._ends - now)
            self._counts[key] += 1

    @contextmanager
    def trying(self, key: str) -> Iterator[None]:
        """Only a failure counts. It is counted beforehand, so that tries made all at once gain nothing."""
        self.spend(key)
        counts = self._counts
        yield
        with self._lock:
            counts[key] -= 1


def address(request: Request) -> str:
    return request.client.host if request.client else ""
