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
from turnloom.portable.advice import RefusedAtRunTime, place_of
from turnloom.portable.lists import empty_list
from turnloom.portable.refusals import MemberType, PlainArray

_OVERFLOW = "this number needs over 64 bits, which is all that compiled code has: mask it with `&`, or keep it smaller"
_NEGATIVE_SHIFT = "a shift needs a count of 0 or more"
_NEGATIVE_POWER = "a negative power of a whole number is a fraction: write the base as a float, such as 2.0"
_NO_REAL_RESULT = "this has no finite result for these numbers"
_INEXACT = "a whole number of over 53 bits is rounded where it meets a float: keep to whole numbers here"
_OTHER_LENGTH = "a slice can only be given as many items as it has"

_WORD, _FLOAT, _TRUTH = llvm.IntType(64), llvm.DoubleType(), llvm.IntType(1)
_LOWEST = _WORD(-(2**63))
_TURNS_BETWEEN_POLLS = 4096

_OVERFLOWING = {operator.add: "sadd", operator.sub: "ssub", operator.mul: "smul"}
_BITWISE = {operator.and_: "and_", operator.or_: "or_", operator.xor: "xor"}
_MODULAR = {*_OVERFLOWING, *_BITWISE, operator.lshift, operator.pow, operator.neg, operator.invert}
"""The operators whose lowest 64 bits follow from their operands' lowest 64 bits."""
_COMPARISONS = {operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge}
_ROUNDINGS = (int, round, math.floor, math.ceil, math.trunc)


class ListLowering(Lower):
    """Copies each slice of a list, as Python does, and reuses empty lists. A marked function gets only these."""

    def lower_inst(self, statement: Any) -> None:
        try:
            super().lower_inst(statement)
        except errors.TypingError as error:  # it may name only a line of Numba's own
            raise errors.TypingError(f"at {self.loc}: {error}", loc=self.loc) from error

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
        self._flags = {name: cgutils.alloca_once_value(self.builder, _TRUTH(0)) for name in _maskable(self.blocks)}
        self._turns = cgutils.alloca_once_value(self.builder, _WORD(0))
        headers = [self.blocks[label] for label in compute_cfg_from_blocks(self.blocks).loops()]
        self._while_loops = {id(block) for block in headers if not any(block.find_exprs("iternext"))}

    def pre_block(self, block: Any) -> None:
        super().pre_block(block)
        if id(block) in self._while_loops:
            self._poll_signals()

    def lower_inst(self, statement: Any) -> None:
        if not isinstance(statement, ir.Assign):
            self._require_exact(statement.list_vars())
            if isinstance(statement, ir.SetItem | ir.StaticSetItem):
                self._require_one_length(statement)
        super().lower_inst(statement)

    def lower_assign(self, kind: Any, statement: Any) -> Any:
        given, (function, operands) = statement.value, _operation(statement.value)
        if isinstance(given, ir.Var) and _is_whole(kind):
            value, overflowed = super().lower_assign(kind, statement), self._overflowed(given)
        elif function in _MODULAR and _is_whole(kind) and all(map(self._fits_a_word, operands)):
            value, overflowed = self._modular(function, operands)
            value = self.context.cast(self.builder, value, types.int64, kind)
        else:
            self._require_exact(given.list_vars() if isinstance(given, ir.Expr) else operands)
            value = self._guarded(kind, statement)
            is_unsigned = types.unliteral(kind) == types.uint64  # as Numba types a constant from 2**63 up
            overflowed = self.builder.icmp_signed("<", value, _WORD(0)) if is_unsigned else None
        if flag := self._flags.get(statement.target.name):
            self.builder.store(overflowed or _TRUTH(0), flag)
        elif overflowed:
            self._refuse_if(overflowed, _OVERFLOW)
        return value

    # Whole numbers.

    def _modular(self, function: Any, operands: list[Any]) -> tuple[Any, Any]:
        """Return the lowest 64 bits of an operator's result, and whether they are not all of it."""
        builder, (left, *rest) = self.builder, [self._load(each, types.int64) for each in operands]
        flags = [self._overflowed(each) or _TRUTH(0) for each in operands]
        right, inherited = rest[0] if rest else left, builder.or_(flags[0], flags[-1])
        if function is operator.and_:
            # An exact operand that is not negative clears all the bits that the other one has lost.
            masks = [
                builder.and_(builder.not_(flag), self._is(">=", each, 0))
                for flag, each in zip(flags, (left, right), strict=True)
            ]
            return builder.and_(left, right), builder.and_(inherited, builder.not_(builder.or_(*masks)))
        if function in _BITWISE:
            return getattr(builder, _BITWISE[function])(left, right), inherited
        if function is operator.invert:
            return builder.not_(left), inherited
        if function in (operator.lshift, operator.pow):
            self._require_exact(operands[1:])
        if function is operator.lshift:
            self._refuse_if(self._is("<", right, 0), _NEGATIVE_SHIFT)
            value = builder.select(self._is(">", right, 63), _WORD(0), builder.shl(left, self._at_most_63(right)))
            lost = builder.icmp_signed("!=", builder.ashr(value, self._at_most_63(right)), left)
        elif function is operator.pow:
            value, lost = self._power(left, right)
        elif function is operator.neg:
            value, lost = self._with_overflow(operator.sub, _WORD(0), left)
        else:
            value, lost = self._with_overflow(function, left, right)
        return value, builder.or_(inherited, lost)

    def _with_overflow(self, function: Any, left: Any, right: Any) -> tuple[Any, Any]:
        result = getattr(self.builder, f"{_OVERFLOWING[function]}_with_overflow")(left, right)
        return self.builder.extract_value(result, 0), self.builder.extract_value(result, 1)

    def _power(self, base: Any, exponent: Any) -> tuple[Any, Any]:
        """Square and multiply, from the exponent's highest bit down."""
        builder = self.builder
        self._refuse_if(self._is("<", exponent, 0), _NEGATIVE_POWER)
        power, lost = (cgutils.alloca_once_value(builder, each) for each in (_WORD(1), _TRUTH(0)))
        bits = builder.sub(_WORD(64), builder.ctlz(exponent, _TRUTH(0)))
        with cgutils.for_range(builder, bits) as loop:
            is_set = builder.trunc(builder.lshr(exponent, builder.sub(builder.sub(bits, _WORD(1)), loop.index)), _TRUTH)
            square, first = self._with_overflow(operator.mul, builder.load(power), builder.load(power))
            product, second = self._with_overflow(operator.mul, square, builder.select(is_set, base, _WORD(1)))
            builder.store(product, power)
            builder.store(builder.or_(builder.load(lost), builder.or_(first, second)), lost)
        return builder.load(power), builder.load(lost)

    def _at_most_63(self, count: Any) -> Any:
        return self.builder.select(self._is(">", count, 63), _WORD(63), count)

    def _overflowed(self, variable: Any) -> Any:
        return self.builder.load(self._flags[variable.name]) if variable.name in self._flags else None

    def _require_exact(self, variables: list[Any]) -> None:
        for overflowed in filter(None, map(self._overflowed, variables)):
            self._refuse_if(overflowed, _OVERFLOW)

    # All other operations.

    def _guarded(self, kind: Any, statement: Any) -> Any:
        """Lower an assignment, with a check of the operands for which Numba's result would not be Python's."""
        builder, (function, operands) = self.builder, _operation(statement.value)
        if isinstance(statement.value, ir.Expr) and statement.value.op == "call" and not statement.value.kws:
            function, operands = (
                getattr(self.typeof(statement.value.func.name), "typing_key", None),
                statement.value.args,
            )
        whole = [each for each in operands if self._fits_a_word(each)]
        floats = [each for each in operands if isinstance(self.typeof(each.name), types.Float)]
        is_numeric, gives_float = len(whole) + len(floats) == len(operands), isinstance(kind, types.Float)
        is_uniform = bool(operands) and isinstance(types.unliteral(self.typeof(operands[0].name)), types.IterableType)
        if function is sum and len(operands) == 1 and is_uniform and (_is_whole(kind) or kind == types.float64):
            return self._sum(kind, operands[0])
        if not (operands and is_numeric):
            return super().lower_assign(kind, statement)
        if function is operator.rshift:
            number, count = (self._load(each, types.int64) for each in operands)
            self._refuse_if(self._is("<", count, 0), _NEGATIVE_SHIFT)
            return self.context.cast(builder, builder.ashr(number, self._at_most_63(count)), types.int64, kind)
        if function in _ROUNDINGS and len(whole) == 1 == len(operands):  # Numba would go by way of a float
            return self._load(operands[0], kind)
        if function is pow and len(whole) == 2 == len(operands):
            value, overflowed = self._modular(operator.pow, operands)
            self._refuse_if(overflowed, _OVERFLOW)
            return self.context.cast(builder, value, types.int64, kind)
        if function in (abs, operator.floordiv, divmod) and not floats:
            divisor = _WORD(-1) if function is abs else self._load(operands[1], types.int64)
            is_lowest = builder.icmp_signed("==", self._load(operands[0], types.int64), _LOWEST)
            self._refuse_if(builder.and_(is_lowest, self._is("==", divisor, -1)), _OVERFLOW)
        elif function in _ROUNDINGS and floats:
            self._refuse_if(builder.not_(self._is_below(self._load(floats[0], types.float64), 2.0**63)), _OVERFLOW)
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
        zero = _WORD(0) if is_whole else _FLOAT(0)
        total, lost = cgutils.alloca_once_value(builder, zero), cgutils.alloca_once_value(builder, zero)
        with for_iter(self.context, builder, given, self._load(items, given)) as loop:
            before, item = (
                builder.load(total),
                self.context.cast(builder, loop.value, given.iterator_type.yield_type, kind),
            )
            if is_whole:
                after, overflowed = self._with_overflow(operator.add, before, item)
                self._refuse_if(overflowed, _OVERFLOW)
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

    def _require_one_length(self, store: Any) -> None:
        """Refuse a store into a slice of another length, where Numba would repeat a single item."""
        variables = store.target, getattr(store, "index_var", store.index), store.value
        kinds = [self.typeof(each.name) for each in variables if each]
        if isinstance(kinds[0], PlainArray) and isinstance(kinds[1], types.SliceType):
            values = [self.loadvar(each.name) for each in variables]
            differ = self.context.compile_internal(self.builder, _lengths_differ, types.boolean(*kinds), values)
            self._refuse_if(differ, _OTHER_LENGTH)

    # Helpers that write instructions.

    def _fits_a_word(self, variable: Any) -> bool:
        kind = self.typeof(variable.name)
        return isinstance(kind, types.Boolean | types.IntEnumMember) or _is_whole(kind)

    def _load(self, variable: Any, kind: Any) -> Any:
        return self.context.cast(self.builder, self.loadvar(variable.name), self.typeof(variable.name), kind)

    def _is(self, comparison: str, value: Any, constant: int) -> Any:
        return self.builder.icmp_signed(comparison, value, _WORD(constant))

    def _is_below(self, value: Any, size: float) -> Any:
        """Test that a float's size is below this one, which NaN's is not."""
        magnitude = self.builder.call(self.builder.module.declare_intrinsic("llvm.fabs", [_FLOAT]), [value])
        return self.builder.fcmp_ordered("<", magnitude, _FLOAT(size))

    def _refuse_if(self, condition: Any, advice: str) -> None:
        with self.builder.if_then(condition, likely=False):
            place = place_of(self.func_ir.func_id.func, self.loc.line)
            self.call_conv.return_user_exc(self.builder, RefusedAtRunTime, (*place, advice))

    def _poll_signals(self) -> None:
        """Run Python's signal handlers now and then, and pass on the KeyboardInterrupt that one may raise."""
        builder, python = self.builder, self.context.get_python_api(self.builder)
        turns = builder.add(builder.load(self._turns), _WORD(1))
        builder.store(turns, self._turns)
        with builder.if_then(self._is("==", builder.and_(turns, _WORD(_TURNS_BETWEEN_POLLS - 1)), 0), likely=False):
            check = cgutils.get_or_insert_function(
                builder.module, llvm.FunctionType(llvm.IntType(32), []), "PyErr_CheckSignals"
            )
            lock = python.gil_ensure()
            status = builder.call(check, [])
            python.gil_release(lock)
            with builder.if_then(cgutils.is_not_null(builder, status), likely=False):
                self.call_conv.return_exc(builder)


def _lengths_differ(array: Any, part: Any, values: Any) -> bool:
    return len(array[part]) != len(values)


def _is_whole(kind: Any) -> bool:
    return types.unliteral(kind) in (types.int64, types.uint64) or isinstance(kind, MemberType)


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
            if function is None or function in _MODULAR:
                sources[statement.target.name] += [each.name for each in operands]
            if function is operator.and_:
                waiting += [each.name for each in operands]
    found = set()
    while waiting:
        if (name := waiting.pop()) not in found:
            found.add(name)
            waiting += sources[name]
    return found
