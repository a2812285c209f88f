"""All that a portable function depends on: the functions that it calls, and the constants that they read."""

import dis
import hashlib
import sys
from collections.abc import Callable, Iterable, Iterator
from enum import Enum, EnumMeta, IntEnum
from functools import cache
from types import CodeType, FunctionType, ModuleType
from typing import Any

from turnloom.portable.attributes import attributes_of, enums_within

_LIBRARIES = frozenset([*sys.stdlib_module_names, "numpy", "numba"]) - {"__main__"}
"""Numba knows their functions, or else cannot compile them."""


def reach(roots: Iterable[Callable[..., Any]]) -> list[Callable[..., Any]]:
    """These functions, and all that they call at any remove."""
    found = dict.fromkeys(roots)
    waiting = list(found)
    while waiting:
        for _, named in names_in(waiting.pop()):
            value = getattr(named, "py_func", named)  # what is under Numba's own `njit`
            if isinstance(value, FunctionType) and value not in found and not from_a_library(value):
                found[value] = None
                waiting.append(value)
    return list(found)


def from_a_library(function: Callable[..., Any]) -> bool:
    return (function.__module__ or "").partition(".")[0] in _LIBRARIES


def names_in(function: Any) -> Iterator[tuple[str, Any]]:
    """What the function names outside itself, directly or as `module.name`."""
    names = list(dict.fromkeys(name for code in codes_in(function.__code__) for name in code.co_names))
    cells = [cell.cell_contents for cell in function.__closure__ or ()]
    waiting = [*zip(function.__code__.co_freevars, cells, strict=True)]
    waiting += [(name, function.__globals__[name]) for name in names if _reads_global(function, name)]
    modules = set()
    for name, value in waiting:
        yield name, value
        if isinstance(value, ModuleType) and value not in modules:
            modules.add(value)
            waiting += [(name, vars(value)[name]) for name in names if name in vars(value)]


def _reads_global(function: Any, name: str) -> bool:
    """Say whether a name may mean a global. A script's own list, which may grow, often has the name of a field."""
    if not isinstance(function.__globals__.get(name), list | dict | set):
        return name in function.__globals__
    steps = [step for code in codes_in(function.__code__) for step in dis.get_instructions(code)]
    return any(step.opname == "LOAD_GLOBAL" and step.argval == name for step in steps)


def helpers_of(function: Callable[..., Any]) -> list[FunctionType]:
    return [value for _, value in names_in(function) if isinstance(value, FunctionType)]


def digest_of(function: Any) -> str:
    """It changes whenever the function's own compiled code could, and not for an edit elsewhere or to a comment."""
    codes = [
        (
            code.co_code,
            [each for each in code.co_consts if not isinstance(each, CodeType)],
            code.co_names,
            code.co_varnames,
        )
        for code in codes_in(function.__code__)
    ]
    constants = [(name, describe_constant(value)) for name, value in names_in(function)]
    return fingerprint(function.__module__, function.__qualname__, function.__defaults__, codes, constants)


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:20]


def describe_constant(value: Any) -> str:
    if isinstance(value, Enum):
        return f"{value.name}={describe_constant(value.value)}@{_describe_attributes(type(value))}"
    if type(value) in (list, dict, set, frozenset):
        items = map(describe_constant, value.items() if type(value) is dict else value)
        return f"{type(value).__name__}({','.join(items if type(value) in (list, dict) else sorted(items))})"
    if isinstance(value, tuple | EnumMeta):
        return f"{getattr(value, '_fields', '')}({','.join(map(describe_constant, value))})"
    if hasattr(value, "tobytes") and not isinstance(value, type):
        return (
            f"{getattr(value, 'dtype', '')}{getattr(value, 'shape', '')}{hashlib.sha256(value.tobytes()).hexdigest()}"
        )
    if isinstance(value, int | float | complex | str | bytes | slice | range | None):
        return repr(value)
    return f"{getattr(value, '__qualname__', '')}{getattr(value, '_fields', '')}"


@cache
def _describe_attributes(enum: type[Enum]) -> str:
    """Describe the attributes of an enum's members, and of all the enums that those lead to."""
    enums, described = [enum], []
    for each in enums:
        columns = (
            {name: list(values.values()) for name, values in attributes_of(each).items()}
            if issubclass(each, IntEnum)
            else {}
        )
        described.append((each.__qualname__, [(member.name, member.value) for member in each], columns))
        enums += sorted(enums_within(list(columns.values())) - set(enums), key=repr)
    return fingerprint(described)


def codes_in(code: CodeType) -> Iterator[CodeType]:
    """Give a function's code, and that of each lambda, comprehension and function within it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)
