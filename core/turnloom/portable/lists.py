"""Makes `[]` cheap in compiled code, where allocating a list costs more than most rules do.

Each `[]` keeps the first list that it made, as its spare. If nothing else refers to the spare when the line runs
again, it is emptied and used again. Otherwise a new list is made, so no program can tell the difference.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir as llvm
from numba.core import cgutils
from numba.cpython.listobj import ListInstance

_COUNT = cgutils.intp_t


def empty_list(context: Any, builder: Any, kind: Any, allocate: Callable[[], Any]) -> Any:
    """Write the instructions that give an empty list of this type. `allocate` writes those that make a new one."""
    if context.data_model_manager[kind.dtype].contains_nrt_meminfo():  # old items would have to be released
        return allocate()
    made = ListInstance(context, builder, kind, None)
    spare = cgutils.add_global_variable(builder.module, _COUNT, "spare_list")
    spare.linkage, spare.initializer = "internal", _COUNT(0)
    address = builder.load_atomic(spare, "acquire", context.get_abi_alignment(_COUNT))
    is_taken = cgutils.alloca_once_value(builder, cgutils.false_bit)
    with builder.if_then(builder.icmp_unsigned("!=", address, _COUNT(0)), likely=True):
        builder.store(_exchanged(builder, _references(builder, address), _COUNT(1), _COUNT(2)), is_taken)
    with builder.if_else(builder.load(is_taken), likely=True) as (reusing, allocating):
        with reusing:
            made._list.meminfo = builder.inttoptr(address, made._list.meminfo.type)
            made._list.parent = made._list.parent.type(None)
            made.size = _COUNT(0)
        with allocating:
            made._list._setvalue(allocate())
            _offer(builder, spare, builder.ptrtoint(made._list.meminfo, _COUNT))
    return made.value


def _offer(builder: Any, spare: Any, address: Any) -> None:
    """Keep a new list as the spare, if there is none. Its reference is counted before another thread can see it."""
    # Not through Numba's `incref`, which its optimiser would cancel against the list's next `decref`.
    builder.atomic_rmw("add", _references(builder, address), _COUNT(1), "monotonic")
    with builder.if_then(builder.not_(_exchanged(builder, spare, _COUNT(0), address))):
        builder.atomic_rmw("sub", _references(builder, address), _COUNT(1), "monotonic")


def _references(builder: Any, address: Any) -> Any:
    """Return a pointer to a list's count of references, with which Numba's record of an allocation begins."""
    return builder.inttoptr(address, llvm.PointerType(_COUNT))


def _exchanged(builder: Any, pointer: Any, expected: Any, new: Any) -> Any:
    return builder.extract_value(builder.cmpxchg(pointer, expected, new, "acq_rel", "acquire"), 1)
