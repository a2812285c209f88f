"""Mends Numba's reading of Python 3.14's bytecode."""

from typing import Any

from numba.core.bytecode import ByteCode

_JUMPING = ("POP_JUMP", "JUMP", "NOT_TAKEN", "EXTENDED_ARG", "NOP")


class MendedByteCode(ByteCode):
    """Lets a comprehension have an `if`.

    A comprehension has an entry in its function's table of exception handlers, which Numba recognises and drops. The
    jumps of an `if` split that entry in two, and Numba would take the parts for a `try`.
    """

    def remove_build_list_swap_pattern(self, entries: list[Any]) -> Any:
        joined = entries[:1]
        for entry in entries[1:]:
            gap = [step.opname for offset, step in self.table.items() if joined[-1].end <= offset < entry.start]
            if entry.target == joined[-1].target and all(name.startswith(_JUMPING) for name in gap):
                joined[-1] = joined[-1]._replace(end=entry.end)
            else:
                joined.append(entry)
        return super().remove_build_list_swap_pattern(joined)  # type: ignore[misc]
