"""Finds the lines that Numba would compile with another meaning than Python's, so that they can be refused."""

import builtins
import dis
import operator
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from numba.core import ir, types
from numba.core.typeconv import Conversion
from numba.core.unsafe import eh
from numba.extending import models, register_model

from turnloom.portable import functions
from turnloom.portable.advice import FRACTION, WHOLE_ROW

_WHOLE_ARRAY = "this works on a whole array, which compiled code does otherwise than Python: loop over its items"
_ONE_INDEX = "index an array by one whole number at a time, as in `rows[1][2]`"
_SLICE_STORE = "a slice of a field can only be given another field's items: set its items one by one"
_NO_METHODS = "an array has no `.{}`: use `len`, `sum`, `min`, `max` or a loop"
_ONE_KIND = "compiled, this would lose part of the value: keep to one kind of number, such as 0.0 for a list of floats"
_INVERTED_TRUTH = "`~` of a truth value is -1 or -2 in Python, but its opposite when compiled: write `not`"
_SET_ORDER = "a set has another order when compiled: use `sorted(...)`, or a bit set"
_IDENTITY = "compare numbers with `==`, not with `is`"
_ENGINES_OWN = "`{}` is the engine's own: use only what this seat may see"
_CALLS: dict[Any, str] = {
    eh.exception_check: "`try` catches other errors when compiled: test for the case with `if`",
    isinstance: "a compiled variable has one type, so `isinstance` may answer otherwise: keep a flag beside it",
}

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


class MemberType(types.Integer):
    """A member of an `IntEnum`. It has the name `int64`, by which Numba finds what a whole number can do."""

    def __init__(self, enum: Any) -> None:
        self.enum = enum
        super().__init__("int64")

    @property
    def key(self) -> Any:
        return self.enum

    @property
    def mangling_args(self) -> Any:
        return f"member{id(self.enum)}", ()

    def can_convert_to(self, context: Any, other: Any) -> Any:
        conversion = None if isinstance(other, MemberType) else context.can_convert(types.int64, other)
        return conversion and max(conversion, Conversion.promote)

    def can_convert_from(self, context: Any, other: Any) -> Any:
        is_number = isinstance(other, types.Integer | types.Boolean | types.IntEnumMember)
        return Conversion.unsafe if is_number else None


def refusals(function: Any, kinds: Any, signatures: Any) -> Iterator[tuple[int, str]]:
    """Give the line and the advice for each statement to refuse.

    `function` is Numba's IR, `kinds` has each variable's type, and `signatures` the types that each operation takes.
    """
    is_core = function.func_id.modname.partition(".")[0] == "turnloom"
    for step, following in pairwise(dis.get_instructions(function.func_id.code)):
        # Python makes `not not` one instruction, which Numba skips.
        if step.opname == "TO_BOOL" and not following.opname.startswith(("POP_JUMP", "UNARY_NOT", "EXTENDED_ARG")):
            yield (
                (step.positions and step.positions.lineno) or 0,
                "`not not x` is just `x` when compiled: write `bool(x)`",
            )
    for block in function.blocks.values():
        for statement in block.body:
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
                if _is_retyped(_type_before(value, kinds, signature), kinds[statement.target.name]):
                    advice = _ONE_KIND
            if advice:
                yield statement.loc.line, advice


def _store(store: Any, kinds: Any) -> str | None:
    target, value = kinds[store.target.name], kinds[store.value.name]
    if isinstance(store, ir.SetAttr):
        return FRACTION if isinstance(value, types.Float) else None
    index = _index(store, kinds)
    if isinstance(target, types.List | types.DictType):
        held = target.value_type if isinstance(target, types.DictType) else target.dtype
        return _ONE_KIND if _loses(value.dtype if isinstance(index, types.SliceType) else value, held) else None
    if not isinstance(target, PlainArray):
        return None
    if not isinstance(index, types.Integer | types.IntEnumMember | types.SliceType):
        return _ONE_INDEX
    if target.ndim > 1:
        return WHOLE_ROW
    if isinstance(index, types.SliceType):
        is_field = isinstance(value, types.Array) and not getattr(value, "is_list", False)
        if not (is_field or (target.is_list and isinstance(value, types.IterableType))):
            return _SLICE_STORE
        value = value.dtype
    return FRACTION if isinstance(value, types.Float) else None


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
    is_one_index = isinstance(_index(expression, kinds), types.Integer | types.IntEnumMember | types.SliceType)
    return _ONE_INDEX if isinstance(subject, PlainArray) and not is_one_index else None


def _operator(function: Any, left: Any, right: Any) -> str | None:
    if function in (operator.is_, operator.is_not):
        numbers = [each for each in (left, right) if isinstance(each, types.Number | types.Boolean)]
        is_of_numbers = len(numbers) == 2 and any(isinstance(each, types.Number) for each in numbers)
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
    if isinstance(subject, types.Set) and name == "pop":
        return _SET_ORDER
    return _ENGINES_OWN.format(name) if name in getattr(subject, "engine_only", ()) and not is_core else None


def _call(function: Any, arguments: list[Any]) -> str | None:
    if function in _CALLS:
        return _CALLS[function]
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
    is_flat = bool(arguments) and getattr(arguments[0], "ndim", 0) == 1 and (len(arguments) == 1 or function is sum)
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
    ):
        return kinds[value.value.name].types[value.index]
    return signature and signature.return_type


def _is_retyped(given: Any, wanted: Any) -> bool:
    """Say whether a list's items change type, as when a float joins whole numbers. Numba does not convert them."""
    if not (isinstance(given, types.List) and isinstance(wanted, types.List)):
        return False
    return given.dtype.is_precise() and types.unliteral(given.dtype) != types.unliteral(wanted.dtype)


def _loses(given: Any, wanted: Any) -> bool:
    if isinstance(given, types.BaseTuple) and isinstance(wanted, types.BaseTuple):
        return any(map(_loses, given, wanted, strict=False))
    if isinstance(wanted, types.Boolean):
        return isinstance(given, types.Number)
    return isinstance(wanted, types.Integer) and isinstance(given, types.Float)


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
