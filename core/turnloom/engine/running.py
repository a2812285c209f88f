"""Calling the engine's loops on one class of position, plain or compiled."""

from array import array
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from turnloom.engine.fields import WORD_BYTES
from turnloom.engine.positions import MOST_CANDIDATES, Position
from turnloom.portable import JIT_DISABLED, loading_compiler


def runner(function: Callable[..., Any], rules: type[Position], compiled: bool) -> Callable[..., Any]:
    """A portable function whose first argument is a position, made to take that position's words instead.

    It changes a `bytearray` in place, and works on a copy of `bytes`. Raises MissingLibrary; and when it is called,
    NotPortable.
    """
    return partial(_on_own_words, kernel(function, rules, compiled))


def _on_own_words(call: Any, words: bytes | bytearray, *arguments: Any) -> Any:
    return call(words if type(words) is bytearray else bytearray(words), *arguments)


def kernel(loop: Callable[..., Any], rules: type[Position], compiled: bool, *functions: Callable[..., Any]) -> Any:
    """As `runner`, but `bytes` must not be written to. `functions` are passed on after the position."""
    return _kernel(loop, rules, compiled and not JIT_DISABLED, *functions)  # type: ignore[arg-type]


@cache
def _kernel(loop: Callable[..., Any], rules: type[Position], compiled: bool, *functions: Callable[..., Any]) -> Any:
    if not compiled:
        return lambda words, *arguments: loop(rules(words), *functions, *arguments)
    with loading_compiler():
        from turnloom.engine.compiler import compile_loop
    return compile_loop(loop, rules, functions)


def buffer(values: Any, compiled: bool, kind: str = "q") -> Any:
    """A buffer of so many zeros, or of these values, whose slices are views. The `kind` for floats is `d`."""
    if compiled:
        import numpy as np

        if isinstance(values, bytes):
            return np.frombuffer(bytearray(values), np.int64)
        return np.zeros(values, kind) if isinstance(values, int) else np.array(values, kind)
    return memoryview(array(kind, bytes(WORD_BYTES * values) if isinstance(values, int) else values))


def rows_of(rows: list[Any], compiled: bool, kind: str = "q") -> Any:
    """Several buffers of one length, each given as for `buffer`."""
    if compiled:
        import numpy as np

        return np.zeros((len(rows), rows[0]), kind) if isinstance(rows[0], int) else np.array(rows, kind)
    return [buffer(row, False, kind) for row in rows]


def words_in(values: Any) -> Any:
    """Either kind of `buffer`, as plain code takes it."""
    return memoryview(values).cast("B").cast("q")


def for_kernel(values: Any) -> Any:
    """Return a NumPy array as a compiled kernel takes it, sharing its memory.

    Under NUMBA_DISABLE_JIT the kernel is plain Python, whose rules need Python's own integers and not NumPy's.
    """
    if not JIT_DISABLED or values.dtype.kind != "i":
        return values
    if values.ndim > 1:
        return list(map(for_kernel, values))
    return words_in(values) if len(values) else buffer(0, False)


def room_for_moves(position: Position) -> int:
    return max(position.most_moves(), MOST_CANDIDATES)
