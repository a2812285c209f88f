"""Measuring whole processes."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median, quantiles
from tempfile import mkdtemp
from typing import NamedTuple

Rows = Iterator[tuple[str, str]]
"""Work, and its figure."""
_CORES = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else None

# A child's peak memory starts from its parent's, so a small process starts it.
_METER = """
import os, sys, time
began = time.perf_counter()
_, status, used = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print("\\0", used.ru_utime + used.ru_stime, time.perf_counter() - began, used.ru_maxrss / 1024)
sys.exit(status != 0)
"""


def use_one_core() -> None:
    if _CORES:
        os.sched_setaffinity(0, {max(_CORES)})


@contextmanager
def all_cores() -> Iterator[None]:
    if _CORES:
        os.sched_setaffinity(0, _CORES)
    try:
        yield
    finally:
        use_one_core()


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float
    output: str


def measure(*command: object, repeat: int = 1, given: Path | None = None) -> Cost:
    """The run with the median CPU time."""
    costs = []
    for _ in range(repeat):
        with (given or Path(os.devnull)).open() as source:
            words = [sys.executable, "-S", "-c", _METER, *map(str, command)]
            done = subprocess.run(words, stdin=source, stdout=subprocess.PIPE, text=True)
        if done.returncode:
            sys.exit(f"{command} failed")
        output, _, used = done.stdout.rpartition("\0")
        costs.append(Cost(*map(float, used.split()), output))
    return sorted(costs)[repeat // 2]


def sim(command: str, *more: object, repeat: int = 1) -> Cost:
    return measure(sys.executable, "-m", "turnloom_sim", *command.split(), *more, repeat=repeat)


def first_sim(folder: Path, command: str) -> Cost:
    """With nothing compiled yet."""
    cache = f"NUMBA_CACHE_DIR={mkdtemp(dir=folder)}"
    return measure("env", cache, sys.executable, "-m", "turnloom_sim", *command.split())


def latencies(seconds: list[float]) -> str:
    return f"median {1000 * median(seconds):.1f} ms, p99 {1000 * quantiles(seconds, n=100)[-1]:.1f} ms"


def python(code: str, repeat: int = 5) -> Cost:
    return measure(sys.executable, "-c", code, repeat=repeat)
