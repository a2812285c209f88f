"""An `IntEnum` in compiled code: each member is a whole number that also has its attributes, such as `card.suit`.

Numba's own type for a member cannot index a list, be an `if`'s condition, or go to `int`, `max` or `range`. So a pass
wraps each enum that a portable function names, and other Numba code in the process keeps Numba's type.
"""

import operator
from enum import EnumType, IntEnum
from functools import partial
from typing import Any

import numpy as np
from numba.core import ir, ir_utils, types
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.imputils import impl_ret_borrowed, lower_constant
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    infer_getattr,
    intrinsic,
    lower_builtin,
    lower_cast,
    lower_getattr_generic,
    models,
    overload,
    register_model,
    typeof_impl,
)

from turnloom.portable.attributes import attributes_of
from turnloom.portable.refusals import FieldArray, MemberType
from turnloom.portable.sequences import (
    INLINED_BUILT_IN,
    WORD,
    call,
    constant_table,
    raise_unless,
    table_type,
)
from turnloom.portable.variables import calling

_WIDEST = 2**16
"""The widest spread of values for which an enum's attributes are tabulated."""
_NO_MEMBER = "that number is no member of {}"


class _Member(int):
    enum: Any


class _Members(np.ndarray[Any, Any]):
    enum: Any


class _Class:
    def __init__(self, enum: Any) -> None:
        self.enum = enum


class _ClassType(types.IterableType, types.Callable):
    """An enum's class, which can be looped over and called."""

    def __init__(self, enum: Any) -> None:
        self.enum, self.dtype = enum, MemberType(enum)
        super().__init__(f"enum({self.dtype})")

    @property
    def iterator_type(self) -> Any:
        return table_type(self.dtype, 1).iterator_type

    def get_call_type(self, _: Any, arguments: Any, keywords: Any) -> Any:
        is_number = len(arguments) == 1 and not keywords and isinstance(arguments[0], types.Integer | types.Boolean)
        return self.dtype(types.int64) if is_number else None

    def get_call_signatures(self) -> Any:
        return [self.dtype(types.int64)], False

    def get_impl_key(self, _: Any) -> Any:
        return _Class


register_model(MemberType)(models.IntegerModel)
register_model(_ClassType)(models.OpaqueModel)
typeof_impl.register(_Member)(lambda member, _: MemberType(member.enum))
typeof_impl.register(_Members)(lambda members, _: FieldArray(MemberType(members.enum), 1, "C", readonly=True))
typeof_impl.register(_Class)(lambda wrapped, _: _ClassType(wrapped.enum))


def with_our_enums(value: Any) -> Any:
    """Return a constant with each `IntEnum` or member within it wrapped, so that it gets this module's type."""
    wrapped: Any
    if isinstance(value, EnumType) and issubclass(value, IntEnum):
        return _Class(value)
    if isinstance(value, IntEnum):
        wrapped, enum = _Member(value), type(value)
    elif type(value) is list and len(kinds := set(map(type, value))) == 1 and issubclass(enum := kinds.pop(), IntEnum):
        wrapped = np.array(value, np.int64).view(_Members)
    elif type(value) is tuple:
        items = tuple(map(with_our_enums, value))
        return value if all(new is old for new, old in zip(items, value, strict=True)) else items
    else:
        return value
    wrapped.enum = enum
    return wrapped


@register_pass(mutates_CFG=False, analysis_only=False)
class WrapEnums(FunctionPass):
    """Wraps each enum that a function names, directly or as a module's attribute, and turns `Card["2C"]` into one."""

    _name = "turnloom_wrap_enums"

    def __init__(self) -> None:
        FunctionPass.__init__(self)

    def run_pass(self, state: Any) -> bool:
        function, changes = state.func_ir, []
        function._definitions = ir_utils.build_definitions(function.blocks)
        for block in function.blocks.values():
            for statement in block.find_insts(ir.Assign):
                constant = _constant(function, statement.value)
                if (wrapped := with_our_enums(constant)) is not constant:
                    changes.append((statement, wrapped))
        for statement, wrapped in changes:
            statement.value = ir.Global("enum", wrapped, statement.loc)
        for block in function.blocks.values():
            block.body = [each for statement in block.body for each in (*_before_search(statement), statement)]
        function._definitions = ir_utils.build_definitions(function.blocks)
        return True


def _before_search(statement: Any) -> list[Any]:
    """Pass the item of an `in` through `_sought`, and return the statements that do so."""
    search = getattr(statement, "value", None)
    if not (isinstance(search, ir.Expr) and search.op == "binop" and search.fn is operator.contains):
        return []
    added = calling(_sought, [search.lhs, search.rhs], statement.loc)
    search.rhs = added[-1].target
    return added


def _constant(function: Any, value: Any) -> Any:
    """Return the global that an expression names, through any modules and enums; or else None."""
    if isinstance(value, ir.Global | ir.FreeVar):
        return value.value
    if not (isinstance(value, ir.Expr) and value.op in ("getattr", "getitem", "static_getitem")):
        return None
    owner = _constant(function, ir_utils.guard(ir_utils.get_definition, function, value.value))
    if value.op == "getattr":
        return getattr(owner, value.attr, None) if isinstance(owner, type(np) | EnumType) else None
    name = value.index if value.op == "static_getitem" else ir_utils.guard(ir_utils.find_const, function, value.index)
    return owner.__members__.get(name) if isinstance(owner, EnumType) and isinstance(name, str) else None


@lower_cast(types.IntEnumMember, MemberType)
def _from_numbas_member(context: Any, builder: Any, given: Any, _: Any, value: Any) -> Any:
    return context.cast(builder, value, given.dtype, types.int64)


@overload(len, jit_options=INLINED_BUILT_IN)
def _count_members(enum: Any) -> Any:
    if not isinstance(enum, _ClassType):
        return None
    count = len(enum.enum)

    def count_members(enum: Any) -> Any:
        return count

    return count_members


@lower_builtin("getiter", _ClassType)
def _begin_loop(context: Any, builder: Any, signature: Any, _: Any) -> Any:
    kind = signature.return_type.array_type
    members = constant_table(context, builder, kind, list(signature.args[0].enum))
    return context.get_function("getiter", signature.return_type(kind))(builder, [members])


@lower_constant(_ClassType)
def _class_value(context: Any, *_: Any) -> Any:
    return context.get_dummy_value()


@overload(operator.contains, jit_options=INLINED_BUILT_IN)
def _has_member(enum: Any, number: Any) -> Any:
    if not (isinstance(enum, _ClassType) and isinstance(number, types.Integer)):
        return None
    values = tuple(map(int, enum.enum))

    def has_member(enum: Any, number: Any) -> Any:
        return number in values

    return has_member


def _compare_as_numbers(comparison: Any, context: Any, builder: Any, _: Any, given: list[Any]) -> Any:
    return call(context, builder, comparison, (types.int64, types.int64), given)


for _comparison in (operator.lt, operator.gt):  # Numba's `min` and `max` ask for these with no conversion
    lower_builtin(_comparison, MemberType, MemberType)(partial(_compare_as_numbers, _comparison))


@intrinsic
def _sought(_: Any, container: Any, item: Any) -> Any:
    """Give the item for `in`. Numba searches an array with NumPy's `==`, which takes only NumPy's own numbers."""
    kind = types.int64 if isinstance(container, types.Array) and isinstance(item, MemberType) else item
    return kind(container, item), lambda context, builder, _, given: impl_ret_borrowed(context, builder, kind, given[1])


@lower_builtin(_Class, types.int64)
def _member_of(context: Any, builder: Any, signature: Any, given: list[Any]) -> Any:
    _require_member(context, builder, signature.return_type.enum, given[0], ValueError)
    return given[0]


def _require_member(context: Any, builder: Any, enum: Any, value: Any, error: type[Exception]) -> None:
    low, high = min(enum), max(enum)
    is_member = builder.icmp_unsigned("<=", builder.sub(value, WORD(int(low))), WORD(high - low))
    if high - low >= len(enum):
        is_member = is_member.type(0)
        for member in enum:
            is_member = builder.or_(is_member, builder.icmp_signed("==", value, WORD(int(member))))
    raise_unless(context, builder, is_member, error, _NO_MEMBER.format(enum.__name__))


def _item_type(values: list[Any]) -> tuple[Any, int]:
    """Return the type of the numbers in some values, and how deep they lie in tuples. The type is None if they vary."""
    depth = 0
    while values and all(type(each) in (tuple, list) for each in values):
        values, depth = [item for each in values for item in each], depth + 1
    kinds = set(map(type, values))
    if len(kinds) == 1 and issubclass(kind := next(iter(kinds)), IntEnum):
        return MemberType(kind), depth
    if not depth and float in kinds and kinds <= {int, float}:
        return types.float64, depth
    if not all(isinstance(each, int) and abs(each) < 2**63 for each in values):
        return None, depth
    return types.boolean if kinds == {bool} and not depth else types.int64, depth


@infer_getattr
class _Attributes(AttributeTemplate):
    key = MemberType

    def generic_resolve(self, member: MemberType, name: str) -> Any:
        values = attributes_of(member.enum).get(name)
        if values is None or max(member.enum) - min(member.enum) >= _WIDEST:
            return types.int64 if name == "value" else None
        item, depth = _item_type(list(values.values()))
        return item and table_type(item, depth)


@lower_getattr_generic(MemberType)
def _get_attribute(context: Any, builder: Any, member: MemberType, value: Any, name: str) -> Any:
    enum, values = member.enum, attributes_of(member.enum).get(name)
    _require_member(context, builder, enum, value, AttributeError)
    if values is None:
        return value
    column = [values.get(each, values[min(enum)]) for each in range(min(enum), max(enum) + 1)]
    (item, depth), index = _item_type(column), builder.sub(value, WORD(int(min(enum))))
    if depth:
        table = constant_table(context, builder, kind := table_type(item, depth + 1), column)
        return call(context, builder, operator.getitem, (kind, types.int64), [table, index])
    is_float = item == types.float64
    words = np.array(column, np.float64).view(np.int64).tolist() if is_float else column
    table = constant_table(context, builder, kind := table_type(types.int64, 1), words)
    word = builder.load(builder.gep(context.make_array(kind)(context, builder, table).data, [index]))
    return (
        builder.bitcast(word, context.get_value_type(item))
        if is_float
        else context.cast(builder, word, types.int64, item)
    )
