"""Measuring whole processes."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

Rows = Iterator[tuple[str, str]]
"""Work, and its figure."""
_CORES = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else None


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
        began = time.perf_counter()
        with (given or Path(os.devnull)).open() as source:
            process = subprocess.Popen(list(map(str, command)), stdin=source, stdout=subprocess.PIPE, text=True)
        output = process.stdout.read() if process.stdout else ""
        _, status, used = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"{command} failed")
        costs.append(Cost(used.ru_utime + used.ru_stime, time.perf_counter() - began, used.ru_maxrss / 1024, output))
    return sorted(costs)[repeat // 2]


def sim(command: str, *more: object, repeat: int = 1) -> Cost:
    return measure(sys.executable, "-m", "turnloom_sim", *command.split(), *more, repeat=repeat)


def python(code: str, repeat: int = 5) -> Cost:
    return measure(sys.executable, "-c", code, repeat=repeat)
