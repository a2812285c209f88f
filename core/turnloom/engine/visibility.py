"""Hides from a seat all that it may not see of a position."""

from array import array
from functools import lru_cache
from itertools import pairwise
from typing import Any

from turnloom.engine.cards.views import piles_seen_by
from turnloom.engine.fields import WORD_BYTES
from turnloom.engine.positions import Position

_LAYOUT = slice(Position._numbers["_public_end"], Position._numbers["_size"] + 1)


def as_seen_by(position: Position, seat: int | None) -> bytes:
    """Return a position's words, with 0 for all that this seat cannot see. None is a spectator."""
    words = position.words
    seen = b"".join([words[part] if type(part) is slice else part for part in _parts(words[_LAYOUT].tobytes(), seat)])
    if not position.schema.has_piles:
        return seen
    piles = piles_seen_by(position, -1 if seat is None else seat)
    return seen[: -len(piles)] + piles


def dropped_out(position: Position) -> tuple[int, ...]:
    """Return the seats that the rules' optional `has_dropped_out(seat)` names. It reads only what a spectator sees."""
    has_dropped_out = getattr(type(position)(as_seen_by(position, None)), "has_dropped_out", None)
    return tuple(filter(has_dropped_out, range(position.players))) if callable(has_dropped_out) else ()


@lru_cache(maxsize=1024)
def _parts(layout: bytes, seat: int | None) -> list[Any]:
    """Return slices of the words that are seen, and blanks for those between."""
    public_end, public_start, private_start, block, size = array("q", layout)
    own = size if seat is None else private_start + seat * block
    edges = pairwise((0, public_end, public_start, private_start, own, min(size, own + block), size))
    return [
        bytes(WORD_BYTES * (end - start)) if place % 2 else slice(start, end)
        for place, (start, end) in enumerate(edges)
        if start < end
    ]
