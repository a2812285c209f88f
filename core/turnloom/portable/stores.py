"""Writes the instructions that assign a row or a slice of an array, as in `self.rows[0] = [1, 2, 3]`.

Numba would repeat a single item to fill the part, and takes only arrays and lists.
"""

import operator
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from llvmlite import ir as llvm
from numba.core import cgutils, types
from numba.core.imputils import for_iter

from turnloom.portable.arithmetic import refuse_if
from turnloom.portable.sequences import WORD, call
from turnloom.portable.wide import narrowed

_OTHER_LENGTH = "a row or a slice can only be given as many items as it has"


def store_part(context: Any, builder: Any, kinds: list[Any], values: list[Any]) -> None:
    """Lower `array[index] = items`. `kinds` and `values` have the type and the value of each of those three."""
    index_kind = types.unliteral(narrowed(kinds[1]))
    index = context.cast(builder, values[1], kinds[1], index_kind)
    typing = context.typing_context
    part_kind = typing.resolve_function_type(operator.getitem, (kinds[0], index_kind), {}).return_type
    part = call(context, builder, operator.getitem, (kinds[0], index_kind), [values[0], index])
    # The items of a tuple such as `(0, flag)` need one type before they can be looped over.
    kind = types.UniTuple(part_kind.dtype, len(kinds[2])) if isinstance(kinds[2], types.BaseTuple) else kinds[2]
    items = context.cast(builder, values[2], kinds[2], kind)
    lengths = call(context, builder, len, (part_kind,), [part]), call(context, builder, len, (kind,), [items])
    refuse_if(context, builder, builder.icmp_signed("!=", *lengths), _OTHER_LENGTH)
    place = cgutils.alloca_once_value(builder, WORD(0))
    with (
        _apart_from(context, builder, (part_kind, part), (kind, items)) as source,
        for_iter(context, builder, kind, source) as loop,
    ):
        item = context.cast(builder, loop.value, kind.iterator_type.yield_type, part_kind.dtype)
        given = [part, builder.load(place), item]
        call(context, builder, operator.setitem, (part_kind, types.int64, part_kind.dtype), given)
        builder.store(builder.add(given[1], WORD(1)), place)
    if context.enable_nrt:
        context.nrt.decref(builder, part_kind, part)


@contextmanager
def _apart_from(context: Any, builder: Any, target: tuple[Any, Any], source: tuple[Any, Any]) -> Iterator[Any]:
    """Give the source, or a copy of it if it shares memory with the target. Each is a type and a value."""
    if not isinstance(source[0], types.Array):
        yield source[1]
        return
    arrays = [context.make_array(kind)(context, builder, value) for kind, value in (target, source)]
    (start, end), (other_start, other_end) = (_extent(builder, each) for each in arrays)
    overlap = builder.and_(builder.icmp_unsigned("<=", start, other_end), builder.icmp_unsigned("<=", other_start, end))
    items, copy = arrays[1], cgutils.alloca_once_value(builder, cgutils.voidptr_t(None))
    with builder.if_then(builder.and_(overlap, builder.icmp_signed(">", items.nitems, WORD(0))), likely=False):
        builder.store(_copy_items(context, builder, items), copy)
    yield items._getvalue()
    with builder.if_then(cgutils.is_not_null(builder, memory := builder.load(copy)), likely=False):
        _call_python(builder, "PyMem_RawFree", llvm.VoidType(), memory)


def _call_python(builder: Any, name: str, result: Any, argument: Any) -> Any:
    function = cgutils.get_or_insert_function(builder.module, llvm.FunctionType(result, [argument.type]), name)
    return builder.call(function, [argument])


def _extent(builder: Any, array: Any) -> tuple[Any, Any]:
    """Return the lowest and the highest address of a flat array's items."""
    first, stride = builder.ptrtoint(array.data, WORD), builder.extract_value(array.strides, 0)
    last = builder.add(first, builder.mul(stride, builder.sub(array.nitems, WORD(1))))
    is_reversed = builder.icmp_signed("<", stride, WORD(0))
    return builder.select(is_reversed, last, first), builder.select(is_reversed, first, last)


def _copy_items(context: Any, builder: Any, array: Any) -> Any:
    """Point a flat array at a new copy of its items, and return the copy's address, which must be freed."""
    memory = _call_python(builder, "PyMem_RawMalloc", cgutils.voidptr_t, builder.mul(array.nitems, array.itemsize))
    with builder.if_then(cgutils.is_null(builder, memory), likely=False):
        context.call_conv.return_user_exc(builder, MemoryError, ("there is no room to copy a slice",))
    copy, stride = builder.bitcast(memory, array.data.type), builder.extract_value(array.strides, 0)
    with cgutils.for_range(builder, array.nitems) as loop:
        item = builder.load(cgutils.pointer_add(builder, array.data, builder.mul(stride, loop.index)))
        builder.store(item, builder.gep(copy, [loop.index]))
    array.data, array.strides = copy, cgutils.pack_array(builder, [array.itemsize])
    return memory
