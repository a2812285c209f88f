"""Rules written once, that run as plain Python or compiled by Numba.

A portable function works on integers and flat buffers, and calls only other portable functions. Playing
one game calls it directly, so embedding imports neither NumPy nor Numba. Bulk work asks `runner` for
the compiled form, which takes the same arguments: integers, `array("q")`, `bytes` and `bytearray`.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any, Literal, get_args

from turnloom.errors import MissingLibrary, UsageError, unknown
from turnloom.portable.advice import unusable_numba
from turnloom.portable.functions import Buffer, Ints, copied, overwrite, portable, zeros
from turnloom.protocols import Game

__all__ = [
    "Buffer",
    "Engine",
    "Ints",
    "copied",
    "has_numba",
    "on_engine",
    "overwrite",
    "portable",
    "runner",
    "wants_compiled",
    "zeros",
]

Engine = Literal["auto", "python", "compiled"]
"""How the rules run. All three give the same results."""

JIT_DISABLED = os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0")
"""Numba's own switch, for debuggers."""


def on_engine(game: Game, compiled: bool) -> Game:
    """The game, dealing with compiled code if that is wanted and it has a method `compiled()` that gives it so."""
    return game.compiled() if compiled and hasattr(game, "compiled") else game


def wants_compiled(engine: Engine, worthwhile: bool = True) -> bool:
    """`auto` compiles work that is `worthwhile`, if Numba is installed. Raises UsageError for an unknown engine."""
    if engine not in get_args(Engine):
        raise UsageError(unknown("engine", engine, get_args(Engine)))
    return not JIT_DISABLED and (engine == "compiled" or (engine == "auto" and worthwhile and has_numba()))


def runner[F: Callable[..., Any]](function: F, compiled: bool) -> F:
    """A portable function, compiled or as it is. Both give the same results. Raises MissingLibrary."""
    return (_uncompiled if JIT_DISABLED else _compiled)(function) if compiled else function


@contextmanager
def needing_numba() -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise MissingLibrary(f"this needs Numba and NumPy, which the full install has: {error}") from error


@contextmanager
def loading_compiler() -> Iterator[None]:
    """Explain a failure to import our compiler. It uses Numba's internals, which another release may have changed."""
    with needing_numba():
        import_module("numba")
    try:
        yield
    except Exception as error:
        raise unusable_numba(error) from error


@cache
def _compiled(function: Callable[..., Any]) -> Any:
    with loading_compiler():
        from turnloom.portable.compiler import jit
    return jit(function)


def _uncompiled(function: Callable[..., Any]) -> Any:
    """Stand in for a compiled function, which returns Python's numbers even if it read them from a NumPy array."""
    return lambda *arguments, **named: _boxed(function(*arguments, **named))


def _boxed(value: Any) -> Any:
    if type(value) is tuple:
        return tuple(map(_boxed, value))
    return value.item() if getattr(value, "shape", None) == () else value


@cache
def has_numba() -> bool:
    """False in the light install."""
    return find_spec("numba") is not None
