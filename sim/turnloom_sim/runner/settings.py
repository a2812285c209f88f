"""The one description of a run, as the commands and `api` both give it."""

from collections.abc import Mapping
from concurrent.futures import Executor
from pathlib import Path
from typing import Any, Literal, TypedDict

from turnloom.portable import Engine


class WorkSettings(TypedDict, total=False):
    """Where and how the work is done. None of it changes a result."""

    engine: Engine
    jobs: int | Literal["auto"] | None
    """Local processes, where 1 is this one and the default; or how many of the executor's workers to keep busy.
    `auto` is as for the commands: all cores, unless the work is too short to repay starting them."""
    executor: Executor | None
    scheduler: str | None


class Settings(WorkSettings, total=False):
    """Each is as the option of its name."""

    options: Mapping[str, Any]
    levels: str | int | None
    layout: str | Path | None
    setup: str | Path | None
    pack: str | Path | None
    seed: int | None
    only: int | None
    move_time: float | None
    isolate: bool
    retries: int
    openings: int | None
    think_times: bool
    crash_safe: bool
    """Keep users' bots out of this process even with one job, as the commands do, so that a crash is a forfeit."""
    log: str | Path | None
    force: bool
    resume: bool
