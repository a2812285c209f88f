"""Checking the lines of logs."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

import turnloom
from turnloom import RecordError
from turnloom.errors import printable
from turnloom.logs import Line, is_gzipped, read_log
from turnloom_sim.results import Failure
from turnloom_sim.workers.mapping import Workers, parallel_map
from turnloom_sim.workers.progress import track

_GZIP_RATIO = 5


def megabytes(logs: Iterable[Path]) -> float:
    """Roughly how much there is to read. A pipe may hold any amount."""
    sizes = [
        log.stat().st_size * (_GZIP_RATIO if is_gzipped(log) else 1) if log.is_file() else math.inf
        for log in logs
        if log.exists()
    ]
    return sum(sizes) / 1e6


def check_logs(logs: Sequence[Path], workers: Workers, compiled: bool, max_work: int) -> Iterator[int | Failure]:
    """For each record in order: its number of moves, or its fault."""
    return track(parallel_map(partial(check_line, compiled, max_work), lines_of(logs), workers), "verifying")


def lines_of(logs: Sequence[Path]) -> Iterator[tuple[str, Line]]:
    """Each with its file's name. Raises UsageError at once if a log cannot be read."""
    for log in logs:
        if log.is_file() or not log.exists():  # a pipe can be read only once
            next(read_log(log))
    return ((name, line) for log in logs for name in [printable(str(log))] for line in read_log(log))


def check_line(compiled: bool, max_work: int, item: tuple[str, Line]) -> int | Failure:
    """The number of moves on a true line of the named file."""
    try:
        return len(turnloom.verify(item[1].text, compiled=compiled, max_work=max_work).moves)
    except RecordError as error:
        return failure_of(error, *item)


def failure_of(error: RecordError, file: str, line: Line) -> Failure:
    detail = f"cut off, or {error.detail}" if error.reason == "bad-json" and not line.whole else error.detail
    return Failure(file=file, line=line.number, move=error.move, reason=error.reason, detail=detail)
