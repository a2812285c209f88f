"""Command-line options that the simulator's commands and the plugins' share."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

import typer
from attrs import frozen

from turnloom.data import read_assignment
from turnloom.errors import UsageError, quote

MAX_JOBS = 256

Jobs = Annotated[
    int | None,
    typer.Option(min=1, max=MAX_JOBS, metavar="N", help="Processes; 1 runs in this one. Default: all cores."),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Options = Annotated[
    list[str] | None,
    typer.Option("--option", "-o", metavar="KEY=VALUE", help="A game option; see `sim games`."),
]
LevelRanges = Annotated[str | None, typer.Option("--levels", metavar="1-5,9", help="Which levels.")]
Log = Annotated[Path, typer.Argument(metavar="LOG", help="JSON Lines, or .gz.")]
Layout = Annotated[
    str | None,
    typer.Option(metavar="FILE", help="Deal the levels on your own shape."),
]
Setup = Annotated[Path | None, typer.Option(metavar="FILE", help="Use your own board.")]
Pack = Annotated[Path | None, typer.Option(metavar="FILE", help="Build your own campaign.")]


def read_options(assignments: list[str] | None) -> dict[str, Any]:
    return {key.lower(): value for key, value in map(read_assignment, assignments or ())}


@frozen
class Levels:
    """Level numbers, rising and each once, without a list of them."""

    spans: tuple[range, ...]

    def __iter__(self) -> Iterator[int]:
        return chain.from_iterable(self.spans)

    def __len__(self) -> int:
        return sum(map(len, self.spans))

    def __str__(self) -> str:
        return ",".join(f"{span[0]}-{span[-1]}" if len(span) > 1 else str(span[0]) for span in self.spans)

    @property
    def last(self) -> int:
        return self.spans[-1][-1]


def read_levels(text: str) -> Levels:
    ends = []
    for part in text.split(","):
        found = re.fullmatch(r"\s*([0-9]{1,18})\s*(?:[-\N{EN DASH}]\s*([0-9]{1,18})\s*)?", part)
        if not found:
            raise UsageError(f"write levels as numbers and ranges, such as 1-5,9, not {quote(text)}")
        first, last = int(found[1]), int(found[2] or found[1])
        if first > last:
            raise UsageError(f"the range {first}-{last} is reversed: write {last}-{first}")
        if first == 0:
            raise UsageError("there is no level 0: levels start at 1")
        ends.append((first, last))
    spans: list[range] = []
    for first, last in sorted(ends):
        if spans and first <= spans[-1].stop:
            spans[-1] = range(spans[-1].start, max(spans[-1].stop, last + 1))
        else:
            spans.append(range(first, last + 1))
    return Levels(tuple(spans))
