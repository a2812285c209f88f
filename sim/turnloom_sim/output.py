"""Printing results. Whatever users typed stays text: it is never markup, and never a terminal code."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import TYPE_CHECKING, Any

import orjson

from turnloom.errors import printable

if TYPE_CHECKING:
    from rich.table import Table


def show(*parts: Any, style: str | None = None) -> None:
    from rich.console import Console

    console = Console(markup=False, emoji=False, highlight=False)
    for part in parts:
        console.print(printable(part) if isinstance(part, str) else part, style=style, soft_wrap=isinstance(part, str))


def table(*headings: str, right: str = "") -> "Table":
    """An empty table. Columns are right-aligned from the heading `right` on."""
    from rich import box
    from rich.table import Table

    made = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    first_right = headings.index(right) if right else len(headings)
    for index, heading in enumerate(headings):
        made.add_column(heading, justify="right" if index >= first_right else "left", overflow="fold")
    return made


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """A failed `write` does not say which file it was for."""
    try:
        yield
    except OSError as error:
        error.filename = error.filename or path
        raise


def write_report(path: Path, text: str) -> None:
    with writing(path):
        path.write_text(text, encoding="utf-8", errors="replace", newline="")


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def print_json(data: object) -> None:
    sys.stdout.buffer.write(orjson.dumps(data, option=orjson.OPT_APPEND_NEWLINE))


class JsonList:
    """A long list inside one JSON object. It waits on disk, so memory stays flat and errors print no half."""

    def __init__(self) -> None:
        self._items = SpooledTemporaryFile(max_size=2**20)  # noqa: SIM115

    def append(self, item: object) -> None:
        self._items.write(b"," * (self._items.tell() > 0) + orjson.dumps(item))

    def print_within(self, summary: dict[str, Any], key: str) -> None:
        sys.stdout.buffer.write(orjson.dumps({**summary, key: []}).removesuffix(b"]}"))
        with self._items as items:
            items.seek(0)
            shutil.copyfileobj(items, sys.stdout.buffer)
        sys.stdout.buffer.write(b"]}\n")
