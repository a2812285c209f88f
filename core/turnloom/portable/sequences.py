"""Numba's types for sequences that are not arrays: the base of all of them, and constant tables with ragged rows."""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import RefType, iternext_impl
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, models, overload, register_model
from numba.np.arrayobj import populate_array

from turnloom.portable.advice import CHANGED_IN_A_LOOP
from turnloom.portable.refusals import FieldArray

WORD = ir.IntType(64)
INLINED_BUILT_IN: Any = {"_nrt": False, "forceinline": True}


class SequenceType(types.IterableType):
    """A sequence of `dtype` that owns no memory. A subclass gives `len` and indexing, and gets loops and truth."""

    dtype: Any

    @property
    def iterator_type(self) -> Any:
        return _IteratorType(self)


class _IteratorType(types.SimpleIteratorType):
    def __init__(self, sequence: SequenceType) -> None:
        self.sequence = sequence
        super().__init__(f"iter({sequence})", sequence.dtype)


@register_model(_IteratorType)
class _IteratorModel(models.StructModel):
    def __init__(self, manager: Any, kind: _IteratorType) -> None:
        parts = [("sequence", kind.sequence), ("length", types.int64), ("index", types.EphemeralPointer(types.int64))]
        super().__init__(manager, kind, parts)


def call(context: Any, builder: Any, function: Any, kinds: tuple[Any, ...], values: list[Any]) -> Any:
    """Write the instructions that call a built-in function or an operator on values of these types."""
    typed = context.typing_context.resolve_value_type(function)
    return context.get_function(typed, typed.get_call_type(context.typing_context, kinds, {}))(builder, values)


@lower_builtin("getiter", SequenceType)
def _begin_loop(context: Any, builder: Any, signature: Any, given: list[Any]) -> Any:
    iterator = context.make_helper(builder, signature.return_type)
    iterator.sequence, iterator.length = given[0], call(context, builder, len, signature.args, given)
    iterator.index = cgutils.alloca_once_value(builder, WORD(0))
    return iterator._getvalue()


@lower_builtin("iternext", _IteratorType)
@iternext_impl(RefType.NEW)
def _next_item(context: Any, builder: Any, signature: Any, given: list[Any], result: Any) -> None:
    kind, iterator = signature.args[0].sequence, context.make_helper(builder, signature.args[0], given[0])
    index, length = builder.load(iterator.index), call(context, builder, len, (kind,), [iterator.sequence])
    raise_unless(context, builder, builder.icmp_signed("==", length, iterator.length), RuntimeError, CHANGED_IN_A_LOOP)
    result.set_valid(is_valid := builder.icmp_signed("<", index, length))
    with builder.if_then(is_valid):
        result.yield_(call(context, builder, operator.getitem, (kind, types.int64), [iterator.sequence, index]))
        builder.store(builder.add(index, WORD(1), flags=["nsw"]), iterator.index)


@infer_global(bool)
class _Truth(AbstractTemplate):
    def generic(self, arguments: Any, _: Any) -> Any:
        return types.boolean(*arguments) if len(arguments) == 1 and isinstance(arguments[0], SequenceType) else None


@infer_global(operator.not_)
class _Emptiness(_Truth):
    key = operator.not_


@lower_builtin(bool, SequenceType)
def _is_not_empty(context: Any, builder: Any, signature: Any, given: list[Any]) -> Any:
    return builder.icmp_signed(">", call(context, builder, len, signature.args, given), WORD(0))


@lower_builtin(operator.not_, SequenceType)
def _is_empty(context: Any, builder: Any, signature: Any, given: list[Any]) -> Any:
    return builder.not_(_is_not_empty(context, builder, signature, given))


@overload(sum, jit_options=INLINED_BUILT_IN)
def _sum(iterable: Any, start: Any = 0) -> Any:
    def add_up(iterable: Any, start: Any = 0) -> Any:
        for item in iterable:
            start = start + item
        return start

    return add_up if isinstance(iterable, SequenceType) else None


def raise_unless(context: Any, builder: Any, condition: Any, error: type[Exception], message: str) -> None:
    with builder.if_then(builder.not_(condition), likely=False):
        context.call_conv.return_user_exc(builder, error, (message,))


def checked_index(context: Any, builder: Any, index: Any, length: Any, message: str) -> Any:
    """Return an index counted from the start, and raise IndexError with this message if it is out of range."""
    index = builder.select(builder.icmp_signed("<", index, WORD(0)), builder.add(index, length), index)
    raise_unless(context, builder, builder.icmp_unsigned("<", index, length), IndexError, message)
    return index


def array_at(context: Any, builder: Any, kind: Any, pointer: Any, shape: list[Any], strides: list[Any]) -> Any:
    """Make an array over some words, with strides in words. It owns no memory, so no references to it are counted."""
    made, steps = context.make_array(kind)(context, builder), [builder.mul(stride, WORD(8)) for stride in strides]
    item = context.get_data_type(kind.dtype)
    size = WORD(context.get_abi_sizeof(item))
    populate_array(made, builder.bitcast(pointer, item.as_pointer()), shape, steps, size, meminfo=None)
    return made._getvalue()


class RaggedType(SequenceType):
    """A constant table whose rows differ in length. Each item is two words: a row's distance from it, and length."""

    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"ragged({dtype})")


register_model(RaggedType)(
    lambda manager, kind: models.StructModel(
        manager, kind, [("items", types.CPointer(types.int64)), ("length", types.int64)]
    )
)


def table_type(item: Any, depth: int) -> Any:
    """Return the type of a constant table of such items, within so many levels of rows."""
    if depth <= 1:
        return FieldArray(item, 1, "C", readonly=True) if depth else item
    return RaggedType(table_type(item, depth - 1))


def constant_table(context: Any, builder: Any, kind: Any, rows: Any) -> Any:
    """Put a table of whole numbers in the compiled code, as a value of a type from `table_type`."""
    words, waiting = list[int](), [(None, rows, kind)]
    for place, items, level in waiting:
        if place is not None:
            words[place : place + 2] = len(words) - place, len(items)
        if isinstance(level, RaggedType):
            waiting += [(len(words) + 2 * index, row, level.dtype) for index, row in enumerate(items)]
            words += [0, 0] * len(items)
        else:
            words += items
    stored = cgutils.create_constant_array(ir.IntType(8), bytearray(np.array(words, np.int64).tobytes()))
    (table := cgutils.global_constant(builder, "table", stored)).align = 8
    return _row(context, builder, kind, builder.bitcast(table, WORD.as_pointer()), WORD(len(rows)))


def _row(context: Any, builder: Any, kind: Any, items: Any, length: Any) -> Any:
    if isinstance(kind, RaggedType):
        return cgutils.make_anonymous_struct(builder, [items, length])
    return array_at(context, builder, kind, items, [length], [WORD(1)])


@infer_global(len)
class _Length(AbstractTemplate):
    def generic(self, arguments: Any, _: Any) -> Any:
        return types.int64(*arguments) if len(arguments) == 1 and isinstance(arguments[0], SequenceType) else None


@infer_global(operator.getitem)
class _Item(AbstractTemplate):
    def generic(self, arguments: Any, _: Any) -> Any:
        sequence, index = arguments
        is_ours = isinstance(sequence, SequenceType) and isinstance(index, types.Integer | types.Boolean)
        return sequence.dtype(sequence, types.int64) if is_ours else None


@lower_builtin(len, RaggedType)
def _count_rows(_: Any, builder: Any, __: Any, given: list[Any]) -> Any:
    return builder.extract_value(given[0], 1)


@lower_builtin(operator.getitem, RaggedType, types.int64)
def _get_row(context: Any, builder: Any, signature: Any, given: list[Any]) -> Any:
    items, length = cgutils.unpack_tuple(builder, given[0], 2)
    index = checked_index(context, builder, given[1], length, "tuple index out of range")
    item = builder.gep(items, [builder.mul(index, WORD(2))])
    distance, length = builder.load(item), builder.load(builder.gep(item, [WORD(1)]))
    return _row(context, builder, signature.return_type, builder.gep(item, [distance]), length)
