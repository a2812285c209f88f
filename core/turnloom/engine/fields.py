"""Declaring the fields of a position: what each holds, and who sees it."""

from enum import Enum
from typing import Any, Literal, NamedTuple

from turnloom.engine.arrays import BitBoard, is_enum
from turnloom.engine.grids import Grid
from turnloom.errors import UsageError, quote

WORD_BYTES = 8
_MOST_KINDS = 2**16 - 1
Visibility = Literal["public", "private", "hidden"]
Length = int | str | type


class SeenBy(Enum):
    """Who sees the cards of a pile."""

    ALL = "all"
    OWNER = "its owner"
    OTHERS = "all but its owner"
    NOBODY = "nobody"


ALL, OWNER, OTHERS, NOBODY = SeenBy


class Field(NamedTuple):
    visibility: Visibility
    shape: tuple[int | str, ...]
    reported: bool = False
    kind: Any = int
    """The type of each value; or for a pile, its cards: an enum or a range."""
    seen_by: SeenBy | None = None
    """Only a pile has this. The last length of a pile's shape is its capacity."""
    is_constant: bool = False
    grid: type[Grid] | None = None
    """The cells that index the field, if it is a board."""
    offset: int = 0
    """The place of the field's first word. A sized field has its start there, and then its lengths from the last."""

    @property
    def is_sized(self) -> bool:
        """Whether the field's place depends on the game's options or its deal."""
        is_apart = self.visibility == "private" or bool(self.seen_by) or self.is_constant
        return is_apart or any(isinstance(length, str) for length in self.shape)

    @property
    def is_open(self) -> bool:
        """Whether all seats see all of the field."""
        return self.visibility == "public" or self.seen_by is ALL


def public(*shape: Length, reported: bool = False) -> Any:
    """Declare a field that all may see: one value, or an array of this shape. All begin as 0.

    A first argument that is a type gives the values' type: `int`, `bool`, `BitBoard` or an `IntEnum`. A length may be
    `"players"`, an option's name, or an enum whose members index the array. A `reported` field goes into each move's
    result.
    """
    return _field("public", shape)._replace(reported=reported)


def private(*shape: Length) -> Any:
    """Declare a field that each seat has one of, and sees only its own. The rules index it by seat first."""
    return _field("private", shape)


def hidden(*shape: Length) -> Any:
    """Declare a field that nobody sees."""
    return _field("hidden", shape)


def constant(*shape: Length) -> Any:
    """Declare a public array that only the deal sets, such as a level's map. Searches and playouts never copy it."""
    field = _field("public", shape)
    if not field.shape:
        raise UsageError("a constant field is an array: give its length, as in constant(64) or constant(int, Cell)")
    return field._replace(is_constant=True)


def pile(cards: Any, capacity: int | str | None = None, *, seen_by: SeenBy = ALL, per: Length | None = None) -> Any:
    """Declare a pile of up to `capacity` cards, which are an `IntEnum` or a `range`. It begins empty.

    The capacity is one of each card by default. With `per`, there are so many piles. `OWNER` and `OTHERS` imply
    `per="players"`.
    """
    if (
        not (is_enum(cards) or type(cards) is range)
        or not len(cards)
        or not 0 <= min(cards) <= max(cards) < _MOST_KINDS
    ):
        raise UsageError(f"a pile's cards are an IntEnum or a range, from 0 to {_MOST_KINDS - 1:,}, not {quote(cards)}")
    if not isinstance(seen_by, SeenBy):
        raise UsageError(f"seen_by must be engine.ALL, OWNER, OTHERS or NOBODY, not {quote(seen_by)}")
    if seen_by in (OWNER, OTHERS):
        if per not in (None, "players"):
            raise UsageError(f'a pile that is seen by {seen_by.value} needs per="players"')
        per = "players"
    shape = [each for each in (per, len(cards) if capacity is None else capacity) if each is not None]
    return Field("hidden", tuple(map(_length, shape)), kind=cards, seen_by=seen_by)


def _field(visibility: Visibility, shape: tuple[Length, ...]) -> Field:
    kind, lengths = (shape[0], shape[1:]) if shape and isinstance(shape[0], type) else (int, shape)
    if kind not in (int, bool, BitBoard) and not is_enum(kind):
        raise UsageError(f"a field holds int, bool, engine.BitBoard or an IntEnum, not {kind.__name__}")
    grid: Any = len(lengths) == 1 and isinstance(lengths[0], type) and issubclass(lengths[0], Grid) and lengths[0]
    return Field(visibility, tuple(map(_length, lengths)), kind=kind, grid=grid or None)


def _length(length: Any) -> Any:
    """Return a length as a number or a name. An enum has room for each of its values."""
    return int(max(length)) + 1 if is_enum(length) else length
