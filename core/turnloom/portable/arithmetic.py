"""Writes the instructions for whole-number operators, on integers of any width, and for refusals at run time."""

import operator
from typing import Any

from llvmlite import ir as llvm
from numba.core import cgutils

from turnloom.errors import NotPortable
from turnloom.portable.advice import RefusedAtRunTime

OVERFLOW = "this number needs over 64 bits, which is all that compiled code has: mask it with `&`, or keep it smaller"
_NEGATIVE_SHIFT = "a shift needs a count of 0 or more"
_NEGATIVE_POWER = "a negative power of a whole number is a fraction: write the base as a float, such as 2.0"

_OVERFLOWING = {operator.add: "sadd", operator.sub: "ssub", operator.mul: "smul"}
_BITWISE = {operator.and_: "and_", operator.or_: "or_", operator.xor: "xor"}
MODULAR = {*_OVERFLOWING, *_BITWISE, operator.lshift, operator.pow, operator.neg, operator.invert}
"""The operators whose lowest 64 bits follow from their operands' lowest 64 bits."""
_FALSE = cgutils.false_bit


def refuse_if(context: Any, builder: Any, condition: Any, advice: str) -> None:
    """Raise NotPortable when the condition holds. It names the line if the builder has `locate`, as in checked code."""
    with builder.if_then(condition, likely=False):
        if locate := getattr(builder, "locate", None):
            context.call_conv.return_user_exc(builder, RefusedAtRunTime, (*locate(), advice))
        else:
            context.call_conv.return_user_exc(builder, NotPortable, (f"in a function marked @portable, {advice}",))


def compare(builder: Any, comparison: str, value: Any, constant: int) -> Any:
    return builder.icmp_signed(comparison, value, value.type(constant))


def is_unsigned_word(builder: Any, value: Any) -> Any:
    """Test that a number is from 0 to 2**64 - 1."""
    return builder.icmp_unsigned("<", value, value.type(2 ** min(64, value.type.width - 1)))


def modular(context: Any, builder: Any, function: Any, operands: list[Any]) -> tuple[Any, Any]:
    """Return as many bits of a `MODULAR` operator's result as its operands have, and whether the result needs more."""
    left, right = operands[0], operands[-1]
    if function in _BITWISE:
        return getattr(builder, _BITWISE[function])(left, right), _FALSE
    if function is operator.invert:
        return builder.not_(left), _FALSE
    if function is operator.neg:
        return _with_overflow(builder, operator.sub, left.type(0), left)
    if function is operator.pow:
        return _power(context, builder, left, right)
    if function is operator.lshift:
        count = _shift_count(context, builder, right)
        value = builder.select(builder.icmp_signed("==", count, right), builder.shl(left, count), left.type(0))
        return value, builder.icmp_signed("!=", builder.ashr(value, count), left)
    return _with_overflow(builder, function, left, right)


def shifted_right(context: Any, builder: Any, number: Any, count: Any) -> Any:
    return builder.ashr(number, _shift_count(context, builder, count))


def _shift_count(context: Any, builder: Any, count: Any) -> Any:
    """Return a shift's count, cut down to the greatest that the processor takes."""
    refuse_if(context, builder, compare(builder, "<", count, 0), _NEGATIVE_SHIFT)
    greatest = count.type.width - 1
    return builder.select(compare(builder, ">", count, greatest), count.type(greatest), count)


def _with_overflow(builder: Any, function: Any, left: Any, right: Any) -> tuple[Any, Any]:
    result = getattr(builder, f"{_OVERFLOWING[function]}_with_overflow")(left, right)
    return builder.extract_value(result, 0), builder.extract_value(result, 1)


def _power(context: Any, builder: Any, base: Any, exponent: Any) -> tuple[Any, Any]:
    """Square and multiply, from the exponent's highest bit down."""
    number = base.type
    refuse_if(context, builder, compare(builder, "<", exponent, 0), _NEGATIVE_POWER)
    power, lost = (cgutils.alloca_once_value(builder, each) for each in (number(1), _FALSE))
    bits = builder.sub(number(number.width), builder.ctlz(exponent, _FALSE))
    with cgutils.for_range(builder, bits) as loop:
        place = builder.sub(builder.sub(bits, number(1)), loop.index)
        factor = builder.select(builder.trunc(builder.lshr(exponent, place), llvm.IntType(1)), base, number(1))
        square, first = _with_overflow(builder, operator.mul, builder.load(power), builder.load(power))
        product, second = _with_overflow(builder, operator.mul, square, factor)
        builder.store(product, power)
        builder.store(builder.or_(builder.load(lost), builder.or_(first, second)), lost)
    return builder.load(power), builder.load(lost)
