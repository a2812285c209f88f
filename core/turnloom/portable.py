"""Rules written once, that run as plain Python or compiled by Numba.

A portable function works on integers and flat buffers, and calls only other portable functions. Playing
one game calls it directly, so embedding imports neither NumPy nor Numba. Bulk work asks `runner` for
the compiled form, which takes the same arguments: integers, `array("q")`, `bytes` and `bytearray`.
"""

from collections.abc import Callable, MutableSequence, Sequence
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])
Ints = Sequence[int]
Buffer = MutableSequence[int]

PORTABLE: list[Callable[..., Any]] = []

in_bulk = False
"""Set by whoever is about to start many games, so that a game may deal with compiled code. Results are the same."""


def portable(function: F) -> F:
    """Mark a function as one that Numba may compile. It is returned unchanged."""
    PORTABLE.append(function)
    return function


def zeros(count: int) -> Buffer:
    """A new buffer: a list here, an array of 64-bit integers when compiled."""
    return [0] * count


def copied(values: Ints) -> Buffer:
    """A new buffer that holds `values`."""
    return list(values)


def overwrite(target: Buffer, values: Ints) -> None:
    """Copy values into a buffer of the same length that `zeros` or `copied` made."""
    target[:] = values


def runner(function: F, compiled: bool) -> F:
    """A portable function, compiled or as it is. Both give the same results."""
    if not compiled:
        return function
    from turnloom.kit.jit import jit

    return jit(function)
