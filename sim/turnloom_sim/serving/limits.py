"""Limits on how often something may happen. Each worker counts for itself, in memory."""

import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from ipaddress import ip_network
from threading import Lock

from fastapi import Request

from turnloom_sim.serving.refusals import Refusal

_FILES_WANTED = 65_536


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
    """Return the client's address; or for IPv6 its network, as one subscriber has a whole /64."""
    host = request.client.host if request.client else ""
    if ":" in host and "." not in host:
        with suppress(ValueError):
            return str(ip_network(f"{host}/64", strict=False))
    return host


def most_connections() -> int:
    """Raise this process's limit on open files as far as it may, and return it. The usual default is only 1,024."""
    if sys.platform == "win32":
        return _FILES_WANTED
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _FILES_WANTED if hard == resource.RLIM_INFINITY else min(hard, _FILES_WANTED)
    if 0 <= soft < wanted:
        with suppress(ValueError, OSError):  # macOS may allow less than it says
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
    return resource.getrlimit(resource.RLIMIT_NOFILE)[0]
