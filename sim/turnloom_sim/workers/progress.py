"""A progress bar on standard error, for work that turns out to be long."""

import sys
import time
from collections.abc import Iterable, Iterator

from turnloom.events import log

_BAR_DELAY_SECONDS = 0.7
_LOG_INTERVAL_SECONDS = 30


def track[T](items: Iterable[T], what: str, total: int | None = None) -> Iterator[T]:
    """Pass the items through. Where standard error is no terminal, log a line now and then instead."""
    remaining = iter(items)
    terminal = sys.stderr.isatty()
    due = time.monotonic() + (_BAR_DELAY_SECONDS if terminal else _LOG_INTERVAL_SECONDS)
    for done, item in enumerate(remaining, 1):
        yield item
        if time.monotonic() > due:
            if terminal:
                yield from _with_bar(remaining, what, done, total)
                return
            log().info("progress", work=what, done=done, total=total)
            due += _LOG_INTERVAL_SECONDS


def _with_bar[T](items: Iterator[T], what: str, done: int, total: int | None) -> Iterator[T]:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
        task = bar.add_task(what, total=total, completed=done)
        for item in items:
            yield item
            bar.advance(task)
