"""Options that several commands take. A plugin's commands use them too."""

from pathlib import Path
from typing import Annotated, Any

import typer

from turnloom import portable
from turnloom.data import read_assignment

Game = Annotated[str, typer.Argument(metavar="GAME", help="See `sim games`.")]
Log = Annotated[Path, typer.Argument(metavar="LOG", help="JSON Lines, or .gz.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Options = Annotated[
    list[str] | None, typer.Option("--option", "-o", metavar="KEY=VALUE", help="A game option; see `sim games`.")
]
Seed = Annotated[int | None, typer.Option(metavar="N", help="Repeats a run. Default: drawn and printed.")]

LevelRanges = Annotated[str | None, typer.Option("--levels", metavar="1-5,9", help="Which levels.")]
Layout = Annotated[
    str | None, typer.Option(metavar="FILE", help="Deal the levels on your own shape; or a folder, for one on each.")
]
Setup = Annotated[Path | None, typer.Option(metavar="FILE", help="Use your own board.")]
Pack = Annotated[Path | None, typer.Option(metavar="FILE", help="Your own campaign, or its lock.")]

Jobs = Annotated[int | None, typer.Option(min=1, max=256, metavar="N", help="How many at once. Default: all cores.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Work on this Dask cluster.")]
Engine = Annotated[portable.Engine, typer.Option(help="How the rules run. All give the same results.")]
MaxWork = Annotated[int, typer.Option(min=0, metavar="N", help="Refuse a record that takes more; 0 lifts the limit.")]
MoveTime = Annotated[float | None, typer.Option(metavar="SECONDS", help="A slower bot forfeits. It implies --isolate.")]
Isolate = Annotated[bool, typer.Option("--isolate", help="Run each bot in a process of its own.")]
Retries = Annotated[int, typer.Option(min=0, max=100, metavar="N", help="A bot may have N answers refused each move.")]
Openings = Annotated[int | None, typer.Option(min=0, max=1000, metavar="N", help="The first N moves are random.")]
ThinkTimes = Annotated[bool, typer.Option("--think-times", help="Log each move's seconds, so no two logs are alike.")]

LogFile = Annotated[Path | None, typer.Option("--log", metavar="FILE", help="Write the games; .gz compresses.")]
Force = Annotated[bool, typer.Option("--force", help="Replace an existing log.")]
Resume = Annotated[bool, typer.Option("--resume", help="Continue the log.")]


def read_options(assignments: list[str] | None) -> dict[str, Any]:
    return {key.lower(): value for key, value in map(read_assignment, assignments or ())}
