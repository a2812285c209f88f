"""Hands portable functions to Numba."""

import os
from collections.abc import Callable
from functools import cache
from threading import Lock
from types import FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core import event
from numba.extending import overload, register_jitable

from turnloom.events import log
from turnloom.portable import functions
from turnloom.portable.cache import KernelCache
from turnloom.portable.functions import F

_kernels: dict[Callable[..., Any], Any] = {}
_wrapping = Lock()


def jit(function: F) -> F:
    """The compiled form of a portable function. It is compiled, or read from the cache, when first called."""
    if function not in _kernels:
        with _wrapping:
            _kernels.setdefault(function, _wrap(function))
    kernel: F = _kernels[function]
    return kernel


def _wrap(function: Callable[..., Any]) -> Any:
    reach = _reach(function)
    for each in reach.intersection(functions.PORTABLE):
        _register(each)
    packages = frozenset(["turnloom", *[each.__module__.partition(".")[0] for each in reach]])
    kernel: Any = numba.njit(nogil=True)(function)
    kernel._cache = KernelCache(f"{function.__module__}.{function.__name__}", packages)
    return kernel


@cache
def _register(function: Callable[..., Any]) -> None:
    register_jitable(**_options(functions.PORTABLE[function]))(function)


def _options(allocates: bool) -> Any:
    """Counting references to the buffers, or passing them in a call, would cost more than the rules do."""
    return {"_nrt": allocates, "forceinline": not allocates}


def _callees(function: Callable[..., Any]) -> list[Callable[..., Any]]:
    """The functions that this one names, directly or as `module.name`."""
    names = function.__code__.co_names
    named = [function.__globals__.get(name) for name in names]
    named += [vars(each).get(name) for each in named if isinstance(each, ModuleType) for name in names]
    return [each for each in named if isinstance(each, FunctionType) and each is not function]


@cache
def _reach(function: Callable[..., Any]) -> frozenset[Callable[..., Any]]:
    """A portable function, and all that it calls at any remove."""
    callees = _callees(function) if function in functions.PORTABLE else []
    return frozenset([function]).union(*map(_reach, callees))


class _Announcer(event.Listener):
    """Explains the one long wait, once."""

    done = os.environ.get("TURNLOOM_WORKER", "0") != "0"  # of several workers, only the first speaks

    def on_start(self, event: Any) -> None:
        if not self.done and event.data["dispatcher"].py_func in _kernels:
            self.done = True
            log().info("compiling the rules; this takes some seconds, the first time only")

    def on_end(self, event: Any) -> None:
        pass


event.register("numba:compile", _Announcer())


# The compiled forms of the three buffer functions. Numba wants their signatures to match to the letter.


@overload(functions.zeros)
def _zeros(count: Any) -> Any:
    def zeros(count: Any) -> Any:
        return np.zeros(count, np.int64)

    return zeros


@overload(functions.overwrite, jit_options=_options(allocates=False))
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
