"""A field's words as plain Python reads them: truth values, enums, bit boards, and rows that can be assigned."""

import dis
from collections.abc import Callable, Iterable, Iterator
from enum import IntEnum
from functools import cache
from itertools import pairwise
from typing import Any

from turnloom.portable.functions import PORTABLE
from turnloom.portable.reach import codes_in, reach

OTHER_LENGTH = "a row or a slice can only be given as many items as it has"


class BitBoard(int):
    """The type of a field that holds 64 bits, as a number from 0 to 2**64 - 1."""


class Members(dict[int, Any]):
    """An enum's members by value. Any other number, such as -1 for "none", stands for itself."""

    def __missing__(self, number: int) -> int:
        return number


@cache
def members_by_value(kind: Any) -> Members:
    return Members({member.value: member for member in kind} if is_enum(kind) else {})


def is_enum(kind: object) -> bool:
    return isinstance(kind, type) and issubclass(kind, IntEnum)


class Items:
    """A flat array that gives an enum's members, and whose slices can be assigned from any sequence."""

    __slots__ = ("_members", "_words")

    def __init__(self, words: memoryview, members: Members) -> None:
        self._words, self._members = words, members

    def __len__(self) -> int:
        return len(self._words)

    def __iter__(self) -> Iterator[Any]:
        return map(self._members.__getitem__, self._words)

    def __contains__(self, item: object) -> bool:
        return item in self._words

    def __getitem__(self, index: Any) -> Any:
        words = self._words[index]
        return Items(words, self._members) if type(index) is slice else self._members[words]

    def __setitem__(self, index: Any, value: Any) -> None:
        if type(index) is slice:
            assign(self._words[index], value)
        else:
            self._words[index] = value

    def __repr__(self) -> str:
        return repr(list(self))


class Rows(tuple[Any, ...]):
    """An array of rows. Assigning to a row copies the items into it."""

    def __setitem__(self, index: Any, items: Iterable[int]) -> None:
        if type(index) is slice:
            raise TypeError("assign rows one at a time")
        assign(self[index], items)


def assign(array: Any, items: Iterable[int]) -> None:
    """Copy items into an array of the same length. They are all read first, as the two may overlap."""
    values = list(items)
    if len(values) != len(array):
        raise ValueError(OTHER_LENGTH)
    for index, value in enumerate(values):
        array[index] = value


def typed(kind: type, assigns_slices: bool) -> Callable[[memoryview], Any] | None:
    """Return a function that shows a position's words as values of this type, or None if they need no change."""
    members = members_by_value(kind)
    if kind is bool:  # a truth value is its word's lowest byte
        cast: Any = lambda words: words.cast("B").cast("?")[::8]  # noqa: E731
    else:
        cast = (lambda words: words.cast("B").cast("Q")) if kind is BitBoard else None
    if not (members or assigns_slices):
        return cast  # type: ignore[no-any-return]
    return lambda words: Items(cast(words) if cast else words, members)


def assign_slices(functions: Iterable[Callable[..., Any]]) -> bool:
    """Say whether some rules assign to a slice. Only those pay for `Items`, as a bare `memoryview` is much quicker."""
    own = [
        each for each in reach(functions) if each not in PORTABLE and not str(each.__module__).startswith("turnloom.")
    ]
    return any(
        store.opname == "STORE_SLICE"
        or (store.opname == "STORE_SUBSCR" and (index.opname == "BUILD_SLICE" or isinstance(index.argval, slice)))
        for function in own
        for code in codes_in(function.__code__)
        for index, store in pairwise(dis.get_instructions(code))
    )
