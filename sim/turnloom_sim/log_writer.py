"""Writing a log so that a stop at any moment leaves whole lines, and a later run can go on from them."""

import gzip
import shutil
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO, Self

from turnloom import Record, RecordError, UsageError
from turnloom.logs import Line, is_gzipped, read_lines
from turnloom_sim.output import writing

_FLUSH_SECONDS = 0.25
_FLUSH_LINES = 1000


class LogWriter:
    """Appends lines in batches. Each batch of a `.gz` log is a gzip member of its own."""

    def __init__(self, path: Path, mode: str) -> None:
        self.path = path
        self._file: BinaryIO = path.open(f"{mode}b")  # type: ignore[assignment]
        self._waiting: list[str] = []
        self._due = 0.0

    def write(self, line: str) -> None:
        self._waiting.append(line)
        if len(self._waiting) >= _FLUSH_LINES or time.monotonic() > self._due:
            self._flush()

    def _flush(self) -> None:
        lines, self._waiting, self._due = self._waiting, [], time.monotonic() + _FLUSH_SECONDS
        if lines:
            data = "\n".join([*lines, ""]).encode(errors="surrogateescape")
            with writing(self.path):
                self._file.write(gzip.compress(data, compresslevel=3, mtime=0) if is_gzipped(self.path) else data)
                self._file.flush()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with writing(self.path), self._file:
            self._flush()


class Retracer:
    """Resumes a run that starts over: it checks each line against the log, and appends once past its end."""

    def __init__(self, path: Path) -> None:
        self._path, self._old = path, written(path)
        self._writer: LogWriter | None = None

    def write(self, line: str) -> None:
        if old := next(self._old, None):
            if old.text != line:
                raise cannot_resume(self._path, old, "it is not the line that this run writes there")
        else:
            self._writer = self._writer or reopen(self._path)
            self._writer.write(line)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        if not failure and (old := next(self._old, None)):
            raise cannot_resume(self._path, old, "this run has fewer levels")
        if self._writer or not failure:
            (self._writer or reopen(self._path)).__exit__()


def create(path: Path, force: bool) -> LogWriter:
    try:
        return LogWriter(path, "w" if force else "x")
    except FileExistsError:
        raise refuse_to_replace(path) from None


def refuse_to_replace(path: Path) -> UsageError:
    return UsageError(f"{path} exists: continue it with --resume, or replace it with --force")


def rewrite(path: Path, lines: Iterable[str]) -> None:
    """Replace the log in one step, so that a stop on the way leaves the old one."""
    with TemporaryDirectory(dir=path.resolve().parent) as folder:
        with LogWriter(Path(folder, path.name), "x") as fresh:
            for line in lines:
                fresh.write(line)
        if path.exists():
            shutil.copymode(path, fresh.path)
        fresh.path.replace(path.resolve())


def reopen(path: Path) -> LogWriter:
    """Go on after the last whole line. Call it only once `written` has shown the log to be this run's."""
    if path.exists() and not all(line.whole for line in read_lines(path)):
        rewrite(path, (line.text for line in written(path)))
    return LogWriter(path, "a")


def written(path: Path) -> Iterator[Line]:
    """The whole lines of a log that may not exist yet."""
    start = '{"format":'
    for line in read_lines(path) if path.exists() else ():
        if line.whole:
            yield line
        elif not start.startswith(line.text[: len(start)]):
            raise cannot_resume(path, line, "it is not the start of a record")


def run_seed(path: Path) -> int | None:
    """The seed of the run that began this log."""
    for line in written(path):
        try:
            run = Record.from_json(line.text).run
        except RecordError as error:
            raise cannot_resume(path, line, str(error)) from None
        if not run:
            raise cannot_resume(path, line, "no run wrote it")
        return run.seed
    return None


def cannot_resume(path: Path, line: Line, why: str) -> UsageError:
    return UsageError(f"cannot resume {path}: line {line.number}: {why}")
