"""Moves, and how they are written."""

import re
from collections.abc import Iterable
from functools import lru_cache
from operator import index

from attrs import field, frozen

from eram_tiles import rules
from turnloom import NotationError
from turnloom.errors import quote

_VERBS = ("flip", "take", "match", "undo", "hint", "shuffle")  # in the order of their numbers in `rules`
_TILES_NAMED = {"flip": 1, "take": 1, "match": 2, "undo": 0, "hint": 0, "shuffle": 0}
_NOTATION = re.compile(r"\s*([a-z]+)(?:\s+([0-9]{1,18})(?:[\s,]+([0-9]{1,18}))?)?\s*")
_FORMS = "flip N, take N, match N M, undo, hint or shuffle"


def _rising(tiles: Iterable[int]) -> tuple[int, ...]:
    return tuple(sorted(map(index, tiles)))  # `index` admits NumPy's integers


@frozen(repr=False)
class Move:
    """A verb and the tiles that it names, such as `Move("match", (3, 7))` or `Move("undo")`."""

    verb: str
    tiles: tuple[int, ...] = field(default=(), converter=_rising)
    _text: str = field(init=False, eq=False)
    code: tuple[int, int, int] | None = field(init=False, eq=False)
    """A board move's verb and two tiles, as `rules` takes them. None for a tool."""
    number: int | None = field(init=False, eq=False)
    """Those three packed, if they fit."""

    def __attrs_post_init__(self) -> None:
        text = " ".join(map(str, (self.verb, *self.tiles)))
        if _TILES_NAMED.get(self.verb) != len(self.tiles):
            raise NotationError(f"{quote(text)} is not a move: write {_FORMS}")
        code = (_VERBS.index(self.verb), self.tiles[0], self.tiles[-1]) if self.tiles else None
        object.__setattr__(self, "_text", text)
        object.__setattr__(self, "code", code)
        fits = code and min(code) >= 0 and max(code) <= rules.TILE_MASK
        object.__setattr__(self, "number", rules.pack(*code) if code and fits else None)

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"<Move {self}>"


UNDO, HINT, SHUFFLE = Move("undo"), Move("hint"), Move("shuffle")


@lru_cache(maxsize=2**15)
def parse(text: str) -> Move:
    found = _NOTATION.fullmatch(text.lower())
    if not found:
        raise NotationError(f"{quote(text)} is not a move: write {_FORMS}")
    verb, *tiles = found.groups()
    return Move(verb, tuple(int(tile) for tile in tiles if tile))


@lru_cache(maxsize=2**15)
def unpacked(packed: int) -> Move:
    verb, first, second = rules.unpack(packed)
    return Move(_VERBS[verb], (first, second)[: _TILES_NAMED[_VERBS[verb]]])


def notations(packed: Iterable[int]) -> list[str]:
    return list(map(_notation, packed))


@lru_cache(maxsize=2**15)
def _notation(packed: int) -> str:
    return str(unpacked(packed))
