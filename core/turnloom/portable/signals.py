"""Lets compiled code that may run without end answer Ctrl-C."""

from typing import Any

from llvmlite import ir as llvm
from numba.core import cgutils

_TURNS_BETWEEN_POLLS = 4096


def poll_signals(context: Any, builder: Any, turns: Any) -> None:
    """Run Python's signal handlers at every so many `turns`, and pass on the KeyboardInterrupt that one may raise."""
    is_due = cgutils.is_null(builder, builder.and_(turns, turns.type(_TURNS_BETWEEN_POLLS - 1)))
    with builder.if_then(is_due, likely=False):
        python, signature = context.get_python_api(builder), llvm.FunctionType(cgutils.int32_t, [])
        lock = python.gil_ensure()
        status = builder.call(cgutils.get_or_insert_function(builder.module, signature, "PyErr_CheckSignals"), [])
        python.gil_release(lock)
        with builder.if_then(cgutils.is_not_null(builder, status), likely=False):
            context.call_conv.return_exc(builder)
