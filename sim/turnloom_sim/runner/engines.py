"""What `--engine auto` and `jobs="auto"` choose. Each threshold is about where the start-up cost is repaid."""

from importlib.util import find_spec
from typing import get_args

from turnloom.errors import UsageError, unknown
from turnloom.portable import Engine

COMPILE_FROM_GAMES = 300
COMPILE_FROM_MEGABYTES = 1
WORKERS_FROM_MEGABYTES = 30
WORKERS_FROM_PLAYOUTS = 300_000
"""Start workers only above this many playouts: below it, loading Numba in each costs more than it saves."""
PLAYOUTS_PER_CHECK = 30
"""Dealing and checking a level takes as long as this many playouts."""


def is_compiled(engine: Engine, worthwhile: bool) -> bool:
    if engine not in get_args(Engine):
        raise UsageError(unknown("engine", engine, get_args(Engine)))
    return engine == "compiled" or (engine == "auto" and worthwhile and find_spec("numba") is not None)
