"""Gives each field its Numba type, and writes the instructions that read and change it."""

from collections.abc import Callable
from typing import Any

from numba.core import types

from turnloom.engine import compiled_piles
from turnloom.engine.arrays import BitBoard, is_enum
from turnloom.engine.fields import Field
from turnloom.engine.schema import Schema
from turnloom.portable.reach import describe_constant
from turnloom.portable.refusals import FieldArray, MemberType
from turnloom.portable.sequences import WORD, array_at


def methods_of_fields(schema: Schema) -> list[Callable[..., Any]]:
    """Return the portable methods that the rules can call on their fields."""
    return compiled_piles.METHODS if schema.has_piles else []


def describe_fields(schema: Schema) -> object:
    """Return all about the fields that compiled code depends on, for a kernel's fingerprint."""
    return {
        name: field._replace(kind=describe_constant(field.kind), grid=None) for name, field in schema.fields.items()
    }


def field_type(field: Field, in_view: bool) -> Any:
    if field.seen_by:
        return compiled_piles.type_of(field.kind, in_view, is_several=len(field.shape) > 1)
    item = MemberType(field.kind) if is_enum(field.kind) else _ITEMS[field.kind]
    by_seat = field.visibility == "private" and not in_view
    if dimensions := len(field.shape) + by_seat:
        # A truth value is its word's lowest byte, so an array of them has gaps.
        return FieldArray(item, dimensions, "A" if by_seat or field.kind is bool else "C", readonly=in_view)
    return item


_ITEMS = {int: types.int64, bool: types.boolean, BitBoard: types.uint64}


class BufferAccess:
    """Writes the instructions that read and change a position's words. It is `Schema.getter` for compiled code."""

    def __init__(self, context: Any, builder: Any, pointer: Any, fields: dict[str, Field]) -> None:
        self._context, self._builder, self._pointer, self._fields = context, builder, pointer, fields

    def __getitem__(self, place: Any) -> Any:
        return self._builder.load(self._address(self._fields[place].offset if isinstance(place, str) else place))

    def field(self, field: Field, kind: Any, seat: Any) -> Any:
        """Read a field as its Numba type. `seat` is a view's, or None for the rules."""
        start, shape = WORD(field.offset), list(map(WORD, field.shape)) if not field.is_sized else []
        if field.is_sized:
            start, shape = (
                self[field.offset],
                [self[field.offset + len(field.shape) - n] for n in range(len(field.shape))],
            )
        if field.seen_by:
            given = self._address(start), self._address(self._fields["rng"].offset), seat, shape
            return compiled_piles.make(self._context, self._builder, kind, *given)
        strides = [*shape[1:], WORD(1)][: len(shape)]
        if field.visibility == "private" and seat:
            start = self._builder.add(start, self._builder.mul(seat, self["_block"]))
        elif field.visibility == "private":
            shape, strides = [self["players"], *shape], [self["_block"], *strides]
        if shape:
            return self.array(kind, start, shape, strides)
        return self._builder.icmp_signed("!=", self[start], WORD(0)) if field.kind is bool else self[start]

    def store(self, field: Field, value: Any, kind: Any) -> None:
        """Write a value of this Numba type to a field of one value."""
        if field.kind is bool:
            value, kind = self._context.is_true(self._builder, types.unliteral(kind), value), types.boolean
        self._builder.store(self._context.cast(self._builder, value, kind, types.int64), self._address(field.offset))

    def array(self, kind: Any, start: Any, shape: list[Any], strides: list[Any]) -> Any:
        return array_at(self._context, self._builder, kind, self._address(start), shape, strides)

    def _address(self, place: Any) -> Any:
        return self._builder.gep(self._pointer, [WORD(place) if isinstance(place, int) else place])
