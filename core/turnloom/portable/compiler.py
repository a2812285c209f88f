"""Hands portable functions to Numba."""

from collections.abc import Callable, Iterable
from functools import cache
from threading import RLock
from typing import Any

import numba
from numba.core import types
from numba.extending import overload, register_jitable

from turnloom.errors import InternalError, NotPortable, describe
from turnloom.portable import arrays, functions  # noqa: F401  (it gives the buffer functions their compiled forms)
from turnloom.portable.advice import CHECKED, check_sources_of_chance, explain, outdated, unusable_numba
from turnloom.portable.cache import KernelCache
from turnloom.portable.pipeline import INLINED, HelperCompiler, KernelCompiler
from turnloom.portable.reach import digest_of, fingerprint, helpers_of, reach
from turnloom.portable.refusals import MemberType

wrapping = RLock()
"""Held while Numba's registries are added to."""

_registered: set[Callable[..., Any]] = {functions.zeros, functions.copied, functions.overwrite}
_as_compiled: dict[Callable[..., Any], object] = {}


@cache
def jit(function: Callable[..., Any]) -> Any:
    """The compiled form of a portable function. It is compiled, or read from the cache, when first called."""
    return kernel_for(function, function.__name__, _compile_a_sound_function)


def kernel_for(
    entry: Callable[..., Any],
    name: str,
    trial: Callable[[], object],
    methods: Iterable[Callable[..., Any]] = (),
    key: object = "",
) -> Any:
    """Compile a function as `jit` does. Its code may also call `methods`, and `key` describes all else that it reads.

    `trial` compiles some sound code of the same kind. If that fails too, the author is not to blame.
    """
    reached = reach([entry, *methods])
    check_sources_of_chance(reached)
    digests = {each: digest_of(each) for each in reached}
    with wrapping:
        for each, digest in digests.items():
            if each not in _registered:
                _registered.add(each)
                register_jitable(**options_for(each))(each)
                if each not in functions.PORTABLE:
                    CHECKED[each] = digest
            # Numba keeps a function's code for the life of the process, with the constants and helpers that it had.
            if _as_compiled.setdefault(each, now := (digest, helpers_of(each))) != now:
                raise outdated(each)
    options: Any = {"nogil": True, "no_cfunc_wrapper": True, "boundscheck": options_for(entry)["boundscheck"]}
    kernel: Any = numba.njit(pipeline_class=KernelCompiler, **options)(entry)
    kernel._cache = KernelCache(
        f"{name}-{fingerprint(*digests.values(), key, list(map(functions.PORTABLE.get, reached)))}"
    )
    compile_for, failures = kernel.compile, dict[Any, Exception]()

    def compile_or_explain(signature: Any) -> Any:
        if signature in failures:  # a log of a thousand records must not try a thousand times
            raise failures[signature].with_traceback(None)
        try:
            return compile_for(signature)
        except NotPortable as refusal:
            failures[signature] = refusal
            raise
        except Exception as error:
            failures[signature] = _blame(error, reached, trial)
            raise failures[signature] from error

    kernel.compile = compile_or_explain
    return kernel


def has_compiled_form(*stand_ins: Callable[..., Any]) -> None:
    """Say of plain functions that an `overload` takes their place."""
    _registered.update(stand_ins)


def options_for(function: Callable[..., Any]) -> Any:
    """Return Numba's options for a helper. Its indexes are bounds-checked, unless it is marked `@portable`."""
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


def _blame(error: Exception, reached: list[Callable[..., Any]], trial: Callable[[], object]) -> Exception:
    """Decide whose fault a failure to compile is: Numba's release, the author's line, or else Turnloom's."""
    try:
        trial()
    except Exception as failure:
        return unusable_numba(failure)
    return explain(error, reached) or InternalError(
        f"Numba {numba.__version__} failed on no line of the game's or the bot's; --engine python plays without it: "
        f"{describe(error)}"
    )


def _compile_a_sound_function() -> None:
    numba.njit(pipeline_class=KernelCompiler)(lambda: functions.zeros(1)[0])()


@overload(float, jit_options=INLINED)
def _float_of(value: Any) -> Any:
    """Compile `float` of a truth value or of an enum's member, which Numba lacks."""

    def as_float(value: Any) -> Any:
        return 1.0 * value

    return as_float if isinstance(value, types.Boolean | MemberType) else None
