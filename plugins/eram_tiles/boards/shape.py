"""Where the tiles lie, and which block which."""

from array import array
from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import chain
from typing import Any, NamedTuple

from eram_tiles import rules
from turnloom import SetupError

MAX_COORDINATE = 10_000

# A half-tile cell is one integer: x counts by 1, y by `_SPAN`, and z by its square.
_SPAN = 2**15
_QUARTERS = (0, 1, _SPAN, _SPAN + 1)
# The two cells along each edge. This tile is the western neighbour of those east of it, and so on.
_ACROSS = ((2, rules.WEST), (_SPAN + 2, rules.WEST), (-1, rules.EAST), (_SPAN - 1, rules.EAST))
_ALONG = (
    (2 * _SPAN, rules.NORTH),
    (2 * _SPAN + 1, rules.NORTH),
    (-_SPAN, rules.SOUTH),
    (1 - _SPAN, rules.SOUTH),
)

Place = tuple[int, int, int]
"""x and y in half tiles, and the layer z."""


class Wiring(NamedTuple):
    """A shape under one blocking rule, as the portable functions take it. Never changed."""

    links: array[int]
    """`links[tile]` to `links[tile + 1]` index that tile's links, each `weight << TILE_BITS | other tile`."""
    start: array[int]
    """The tableau before any move, with every tile face up."""


class Shape:
    """An even number of places, no two of which overlap. Make one with `shape_of`."""

    def __init__(self, places: tuple[Place, ...]) -> None:
        _check_size(places)
        self.places = places
        self._cells = [(z * _SPAN + y) * _SPAN + x for x, y, z in places]
        if len(self._tile_at()) < 4 * len(places):
            self._name_overlap()

    def __len__(self) -> int:
        return len(self.places)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Shape) and self.places == other.places

    def __hash__(self) -> int:
        return hash(self.text)

    def __repr__(self) -> str:
        return f"<Shape of {len(self)} tiles>"

    def __reduce__(self) -> tuple[Any, ...]:
        return shape_of, (self.places,)

    @cached_property
    def text(self) -> bytes:
        """The places as they enter a board's digest."""
        return "".join([f"{x},{y},{z};" for x, y, z in self.places]).encode()

    def wiring(self, blocking: str) -> Wiring:
        return self.strict if blocking == "strict" else self.classic

    @cached_property
    def strict(self) -> Wiring:
        return self._wire(_ACROSS + _ALONG)

    @cached_property
    def classic(self) -> Wiring:
        return self._wire(_ACROSS)

    @cached_property
    def beneath(self) -> dict[int, tuple[int, ...]]:
        """Per tile, from the lowest layer up: the next tile down under each quarter that has one.

        Tiles further down need no link: whatever covers them cannot leave before this tile does.
        """
        tops: dict[int, int] = {}
        beneath = {}
        for tile in sorted(range(len(self)), key=self._cells.__getitem__):
            x, y, _ = self.places[tile]
            ground, below = y * _SPAN + x, []
            for quarter in _QUARTERS:
                if (cell := ground + quarter) in tops:
                    below.append(tops[cell])
                tops[cell] = tile
            beneath[tile] = tuple(below)
        return beneath

    @cached_property
    def heights(self) -> array[int]:
        """Per tile, the longest pile under it."""
        heights = [0] * len(self)
        for tile, below in self.beneath.items():
            if below:
                heights[tile] = max(map(heights.__getitem__, below)) + 1
        return array("q", heights)

    @cached_property
    def tiles_under(self) -> array[int]:
        """Per tile, how many tiles lie under it, at any remove."""
        under = [0] * len(self)
        for tile, tiles in self.beneath.items():
            for below in tiles:
                under[tile] |= under[below] | 1 << below
        return array("q", [tiles.bit_count() for tiles in under])

    @cached_property
    def spots(self) -> array[int]:
        """Per tile, a byte each: how far across the board and how far down, from 0 to 255; then its height."""
        xs, ys, _ = zip(*self.places, strict=True)
        left, top = min(xs), min(ys)
        width, depth = max(xs) - left + 1, max(ys) - top + 1
        placed = zip(xs, ys, self.heights, strict=True)
        return array(
            "q", [256 * (x - left) // width | 256 * (y - top) // depth << 8 | height << 16 for x, y, height in placed]
        )

    def _tile_at(self) -> dict[int, int]:
        return {cell + quarter: tile for tile, cell in enumerate(self._cells) for quarter in _QUARTERS}

    def _name_overlap(self) -> None:
        owners = self._tile_at()
        for tile, cell in enumerate(self._cells):
            if (other := max(owners[cell + quarter] for quarter in _QUARTERS)) != tile:
                places = f"{list(self.places[tile])} and {list(self.places[other])}"
                raise SetupError(f"tiles {tile} and {other} overlap, at {places}")

    def _wire(self, edges: tuple[tuple[int, int], ...]) -> Wiring:
        count, at, beneath = len(self), self._tile_at(), self.beneath
        offsets, links, marks = [count + 1], list[int](), [0] * count
        for tile, cell in enumerate(self._cells):
            weights = {at[cell + step]: weight for step, weight in edges if cell + step in at}
            for below in beneath[tile]:
                weights[below] = weights.get(below, 0) + rules.COVER
            for other, weight in weights.items():
                links.append(weight << rules.TILE_BITS | other)
                marks[other] += weight
            offsets.append(count + 1 + len(links))
        free = [tile for tile in range(count) if rules.is_free(marks[tile])]
        tableau = [*marks, *[0] * (count - len(free)), *reversed(free), len(free), count, 0]
        return Wiring(array("q", offsets + links), array("q", tableau))


@lru_cache(maxsize=64)
def shape_of(places: tuple[Place, ...]) -> Shape:
    return Shape(places)


def tidy(places: Iterable[Place]) -> tuple[Place, ...]:
    """The places moved to the origin and numbered by (z, y, x), so that a number betrays nothing."""
    ordered = sorted([(z, y, x) for x, y, z in places])
    low_z, low_y, low_x = map(min, zip(*ordered, strict=True)) if ordered else (0, 0, 0)
    return tuple([(x - low_x, y - low_y, z - low_z) for z, y, x in ordered])


def _check_size(places: tuple[Place, ...]) -> None:
    if not 0 < len(places) <= rules.MAX_TILES:
        raise SetupError(f"a board has 2 to {rules.MAX_TILES:,} tiles, not {len(places):,}")
    if max(map(abs, chain.from_iterable(places))) > MAX_COORDINATE:
        tile = next(tile for tile, place in enumerate(places) if max(map(abs, place)) > MAX_COORDINATE)
        raise SetupError(f"tile {tile} has a coordinate beyond ±{MAX_COORDINATE:,}")
    if len(places) % 2:
        raise SetupError(f"there are {len(places)} tiles, an odd number, so they cannot all pair up")
