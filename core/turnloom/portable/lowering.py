"""Turns a checked function into machine code that gives Python's results, or stops at the line where it cannot.

It differs from Numba's own lowering in three ways. Arithmetic is exact, or else refused at run time. A slice of a list
is a copy. And a `while` loop answers Ctrl-C.
"""

import math
import operator
from collections import defaultdict
from functools import partial
from typing import Any

from llvmlite import ir as llvm
from numba.core import cgutils, errors, ir, types
from numba.core.analysis import compute_cfg_from_blocks
from numba.core.imputils import for_iter
from numba.core.lowering import Lower

from turnloom.portable import functions
from turnloom.portable.advice import place_of
from turnloom.portable.arithmetic import MODULAR, OVERFLOW, compare, is_unsigned_word, modular, refuse_if, shifted_right
from turnloom.portable.lists import empty_list
from turnloom.portable.recursion import add_entrance
from turnloom.portable.refusals import MemberType, PlainArray, is_part
from turnloom.portable.signals import poll_signals
from turnloom.portable.stores import store_part
from turnloom.portable.wide import WIDE, WideType

_NO_REAL_RESULT = "this has no finite result for these numbers"
_INEXACT = "a whole number of over 53 bits is rounded where it meets a float: keep to whole numbers here"

_WORD, _FLOAT, _TRUTH = llvm.IntType(64), llvm.DoubleType(), llvm.IntType(1)
_LOWEST = _WORD(-(2**63))

_COMPARISONS = {operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge}
_ROUNDINGS = (int, round, math.floor, math.ceil, math.trunc)


class ListLowering(Lower):
    """Gives lists, rows, slices and recursion Python's meaning. A marked function gets only this."""

    def lower_normal_function(self, description: Any) -> None:
        super().lower_normal_function(description)
        if entrance := self.metadata["frame"].entrance:
            add_entrance(self.context, self.function, entrance)

    def lower_inst(self, statement: Any) -> None:
        try:
            if variables := self._part_store(statement):
                kinds, values = ([each(name) for name in variables] for each in (self.typeof, self.loadvar))
                store_part(self.context, self.builder, kinds, values)
            else:
                super().lower_inst(statement)
        except errors.TypingError as error:  # it may name only a line of Numba's own
            raise errors.TypingError(f"at {self.loc}: {error}", loc=self.loc) from error

    def _part_store(self, statement: Any) -> list[str]:
        """Return the variables of `array[index] = items`, if the statement assigns a row or a slice."""
        if not isinstance(statement, ir.SetItem | ir.StaticSetItem):
            return []
        names = [
            each.name for each in (statement.target, getattr(statement, "index_var", statement.index), statement.value)
        ]
        return names if is_part(self.typeof(names[0]), self.typeof(names[1])) else []

    def lower_binop(self, kind: Any, expression: Any, function: Any) -> Any:
        if self._is_wide(expression):  # Numba would give a constant exponent to its code for words
            expression.static_rhs = ir.UNDEFINED
        return super().lower_binop(kind, expression, function)

    def _is_wide(self, value: Any) -> bool:
        """Say whether a value comes from an operation on wide numbers."""
        signature = self.fndesc.calltypes.get(value) if isinstance(value, ir.Expr) else None
        return signature is not None and any(isinstance(each, WideType) for each in signature.args)

    def lower_expr(self, kind: Any, expression: Any) -> Any:
        if expression.op == "build_list" and not expression.items and type(kind) is types.List:
            return empty_list(self.context, self.builder, kind, partial(super().lower_expr, kind, expression))
        value = super().lower_expr(kind, expression)
        is_list = isinstance(kind, PlainArray) and kind.is_list
        if not (expression.op in ("getitem", "static_getitem") and is_list and self.context.enable_nrt):
            return value
        if not isinstance(self.typeof(expression.value.name), PlainArray):  # it is an item of a tuple, and no slice
            return value
        made = kind.copy(layout="C")
        copy = self.context.compile_internal(self.builder, _copy, made(kind), [value])
        self.decref(kind, value)
        return self.context.cast(self.builder, copy, made, kind)


def _copy(array: Any) -> Any:
    return functions.copied(array)


class ExactLowering(ListLowering):
    """Checks arithmetic too.

    A value that has overflowed still has its lowest 64 bits right, so `x * BIG & MASK` is exact. Each variable that
    may be masked later therefore has a flag that says whether it has overflowed, and only its other uses are refused.
    """

    def pre_lower(self) -> None:
        super().pre_lower()
        self.builder.locate = lambda: place_of(self.func_ir.func_id.func, self.loc.line)
        self._flags = {name: cgutils.alloca_once_value(self.builder, _TRUTH(0)) for name in _maskable(self.blocks)}
        self._turns = cgutils.alloca_once_value(self.builder, _WORD(0))
        headers = [self.blocks[label] for label in compute_cfg_from_blocks(self.blocks).loops()]
        self._while_loops = {id(block) for block in headers if not any(block.find_exprs("iternext"))}

    def pre_block(self, block: Any) -> None:
        super().pre_block(block)
        if id(block) in self._while_loops:
            self.builder.store(turns := self.builder.add(self.builder.load(self._turns), _WORD(1)), self._turns)
            poll_signals(self.context, self.builder, turns)

    def lower_inst(self, statement: Any) -> None:
        if not isinstance(statement, ir.Assign):
            self._require_exact(statement.list_vars())
        super().lower_inst(statement)

    def lower_assign(self, kind: Any, statement: Any) -> Any:
        given, (function, operands) = statement.value, _operation(statement.value)
        if isinstance(given, ir.Var) and _is_whole(kind):
            value, overflowed = super().lower_assign(kind, statement), self._overflowed(given)
        elif function in MODULAR and _is_whole(kind) and all(map(self._holds_whole, operands)):
            width = WIDE if self._is_wide(given) else types.int64
            value, overflowed = self._modular(function, operands, width)
            value = self.context.cast(self.builder, value, width, kind)
        else:
            self._require_exact(given.list_vars() if isinstance(given, ir.Expr) else operands)
            value = self._guarded(kind, statement)
            is_unsigned = types.unliteral(kind) == types.uint64  # as Numba types a constant from 2**63 up
            overflowed = self.builder.icmp_signed("<", value, _WORD(0)) if is_unsigned else None
        if flag := self._flags.get(statement.target.name):
            self.builder.store(overflowed or _TRUTH(0), flag)
        elif overflowed:
            self._refuse_if(overflowed, OVERFLOW)
        return value

    # Whole numbers.

    def _modular(self, function: Any, operands: list[Any], width: Any) -> tuple[Any, Any]:
        """Return an operator's result in the type `width`, and whether only its lowest 64 bits are right."""
        builder, values = self.builder, [self._load(each, width) for each in operands]
        flags = [self._overflowed(each) or _TRUTH(0) for each in operands]
        if function in (operator.lshift, operator.pow):
            self._require_exact(operands[1:])
        (value, lost), inherited = modular(self.context, builder, function, values), builder.or_(flags[0], flags[-1])
        if function is operator.and_:
            # An exact operand from 0 to 2**64 - 1 clears all the bits that the other one has lost.
            for flag, each in zip(flags, values, strict=True):
                inherited = builder.and_(inherited, builder.or_(flag, builder.not_(is_unsigned_word(builder, each))))
        return value, builder.or_(inherited, lost)

    def _overflowed(self, variable: Any) -> Any:
        return self.builder.load(self._flags[variable.name]) if variable.name in self._flags else None

    def _require_exact(self, variables: list[Any]) -> None:
        for overflowed in filter(None, map(self._overflowed, variables)):
            self._refuse_if(overflowed, OVERFLOW)

    # All other operations.

    def _guarded(self, kind: Any, statement: Any) -> Any:
        """Lower an assignment, with a check of the operands for which Numba's result would not be Python's."""
        builder, (function, operands) = self.builder, _operation(statement.value)
        if isinstance(statement.value, ir.Expr) and statement.value.op == "call" and not statement.value.kws:
            function, operands = (
                getattr(self.typeof(statement.value.func.name), "typing_key", None),
                statement.value.args,
            )
        whole = [each for each in operands if self._holds_whole(each)]
        floats = [each for each in operands if isinstance(self.typeof(each.name), types.Float)]
        is_numeric, gives_float = len(whole) + len(floats) == len(operands), isinstance(kind, types.Float)
        is_uniform = bool(operands) and isinstance(types.unliteral(self.typeof(operands[0].name)), types.IterableType)
        if function is sum and len(operands) == 1 and is_uniform and (_is_whole(kind) or kind == types.float64):
            return self._sum(kind, operands[0])
        if not (operands and is_numeric) or self._is_wide(statement.value):
            return super().lower_assign(kind, statement)
        if function is operator.rshift:
            number, count = (self._load(each, types.int64) for each in operands)
            return self.context.cast(builder, shifted_right(self.context, builder, number, count), types.int64, kind)
        if function in _ROUNDINGS and len(whole) == 1 == len(operands):  # Numba would go by way of a float
            return self._load(operands[0], kind)
        if function is pow and len(whole) == 2 == len(operands):
            value, overflowed = self._modular(operator.pow, operands, types.int64)
            self._refuse_if(overflowed, OVERFLOW)
            return self.context.cast(builder, value, types.int64, kind)
        if function in (abs, operator.floordiv, divmod) and not floats:
            divisor = _WORD(-1) if function is abs else self._load(operands[1], types.int64)
            is_lowest = builder.icmp_signed("==", self._load(operands[0], types.int64), _LOWEST)
            self._refuse_if(builder.and_(is_lowest, self._is("==", divisor, -1)), OVERFLOW)
        elif function in _ROUNDINGS and floats:
            self._refuse_if(builder.not_(self._is_below(self._load(floats[0], types.float64), 2.0**63)), OVERFLOW)
        elif function in (None, min, max) and gives_float:
            self._require_floats_hold(whole, _TRUTH(1))
        elif function in _COMPARISONS and whole and floats:
            self._require_floats_hold(
                whole, builder.fcmp_ordered("==", *[self._load(each, types.float64) for each in operands])
            )
        elif function is operator.truediv and not floats:
            divisor = self._load(operands[1], types.int64)
            self._require_floats_hold(whole, self._is("!=", builder.and_(divisor, builder.sub(divisor, _WORD(1))), 0))
        elif gives_float and (function in (operator.pow, pow) or getattr(function, "__module__", "") == "math"):
            return self._real_function(function, operands, kind, statement)
        return super().lower_assign(kind, statement)

    def _real_function(self, function: Any, operands: list[Any], kind: Any, statement: Any) -> Any:
        """Lower a power or a function of `math`. Where Python raises, Numba gives an infinity or NaN."""
        builder, arguments = self.builder, [self._load(each, types.float64) for each in operands]
        if function in (operator.pow, pow, math.pow) and kind == types.float64:
            # Numba would multiply for a whole exponent, which rounds otherwise.
            value = builder.call(builder.module.declare_intrinsic("llvm.pow", [_FLOAT]), arguments)
        else:
            value = super().lower_assign(kind, statement)
        went_wrong = builder.not_(self._is_below(self.context.cast(builder, value, kind, types.float64), math.inf))
        for argument in arguments:
            went_wrong = builder.and_(went_wrong, self._is_below(argument, math.inf))
        self._refuse_if(went_wrong, _NO_REAL_RESULT)
        return value

    def _sum(self, kind: Any, items: Any) -> Any:
        builder, given, is_whole = self.builder, types.unliteral(self.typeof(items.name)), _is_whole(kind)
        zero = self.context.get_constant_null(kind)
        total, lost = cgutils.alloca_once_value(builder, zero), cgutils.alloca_once_value(builder, zero)
        with for_iter(self.context, builder, given, self._load(items, given)) as loop:
            before, item = (
                builder.load(total),
                self.context.cast(builder, loop.value, given.iterator_type.yield_type, kind),
            )
            if is_whole:
                after, overflowed = modular(self.context, builder, operator.add, [before, item])
                self._refuse_if(overflowed, OVERFLOW)
            else:  # Knuth's two-sum gives exactly what the addition rounded away, which Python adds back at the end
                after = builder.fadd(before, item)
                added = builder.fsub(after, before)
                error = builder.fadd(builder.fsub(before, builder.fsub(after, added)), builder.fsub(item, added))
                builder.store(builder.fadd(builder.load(lost), error), lost)
            builder.store(after, total)
        if is_whole:
            return builder.load(total)
        is_finite = self._is_below(builder.load(lost), math.inf)
        return builder.fadd(builder.load(total), builder.select(is_finite, builder.load(lost), zero))

    def _require_floats_hold(self, whole: list[Any], matters: Any) -> None:
        builder = self.builder
        for number in [self._load(each, types.int64) for each in whole]:
            rounded = builder.sitofp(number, _FLOAT)
            back = builder.select(self._is_below(rounded, 2.0**63), builder.fptosi(rounded, _WORD), _LOWEST)
            self._refuse_if(builder.and_(matters, builder.icmp_signed("!=", back, number)), _INEXACT)

    # Helpers that write instructions.

    def _holds_whole(self, variable: Any) -> bool:
        kind = self.typeof(variable.name)
        return isinstance(kind, types.Boolean | types.IntEnumMember) or _is_whole(kind)

    def _load(self, variable: Any, kind: Any) -> Any:
        return self.context.cast(self.builder, self.loadvar(variable.name), self.typeof(variable.name), kind)

    def _is(self, comparison: str, value: Any, constant: int) -> Any:
        return compare(self.builder, comparison, value, constant)

    def _is_below(self, value: Any, size: float) -> Any:
        """Test that a float's size is below this one, which NaN's is not."""
        magnitude = self.builder.call(self.builder.module.declare_intrinsic("llvm.fabs", [_FLOAT]), [value])
        return self.builder.fcmp_ordered("<", magnitude, _FLOAT(size))

    def _refuse_if(self, condition: Any, advice: str) -> None:
        refuse_if(self.context, self.builder, condition, advice)


def _is_whole(kind: Any) -> bool:
    return types.unliteral(kind) in (types.int64, types.uint64) or isinstance(kind, MemberType | WideType)


def _operation(value: Any) -> tuple[Any, list[Any]]:
    """Return the operator and the operands of an assigned value. A plain copy of a variable has no operator."""
    if isinstance(value, ir.Var):
        return None, [value]
    if isinstance(value, ir.Expr) and value.op in ("binop", "inplace_binop"):
        return value.fn if value.op == "binop" else value.immutable_fn, [value.lhs, value.rhs]
    return (value.fn, [value.value]) if isinstance(value, ir.Expr) and value.op == "unary" else (None, [])


def _maskable(blocks: Any) -> set[str]:
    """Find the variables whose values can reach an `&` by modular operators alone."""
    sources, waiting = defaultdict[str, list[str]](list), list[str]()
    for block in blocks.values():
        for statement in block.find_insts(ir.Assign):
            function, operands = _operation(statement.value)
            if function is None or function in MODULAR:
                sources[statement.target.name] += [each.name for each in operands]
            if function is operator.and_:
                waiting += [each.name for each in operands]
    found = set()
    while waiting:
        if (name := waiting.pop()) not in found:
            found.add(name)
            waiting += sources[name]
    return found
