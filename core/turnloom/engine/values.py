"""A field's value outside the rules: as tuples for an observation, as JSON, and from a setup."""

from collections.abc import Container, Iterable
from enum import IntEnum
from typing import Any

from turnloom.engine.arrays import BitBoard, Rows, is_enum, members_by_value
from turnloom.engine.cards.piles import UNSEEN, Pile
from turnloom.engine.fields import Field
from turnloom.errors import SetupError, quote, unknown


def none_of(enum: Any) -> int:
    """Return the number that stands for "none" in a field of this enum."""
    return -1 if 0 in enum else 0


def frozen(value: Any, field: Field) -> Any:
    """Return what the rules read of a field as a value or as tuples. None is an unknown card, or an enum's "none"."""
    if isinstance(value, int):
        is_none = (field.seen_by and value == UNSEEN) or (is_enum(field.kind) and value == none_of(field.kind))
        return None if is_none and not isinstance(value, IntEnum) else value
    if field.kind is int:
        return tuple(map(tuple, value) if isinstance(value, Rows) else value)
    return tuple([frozen(item, field) for item in value])


def as_data(value: Any) -> Any:
    """Return a value as JSON has it: an enum's member by its name, and any sequence as a list."""
    if isinstance(value, IntEnum):
        return value.name
    return list(map(as_data, value)) if isinstance(value, Iterable) and not isinstance(value, str) else value


def from_setup(name: str, value: Any, like: Any, field: Field) -> Any:
    """Return the numbers for a field from a setup's JSON. `like` is what the rules read of it. Raises SetupError."""
    if isinstance(like, int):
        return _number(name, value, field)
    if isinstance(like, Pile) and isinstance(value, list):
        if len(value) > like.capacity:
            raise SetupError(f"impossible setup: {name} holds at most {like.capacity} cards, not {len(value)}")
        return [_number(name, card, field) for card in value]
    if isinstance(value, dict) and field.grid and isinstance(like[0], int):
        cells = {_number(name, cell, field._replace(kind=field.grid)): item for cell, item in value.items()}
        return [_number(name, cells[cell], field) if cell in cells else 0 for cell in field.grid]
    if not isinstance(value, list) or (not isinstance(like, Pile) and len(value) != len(like)):
        wanted = "cards" if isinstance(like, Pile) else f"{len(like)}, like {quote(as_data(frozen(like, field)))}"
        raise SetupError(f"impossible setup: {name} must be a list of {wanted}, not {quote(value)}")
    return [from_setup(name, item, each, field) for item, each in zip(value, like, strict=True)]


def _number(name: str, value: Any, field: Field) -> int:
    kind = field.kind
    if is_enum(kind) and isinstance(value, str):
        members = {each.lower(): member for each, member in kind.__members__.items()} | dict(kind.__members__)
        if (member := members.get(value.strip(), members.get(value.strip().lower()))) is None:
            raise SetupError(f"impossible setup: {name}: {unknown(kind.__name__.lower(), value, kind.__members__)}")
        return int(member)
    if is_enum(kind) and value is None and not field.seen_by:
        return none_of(kind)
    allowed: Container[int] = (
        range(2**64) if kind is BitBoard else range(2) if kind is bool else range(1 - 2**63, 2**63)
    )
    if field.seen_by or is_enum(kind):
        allowed = {*(members_by_value(kind) or kind), *[-1, 0] * (not field.seen_by)}
    if type(value) not in (int, bool if kind is bool else int) or value not in allowed:
        raise SetupError(f"impossible setup: {name} cannot hold {quote(value)}")
    return int(value)
