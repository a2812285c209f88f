"""Compiles functions that call themselves, directly or by way of others.

Numba compiles a callee while it types the call, so a recursive call asks for a function that is half compiled. Such a
call gets a stand-in, which jumps to an entrance that the function defines once it is lowered. The entrance counts the
depth, so that runaway recursion raises RecursionError before the stack runs out, and it answers Ctrl-C.

The stand-in needs the function's return type. So the function is typed first without its recursive calls, and then
again with the type that it returned, until that type stays the same.
"""

import ctypes
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from inspect import isgeneratorfunction
from typing import Any
from uuid import uuid4

from llvmlite import binding
from llvmlite import ir as llvm
from numba.core import cgutils, errors, types
from numba.core.typing.templates import _OverloadFunctionTemplate
from numba.extending import intrinsic

from turnloom.portable.advice import Fault
from turnloom.portable.faults import Report
from turnloom.portable.signals import poll_signals

_MOST_DEPTH = 1000
"""Python's own default limit."""
_MOST_FORMS = 6
"""The most types of arguments, or of results, that are tried for one function before it is refused."""
_UNSETTLED = "this function calls itself with ever new types: give each parameter, and each `return`, one type"
_YIELDING = "a function that yields cannot call itself when compiled: return a list"

# Each thread has a word in Python's thread-specific storage, which needs no lock. Its low bits are the depth, and the
# rest count the calls. Cached code finds the word's key by name.
_DEPTH_KEY, _DEPTH_BITS = "turnloom_recursion_depth", 16
_depth_key = ctypes.PYFUNCTYPE(ctypes.c_void_p)(("PyThread_tss_alloc", ctypes.pythonapi))()
ctypes.pythonapi.PyThread_tss_create(ctypes.c_void_p(_depth_key))
binding.add_symbol(_DEPTH_KEY, _depth_key)


class Frame:
    """A function that is being compiled for some types of arguments."""

    def __init__(self, function: Any, arguments: Any, context: Any) -> None:
        self.function, self.arguments, self._context = function, arguments, context
        self.entrance: str | None = None
        """The symbol that its recursive calls jump to, once it is known to have any."""
        self._returns: list[Any] = []
        """Each return type that has been assumed for those calls. The last is the present one."""

    def stand_in(self) -> Callable[..., Any]:
        """Return the function to compile for a recursive call. Raises TypingError until the return type is known."""
        if isgeneratorfunction(self.function):
            raise _refusal(self.function, _YIELDING)
        self.entrance = self.entrance or f"turnloom_recursion_{uuid4().hex}"
        if not self._returns:
            raise errors.TypingError("the type of a recursive call is not yet known")
        scope = {"__name__": __name__, "jump": _jump_to(self.entrance, self._returns[-1])}
        exec(f"def stand_in({', '.join(f'_{each}' for each in range(len(self.arguments)))}): return jump()", scope)
        return scope["stand_in"]

    @property
    def is_probing(self) -> bool:
        """Whether it is being typed without its recursive calls."""
        return bool(self.entrance) and not self._returns

    def must_infer_again(self, returned: Any) -> bool:
        """Take the return type that inference has found, and say whether the recursive calls assumed another."""
        if not self.entrance:
            self._returns = [returned]  # lowering types each call again, and may yet meet a recursive one
        if self._returns and returned in (None, self._returns[-1]):
            return False
        if len(self._returns) == _MOST_FORMS:
            raise _refusal(self.function, _UNSETTLED)
        # There is no type yet if the last case is in a function that this one calls, as in `return any(...)`.
        self._returns.append(returned or types.int64)
        self.forget_callers()
        return True

    def forget_callers(self) -> None:
        """Make Numba forget all that it compiled, or failed to, with this function's stand-in."""
        self._context.callstack._fail_cache.clear()
        for template in _OverloadFunctionTemplate.__subclasses__():
            compiled = vars(template).get("_impl_cache", {})
            for key, (dispatcher, _) in list(compiled.items()):
                if dispatcher and any(map(self._is_needed_by, dispatcher.overloads.values())):
                    del compiled[key]

    def _is_needed_by(self, result: Any) -> bool:
        functions = result.library._final_module.functions
        return any(each.name == self.entrance and each.is_declaration for each in functions)


_frames: list[Frame] = []
"""Numba compiles under one lock, so one stack serves all threads."""


def frame_of(function: Any, arguments: Any) -> Frame | None:
    """Return the frame in which a function is being compiled already, if this call is a recursive one."""
    own = [each for each in _frames if each.function is function]
    if len(own) == _MOST_FORMS:
        raise _refusal(function, _UNSETTLED)
    return next((each for each in own if each.arguments == arguments or each.is_probing), None)


@contextmanager
def compiling(function: Any, arguments: Any, context: Any) -> Iterator[Frame]:
    """Note that a function is being compiled, for as long as it is."""
    _frames.append(frame := Frame(function, arguments, context))
    try:
        yield frame
    finally:
        _frames.pop()
        if frame.entrance:  # another kernel could call such code, and not link this function
            frame.forget_callers()


def _refusal(function: Any, advice: str) -> Exception:
    code = function.__code__
    return Report((Fault(code.co_filename, code.co_firstlineno, advice),), is_numbas=False).as_error()


def _jump_to(entrance: str, returns: Any) -> Any:
    def emit(context: Any, builder: Any, *_: Any) -> Any:
        own = builder.function
        builder.ret(builder.call(cgutils.get_or_insert_function(builder.module, own.ftype, entrance), own.args))
        builder.position_at_end(builder.append_basic_block("unreached"))
        return context.get_constant_null(returns)

    return intrinsic(lambda _: (returns(), emit))


def add_entrance(context: Any, function: Any, name: str) -> None:
    """Define the symbol by which an LLVM function is called recursively."""
    entrance = llvm.Function(function.module, function.ftype, name)
    entrance.attributes.add("noinline")
    builder, pointer, count = llvm.IRBuilder(entrance.append_basic_block()), cgutils.voidptr_t, cgutils.intp_t
    key = llvm.GlobalVariable(function.module, cgutils.int8_t, _DEPTH_KEY)
    get = llvm.Function(function.module, llvm.FunctionType(count, [pointer]), "PyThread_tss_get")
    put = llvm.Function(function.module, llvm.FunctionType(cgutils.int32_t, [pointer, count]), "PyThread_tss_set")
    word = builder.call(get, [key])
    depth = builder.and_(word, count(2**_DEPTH_BITS - 1))
    with builder.if_then(builder.icmp_signed(">=", depth, count(_MOST_DEPTH)), likely=False):
        context.call_conv.return_user_exc(builder, RecursionError, ("maximum recursion depth exceeded",))
    poll_signals(context, builder, builder.lshr(word, count(_DEPTH_BITS)))
    builder.call(put, [key, builder.add(word, count(2**_DEPTH_BITS + 1))])
    status = builder.call(function, entrance.args)
    builder.call(put, [key, builder.sub(builder.call(get, [key]), count(1))])
    builder.ret(status)
