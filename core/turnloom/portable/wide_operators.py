"""What wide numbers can do, and the methods `bit_count` and `bit_length` of all whole numbers.

Where a wide number meets anything else, such as `range` or a float, it is narrowed to a word, or refused if too big.
"""

import operator
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

from llvmlite import ir as llvm
from numba.core import cgutils, types
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_global
from numba.core.utils import BINOPS_TO_OPERATORS, INPLACE_BINOPS_TO_OPERATORS
from numba.extending import infer_getattr, lower_builtin

from turnloom.portable.arithmetic import (
    MODULAR,
    OVERFLOW,
    compare,
    is_unsigned_word,
    modular,
    refuse_if,
    shifted_right,
)
from turnloom.portable.wide import BOARD, DOUBLE_WORD, WIDE, WideType, is_whole

_WORD = llvm.IntType(64)
_IN_PLACE = {BINOPS_TO_OPERATORS[sign[:-1]]: function for sign, function in INPLACE_BINOPS_TO_OPERATORS.items()}


def _define(function: Any, result: Any, emit: Callable[..., Any]) -> None:
    """Teach Numba a function of whole numbers of which one is wide. `emit` takes a context, a builder and them."""

    class Template(AbstractTemplate):
        def generic(self, arguments: Any, keywords: Any) -> Any:
            is_ours = any(isinstance(each, WideType) for each in arguments) and all(map(is_whole, arguments))
            is_counted = len(arguments) > 1 if function in (min, max) else len(arguments) == 1 + (function in _BINARY)
            return result(*[WIDE] * len(arguments)) if is_ours and is_counted and not keywords else None

    def lower(context: Any, builder: Any, _: Any, given: Any) -> Any:
        return emit(context, builder, *given)

    for each in filter(None, (function, _IN_PLACE.get(function))):
        infer_global(each)(type("Template", (Template,), {"key": each}))
        lower_builtin(each, WideType, types.VarArg(WideType))(lower)


def _wrapping(function: Any, context: Any, builder: Any, *operands: Any) -> Any:
    """Apply an operator as a marked function does. `ExactLowering` lowers it otherwise, to notice an overflow."""
    return modular(context, builder, function, list(operands))[0]


def _compared(sign: str, _: Any, builder: Any, left: Any, right: Any = DOUBLE_WORD(0)) -> Any:  # noqa: B008
    return builder.icmp_signed(sign, left, right)


def _extreme(sign: str, _: Any, builder: Any, *numbers: Any) -> Any:
    return reduce(lambda best, each: builder.select(builder.icmp_signed(sign, each, best), each, best), numbers)


def _size(builder: Any, number: Any) -> Any:
    """Return a number's absolute value, which is right if it is read as unsigned."""
    return builder.select(compare(builder, "<", number, 0), builder.neg(number), number)


def _absolute(context: Any, builder: Any, number: Any) -> Any:
    size = _size(builder, number)
    refuse_if(context, builder, compare(builder, "<", size, 0), OVERFLOW)
    return size


def _divided(context: Any, builder: Any, number: Any, divisor: Any) -> tuple[Any, Any]:
    """Return Python's quotient and remainder. It divides words, as not every platform can divide 128 bits."""
    sizes = _size(builder, number), _size(builder, divisor)
    refuse_if(context, builder, builder.not_(is_unsigned_word(builder, builder.or_(*sizes))), OVERFLOW)
    with builder.if_then(compare(builder, "==", divisor, 0), likely=False):
        context.call_conv.return_user_exc(builder, ZeroDivisionError, ("division by zero",))
    top, bottom = (builder.trunc(each, _WORD) for each in sizes)
    quotient = builder.zext(builder.udiv(top, bottom), DOUBLE_WORD)
    rounded_up = builder.add(quotient, builder.zext(compare(builder, "!=", builder.urem(top, bottom), 0), DOUBLE_WORD))
    is_negative = compare(builder, "<", builder.xor(number, divisor), 0)
    quotient = builder.select(is_negative, builder.neg(rounded_up), quotient)
    return quotient, builder.sub(number, builder.mul(quotient, divisor))


_SIGNS = {BINOPS_TO_OPERATORS[sign]: sign for sign in ("==", "!=", "<", "<=", ">", ">=")}
_BINARY = {*_SIGNS, *_IN_PLACE, divmod}
for _function in MODULAR:
    _define(_function, WIDE, partial(_wrapping, _function))
for _function, _sign in (_SIGNS | {bool: "!=", operator.truth: "!=", operator.not_: "=="}).items():
    _define(_function, types.boolean, partial(_compared, _sign))
for _function in (int, operator.pos):
    _define(_function, WIDE, lambda _, __, number: number)
_define(operator.rshift, WIDE, shifted_right)
_define(abs, WIDE, _absolute)
_define(min, WIDE, partial(_extreme, "<"))
_define(max, WIDE, partial(_extreme, ">"))
_define(operator.floordiv, WIDE, lambda *given: _divided(*given)[0])
_define(operator.mod, WIDE, lambda *given: _divided(*given)[1])
_define(divmod, types.UniTuple(WIDE, 2), lambda *given: cgutils.pack_array(given[1], _divided(*given)))


@infer_global(operator.contains)
class _Contains(AbstractTemplate):
    """Numba searches an array with NumPy's `==`, which knows no wide number."""

    def generic(self, arguments: Any, _: Any) -> Any:
        items, sought = arguments
        if not (isinstance(items, types.Array) and items.ndim == 1 and is_whole(items.dtype) and is_whole(sought)):
            return None
        return types.boolean(items, WIDE) if items.dtype == BOARD or isinstance(sought, WideType) else None


@lower_builtin(operator.contains, types.Array, WideType)
def _contains(context: Any, builder: Any, signature: Any, given: Any) -> Any:
    return context.compile_internal(builder, _search, signature, given)


def _search(items: Any, sought: Any) -> bool:
    for item in items:  # noqa: SIM110  (Numba compiles no generator)
        if item == sought:
            return True
    return False


class _BitCount(AbstractTemplate):
    key = "int.bit_count"

    def generic(self, arguments: Any, keywords: Any) -> Any:
        return None if arguments or keywords else types.int64().replace(recvr=WIDE)


class _BitLength(_BitCount):
    key = "int.bit_length"


class _Methods(AttributeTemplate):
    """Each method is bound to a wide number, so its type stays as it is when inference widens its variable."""

    def resolve_bit_count(self, _: Any) -> Any:
        return types.BoundFunction(_BitCount, WIDE)

    def resolve_bit_length(self, _: Any) -> Any:
        return types.BoundFunction(_BitLength, WIDE)


for _kind in (WideType, types.Integer, types.Boolean):
    infer_getattr(type("Methods", (_Methods,), {"key": _kind}))


@lower_builtin(_BitCount.key, WideType)
def _bit_count(_: Any, builder: Any, __: Any, given: Any) -> Any:
    return builder.trunc(builder.ctpop(_size(builder, given[0])), _WORD)


@lower_builtin(_BitLength.key, WideType)
def _bit_length(_: Any, builder: Any, __: Any, given: Any) -> Any:
    zeros = builder.ctlz(_size(builder, given[0]), cgutils.false_bit)
    return builder.sub(_WORD(DOUBLE_WORD.width), builder.trunc(zeros, _WORD))
