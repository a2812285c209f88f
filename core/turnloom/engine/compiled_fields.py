"""Gives each field its Numba type, and writes the instructions that read and change it."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import types
from numba.np.arrayobj import populate_array

from turnloom.engine.fields import WORD_BYTES, Field, Schema
from turnloom.portable.refusals import FieldArray

WORD = ir.IntType(64)


def methods_of_fields(schema: Schema) -> list[Callable[..., Any]]:
    """Return the portable methods that the rules can call on their fields."""
    return []


def describe_fields(schema: Schema) -> object:
    """Return all about the fields that compiled code depends on, for a kernel's fingerprint."""
    return schema.fields


def field_type(field: Field, in_view: bool) -> Any:
    by_seat = field.visibility == "private" and not in_view
    if dimensions := len(field.shape) + by_seat:
        return FieldArray(types.int64, dimensions, "A" if by_seat else "C", readonly=in_view)
    return types.int64


class BufferAccess:
    """Writes the instructions that read a position. It is `Schema.getter` for compiled code."""

    def __init__(self, context: Any, builder: Any, pointer: Any, fields: dict[str, Field]) -> None:
        self._context, self._builder, self._pointer, self._fields = context, builder, pointer, fields

    def __getitem__(self, place: Any) -> Any:
        index = self._fields[place].offset if isinstance(place, str) else place
        return self._builder.load(self._builder.gep(self._pointer, [WORD(index) if isinstance(index, int) else index]))

    def field(self, field: Field, kind: Any, seat: Any) -> Any:
        start, shape = WORD(field.offset), list(map(WORD, field.shape)) if not field.is_sized else []
        if field.is_sized:
            start, shape = self[field.offset], [self[field.offset + 1]] * len(field.shape)
        strides = [*shape[1:], WORD(1)][: len(shape)]
        if field.visibility == "private" and seat:
            start = self._builder.add(start, self._builder.mul(seat, self["_block"]))
        elif field.visibility == "private":
            shape, strides = [self["players"], *shape], [self["_block"], *strides]
        return self.array(kind, start, shape, strides) if shape else self[start]

    def store(self, field: Field, value: Any, kind: Any) -> None:
        """Write a value of this Numba type to a field of one number."""
        word = self._context.cast(self._builder, value, kind, types.int64)
        self._builder.store(word, self._builder.gep(self._pointer, [WORD(field.offset)]))

    def array(self, kind: Any, start: Any, shape: list[Any], strides: list[Any]) -> Any:
        """It owns no memory, so no references to it are counted."""
        made, builder = self._context.make_array(kind)(self._context, self._builder), self._builder
        steps = [builder.mul(stride, WORD(WORD_BYTES)) for stride in strides]
        populate_array(made, builder.gep(self._pointer, [start]), shape, steps, WORD(WORD_BYTES), meminfo=None)
        return made._getvalue()
