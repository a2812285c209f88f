"""Compiled code on disk. It is never stale, and a damaged file only costs a compilation.

Numba's own cache notices an edit only in a kernel's own file, and raises or crashes on a cut-off one.
"""

import hashlib
import os
import pickle
import sys
import uuid
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
import platformdirs
from llvmlite import binding as llvm
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

from turnloom.events import log
from turnloom.portable.pipeline import connect_helpers

_CHECKSUM_BYTES = 32


class KernelCache(NullCache):
    """One kernel's compiled forms, a file for each signature. `name` holds a fingerprint of all that it reaches."""

    def __init__(self, name: str) -> None:
        self._name = name

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        with suppress(OSError):
            stored = self._path(sig, target_context.codegen()).read_bytes()
            checksum, code = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
            if hashlib.sha256(code).digest() == checksum:
                needed, parts = pickle.loads(code)
                _provide(needed, target_context)
                return CompileResult._rebuild(target_context, *parts)
        _announce()
        return None

    def save_overload(self, sig: Any, cres: Any) -> None:
        connect_helpers(cres)
        if cres.library.has_dynamic_globals:  # it holds addresses in this process
            return
        code, draft = dumps((_outside_symbols(cres), cres._reduce())), _folder() / f"{uuid.uuid4().hex}.tmp"
        try:
            _folder().mkdir(parents=True, exist_ok=True)
            draft.write_bytes(hashlib.sha256(code).digest() + code)
            draft.replace(self._path(sig, cres.codegen))
        except OSError as error:
            _warn(error.strerror)
            with suppress(OSError):
                draft.unlink()

    def _path(self, signature: Any, codegen: Any) -> Path:
        key = repr((signature, codegen.magic_tuple(), numba.__version__, sys.version_info[:2]))
        return _folder() / f"{self._name}-{hashlib.sha256(key.encode()).hexdigest()[:8]}.nbc"


def _outside_symbols(result: Any) -> list[str]:
    module = result.library._final_module
    named = [each.name for each in (*module.functions, *module.global_variables) if each.is_declaration]
    return [name for name in named if not name.startswith("llvm.")]


def _provide(symbols: list[str], target_context: Any) -> None:
    """Few kernels need all of Numba's implementations, and importing those takes as long as importing Numba."""
    if not all(map(llvm.address_of_symbol, symbols)):
        rtsys.initialize(target_context)
    if not all(llvm.address_of_symbol(each) or rtsys.library.get_pointer_to_function(each) for each in symbols):
        target_context.refresh()


@cache
def _folder() -> Path:
    """Named after the code that drives Numba, which no kernel's fingerprint covers."""
    here = Path(__file__)
    files = [*here.parent.glob("*.py"), *here.parents[1].glob("engine/compile*.py")]
    source = b"".join(map(Path.read_bytes, sorted(files)))
    root = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("turnloom", appauthor=False)
    return Path(root, f"kernels-{hashlib.sha256(source).hexdigest()[:16]}")


@cache
def _announce() -> None:
    if os.environ.get("TURNLOOM_WORKER", "0") == "0":  # of several workers, only the first speaks
        log().info("compiling the rules; this takes some seconds, the first time only")


@cache
def _warn(cause: str) -> None:
    log().warning("compiled code cannot be cached; set NUMBA_CACHE_DIR", cause=cause)
