"""Writing a log so that a stop at any moment leaves whole lines, and a later run can go on from them."""

import gzip
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import batched, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Self

import orjson
from attrs import frozen

from turnloom import Record, RecordError, UsageError
from turnloom.logs import Line, is_gzipped, read_lines
from turnloom_sim.files import naming, sole_writer, sync, sync_folder_of

_FLUSH_SECONDS = 0.25
_FLUSH_LINES = 1000


@frozen
class LogFile:
    """Where to write, and what to do with a log that is there already."""

    path: Path
    force: bool
    resume: bool

    @classmethod
    def of(cls, path: Path | str | None, force: bool, resume: bool) -> Self | None:
        """From `--log`, `--force` and `--resume`. Raises UsageError if they do not go together."""
        if resume and (force or not path):
            raise UsageError("give --resume or --force, not both" if path else "--resume needs --log")
        return cls(Path(path), force, resume) if path else None

    def claim(self) -> ExitStack:
        """Become the log's only writer until the stack is closed. Nothing is changed yet. Raises UsageError."""
        with ExitStack() as stack:
            stack.enter_context(sole_writer(self.path))
            if self.path.exists() and not (self.force or self.resume):
                raise UsageError(f"{self.path} exists: continue it with --resume, or replace it with --force")
            if self.path.exists() and self.resume and not self.path.is_file():
                raise UsageError(f"cannot resume {self.path}: not a plain file")
            return stack.pop_all()

    def lines_to_resume(self) -> Iterator[Line]:
        return read_lines(self.path) if self.resume and self.path.exists() else iter(())

    def cannot_resume(self, line: Line, why: object) -> UsageError:
        return UsageError(f"cannot resume {self.path}: line {line.number}: {why}")


class LogWriter:
    """Appends a run's lines in batches. The file is untouched until there is a line to add, or the run has ended."""

    def __init__(self, log: LogFile) -> None:
        self.log, self._claim = log, log.claim()
        self.earlier = self._earlier_lines()
        """The complete lines of a resumed log. Any that the run does not take from here, it must write again."""
        self._unended: Line | None = None
        self._file: IO[bytes] | None = None
        self._waiting: list[str] = []
        self._due = 0.0

    def run_seed(self) -> int | None:
        """The seed of the run that began a resumed log."""
        for line in filter(_is_complete, islice(self.log.lines_to_resume(), 1)):
            try:
                run = Record.from_json(line.text).run
            except RecordError as error:
                raise self.log.cannot_resume(line, error) from None
            if not run:
                raise self.log.cannot_resume(line, "no run wrote it")
            return run.seed
        return None

    def write(self, line: str) -> None:
        if not self._file:
            if earlier := next(self.earlier, None):
                if earlier.text != line:
                    raise self.log.cannot_resume(earlier, "it is not the line that this run writes there")
                return
            self._open(line)
        self._waiting.append(line)
        if len(self._waiting) >= _FLUSH_LINES or time.monotonic() > self._due:
            self._flush()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        with self._claim:
            if not (failure or self._file):
                if earlier := next(self.earlier, None):
                    raise self.log.cannot_resume(earlier, "this run has fewer levels")
                self._open("")
            if self._file:
                with naming(self.log.path), self._file:
                    self._flush()
                    if self.log.path.is_file():
                        sync(self._file.fileno())
                        sync_folder_of(self.log.path)

    def _earlier_lines(self) -> Iterator[Line]:
        for line in self.log.lines_to_resume():
            self._unended = None if line.whole else line
            if _is_complete(line):
                yield line

    def _open(self, next_line: str) -> None:
        if last := self._unended:
            # A bot may move otherwise this time, so only what comes before the moves must be the same.
            same = last.text.partition('"moves"')[0]
            if not (_is_complete(last) or next_line.startswith(same)):
                raise self.log.cannot_resume(last, "it is cut off, and is not the start of this run's next line")
            rewrite(self.log.path, (line.text for line in read_lines(self.log.path) if _is_complete(line)))
        self._file = self.log.path.open("ab" if self.log.resume else "wb")

    def _flush(self) -> None:
        lines, self._waiting, self._due = self._waiting, [], time.monotonic() + _FLUSH_SECONDS
        if lines and self._file:
            with naming(self.log.path):
                self._file.write(_encoded(self.log.path, lines))
                self._file.flush()


def rewrite(path: Path, lines: Iterable[str]) -> None:
    """Replace the log in one step that is on the disk when it returns. A stop on the way leaves the old one."""
    with naming(path), TemporaryDirectory(dir=path.resolve().parent) as folder:
        with (fresh := Path(folder, path.name)).open("wb") as file:
            for batch in batched(lines, _FLUSH_LINES, strict=False):
                file.write(_encoded(path, batch))
            file.flush()
            sync(file.fileno())
        if path.exists():
            shutil.copymode(path, fresh)
        fresh.replace(path.resolve())
        sync_folder_of(path)


def _encoded(path: Path, lines: Iterable[str]) -> bytes:
    """Each batch of a `.gz` log is a gzip member of its own."""
    data = "\n".join([*lines, ""]).encode(errors="surrogateescape")
    return gzip.compress(data, compresslevel=3, mtime=0) if is_gzipped(path) else data


def _is_complete(line: Line) -> bool:
    """A last line may lack only its newline."""
    try:
        if not line.whole:
            orjson.loads(line.text)
    except orjson.JSONDecodeError:
        return False
    return True
