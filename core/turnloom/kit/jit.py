"""Hands portable functions to Numba, with a disk cache that is never stale."""

import hashlib
import multiprocessing
import os
import sys
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
import numpy as np
import platformdirs
from numba.core import config, event
from numba.extending import overload, register_jitable

from turnloom import portable
from turnloom.events import log
from turnloom.portable import F

_kernels: dict[Callable[..., Any], Any] = {}


def jit(function: F) -> F:
    """The compiled form of a portable function. It is compiled, or read from the cache, when first called."""
    if function not in _kernels:
        for each in portable.PORTABLE:
            _register(each)
        folder = _cache_folder(function.__module__.partition(".")[0])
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
    # Counting references to the buffers would cost more than the rules do.
    register_jitable(_nrt=_allocates(function))(function)


@cache
def _allocates(function: Callable[..., Any]) -> bool:
    used = [function.__globals__.get(name) for name in function.__code__.co_names]
    return any(
        each in (portable.zeros, portable.copied) or (each in portable.PORTABLE and _allocates(each))
        for each in used
        if callable(each)
    )


@cache
def _cache_folder(package: str) -> str | None:
    """A folder named after all the source that a kernel can reach, as Numba watches only its own file."""
    source = hashlib.sha256()
    for name in (package, "turnloom"):
        for path in sorted(Path(sys.modules[name].__path__[0]).rglob("*.py")):
            source.update(path.read_bytes())
    root = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("turnloom", appauthor=False)
    folder = Path(root, f"{package}-{source.hexdigest()[:16]}")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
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
            log().info("compiling the rules; this takes some seconds, the first time only")

    def on_end(self, event: Any) -> None:
        pass


event.register("numba:compile", _Announcer())


@overload(portable.zeros)  # type: ignore[untyped-decorator]
def _zeros(count):  # type: ignore[no-untyped-def]
    return lambda count: np.zeros(count, np.int64)


@overload(portable.overwrite, jit_options={"_nrt": False})  # type: ignore[untyped-decorator]
def _overwrite(target, values):  # type: ignore[no-untyped-def]
    def overwrite(target, values):  # type: ignore[no-untyped-def]
        for index in range(len(values)):
            target[index] = values[index]

    return overwrite


@overload(portable.copied)  # type: ignore[untyped-decorator]
def _copied(values):  # type: ignore[no-untyped-def]
    def copied(values):  # type: ignore[no-untyped-def]
        result = portable.zeros(len(values))
        portable.overwrite(result, values)
        return result

    return copied
