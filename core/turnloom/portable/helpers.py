"""Compiling a function that only other compiled code calls.

Numba would optimise each one and make machine code of it, and then do both again wherever it is linked in. Doing that
only for whole kernels saves a third of the time.
"""

from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class HelperCompiler(Compiler):
    def __init__(self, typing: Any, target: Any, _: Any, *rest: Any) -> None:
        super().__init__(typing, target, _LinkedOnly(target.codegen(), "helper"), *rest)


def connect_helpers(result: Any) -> None:
    """Give the helpers in a new kernel their Python objects, as `print` needs."""
    for environment in result._find_referenced_environments():
        result.library.codegen.set_env(environment.env_name, environment)


class _LinkedOnly(JITCodeLibrary):
    @property
    def codegen(self) -> Any:
        return self

    def set_env(self, *_: Any) -> None:
        """It has no machine code to set anything in: see `connect_helpers`."""

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True
