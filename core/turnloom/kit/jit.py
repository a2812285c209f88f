"""Hands portable functions to Numba, with a disk cache that is never stale."""

import hashlib
import multiprocessing
import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
import platformdirs
from numba.core import config, event
from numba.extending import overload, register_jitable

from turnloom import portable
from turnloom.events import log
from turnloom.portable import F

_ALLOCATORS = frozenset(["copied", "empty", "zeros"])
"""The names, NumPy's or ours, by which a portable function may make a buffer."""

_ROOM = 10 * 2**20  # bytes

_kernels: dict[Callable[..., Any], Any] = {}


def jit(function: F) -> F:
    """The compiled form of a portable function. It is compiled, or read from the cache, when first called."""
    if function not in _kernels:
        reach = _reach(function)
        for each in reach.intersection(portable.PORTABLE):
            _register(each)
        folder = _cache_folder(frozenset(["turnloom", *[each.__module__.partition(".")[0] for each in reach]]))
        # Numba reads this setting once, as it wraps the function.
        before, config.CACHE_DIR = config.CACHE_DIR, folder  # type: ignore[attr-defined]
        try:
            _kernels[function] = numba.njit(cache=folder is not None, nogil=True)(function)
        finally:
            config.CACHE_DIR = before  # type: ignore[attr-defined]
    kernel: F = _kernels[function]
    return kernel


@cache
def _register(function: Callable[..., Any]) -> None:
    allocates = any(not _ALLOCATORS.isdisjoint(each.__code__.co_names) for each in _reach(function))
    register_jitable(**_options(allocates))(function)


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
    callees = _callees(function) if function in portable.PORTABLE else []
    return frozenset([function]).union(*map(_reach, callees))


@cache
def _cache_folder(packages: frozenset[str]) -> str | None:
    """A folder named after all the source that a kernel can reach, as Numba watches only its own file."""
    source = hashlib.sha256()
    for package in sorted(packages):
        file = Path(sys.modules[package].__file__ or "")
        for path in sorted(file.parent.rglob("*.py")) if file.stem == "__init__" else [file]:
            source.update(path.read_bytes())
    root = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("turnloom", appauthor=False)
    folder = Path(root, f"kernels-{source.hexdigest()[:16]}")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        if shutil.disk_usage(folder).free < _ROOM:  # or Numba would fail as it saved, in the midst of the work
            raise OSError("the disk is nearly full")
    except OSError as error:
        log().warning("compiled code cannot be cached; set NUMBA_CACHE_DIR", cause=str(error))
        return None
    return str(folder)


class _Announcer(event.Listener):
    """Explains the one long wait: once, and from one worker only."""

    done = not multiprocessing.current_process().name.endswith(("MainProcess", "-1"))

    def on_start(self, event: Any) -> None:
        if not self.done and event.data["dispatcher"].py_func in _kernels:
            self.done = True
            again = ", the first time only" if event.data["dispatcher"].stats.cache_path else ""
            log().info(f"compiling the rules; this takes some seconds{again}")

    def on_end(self, event: Any) -> None:
        pass


event.register("numba:compile", _Announcer())


# The compiled forms of the three buffer functions. Numba wants their signatures to match to the letter.


@overload(portable.zeros)
def _zeros(count: Any) -> Any:
    def zeros(count: Any) -> Any:
        return np.zeros(count, np.int64)

    return zeros


@overload(portable.overwrite, jit_options=_options(allocates=False))
def _overwrite(target: Any, values: Any) -> Any:
    def overwrite(target: Any, values: Any) -> Any:
        for index in range(len(values)):
            target[index] = values[index]

    return overwrite


@overload(portable.copied)
def _copied(values: Any) -> Any:
    def copied(values: Any) -> Any:
        result = portable.zeros(len(values))
        portable.overwrite(result, values)
        return result

    return copied
