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
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps

from turnloom.events import log

_CHECKSUM_BYTES = 32


class KernelCache(NullCache):
    """One kernel's compiled forms, a file for each signature. `packages` hold all the source that it can reach."""

    def __init__(self, name: str, packages: frozenset[str]) -> None:
        self._name, self._folder = name, _folder_for(packages)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        target_context.refresh()
        with suppress(OSError):
            stored = self._path(sig, target_context.codegen()).read_bytes()
            checksum, code = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
            if hashlib.sha256(code).digest() == checksum:
                return CompileResult._rebuild(target_context, *pickle.loads(code))
        return None

    def save_overload(self, sig: Any, cres: Any) -> None:
        if cres.library.has_dynamic_globals:  # it holds addresses in this process
            return
        code, draft = dumps(cres._reduce()), self._folder / f"{uuid.uuid4().hex}.tmp"
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(hashlib.sha256(code).digest() + code)
            draft.replace(self._path(sig, cres.codegen))
        except OSError as error:
            _warn(error.strerror)
            with suppress(OSError):
                draft.unlink()

    def _path(self, signature: Any, codegen: Any) -> Path:
        key = repr((signature, codegen.magic_tuple(), numba.__version__, sys.version_info[:2]))
        return self._folder / f"{self._name}-{hashlib.sha256(key.encode()).hexdigest()[:16]}.nbc"


@cache
def _folder_for(packages: frozenset[str]) -> Path:
    """Named after the packages' source, so that an edit leads to another folder."""
    source = hashlib.sha256()
    for package in sorted(packages):
        file = Path(sys.modules[package].__file__ or "")
        for path in sorted(file.parent.rglob("*.py")) if file.stem == "__init__" else [file]:
            source.update(path.read_bytes())
    root = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("turnloom", appauthor=False)
    return Path(root, f"kernels-{source.hexdigest()[:16]}")


@cache
def _warn(cause: str) -> None:
    log().warning("compiled code cannot be cached; set NUMBA_CACHE_DIR", cause=cause)
