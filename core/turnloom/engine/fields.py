"""The fields of a position, and where each lies in its one flat buffer of 64-bit words.

The words are, in order: the public fields of fixed size, with a start and a length for each sized field; the hidden
ones of fixed size; the sized public ones; a block of private ones for each seat; and the sized hidden ones.
"""

from array import array
from collections.abc import Mapping
from functools import lru_cache
from math import prod
from typing import Any, Literal, NamedTuple

from turnloom.errors import UsageError
from turnloom.portable.advice import WHOLE_ROW

WORD_BYTES = 8
Visibility = Literal["public", "private", "hidden"]


class Field(NamedTuple):
    visibility: Visibility
    shape: tuple[int | str, ...]
    reported: bool = False
    offset: int = 0
    """Of its first word; or for a sized field, of the two words that hold its start and its length."""

    @property
    def is_sized(self) -> bool:
        """Whether its place depends on the game's options or its deal."""
        return self.visibility == "private" or any(isinstance(length, str) for length in self.shape)


def public(*shape: int | str, reported: bool = False) -> Any:
    """A field that all may see: a whole number, or an array of this shape. All begin as 0.

    A length may be `players`, or the name of an option. A `reported` number goes into each move's result.
    """
    return Field("public", shape, reported)


def private(*shape: int | str) -> Any:
    """A field that each seat has one of, and sees only its own. The rules index it by seat first."""
    return Field("private", shape)


def hidden(*shape: int | str) -> Any:
    """A field that nobody sees."""
    return Field("hidden", shape)


class Rows(tuple[memoryview, ...]):
    def __setitem__(self, *_: object) -> None:
        raise TypeError(WHOLE_ROW)


class Schema:
    """A class's fields with their offsets. `engine_fields` come first, and are no part of the game's own view."""

    def __init__(self, engine_fields: Mapping[str, Field], own: Mapping[str, Field]) -> None:
        for name, field in own.items():
            if not all(type(length) is str or (type(length) is int and length >= 0) for length in field.shape):
                raise UsageError(f"{name}: give each length as a whole number or an option's name, as in public(7, 6)")
            if len(field.shape) > (1 if field.is_sized else 2) or (field.reported and field.shape):
                raise UsageError(f"{name}: only a fixed public or hidden array has rows, and no array is `reported`")
        self.fields: dict[str, Field] = {}
        self.size = 0
        self._place({name: field for name, field in engine_fields.items() if field.visibility == "public"})
        self._place({name: field for name, field in own.items() if field.is_sized})
        self.own_start = self.size
        self._place({name: field for name, field in own.items() if field.visibility == "public"})
        self.public_end = self.size
        self._place({**engine_fields, **own})
        self.own = {name: self.fields[name] for name in own}
        self.reported = {name: field.offset for name, field in self.own.items() if field.reported}
        self.size_names = {length for field in own.values() for length in field.shape if isinstance(length, str)} - {
            "players"
        }

    def _place(self, fields: Mapping[str, Field]) -> None:
        for name, field in fields.items():
            if name not in self.fields:
                self.fields[name] = field._replace(offset=self.size)
                self.size += 2 if field.is_sized else prod(map(int, field.shape))

    @lru_cache(maxsize=1024)  # noqa: B019
    def blank(self, players: int, sizes: tuple[tuple[str, int], ...]) -> bytes:
        """The words of a position whose fields are all 0."""
        words, lengths = array("q", bytes(WORD_BYTES * self.size)), dict(sizes, players=players)
        marks, end = {"players": players, "_own_start": self.own_start, "_public_end": self.public_end}, self.size
        for visibility in ("public", "private", "hidden"):
            marks[f"_{visibility}_start"] = start = end
            for field in self.own.values():
                if field.is_sized and field.visibility == visibility:
                    length = prod(lengths[each] if isinstance(each, str) else each for each in field.shape)
                    words[field.offset], words[field.offset + 1], end = end, length, end + length
            if visibility == "private":
                marks["_block"], end = end - start, start + players * (end - start)
        marks["_size"] = end
        for name in marks.keys() & self.fields:
            words[self.fields[name].offset] = marks[name]
        return words.tobytes().ljust(WORD_BYTES * end, b"\0")

    def getter(self, field: Field) -> Any:
        """A function from a position's words to the field: a number, or a view of an array or of each row."""
        offset, block, players = field.offset, self.fields["_block"].offset, self.fields["players"].offset

        def rows(words: memoryview, start: int, length: int, stride: int, count: int) -> Rows:
            return Rows([words[start + row * stride : start + row * stride + length] for row in range(count)])

        if field.visibility == "private" and field.shape:
            return lambda words: rows(words, words[offset], words[offset + 1], words[block], words[players])
        if field.visibility == "private":
            return lambda words: words[words[offset] :: words[block]][: words[players]]
        if field.is_sized:
            return lambda words: words[(start := words[offset]) : start + words[offset + 1]]
        match field.shape:
            case (int(count), int(length)):
                return lambda words: rows(words, offset, length, length, count)
            case (int(length),):
                return lambda words: words[offset : offset + length]
        return lambda words: words[offset]
