"""The mark of a portable function, and the buffers that it may make."""

from collections.abc import Callable, MutableSequence, Sequence
from functools import partial
from typing import Any, overload

Ints = Sequence[int]
Buffer = MutableSequence[int]

PORTABLE: dict[Callable[..., Any], bool] = {}
"""Each marked function, and whether it may allocate."""


@overload
def portable[F: Callable[..., Any]](function: F, /) -> F: ...
@overload
def portable[F: Callable[..., Any]](*, allocates: bool) -> Callable[[F], F]: ...
def portable(function: Any = None, /, *, allocates: bool = True) -> Any:
    """Mark a function as one that needs no checks when it is compiled. It is returned unchanged.

    Its indexes must then be in range, its numbers wrap at 64 bits, and a slice of a field is a view, even when kept.

    Say `allocates=False` of one that makes no buffer, and calls nothing that does. It is then inlined and counts no
    references, which makes a small function several times faster.
    """
    if function is None:
        return partial(portable, allocates=allocates)
    PORTABLE[function] = allocates
    return function


def zeros(count: int) -> Buffer:
    """A new buffer: a list here, an array of 64-bit integers when compiled."""
    return [0] * count


def copied(values: Ints) -> Buffer:
    """A new buffer that holds `values`."""
    return list(values)


def overwrite(target: Buffer, values: Ints) -> None:
    """Copy values into a buffer of the same length that `zeros` or `copied` made."""
    if len(target) != len(values):
        raise ValueError("overwrite needs two buffers of one length")
    target[:] = values
