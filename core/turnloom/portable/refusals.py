"""Finds the lines that Numba would compile with another meaning than Python's, so that they can be refused."""

import builtins
import dis
import operator
from collections.abc import Iterator
from inspect import getattr_static
from itertools import pairwise
from types import FunctionType
from typing import Any, ClassVar

import numpy as np
from numba.core import ir, types
from numba.core.typeconv import Conversion
from numba.core.unsafe import eh
from numba.extending import lower_cast, models, register_model

from turnloom.portable import functions
from turnloom.portable.advice import FRACTION, NOT_A_NUMBER, is_authors
from turnloom.portable.variables import read_by
from turnloom.portable.wide import WideType, is_compiling_wide, is_whole

_WHOLE_ARRAY = "this works on a whole array, which compiled code does otherwise than Python: loop over its items"
_ONE_INDEX = "index an array by one whole number at a time, as in `rows[1][2]`"
_PART_STORE = "a row or a slice takes a list, a tuple or an array of whole numbers: write one, such as `[0] * 3`"
_ROWS_STORE = "several rows cannot be assigned at once: assign them one by one"
_ENUM_METHOD = (
    "a method of an enum's member cannot be compiled: make `{0}` a property, or a plain function `{0}(member, ...)`"
)
_NUMPYS_UNSIGNED = "NumPy's `uint64` wraps where a bit board does not: use Python's own numbers, as from `.tolist()`"
_WIDE_KEY = "a set or a dict cannot be made of bit boards: use a list"
_VIEW_STORE = "a policy cannot change `{}`: keep notes in `view.memory`"
_READ_ONLY = "a view or a constant cannot be changed: keep notes in `view.memory`, or use `copied(...)`"
_NO_METHODS = "an array has no `.{}`: use `len`, `sum`, `min`, `max` or a loop"
_ONE_KIND = "compiled, this would lose part of the value: keep to one kind of number, such as 0.0 for a list of floats"
_INVERTED_TRUTH = "`~` of a truth value is -1 or -2 in Python, but its opposite when compiled: write `not`"
_SET_ORDER = "a set has another order when compiled: use `sorted(...)`, or a bit set"
_IDENTITY = "compare numbers with `==`, not with `is`"
_ENGINES_OWN = "`{}` is the engine's own: use only what this seat may see"
_TRY = "`try` catches other errors when compiled: test for the case with `if`"
_ISINSTANCE = "a compiled variable has one type, so `isinstance` may answer otherwise: keep a flag beside it"

_INDEXES = types.Integer | types.IntEnumMember | WideType | types.SliceType
_READ_ANY_ARRAY = (len, iter, enumerate, zip, reversed, list, print)
_READ_A_FLAT_ARRAY = (sum, min, max, any, all, sorted, set)
_READ_A_SET = (len, sum, min, max, sorted, bool, set, print)


class PlainArray(types.Array):
    """The base of the array types that are not NumPy's in plain Python. A row or a slice keeps its array's class."""

    is_list = False

    def copy(self, *arguments: Any, **keywords: Any) -> Any:
        return self._like(super().copy(*arguments, **keywords))

    def unify(self, context: Any, other: Any) -> Any:
        unified = super().unify(context, other)
        return unified and self._like(unified)

    def _like(self, array: Any) -> Any:
        return type(self)(array.dtype, array.ndim, array.layout, readonly=not array.mutable)


class FieldArray(PlainArray):
    """An array of a position or a view, or a constant list. In plain Python a field is a `memoryview`."""


register_model(FieldArray)(models.ArrayModel)
lower_cast(FieldArray, FieldArray)(lambda *given: given[-1])  # Numba's own cast denies that `uint64` can become `BOARD`


class MemberType(types.Integer):
    """A member of an `IntEnum`: a whole number that also has its enum's attributes."""

    _numbers: ClassVar[dict[type, int]] = {}

    def __init__(self, enum: Any) -> None:
        self.enum = enum
        # Numba tells many types apart by their parts' names alone, and hands a number's name to NumPy. So each enum
        # gets its own way to spell NumPy's `i8`.
        super().__init__(f"i{'0' * self._numbers.setdefault(enum, 1 + len(self._numbers))}8", 64, True)

    def cast_python_value(self, value: Any) -> Any:
        return types.int64.cast_python_value(value)

    def can_convert_to(self, context: Any, other: Any) -> Any:
        conversion = None if isinstance(other, MemberType) else context.can_convert(types.int64, other)
        return conversion and max(conversion, Conversion.promote)

    def can_convert_from(self, context: Any, other: Any) -> Any:
        is_number = isinstance(other, types.Integer | types.Boolean | types.IntEnumMember)
        return Conversion.unsafe if is_number else None


def is_part(array: Any, index: Any) -> bool:
    """Say whether an index of this type picks a row or a slice of an array of this type."""
    return isinstance(array, PlainArray) and (array.ndim > 1 or isinstance(index, types.SliceType))


def refusals(function: Any, kinds: Any, signatures: Any) -> Iterator[tuple[int, str]]:
    """Give the line and the advice for each statement to refuse.

    `function` is Numba's IR, `kinds` has each variable's type, and `signatures` the types that each operation takes.
    Where inference has failed they lack some, and the statements that need those are passed over.
    """
    is_core = not is_authors(function.func_id.func)
    for step, following in pairwise(dis.get_instructions(function.func_id.code)):
        # Python makes `not not` one instruction, which Numba skips.
        if step.opname == "TO_BOOL" and not following.opname.startswith(("POP_JUMP", "UNARY_NOT", "EXTENDED_ARG")):
            yield (
                (step.positions and step.positions.lineno) or 0,
                "`not not x` is just `x` when compiled: write `bool(x)`",
            )
    named = [each.value for block in function.blocks.values() for each in block.find_insts(ir.Assign)]
    if guarded := [each.loc.line for each in named if isinstance(each, ir.Global) and each.value is eh.exception_check]:
        yield min(guarded), _TRY  # each line within a `try` has such a check
    for block in function.blocks.values():
        for statement in (each for each in block.body if all(name in kinds for name in read_by(each))):
            advice = (
                _store(statement, kinds) if isinstance(statement, ir.SetAttr | ir.SetItem | ir.StaticSetItem) else None
            )
            if isinstance(statement, ir.Assign):
                value, signature = (
                    statement.value,
                    isinstance(statement.value, ir.Expr) and signatures.get(statement.value),
                )
                if isinstance(value, ir.Expr):
                    advice = _expression(value, kinds, is_core) or _narrowing(value, kinds, signature)
                if _is_retyped(_type_before(value, kinds, signature), kinds.get(statement.target.name)):
                    advice = _ONE_KIND
                if is_compiling_wide() and not is_core:
                    advice = _beside_wide_numbers(value, kinds.get(statement.target.name)) or advice
            if advice:
                yield statement.loc.line, advice


def _store(store: Any, kinds: Any) -> str | None:
    target, value = kinds[store.target.name], kinds[store.value.name]
    if isinstance(store, ir.SetAttr):
        if store.attr not in getattr(target, "assignable", [store.attr]):
            return (NOT_A_NUMBER if target.assignable else _VIEW_STORE).format(store.attr)
        return FRACTION if isinstance(value, types.Float) else None
    index = _index(store, kinds)
    if isinstance(target, types.List | types.DictType):
        held = target.value_type if isinstance(target, types.DictType) else target.dtype
        return _ONE_KIND if _loses(value.dtype if isinstance(index, types.SliceType) else value, held) else None
    if not isinstance(target, PlainArray):
        return None
    if not isinstance(index, _INDEXES):
        return _ONE_INDEX
    if not is_part(target, index):
        return FRACTION if isinstance(value, types.Float) else None
    if not target.mutable:
        return _READ_ONLY
    return _ROWS_STORE if target.ndim > 1 and isinstance(index, types.SliceType) else _items_to_store(value)


def _items_to_store(value: Any) -> str | None:
    if isinstance(value, types.BaseTuple):
        items = list(value)
    elif isinstance(value, types.IterableType) and not isinstance(value, types.IteratorType | types.Set):
        items = [value.iterator_type.yield_type] if getattr(value, "ndim", 1) == 1 else [None]
    else:
        return _PART_STORE
    if any(isinstance(each, types.Float) for each in items):
        return FRACTION
    return None if all(is_whole(each) or each is types.undefined for each in items) else _PART_STORE


def _expression(expression: Any, kinds: Any, is_core: bool) -> str | None:
    if expression.op in ("binop", "inplace_binop"):
        return _operator(expression.fn, kinds[expression.lhs.name], kinds[expression.rhs.name])
    if expression.op == "call":
        return _call(getattr(kinds[expression.func.name], "typing_key", None), _arguments(expression, kinds))
    if expression.op not in ("unary", "getattr", "getitem", "static_getitem", "getiter", "exhaust_iter"):
        return None
    subject = kinds[expression.value.name]
    if expression.op == "getattr":
        return _attribute(subject, expression.attr, is_core)
    if expression.op == "unary":
        inverts_truth = expression.fn is operator.invert and isinstance(subject, types.Boolean)
        return _INVERTED_TRUTH if inverts_truth else _WHOLE_ARRAY if isinstance(subject, PlainArray) else None
    if expression.op in ("getiter", "exhaust_iter"):
        return _SET_ORDER if isinstance(subject, types.Set) else None
    is_one_index = isinstance(_index(expression, kinds), _INDEXES)
    return _ONE_INDEX if isinstance(subject, PlainArray) and not is_one_index else None


def _operator(function: Any, left: Any, right: Any) -> str | None:
    if function in (operator.is_, operator.is_not):
        numbers = [each for each in (left, right) if isinstance(each, types.Number | types.Boolean | WideType)]
        is_of_numbers = len(numbers) == 2 and not all(isinstance(each, types.Boolean) for each in numbers)
        return _IDENTITY if is_of_numbers and not (left == right and isinstance(left, MemberType)) else None
    if function is operator.iadd and isinstance(left, types.List) and _loses(getattr(right, "dtype", None), left.dtype):
        return _ONE_KIND
    if function is operator.contains and isinstance(left, PlainArray):
        return None if left.ndim == 1 and not isinstance(right, types.IterableType) else _WHOLE_ARRAY
    # With one of NumPy's own arrays on either side, plain Python leaves the operation to NumPy too.
    is_numpys = any(isinstance(each, types.Array) and not isinstance(each, PlainArray) for each in (left, right))
    return _WHOLE_ARRAY if (_holds_array(left) or _holds_array(right)) and not is_numpys else None


def _attribute(subject: Any, name: str, is_core: bool) -> str | None:
    if isinstance(subject, PlainArray) and not (subject.is_list and name in ("copy", "sort")):
        return _NO_METHODS.format(name)
    if isinstance(getattr_static(_enum_of(subject), name, None), FunctionType | staticmethod | classmethod):
        return _ENUM_METHOD.format(name)
    if isinstance(subject, types.Set) and name == "pop":
        return _SET_ORDER
    return _ENGINES_OWN.format(name) if name in getattr(subject, "engine_only", ()) and not is_core else None


def _enum_of(kind: Any) -> Any:
    """Return the enum of which this type is a member or the class, or else None."""
    if isinstance(kind, types.EnumMember | types.EnumClass):
        return kind.instance_class
    return getattr(kind, "enum", None) if isinstance(kind, MemberType | types.Callable) else None


def _call(function: Any, arguments: list[Any]) -> str | None:
    if function is isinstance:
        return _ISINSTANCE
    if function is round and len(arguments) > 1:
        return "`round(x, n)` may round otherwise when compiled: write `round(x * 10**n) / 10**n`"
    if function in (functions.copied, functions.overwrite):
        items = getattr(arguments[-1], "dtype", None)
        is_own = function is functions.copied or isinstance(arguments[0], PlainArray)
        return FRACTION if is_own and isinstance(items, types.Float) else None
    if getattr(function, "__module__", None) not in (builtins.__name__, "math", "_operator"):
        return None
    if any(isinstance(each, types.Set) for each in arguments) and function not in _READ_A_SET:
        return _SET_ORDER
    is_flat = (
        bool(arguments) and getattr(arguments[0], "ndim", 0) == 1 and (len(arguments) == 1 or function in (sum, sorted))
    )
    is_allowed = function in _READ_ANY_ARRAY or (function in _READ_A_FLAT_ARRAY and is_flat)
    return _WHOLE_ARRAY if any(map(_holds_array, arguments)) and not is_allowed else None


def _narrowing(expression: Any, kinds: Any, signature: Any) -> str | None:
    """Refuse what Numba would convert in silence, as it does the 2.5 of `range(2.5)` or of `2.5 in [2]`."""
    if expression.op == "call" and not (expression.kws or expression.vararg):
        given = _arguments(expression, kinds)
    elif expression.op in ("binop", "inplace_binop"):
        given = [kinds[expression.lhs.name], kinds[expression.rhs.name]]
    elif expression.op == "getitem":
        given = [kinds[expression.value.name], kinds[expression.index.name]]
    else:
        return None
    return _ONE_KIND if signature and any(map(_loses, given, signature.args, strict=False)) else None


def _type_before(value: Any, kinds: Any, signature: Any) -> Any:
    """Return the type that a value has before it is assigned, or None if it is made in its variable's type."""
    if isinstance(value, ir.Var):
        return kinds[value.name]
    if (
        isinstance(value, ir.Expr)
        and value.op == "static_getitem"
        and isinstance(kinds[value.value.name], types.BaseTuple)
        and value.index in range(-len(kinds[value.value.name]), len(kinds[value.value.name]))
    ):
        return kinds[value.value.name].types[value.index]
    return signature and signature.return_type


def _is_retyped(given: Any, wanted: Any) -> bool:
    """Say whether a list's items change type, as when a float joins whole numbers. Numba does not convert them."""
    if not (isinstance(given, types.List) and isinstance(wanted, types.List)):
        return False
    return given.dtype.is_precise() and types.unliteral(given.dtype) != types.unliteral(wanted.dtype)


def _beside_wide_numbers(value: Any, kind: Any) -> str | None:
    if isinstance(kind.dtype if isinstance(kind, types.Set) else getattr(kind, "key_type", None), WideType):
        return _WIDE_KEY
    is_scalar = isinstance(value, ir.Global | ir.FreeVar) and isinstance(value.value, np.uint64)
    is_array = type(kind) in (types.Array, types.NumberClass) and kind.dtype == types.uint64
    return _NUMPYS_UNSIGNED if is_scalar or is_array else None


def _loses(given: Any, wanted: Any) -> bool:
    if isinstance(given, types.BaseTuple) and isinstance(wanted, types.BaseTuple):
        return any(map(_loses, given, wanted, strict=False))
    if isinstance(wanted, types.Boolean):
        return isinstance(given, types.Number | WideType)
    return isinstance(wanted, types.Integer | WideType) and isinstance(given, types.Float)


def _holds_array(kind: Any) -> bool:
    if isinstance(kind, types.BaseTuple):
        return any(map(_holds_array, kind))
    return isinstance(kind, PlainArray) or (isinstance(kind, types.List) and _holds_array(kind.dtype))


def _arguments(call: Any, kinds: Any) -> list[Any]:
    return [kinds[each.name] for each in (*call.args, *dict(call.kws).values())]


def _index(access: Any, kinds: Any) -> Any:
    is_static = isinstance(access, ir.StaticSetItem) or getattr(access, "op", "") == "static_getitem"
    variable = access.index_var if is_static else access.index
    return kinds[variable.name] if variable else types.int64  # unpacking indexes by a bare number
