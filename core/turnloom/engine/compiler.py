"""Teaches Numba what a position and a view are: a pointer to the words, with the class's fields and methods.

Fields become loads and stores at constant offsets, and methods are inlined, so the class costs nothing.
"""

import inspect
from collections.abc import Callable, Collection, Sequence
from functools import cache, wraps
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils, errors, types
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    infer_getattr,
    intrinsic,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    overload,
    overload_attribute,
    overload_method,
    register_model,
)

from turnloom.engine import loops
from turnloom.engine.compiled_fields import BufferAccess, describe_fields, field_type, methods_of_fields
from turnloom.engine.fields import WORD_BYTES, public
from turnloom.engine.members import check_rules, function_of, members_of
from turnloom.engine.positions import Position, position_at
from turnloom.engine.views import View, view_of
from turnloom.portable import portable
from turnloom.portable.compiler import has_compiled_form, kernel_for, options_for, wrapping
from turnloom.portable.constants import as_constant
from turnloom.portable.dicts import type_of_constant
from turnloom.portable.enums import with_our_enums
from turnloom.portable.pipeline import INLINED
from turnloom.portable.reach import describe_constant
from turnloom.portable.refusals import FieldArray
from turnloom.portable.wide import needs_wide

_WORD = ir.IntType(64)
_WORDS = FieldArray(types.int64, 1, "C")
_POLICY_ARGUMENTS = (types.int64,) * 6
"""The addresses of the words, the stream, the options, the memory and the room for moves; and that room's length."""
_CALLED_BY_THE_ENGINE = {
    **dict.fromkeys(["deal", "most_moves", "count_moves"], ()),
    **dict.fromkeys(["is_legal", "apply", "score", "redeal", "payoff", "is_winner", "move_at"], (types.int64,)),
    "list_moves": (_MOVES := types.int64[::1],),
    "candidates": (_MOVES, _MOVES),
}
"""The types of each such method's arguments. When one kernel is refused, the faults of all of these are listed."""


def compile_loop(loop: Callable[..., Any], rules: type[Position], functions: Sequence[Callable[..., Any]]) -> Any:
    passed = {f"function{number}": function for number, function in enumerate(functions)}
    names = [f"argument{number}" for number in range(len(inspect.signature(loop).parameters) - len(passed) - 1)]
    source = f"def entry(words, {', '.join(names)}): return loop(at(address(words)), {', '.join([*passed, *names])})"
    return _kernel(loop.__name__, source, rules, loop=loop, **passed)


@cache
def policy_address(choose: Callable[..., Any], kinds: tuple[type, ...], memory: int, rules: type[Position]) -> int:
    """Policies are called through pointers, so that no loop is compiled again for another line-up."""
    options = "".join(f", {kind.__name__}(options[{number}])" for number, kind in enumerate(kinds))
    source = f"""def entry(words, rng, options_at, memory, moves, room):
        position, options = at(words), floats_at(options_at, {len(kinds)})
        view = view_of(position, position.mover, array_at(moves, room), array_at(memory, {memory}))
        return word(int(choose(view, array_at(rng, 4){options})))"""
    names = {"view_of": view_of, "array_at": _array_at, "floats_at": _floats_at, "word": _word}
    kernel = _kernel(choose.__name__, source, rules, choose=choose, **names)
    kernel.compile(_POLICY_ARGUMENTS)
    result = kernel.overloads[_POLICY_ARGUMENTS]
    _kept_alive.append(kernel)
    return int(result.library.get_pointer_to_function(result.fndesc.llvm_func_name))


_kept_alive: list[Any] = []


def _kernel(name: str, source: str, rules: type[Position], **names: Any) -> Any:
    """Numba types a function by its arguments alone, so each class gets an entry that is written for it."""
    check_rules(rules)
    with wrapping:
        kind = _type_of(rules)
    scope = {"__name__": __name__, "at": kind.at, "address": _address, **names}
    exec(source, scope)
    portable(allocates=False)(scope["entry"])
    members = [*members_of(rules).items(), *members_of(View).items()]
    methods = [function_of(member) for _, member in members if function_of(member)] + methods_of_fields(rules.schema)
    constants = [(name, describe_constant(function_of(member) or member)) for name, member in members]
    key = describe_fields(rules.schema), constants
    others = [
        (method, (kind, *arguments))
        for each, arguments in _CALLED_BY_THE_ENGINE.items()
        if (method := getattr(rules, each)) is not getattr(Position, each)
    ]
    label = f"{rules.__name__}.{name}"
    return kernel_for(scope["entry"], label, _compile_sound_rules, methods, key, is_wide=_is_wide(rules), others=others)


def _is_wide(rules: type[Position]) -> bool:
    """Say whether the rules have a bit board, or a constant of over 63 bits on their class."""
    kinds = [field_type(field, in_view=False) for field in rules.schema.fields.values()]
    return types.uint64 in [getattr(each, "dtype", each) for each in kinds] or needs_wide(members_of(rules))


def _compile_sound_rules() -> None:
    class Trial(Position):
        cells: Any = public(2, 2)

        def apply(self, move: int) -> None:
            self.cells[move][0] += 1
            self.finish()

    at = _type_of(Trial).at
    compiled: Any = numba.njit(lambda words: at(_address(words)).apply(0))
    compiled(bytearray(Trial.blank(1).words))


class _PositionType(types.Type):
    rules: type[Position]
    view: _ViewType
    assignable: Collection[str]
    """The fields of one number."""
    at: Any
    """Makes one from the address of its words."""


class _ViewType(types.Type):
    position: _PositionType
    assignable = ()
    engine_only = ("_position",)
    """The whole position, with the other seats' secrets."""


@cache
def _type_of(rules: type[Position]) -> _PositionType:
    """Numba finds attributes by a type's class, so each game has classes of its own."""
    name = f"{rules.__module__}.{rules.__qualname__}@{id(rules)}"
    position = type("Position", (_PositionType,), {})(f"position({name})")
    view = type("View", (_ViewType,), {})(f"view({name})")
    position.rules, position.view, view.position = rules, view, position
    position.assignable = rules._numbers.keys()
    parts = {"_position": position, "player": types.int64, "_moves": _WORDS, "memory": _WORDS}
    register_model(type(position))(lambda manager, kind: models.PrimitiveModel(manager, kind, _WORD.as_pointer()))
    register_model(type(view))(lambda manager, kind: models.StructModel(manager, kind, list(parts.items())))

    def at(_: Any, address: Any) -> Any:
        return position(address), lambda _, builder, __, given: builder.inttoptr(given[0], _WORD.as_pointer())

    position.at = intrinsic(at)
    _add_attributes(position, rules, members_of(rules), {})
    _add_attributes(view, rules, members_of(rules) | members_of(View), parts)
    return position  # type: ignore[no-any-return]


def _add_attributes(kind: Any, rules: type[Position], members: dict[str, Any], view_parts: dict[str, Any]) -> None:
    fields, constants = rules.schema.fields, {}
    for name, member in members.items():
        if function := function_of(member):
            add = overload_attribute if isinstance(member, property) else overload_method
            add(type(kind), name, jit_options=options_for(function))(wraps(function)(lambda *_, f=function, **__: f))
        else:
            constants[name] = with_our_enums(as_constant(member))

    def type_of(name: str) -> Any:
        is_hidden = name in fields and fields[name].visibility == "hidden" and not fields[name].seen_by
        if view_parts and (name == "words" or is_hidden):
            raise errors.TypingError(f"'{name}' is hidden from this seat")
        if name in fields:
            return field_type(fields[name], in_view=bool(view_parts))
        if name not in constants:
            return _WORDS if name == "words" else view_parts.get(name)
        try:
            return type_of_constant(constants[name])
        except ValueError as error:  # as a TypingError, it gets the author's line
            raise errors.TypingError(str(error)) from error

    @infer_getattr
    class Attributes(AttributeTemplate):
        key = type(kind)

        def generic_resolve(self, _: Any, name: str) -> Any:
            return type_of(name)

    @lower_getattr_generic(type(kind))
    def get(context: Any, builder: Any, _: Any, value: Any, name: str) -> Any:
        if name in constants:
            return context.get_constant_generic(builder, type_of(name), constants[name])
        view = cgutils.create_struct_proxy(kind)(context, builder, value) if view_parts else None
        if name in view_parts:
            return builder.extract_value(value, list(view_parts).index(name))
        words = BufferAccess(context, builder, builder.extract_value(value, 0) if view else value, fields)
        if name == "words":
            return words.array(_WORDS, _WORD(0), [words["_size"]], [_WORD(1)])
        return words.field(fields[name], type_of(name), view.player if view else None)

    @lower_setattr_generic(type(kind))
    def put(context: Any, builder: Any, signature: Any, given: Any, name: str) -> None:
        value = context.cast(builder, given[1], signature.args[1], type_of(name))
        BufferAccess(context, builder, given[0], fields).store(fields[name], value, type_of(name))


@intrinsic
def _word(_: Any, number: Any) -> Any:
    """Give a whole number as one word, even if it is a wide one."""
    return types.int64(types.int64), lambda _, __, ___, given: given[0]


@intrinsic
def _address(_: Any, buffer: Any) -> Any:
    def emit(context: Any, builder: Any, __: Any, given: Any) -> Any:
        return builder.ptrtoint(context.make_array(buffer)(context, builder, given[0]).data, _WORD)

    return types.int64(buffer), emit


def _maker_of(kind: Any) -> Any:
    """A function from an address and a length to such an array."""

    def emit(context: Any, builder: Any, __: Any, given: Any) -> Any:
        pointer = builder.inttoptr(given[0], context.get_data_type(kind.dtype).as_pointer())
        return BufferAccess(context, builder, pointer, {}).array(kind, _WORD(0), [given[1]], [_WORD(1)])

    def array_at(_: Any, address: Any, length: Any) -> Any:
        return kind(types.int64, types.int64), emit

    return intrinsic(array_at)


_array_at, _floats_at = _maker_of(_WORDS), _maker_of(types.Array(types.float64, 1, "C"))


@intrinsic
def _make_view(_: Any, position: Any, player: Any, moves: Any, memory: Any) -> Any:
    def emit(context: Any, builder: Any, __: Any, given: Any) -> Any:
        return cgutils.make_anonymous_struct(builder, given)

    return position.view(position, types.int64, _WORDS, _WORDS), emit


@intrinsic
def _call_address(_: Any, address: Any, arguments: Any) -> Any:
    def emit(context: Any, builder: Any, __: Any, given: Any) -> Any:
        convention = context.call_conv
        callee = builder.inttoptr(given[0], convention.get_function_type(types.int64, _POLICY_ARGUMENTS).as_pointer())
        values = cgutils.unpack_tuple(builder, given[1])
        status, move = convention.call_function(builder, callee, types.int64, _POLICY_ARGUMENTS, values)
        with builder.if_then(status.is_python_exc, likely=False):  # a Ctrl-C, which is no fault of the policy's
            convention.return_status_propagate(builder, status)
        return builder.select(status.is_error, _WORD(-1), move)

    return types.int64(types.int64, arguments), emit


# The compiled forms of three plain functions. Numba wants their signatures to match to the letter.
has_compiled_form(position_at, view_of, loops.call_policy)


@overload(position_at, jit_options=INLINED)
def _position_at(like, words, start):  # type: ignore[no-untyped-def]
    at = like.at
    return lambda like, words, start: at(_address(words) + WORD_BYTES * start)


@overload(view_of, jit_options=INLINED)
def _view_of(position, player, moves, memory):  # type: ignore[no-untyped-def]
    # A view counts no references, so its arrays must own no memory.
    return lambda position, player, moves, memory: _make_view(
        position, player, _array_at(_address(moves), len(moves)), _array_at(_address(memory), len(memory))
    )


@overload(loops.call_policy, jit_options=INLINED)
def _call_policy(policy, position, rng, options, moves, memory):  # type: ignore[no-untyped-def]
    return lambda policy, position, rng, options, moves, memory: _call_address(
        policy,
        (_address(position.words), _address(rng), _address(options), _address(memory), _address(moves), len(moves)),
    )
