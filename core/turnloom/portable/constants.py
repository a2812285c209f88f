"""Constant lists and dicts in compiled code. Numba knows only constant tuples and arrays."""

from typing import Any

import numpy as np
from numba.core import types
from numba.extending import typeof_impl

from turnloom.portable.enums import with_our_enums
from turnloom.portable.refusals import FieldArray
from turnloom.portable.wide import BOARD


class _WholeNumbers(np.ndarray[Any, Any]):
    """A constant list of whole numbers, or of rows of them. It is typed as a field is, to keep NumPy's meaning away."""


@typeof_impl.register(_WholeNumbers)
def _type_of(array: _WholeNumbers, _: Any) -> Any:
    return FieldArray(BOARD if array.dtype == np.uint64 else types.int64, array.ndim, "C", readonly=True)


def as_constant(value: Any) -> Any:
    """Return a value with each list within it made into something that compiled code can read, and cannot change."""
    if type(value) not in (list, tuple):
        return value
    if type(value) is list and (members := with_our_enums(value)) is not value:
        return members
    rows = value if value and all(type(row) is list and len(row) == len(value[0]) for row in value) else [value]
    for word, numbers in ((np.int64, range(-(2**63), 2**63)), (np.uint64, range(2**64))):
        if type(value) is list and all(type(each) is int and each in numbers for row in rows for each in row):
            return np.array(value, word).view(_WholeNumbers)
    items = tuple(map(as_constant, value))
    return value if type(value) is tuple and all(new is old for new, old in zip(items, value, strict=True)) else items


def look_up(keys: Any, values: Any, key: Any) -> Any:
    """Return `dict[key]`, for a dict that is held as its keys and its values."""
    for place in range(len(keys)):
        if keys[place] == key:
            return values[place]
    raise KeyError("a constant dict has no such key")


def look_up_or(keys: Any, values: Any, key: Any, default: Any) -> Any:
    """Return `dict.get(key, default)`, for a dict that is held as its keys and its values."""
    for place in range(len(keys)):
        if keys[place] == key:
            return values[place]
    return default
