"""Which sizes of each template look right, and which shape each level gets."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import count, product
from typing import NamedTuple

from eram_tiles.boards.dealing import HARDEST, deal
from eram_tiles.boards.shape import Place, Shape
from eram_tiles.levels import curve
from eram_tiles.levels.templates import SMALLEST, TEMPLATES, build
from turnloom import SetupError
from turnloom.rng import below, stream

_MOST_TILES = 152


class Variant(NamedTuple):
    template: str
    width: int
    height: int
    layers: int


FIRST = Variant("gate", 4, 3, 2)


@cache
def catalogue(*templates: str) -> dict[Variant, int]:
    """Every sound and distinct variant of these templates, or of all, with its number of tiles."""
    variants: dict[tuple[Place, ...], Variant] = {}
    for template in templates or TEMPLATES:
        least_width, least_height = SMALLEST[template]
        for width, height, layers in product(range(least_width, 14), range(least_height, 10), range(2, 7)):
            if height - 1 <= width <= 2 * height:
                places = build(template, width, height, layers)
                if places not in variants and _is_sound(places):
                    variants[places] = Variant(template, width, height, layers)
    return {variant: len(places) for places, variant in variants.items()}


def _is_sound(places: tuple[Place, ...]) -> bool:
    """Of a playable size, mirrored, well stacked, with half-tile offsets, and clearable."""
    if not 16 <= len(places) <= _MOST_TILES:
        return False
    right = max(x for x, _, _ in places)
    ground = sum(z == 0 for _, _, z in places)
    if {(right - x, y, z) for x, y, z in places} != set(places) or len({(x % 2, y % 2) for x, y, _ in places}) < 2:
        return False
    if ground * 100 > len(places) * (60 if len(places) > 60 else 75):
        return False
    try:
        deal(Shape(places), 0, HARDEST, stream("eram", "catalogue"), compiled=True)
    except SetupError:
        return False
    return True


def variants_by_level() -> Iterator[Variant]:
    """Each level takes, of the templates that come in its size, one of the two that have waited longest."""
    rng, sizes = stream("eram", "order"), catalogue()
    last_seen, uses = Counter({FIRST.template: 1}), Counter([FIRST])
    yield FIRST
    for level in count(2):
        wanted = curve.size(level)
        fitting = [variant for variant, size in sizes.items() if abs(size - wanted) <= 2 + wanted // 24]
        waiting = sorted({variant.template for variant in fitting}, key=lambda name: (last_seen[name], name))
        template = waiting[below(rng, 2) if len(waiting) > 3 else 0]
        variant = min((each for each in fitting if each.template == template), key=uses.__getitem__)
        last_seen[template] = level
        uses[variant] += 1
        yield variant
