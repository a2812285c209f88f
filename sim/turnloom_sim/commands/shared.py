"""Options that several of the simulator's commands take."""

import os
from pathlib import Path
from typing import Annotated

import typer

from turnloom import UsageError

Game = Annotated[str, typer.Argument(metavar="GAME", help="See `sim games`.")]
Seed = Annotated[int | None, typer.Option(metavar="N", help="Repeats a run. Default: drawn and printed.")]
MoveTime = Annotated[float | None, typer.Option(metavar="SECONDS", help="A slower bot forfeits. It implies --isolate.")]
Isolate = Annotated[bool, typer.Option("--isolate", help="Run each bot in a process of its own.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Work on this Dask cluster.")]
LogFile = Annotated[Path | None, typer.Option("--log", metavar="FILE", help="Write the games; .gz compresses.")]
Force = Annotated[bool, typer.Option("--force", help="Replace an existing log.")]
Resume = Annotated[bool, typer.Option("--resume", help="Continue the log.")]


def check_report(path: Path | None, suffixes: tuple[str, ...], log: Path | None) -> None:
    """Refuse now, and not after the work. An earlier report may be replaced, but no other kind of file."""
    if not path:
        return
    if path.is_dir() or not path.parent.is_dir():
        raise UsageError(f"cannot write {path}: it is a folder, or its folder is missing")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise UsageError(f"cannot write {path}: permission denied")
    if log and path.resolve() == log.resolve():
        raise UsageError(f"{path} is the log too")
    if path.exists() and path.suffix.lower() not in suffixes:
        raise UsageError(f"{path} exists and does not end in {suffixes[0]}: choose another name")
