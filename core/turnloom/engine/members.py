"""The methods, properties and constants of a class of rules, which are what gets checked and compiled."""

from inspect import getattr_static
from types import FunctionType
from typing import Any

from turnloom.portable.slices import check_slices

_PLAIN_ONLY = frozenset([
    "schema", "words", "blank", "changed", "copy_from", "set", "place_of", "get", "_numbers", "_plain_numbers",
    "_whole_numbers", "_move_kinds", "_events", "_is_narrated",
])  # fmt: skip


def members_of(cls: Any) -> dict[str, Any]:
    """Return a class's methods, properties and constants by name, but for those that only plain Python may use."""
    skipped = _PLAIN_ONLY.union(cls.schema.fields) if hasattr(cls, "schema") else ()
    members = {name: getattr_static(cls, name) for name in dir(cls) if name[:2] != "__" and name not in skipped}
    return {name: member for name, member in members.items() if getattr(member, "__qualname__", "") != "Position.copy"}


def function_of(member: Any) -> Any:
    """Return the function behind a method or a property, or None for a constant."""
    return member.fget if isinstance(member, property) else member if isinstance(member, FunctionType) else None


def check_rules(rules: Any) -> None:
    """Raise NotPortable if the rules keep a slice of a field where it would matter that the slice is no copy."""
    if rules in _sound_rules:
        return
    members, fields = members_of(rules), rules.schema.own.items()
    dimensions = {
        name: len(field.shape) + (field.visibility == "private") for name, field in fields if not field.seen_by
    }
    check_slices(filter(None, map(function_of, members.values())), dimensions, members)
    _sound_rules.add(rules)


_sound_rules = set[type]()
