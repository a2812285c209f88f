"""The attributes of an enum's members, such as a card's suit. Compiled code reads them from tables."""

from enum import Enum, IntEnum
from functools import cache, cached_property
from inspect import getattr_static
from typing import Any


@cache
def attributes_of(enum: type[IntEnum]) -> dict[str, dict[int, Any]]:
    """Return each public attribute or property that all members have, with its value for each member."""
    own = [name for each in enum.__mro__ if each not in IntEnum.__mro__ for name in vars(each)]
    properties = [name for name in own if isinstance(getattr_static(enum, name), property | cached_property)]
    found = {}
    for name in sorted({*properties, *[name for member in enum for name in vars(member)]}):
        try:
            if name[0] != "_":
                found[name] = {member.value: getattr(member, name) for member in enum}
        except Exception:  # some member has no such value, so compiled code that reads the attribute is refused
            continue
    return found


def enums_within(value: Any) -> set[type[Enum]]:
    """Return the classes of the members that a value is, or holds in tuples and lists."""
    if type(value) in (tuple, list):
        return set[type[Enum]]().union(*map(enums_within, value))
    return {type(value)} if isinstance(value, Enum) else set()
