"""Rules written once, that run as plain Python or compiled by Numba.

A portable function works on integers and flat buffers, and calls only other portable functions. Playing
one game calls it directly, so embedding imports neither NumPy nor Numba. Bulk work asks `runner` for
the compiled form, which takes the same arguments: integers, `array("q")`, `bytes` and `bytearray`.
"""

from typing import Literal

from turnloom.errors import MissingLibrary
from turnloom.portable.functions import Buffer, F, Ints, copied, overwrite, portable, zeros
from turnloom.protocols import Game

__all__ = ["Buffer", "Engine", "Ints", "copied", "on_engine", "overwrite", "portable", "runner", "zeros"]

Engine = Literal["auto", "python", "compiled"]
"""How the rules run. All three give the same results."""


def on_engine(game: Game, compiled: bool) -> Game:
    """The game, dealing with compiled code if that is wanted and it has a method `compiled()` that gives it so."""
    return game.compiled() if compiled and hasattr(game, "compiled") else game


def runner(function: F, compiled: bool) -> F:
    """A portable function, compiled or as it is. Both give the same results. Raises MissingLibrary."""
    if not compiled:
        return function
    try:
        from turnloom.portable.compiler import jit
    except ImportError as error:
        raise MissingLibrary(f"this needs Numba, which does not load: {error}") from error
    return jit(function)
