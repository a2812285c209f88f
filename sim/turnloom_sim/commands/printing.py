"""Printing results. Whatever users typed stays text: it is never markup, and never a terminal code."""

import os
import shutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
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


def table(*headings: str, right: str = "") -> Table:
    """An empty table. Columns are right-aligned from the heading `right` on."""
    from rich import box
    from rich.table import Table

    made = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    first_right = headings.index(right) if right else len(headings)
    for index, heading in enumerate(headings):
        made.add_column(heading, justify="right" if index >= first_right else "left", overflow="fold")
    return made


@contextmanager
def guarding_stdout() -> Iterator[None]:
    """While a game or a bot runs in this process, what it or its children print goes to standard error."""
    results, descriptor = sys.stdout, os.dup(1)
    results.flush()
    os.dup2(2, 1)
    try:
        with os.fdopen(os.dup(2), "w", buffering=1, errors="backslashreplace") as stand_in, redirect_stdout(stand_in):
            yield
    finally:
        results.flush()
        os.dup2(descriptor, 1)
        os.close(descriptor)


def print_json(data: object) -> None:
    sys.stdout.buffer.write(orjson.dumps(data, option=orjson.OPT_APPEND_NEWLINE))


class JsonList:
    """A long list inside one JSON object. It waits on disk, so memory stays flat and errors print no half."""

    def __init__(self) -> None:
        self._items = SpooledTemporaryFile(max_size=2**20)  # noqa: SIM115

    def append(self, item: object) -> None:
        self._items.write((b"," if self._items.tell() > 0 else b"") + orjson.dumps(item))

    def print_within(self, summary: Mapping[str, Any], key: str) -> None:
        others = {name: value for name, value in summary.items() if name != key}
        sys.stdout.buffer.write(orjson.dumps({**others, key: []}).removesuffix(b"]}"))
        with self._items as items:
            items.seek(0)
            shutil.copyfileobj(items, sys.stdout.buffer)
        sys.stdout.buffer.write(b"]}\n")
