"""Numba's types for whole numbers that are too wide for a signed word, as a bit board of 64 cells is.

Numba has only `uint64` for them, which wraps at `~` and `<<`, and becomes a float beside a signed number. A wide
number has 128 signed bits instead, so `board & ~other` and `board << 8` are exact. LLVM drops the upper half wherever
a mask makes it moot.

Only a wide kernel has such numbers: one that can reach a bit board or a constant that needs them. Other code keeps
to single words.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from llvmlite import ir as llvm
from numba.core import types
from numba.core.compiler import Flags
from numba.core.imputils import lower_constant
from numba.core.targetconfig import ConfigStack, Option
from numba.core.typeconv import Conversion
from numba.extending import box, lower_cast, models, register_model

from turnloom.portable.arithmetic import compare, is_unsigned_word, refuse_if

_NO_WORD = "only a bit board holds 64 cells, and other numbers are below 2**63: mask this with `&`, or keep it in one"
_NO_BOARD = "a bit board is from 0 to 2**64 - 1: mask this with `& (2**64 - 1)`"
_WORD, DOUBLE_WORD = llvm.IntType(64), llvm.IntType(128)
_WORDS, _DOUBLE_WORDS = range(-(2**63), 2**63), range(-(2**127), 2**127)


class WideType(types.Hashable):
    """A whole number of 128 bits. It is no `types.Number`, so Numba cannot apply a meaning of its own to one."""

    def unify(self, _: Any, other: Any) -> Any:
        return WIDE if is_whole(other) else None

    def can_convert_from(self, _: Any, other: Any) -> Any:
        return (Conversion.safe if self == WIDE else Conversion.unsafe) if is_whole(other) else None


class _BoardType(WideType):
    """A wide number from 0 to 2**64 - 1, which takes one word in memory."""


WIDE, BOARD = WideType("wide"), _BoardType("board")
register_model(WideType)(lambda manager, kind: models.PrimitiveModel(manager, kind, DOUBLE_WORD))


@register_model(_BoardType)
class _BoardModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, DOUBLE_WORD)

    def get_data_type(self) -> Any:
        return _WORD

    def as_data(self, builder: Any, value: Any) -> Any:
        return builder.trunc(value, _WORD)

    def from_data(self, builder: Any, value: Any) -> Any:
        return builder.zext(value, DOUBLE_WORD)

    def get_return_type(self) -> Any:
        return DOUBLE_WORD


class WideFlags(Flags):
    """The flags of all that a wide kernel calls. Numba compiles a helper once for each caller's flags."""

    wide = Option(type=bool, default=True, doc="")


@contextmanager
def compiling_wide() -> Iterator[None]:
    """Give wide numbers to all that this thread compiles meanwhile."""
    flags = WideFlags()
    flags.nrt = True  # a kernel inherits this
    with ConfigStack().enter(flags):
        yield


def is_compiling_wide() -> bool:
    return isinstance(ConfigStack.top_or_none(), WideFlags)


def is_whole(kind: Any) -> bool:
    return isinstance(kind, WideType | types.Integer | types.Boolean)


def needs_wide(constant: Any) -> bool:
    """Say whether a constant is, or holds, a whole number that does not fit a signed word."""
    if isinstance(constant, tuple | list | set | frozenset | dict):
        return any(map(needs_wide, constant.items() if isinstance(constant, dict) else constant))
    return type(constant) is int and constant not in _WORDS


def type_of_wide(constant: Any) -> Any:
    """Return the type of a number, or of tuples of numbers, that `needs_wide`. For any other constant return None."""
    return _all_wide(constant) if needs_wide(constant) else None


def _all_wide(constant: Any) -> Any:
    """Type every number as wide, as only a tuple whose items have one type can be looped over."""
    if isinstance(constant, tuple):
        items = list(map(_all_wide, constant))
        return None if None in items else types.BaseTuple.from_types(items, type(constant))
    return WIDE if type(constant) is int and constant in _DOUBLE_WORDS else None


def widened(kind: Any) -> Any:
    """Return a type with `BOARD` in place of `uint64`."""
    if isinstance(kind, types.BaseAnonymousTuple) and (items := tuple(map(widened, kind))) != tuple(kind):
        return types.Tuple(items)
    if isinstance(kind, types.Array) and type(kind) is not types.Array and kind.dtype == types.uint64:
        return kind.copy(dtype=BOARD)  # NumPy's own arrays keep NumPy's meaning
    return BOARD if isinstance(kind, types.Integer) and types.unliteral(kind) == types.uint64 else kind


def narrowed(kind: Any) -> Any:
    return types.int64 if isinstance(kind, WideType) else kind


@lower_constant(WideType)
def _constant(_: Any, __: Any, ___: Any, value: int) -> Any:
    return DOUBLE_WORD(value)


@lower_cast(types.Boolean, WideType)
@lower_cast(types.Integer, WideType)
@lower_cast(types.IntegerLiteral, WideType)
@lower_cast(types.BooleanLiteral, WideType)
@lower_cast(WideType, WideType)
def _to_wide(context: Any, builder: Any, given: Any, wanted: Any, value: Any) -> Any:
    if isinstance(given, types.Literal):
        value = DOUBLE_WORD(int(given.literal_value))
    elif not isinstance(given, WideType):
        value = (builder.sext if getattr(given, "signed", False) else builder.zext)(value, DOUBLE_WORD)
    if wanted == BOARD:
        refuse_if(context, builder, builder.not_(is_unsigned_word(builder, value)), _NO_BOARD)
    return value


@lower_cast(WideType, types.Number)
def _from_wide(context: Any, builder: Any, given: Any, wanted: Any, value: Any) -> Any:
    word = builder.trunc(value, _WORD)
    if wanted == types.uint64:
        context.cast(builder, value, given, BOARD)
        return word
    refuse_if(context, builder, builder.icmp_signed("!=", builder.sext(word, DOUBLE_WORD), value), _NO_WORD)
    return context.cast(builder, word, types.int64, wanted)


@lower_cast(WideType, types.Boolean)
def _to_truth(_: Any, builder: Any, __: Any, ___: Any, value: Any) -> Any:
    return compare(builder, "!=", value, 0)


@box(WideType)
def _to_python(_: Any, value: Any, boxing: Any) -> Any:
    builder, python = boxing.builder, boxing.pyapi
    high = python.long_from_longlong(builder.trunc(builder.ashr(value, DOUBLE_WORD(64)), _WORD))
    low, count = python.long_from_ulonglong(builder.trunc(value, _WORD)), python.long_from_longlong(_WORD(64))
    shifted = python.number_lshift(high, count)
    number = python.number_or(shifted, low)
    for each in (high, low, count, shifted):
        python.decref(each)
    return number
