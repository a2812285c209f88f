"""Reading log files: JSON Lines in UTF-8, gzipped if the name ends in `.gz`."""

import gzip
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from turnloom.errors import UsageError
from turnloom.records import MAX_LINE


class Line(NamedTuple):
    """A line of a log, without its newline or surrounding spaces."""

    number: int
    """Counts from 1, blank lines included."""
    text: str
    whole: bool
    """Whether a newline ended it."""


def is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def read_lines(path: Path) -> Iterator[Line]:
    """Stream the lines that are not blank. One that is too long, cut off or not UTF-8 is no valid record."""
    number = 0
    opener = gzip.open if is_gzipped(path) else open
    try:
        with opener(path, "rt", encoding="utf-8", errors="surrogateescape") as file:
            while text := file.readline(MAX_LINE + 1):
                end = text
                while len(end) > MAX_LINE and not end.endswith("\n"):
                    end = file.readline(MAX_LINE + 1)
                number += 1
                # Joined files have a byte-order mark at each seam.
                if kept := text.strip("\ufeff \t\n") if end is text else text:
                    yield Line(number, kept, end.endswith("\n"))
    except (EOFError, OSError, zlib.error) as error:
        # Cut one byte into a member, gzip finds a wrong magic number rather than an early end.
        if not (isinstance(error, EOFError) or str(error).endswith(r"(b'\x1f')")):
            raise UsageError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from None
        yield Line(number + 1, "", False)


def read_log(path: Path | str) -> Iterator[Line]:
    """Stream a log's lines that are not blank. Raises UsageError if it cannot be read, or holds none."""
    line = None
    for line in read_lines(Path(path)):
        yield line
    if line is None:
        raise UsageError(f"{path} is empty: it holds no records")
