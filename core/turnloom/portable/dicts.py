"""Numba's type for a constant dict that is an attribute of a position's class.

A module's dicts are rewritten away in the source of each function that names them. That cannot be done for
`self.WORTH`, as a subclass may have another `WORTH`.
"""

import operator
from typing import Any

import numba
from numba.core import types
from numba.core.imputils import lower_constant
from numba.extending import lower_builtin, models, overload, overload_method, register_model

from turnloom.portable.constants import as_constant, look_up, look_up_or
from turnloom.portable.enums import with_our_enums
from turnloom.portable.pipeline import INLINED
from turnloom.portable.wide import type_of_wide

_OPTIONS = INLINED | {"_nrt": True}  # a value may be an array


def type_of_constant(constant: Any) -> Any:
    """Return the type of what `as_constant` gives, or of a dict. Raises ValueError if there is none."""
    return _DictType(constant) if type(constant) is dict else type_of_wide(constant) or numba.typeof(constant)


class _DictType(types.IterableType):
    """The type of one dict. It holds the dict, so a value of it needs to hold nothing."""

    def __init__(self, table: dict[Any, Any]) -> None:
        self.table = table
        super().__init__(f"constant dict@{id(table)}")

    def column(self, method: str) -> Any:
        """Return the dict's `keys`, `values` or `items` as a constant."""
        return with_our_enums(as_constant(list(getattr(self.table, method)())))

    @property
    def iterator_type(self) -> Any:
        return type_of_constant(self.column("keys")).iterator_type


register_model(_DictType)(models.OpaqueModel)
lower_constant(_DictType)(lambda context, *_: context.get_dummy_value())


@lower_builtin("getiter", _DictType)
def _begin_loop(context: Any, builder: Any, signature: Any, _: Any) -> Any:
    kind = type_of_constant(keys := signature.args[0].column("keys"))
    begin = context.get_function("getiter", signature.return_type(kind))
    return begin(builder, [context.get_constant_generic(builder, kind, keys)])


# Numba wants the signatures of an overload and of its code to match to the letter.


@overload(operator.getitem, jit_options=_OPTIONS)
def _item(table, key):  # type: ignore[no-untyped-def]
    if not isinstance(table, _DictType):
        return None
    keys, values = table.column("keys"), table.column("values")
    return lambda table, key: look_up(keys, values, key)


@overload_method(_DictType, "get", jit_options=_OPTIONS)
def _get(table, key, default):  # type: ignore[no-untyped-def]
    keys, values = table.column("keys"), table.column("values")
    return lambda table, key, default: look_up_or(keys, values, key, default)


@overload(operator.contains, jit_options=_OPTIONS)
def _has_key(table, key):  # type: ignore[no-untyped-def]
    if not isinstance(table, _DictType):
        return None
    keys = table.column("keys")
    return lambda table, key: key in keys


@overload(len, jit_options=_OPTIONS)
def _length(table):  # type: ignore[no-untyped-def]
    if not isinstance(table, _DictType):
        return None
    length = len(table.table)
    return lambda table: length


def _add_listing(method: str) -> None:
    @overload_method(_DictType, method, jit_options=_OPTIONS)
    def listing(table):  # type: ignore[no-untyped-def]
        column = table.column(method)
        return lambda table: column


for _method in ("keys", "values", "items"):
    _add_listing(_method)
