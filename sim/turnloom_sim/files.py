"""Writing a user's files without harming any: what may be replaced, by whom, and how."""

import codecs
import csv
import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from turnloom import UsageError

HTML = (".html", ".htm")
CSV = (".csv",)
_SQLITE_HEADER = b"SQLite format 3\0"


def check_output(path: Path, others: Iterable[Path | None], suffixes: tuple[str, ...] = ()) -> None:
    """Raise UsageError, now and not after the work, unless `path` can be written and holds nothing precious.

    `others` are the command's inputs and its other outputs. With `suffixes`, no other kind of file is replaced.
    """
    if path.is_dir() or not path.parent.is_dir():
        raise UsageError(f"cannot write {path}: it is a folder, or its folder is missing")
    needed = [path] * path.exists() + [path.resolve().parent] * (path.is_file() or not path.exists())
    if not all(os.access(each, os.W_OK) for each in needed):
        raise UsageError(f"cannot write {path}: permission denied")
    if any(other and _is_same(path, other) for other in others):
        raise UsageError(f"this command uses {path} for something else too: choose another name")
    if suffixes and path.exists() and path.suffix.lower() not in suffixes:
        raise UsageError(f"{path} exists and does not end in {suffixes[0]}: choose another name")
    if path.is_file():
        with path.open("rb") as file:
            is_database = file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER
        if is_database or path.resolve().suffix.lower() == ".py":
            raise UsageError(f"{path} is {'a profile or a database' if is_database else 'code'}: choose another name")


def _is_same(one: Path, other: Path) -> bool:
    with suppress(OSError, ValueError):  # a bot's option need not be a possible name
        return one.resolve() == other.resolve() or one.samefile(other)
    return False


@contextmanager
def sole_writer(path: Path) -> Iterator[None]:
    """Raises UsageError if another is writing the file. The lock is a hidden file beside it, as it may be replaced."""
    if path.exists() and not path.is_file():
        yield
        return
    from filelock import lock_descriptor  # slow to import

    lock = path.resolve().with_name(f".{path.resolve().name}.lock")
    while True:
        with naming(path), lock.open("a") as held:
            if not lock_descriptor(held.fileno(), blocking=False):
                raise UsageError(f"another program is writing {path}")
            # Its last holder may have removed the file between our opening and locking it.
            if lock.exists() and os.path.samestat(lock.stat(), os.fstat(held.fileno())):
                descriptor = os.dup(held.fileno())
                break
    try:
        yield
    finally:
        with suppress(OSError):
            lock.unlink()
        os.close(descriptor)


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Give an OSError this file's name. A failed `write` has none, and a helper file's would only puzzle."""
    try:
        yield
    except OSError as error:
        error.filename = path
        raise


def sync(descriptor: int) -> None:
    """Wait until a file or a folder is on the disk."""
    os.fsync(descriptor)
    with suppress(ImportError, AttributeError, OSError):  # on macOS, `fsync` stops at the drive's cache
        import fcntl

        fcntl.fcntl(descriptor, getattr(fcntl, "F_FULLFSYNC"))  # noqa: B009


def sync_folder_of(path: Path) -> None:
    """A new or renamed file survives a power cut only once its folder is synced."""
    with suppress(OSError):  # Windows and some file systems cannot do that
        descriptor = os.open(path.resolve().parent, os.O_RDONLY)
        try:
            sync(descriptor)
        finally:
            os.close(descriptor)


def write_report(path: Path, text: str) -> None:
    replace_file(path, text.encode(errors="replace"))


def replace_file(path: Path, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Open a draft that takes a file's place when it is whole, so that no failure harms the old one."""
    if path.exists() and not path.is_file():  # a pipe or a device holds nothing, and must stay what it is
        with naming(path), path.open("wb") as stream:
            yield stream
        return
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        with naming(path), draft.open("wb") as file:
            yield file
            file.flush()
            sync(file.fileno())
        with suppress(OSError):
            shutil.copymode(target, draft)
        with naming(path):
            draft.replace(target)
        sync_folder_of(target)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def csv_rows(path: Path | None) -> Iterator[Callable[[Mapping[str, Any]], None]]:
    """A function that writes a row, under the first row's keys. Only a finished table replaces the file."""
    with ExitStack() as stack:
        writer: csv.DictWriter[str] | None = None

        def write(row: Mapping[str, Any]) -> None:
            nonlocal writer
            if path is None:
                return
            with naming(path):
                if not writer:
                    file = codecs.getwriter("utf-8")(stack.enter_context(replacing(path)), "replace")
                    writer = csv.DictWriter(file, list(row))
                    writer.writeheader()
                writer.writerow({key: _cell(value) for key, value in row.items()})

        yield write


def _cell(value: Any) -> Any:
    """A spreadsheet would run text that begins like a formula."""
    value = "; ".join(value) if isinstance(value, list) else value
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")) else value
