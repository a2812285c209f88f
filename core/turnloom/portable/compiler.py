"""Hands portable functions to Numba."""

from collections.abc import Callable, Iterable
from functools import cache
from threading import RLock
from typing import Any

import numba
import numpy as np
from numba.core import errors, ir, types
from numba.core.rewrites.registry import Rewrite, register_rewrite
from numba.extending import overload, register_jitable

from turnloom.portable import functions
from turnloom.portable.advice import FRACTION, WHOLE_ROW, check_sources_of_chance, explain, outdated
from turnloom.portable.cache import KernelCache
from turnloom.portable.helpers import HelperCompiler
from turnloom.portable.reach import digest_of, fingerprint, helpers_of, reach

INLINED: Any = {"_nrt": False, "forceinline": True, "no_cfunc_wrapper": True, "pipeline_class": HelperCompiler}

wrapping = RLock()
"""Held while Numba's registries are added to."""

_registered: set[Callable[..., Any]] = {functions.zeros, functions.copied, functions.overwrite}
_as_compiled: dict[Callable[..., Any], object] = {}


@cache
def jit(function: Callable[..., Any]) -> Any:
    """The compiled form of a portable function. It is compiled, or read from the cache, when first called."""
    return kernel_for(function, function.__name__)


def kernel_for(
    entry: Callable[..., Any], name: str, methods: Iterable[Callable[..., Any]] = (), key: object = ""
) -> Any:
    """As `jit`. The code may also call `methods`, and `key` describes whatever else it depends on."""
    reached = reach([entry, *methods])
    check_sources_of_chance(reached)
    digests = {each: digest_of(each) for each in reached}
    with wrapping:
        for each, digest in digests.items():
            if each not in _registered:
                _registered.add(each)
                register_jitable(**options_for(each))(each)
            # Numba keeps a function's code for the life of the process, with the constants and helpers that it had.
            if _as_compiled.setdefault(each, now := (digest, helpers_of(each))) != now:
                raise outdated(each)
    options: Any = {"nogil": True, "no_cfunc_wrapper": True, "boundscheck": options_for(entry)["boundscheck"]}
    kernel: Any = numba.njit(**options)(entry)
    kernel._cache = KernelCache(
        f"{name}-{fingerprint(*digests.values(), key, list(map(functions.PORTABLE.get, reached)))}"
    )
    compile_for = kernel.compile

    def compile_or_explain(signature: Any) -> Any:
        try:
            return compile_for(signature)
        except Exception as error:
            raise explain(error, reached) from error

    kernel.compile = compile_or_explain
    return kernel


def has_compiled_form(*stand_ins: Callable[..., Any]) -> None:
    """Say of plain functions that an `overload` takes their place."""
    _registered.update(stand_ins)


def options_for(function: Callable[..., Any]) -> Any:
    """An index in an unmarked function is checked, as in plain Python. Marking one is its author's word for them."""
    allocates = functions.PORTABLE.get(function, True)
    checked = function not in functions.PORTABLE
    # Counting references to the buffers, or passing them in a call, would cost more than most rules do.
    return {
        "_nrt": allocates,
        "forceinline": checked or not allocates,
        "boundscheck": checked,
        "no_cfunc_wrapper": True,
        "pipeline_class": HelperCompiler,
    }


@register_rewrite("after-inference")
class _StrictStores(Rewrite):
    """Refuses, in an author's function, the stores that Numba allows and plain Python does not. It rewrites nothing."""

    def match(self, function: Any, block: Any, kinds: Any, _: Any) -> bool:
        if function.func_id.func not in _registered or function.func_id.func in functions.PORTABLE:
            return False
        for store in block.find_insts((ir.SetAttr, ir.SetItem, ir.StaticSetItem)):
            target, index = kinds[store.target.name], getattr(store, "index_var", getattr(store, "index", None))
            if isinstance(store, ir.SetAttr) or getattr(target, "dtype", None) == types.int64:
                if isinstance(kinds[store.value.name], types.Float):
                    raise errors.TypingError(FRACTION, store.loc)
                if getattr(target, "ndim", 1) > 1 and index and isinstance(kinds[index.name], types.Integer):
                    raise errors.TypingError(WHOLE_ROW, store.loc)
        return False


# The compiled forms of the three buffer functions. Numba wants their signatures to match to the letter.


@overload(functions.zeros)
def _zeros(count: Any) -> Any:
    def zeros(count: Any) -> Any:
        return np.zeros(count, np.int64)

    return zeros


@overload(functions.overwrite, jit_options=INLINED)
def _overwrite(target: Any, values: Any) -> Any:
    def overwrite(target: Any, values: Any) -> Any:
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


@overload(float, jit_options=INLINED)
def _float_of_a_truth(value: Any) -> Any:
    """Numba lacks it, and a score is often one."""

    def of_a_truth(value: Any) -> Any:
        return 1.0 if value else 0.0

    return of_a_truth if isinstance(value, types.Boolean) else None
