"""Where each field lies in a position's one flat buffer of 64-bit words.

The words are, in order: the public fields of fixed size, with a start and lengths for each sized field; the hidden
ones of fixed size; the constant ones; the sized public ones; a block of private ones for each seat; the sized hidden
ones; and the piles.
"""

from array import array
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from math import prod
from typing import Any

from turnloom.engine.arrays import Rows, typed
from turnloom.engine.cards.slots import EVERYONE, MOST_SEATS, bit_of, empty, size_of
from turnloom.engine.fields import ALL, NOBODY, OWNER, WORD_BYTES, Field, public
from turnloom.errors import UsageError


def size_field(name: str) -> str:
    """Return the name of the engine's field that keeps the value of an option, or of `players`."""
    return name if name == "players" else f"_size_of_{name}"


class Schema:
    """A class's fields with their offsets. `engine_fields` come first, and are no part of the game's own view.

    `kept_sizes` are the options whose values the engine keeps too, each in its `size_field`.
    """

    def __init__(
        self, engine_fields: Mapping[str, Field], own: Mapping[str, Field], kept_sizes: Iterable[str] = ()
    ) -> None:
        for name, field in own.items():
            if not all(type(length) is str or (type(length) is int and length >= 0) for length in field.shape):
                raise UsageError(f"{name}: give each length as a whole number or an option's name, as in public(7, 6)")
            if len(field.shape) + (field.visibility == "private") > 2:
                raise UsageError(f"{name}: an array has at most two lengths, and a private one has one")
        self.has_piles = any(field.seen_by for field in own.values())
        self.has_constants = any(field.is_constant for field in own.values())
        marks = [*map(size_field, kept_sizes), *["_piles_start"] * self.has_piles]
        marks += ["_constant_end"] * self.has_constants
        engine_fields = {**engine_fields, **dict.fromkeys(marks, public())}
        self.fields: dict[str, Field] = {}
        self.size = 0
        self._place({name: field for name, field in engine_fields.items() if field.visibility == "public"})
        self._place({name: field for name, field in own.items() if field.is_sized})
        self.own_start = self.size
        self._place({name: field for name, field in own.items() if field.visibility == "public"})
        self.public_end = self.size
        self._place({**engine_fields, **own})
        self.own = {name: self.fields[name] for name in own}
        self.reported = {name: field for name, field in self.own.items() if field.reported}
        named = {length for field in own.values() for length in field.shape if isinstance(length, str)}
        self.size_names = named.union(kept_sizes) - {"players"}

    def _place(self, fields: Mapping[str, Field]) -> None:
        for name, field in fields.items():
            if name not in self.fields:
                self.fields[name] = field._replace(offset=self.size)
                self.size += 1 + max(1, len(field.shape)) if field.is_sized else prod(map(int, field.shape))

    @lru_cache(maxsize=1024)  # noqa: B019
    def blank(self, players: int, sizes: tuple[tuple[str, int], ...]) -> bytes:
        """Return the words of a position whose fields are all 0, and whose piles are empty."""
        words, lengths = array("q", bytes(WORD_BYTES * self.size)), dict(sizes, players=players)
        marks = {size_field(name): length for name, length in lengths.items()}
        marks |= {"_own_start": self.own_start, "_public_end": self.public_end, "_public_start": self.size}

        def add(wanted: Callable[[Field], object]) -> int:
            for field in filter(wanted, self.own.values()):
                shape = [lengths[each] if isinstance(each, str) else each for each in field.shape] or [1]
                content = _empty_piles(field, shape, players) if field.seen_by else [0] * prod(shape)
                shape[-1] = size_of(shape[-1]) if field.seen_by else shape[-1]
                words[field.offset : field.offset + 1 + len(shape)] = array("q", [len(words), *shape[::-1]])
                words.extend(content)
            return len(words)

        marks["_constant_end"] = add(lambda field: field.is_constant)
        start = marks["_private_start"] = add(
            lambda field: field.is_sized and field.visibility == "public" and not field.is_constant
        )
        block = marks["_block"] = add(lambda field: field.visibility == "private") - start
        words.extend([0] * (players - 1) * block)
        marks["_piles_start"] = add(lambda field: field.is_sized and field.visibility == "hidden" and not field.seen_by)
        marks["_size"] = add(lambda field: field.seen_by)
        for name in marks.keys() & self.fields:
            words[self.fields[name].offset] = marks[name]
        return words.tobytes()

    def pile_at(self, words: memoryview, start: int) -> Field:
        """Return the field of the pile that begins at this place."""
        return [field for field in self.own.values() if field.seen_by and words[field.offset] <= start][-1]

    def getter(self, field: Field, assigns_slices: bool) -> Callable[[memoryview], Any]:
        """Return a function from a position's words to an array field: a view of its items, or of each row."""
        offset, block, players = field.offset, self.fields["_block"].offset, self.fields["players"].offset

        def rows(items: Any, start: int, length: int, stride: int, count: int) -> Rows:
            return Rows([items[start + row * stride : start + row * stride + length] for row in range(count)])

        def cut(words: memoryview, items: Any) -> Any:
            if not field.is_sized:
                count, length = map(int, (1, *field.shape)[-2:])
                return rows(items, offset, length, length, count)
            start, length = words[offset], words[offset + 1]
            if field.visibility != "private":
                return rows(items, start, length, length, words[offset + 2])
            if field.shape:
                return rows(items, start, length, words[block], words[players])
            return items[start :: words[block]][: words[players]]

        as_typed, is_flat = typed(field.kind, assigns_slices), field.visibility != "private" and len(field.shape) == 1
        if not is_flat:
            return lambda words: cut(words, as_typed(words) if as_typed else words)
        if field.is_sized:
            flat: Any = lambda words: words[(start := words[offset]) : start + words[offset + 1]]  # noqa: E731
        else:
            flat = lambda words, end=offset + int(field.shape[0]): words[offset:end]  # noqa: E731
        return (lambda words: as_typed(flat(words))) if as_typed else flat


def _empty_piles(field: Field, shape: list[int], players: int) -> list[int]:
    if players > MOST_SEATS:
        raise UsageError(f"a game with piles has at most {MOST_SEATS} players")
    words = []
    for seat in range(prod(shape[:-1])):
        if field.seen_by in (ALL, NOBODY):
            viewers = EVERYONE if field.seen_by is ALL else 0
        else:  # a spectator is none of the others, or else a player could watch their own hand
            others = sum(map(bit_of, range(players))) - bit_of(seat)
            viewers = bit_of(seat) if field.seen_by is OWNER else others
        words += empty(shape[-1], viewers, max(field.kind) + 1, field.seen_by is OWNER)
    return words
