"""Numba's types for the arrays of portable code, which in plain Python are not NumPy's.

Numba gives every array NumPy's meaning: `a + b` adds the items, and a slice is a view. These types tell the compiler
where plain Python has a list or a field instead, so that it can keep Python's meaning or refuse the line.
"""

from typing import Any

import numpy as np
from numba.core import types
from numba.extending import intrinsic, models, overload, register_model

from turnloom.portable import functions
from turnloom.portable.pipeline import INLINED
from turnloom.portable.refusals import PlainArray


class ListArray(PlainArray):
    """An array from `zeros` or `copied`. In plain Python it is a list."""

    is_list = True


register_model(ListArray)(models.ArrayModel)


@intrinsic
def _as_list(_: Any, array: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        context.nrt.incref(builder, array, given[0])
        return given[0]

    return ListArray(types.int64, 1, "C")(array), emit


# The compiled forms of the three buffer functions. Numba wants their signatures to match to the letter.


@overload(functions.zeros)
def _zeros(count: Any) -> Any:
    def zeros(count: Any) -> Any:
        return _as_list(np.zeros(max(count, 0), np.int64))

    return zeros


@overload(functions.overwrite, jit_options=INLINED)
def _overwrite(target: Any, values: Any) -> Any:
    def overwrite(target: Any, values: Any) -> Any:
        if len(target) != len(values):
            raise ValueError("overwrite needs two buffers of one length")
        for index in range(len(values)):
            target[index] = values[index]

    return overwrite


@overload(functions.copied)
def _copied(values: Any) -> Any:
    def copied(values: Any) -> Any:
        result = functions.zeros(len(values))
        functions.overwrite(result, values)
        return result

    return copied
