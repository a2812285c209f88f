"""Where the tiles lie, and which block which."""

from array import array
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from eram_tiles import rules
from turnloom import SetupError

MAX_COORDINATE = 10_000

Place = tuple[int, int, int]
"""x and y in half tiles, and the layer z."""


class Wiring(NamedTuple):
    """A shape under one blocking rule, as the portable functions take it. Never changed."""

    links: "array[int]"
    """`links[tile]` to `links[tile + 1]` index that tile's links, each `weight << 10 | other tile`."""
    start: "array[int]"
    """The table before any move, with every tile face up."""


class Shape:
    """An even number of places, no two of which overlap. Make one with `shape_of`."""

    def __init__(self, places: tuple[Place, ...]) -> None:
        _check_size(places)
        self.places = places
        self._quarters: dict[Place, int] = {}
        for tile, (x, y, z) in enumerate(places):
            for quarter in ((x, y, z), (x + 1, y, z), (x, y + 1, z), (x + 1, y + 1, z)):
                other = self._quarters.setdefault(quarter, tile)
                if other != tile:
                    raise SetupError(
                        f"tiles {other} and {tile} overlap, at {list(places[other])} and {[x, y, z]}"
                    )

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
        return self._wire(vertical=True)

    @cached_property
    def classic(self) -> Wiring:
        return self._wire(vertical=False)

    @cached_property
    def beneath(self) -> list[list[int]]:
        """Per tile, from the lowest layer up: the next tile down under each quarter that has one.

        Tiles further down need no link: whatever covers them cannot leave before this tile does.
        """
        tops: dict[tuple[int, int], int] = {}
        beneath: list[list[int]] = [[] for _ in self.places]
        for (x, y, _), tile in sorted(self._quarters.items(), key=lambda item: item[0][2]):
            if (x, y) in tops:
                beneath[tile].append(tops[x, y])
            tops[x, y] = tile
        return beneath

    @cached_property
    def heights(self) -> "array[int]":
        """Per tile, the longest pile under it."""
        heights = array("q", [0] * len(self))
        for tile in sorted(range(len(self)), key=lambda tile: self.places[tile][2]):
            heights[tile] = max([heights[below] + 1 for below in self.beneath[tile]], default=0)
        return heights

    @cached_property
    def burdens(self) -> "array[int]":
        """Per tile, how many tiles lie under it, at any remove."""
        under = [0] * len(self)
        for tile in sorted(range(len(self)), key=self.heights.__getitem__):
            for below in self.beneath[tile]:
                under[tile] |= under[below] | 1 << below
        return array("q", [tiles.bit_count() for tiles in under])

    def _wire(self, vertical: bool) -> Wiring:
        count, at = len(self), self._quarters.get
        offsets, links, marks = [count + 1], list[int](), [0] * count
        for tile, (x, y, z) in enumerate(self.places):
            # This tile is the western neighbour of those east of it, and so on.
            weights = {at((x + 2, y, z)): rules.WEST, at((x + 2, y + 1, z)): rules.WEST}
            weights[at((x - 1, y, z))] = weights[at((x - 1, y + 1, z))] = rules.EAST
            if vertical:
                weights[at((x, y + 2, z))] = weights[at((x + 1, y + 2, z))] = rules.NORTH
                weights[at((x, y - 1, z))] = weights[at((x + 1, y - 1, z))] = rules.SOUTH
            for below in self.beneath[tile]:
                weights[below] = weights.get(below, 0) + rules.COVER
            for other, weight in weights.items():
                if other is not None:
                    links.append(weight << 10 | other)
                    marks[other] += weight
            offsets.append(count + 1 + len(links))
        free = [tile for tile in range(count) if rules.is_free(marks[tile])]
        table = [*marks, *[0] * (count - len(free)), *reversed(free), len(free), count, 0]
        return Wiring(array("q", offsets + links), array("q", table))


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
    for tile, place in enumerate(places):
        if max(place) > MAX_COORDINATE or min(place) < -MAX_COORDINATE:
            raise SetupError(f"tile {tile} has a coordinate beyond ±{MAX_COORDINATE:,}")
    if len(places) % 2:
        raise SetupError(f"there are {len(places)} tiles, an odd number, so they cannot all pair up")
