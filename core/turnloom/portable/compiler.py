"""Hands portable functions to Numba."""

from collections.abc import Callable, Iterable
from contextlib import nullcontext
from functools import cache
from threading import RLock
from typing import Any

import numba
from numba.core import types
from numba.extending import overload, register_jitable

from turnloom.errors import InternalError, describe
from turnloom.portable import arrays, functions  # noqa: F401  (it gives the buffer functions their compiled forms)
from turnloom.portable.advice import CHECKED, explain, is_authors, outdated, refusal_of, unseeded_chance, unusable_numba
from turnloom.portable.cache import KernelCache
from turnloom.portable.faults import Report, merged, reports_in
from turnloom.portable.pipeline import INLINED, HelperCompiler, KernelCompiler
from turnloom.portable.reach import codes_in, digest_of, fingerprint, helpers_of, names_in, reach
from turnloom.portable.refusals import MemberType
from turnloom.portable.wide import compiling_wide, needs_wide, widened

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
    *,
    is_wide: bool = False,
    others: Iterable[tuple[Callable[..., Any], tuple[Any, ...]]] = (),
) -> Any:
    """Compile a function as `jit` does. Its code may also call `methods`, and `key` describes all else that it reads.

    `trial` compiles some sound code of the same kind. If that fails too, the author is not to blame.
    `is_wide` says that it can read a bit board, or a constant of over 63 bits, through its arguments.
    `others` are functions with the types of their arguments. If the entry is refused, their faults are listed too.
    """
    reached = reach([entry, *methods])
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
    is_wide = is_wide or any(_has_wide_constant(each) for each in reached if each in CHECKED and is_authors(each))
    if chance := list(unseeded_chance(reached)):
        raise refusal_of([*chance, *_survey(others, is_wide).faults])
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
            with compiling_wide() if is_wide or any(widened(each) != each for each in signature) else nullcontext():
                return compile_for(signature)
        except Exception as error:
            reports = reports_in(error)
            failures[signature] = _blame(error, reports and [*reports, _survey(others, is_wide)], reached, trial)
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


def _has_wide_constant(function: Any) -> bool:
    literals = [code.co_consts for code in codes_in(function.__code__)]
    return needs_wide([literals, function.__defaults__, [value for _, value in names_in(function)]])


def _survey(calls: Iterable[tuple[Callable[..., Any], tuple[Any, ...]]], is_wide: bool) -> Report:
    """Find the faults of some functions, each for the given types of arguments."""
    reports = []
    for function, arguments in calls:
        try:
            with compiling_wide() if is_wide else nullcontext():
                numba.njit(**options_for(function))(function).compile(arguments)
        except Exception as error:  # one at no line of the author's is raised by the kernel that meets it
            reports += reports_in(error)
    return merged(reports)


def _blame(
    error: Exception, reports: list[Report], reached: list[Callable[..., Any]], trial: Callable[[], object]
) -> Exception:
    """Decide whose fault a failure to compile is: Numba's release, the author's lines, or else Turnloom's."""
    faults, is_numbas, _ = merged(reports)
    if is_numbas or not faults:
        try:
            trial()
        except Exception as failure:
            return unusable_numba(failure)
    if faults := faults or tuple(filter(None, [explain(error, reached)])):
        return refusal_of(faults)
    return InternalError(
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
