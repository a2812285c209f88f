"""The geometric templates. Each makes a symmetric, layered shape from a width, a height and a layer count.

Coordinates here are tile centres in half tiles, about the middle of the board. Released levels are built
from these functions, so they are frozen.
"""

from collections.abc import Callable, Iterable
from itertools import cycle, islice

from eram_tiles.boards.shape import Place, tidy

Layer = set[tuple[int, int]]
Rise = Callable[[Layer], Layer]
Plan = tuple[Layer, list[Rise]]
"""The ground layer, and how each further layer rises from the one below, repeated as needed."""

Template = Callable[[int, int], Plan]

TEMPLATES: dict[str, Template] = {}
SMALLEST: dict[str, tuple[int, int]] = {}
"""The least width and height at which each template shows its figure."""


def build(template: str, width: int, height: int, layers: int) -> tuple[Place, ...]:
    """The template's places. Not every size gives a sound shape: `catalogue` picks those that do."""
    layer, rises = TEMPLATES[template](width, height)
    places = [(x, y, 0) for x, y in layer]
    for z, rise in enumerate(islice(cycle(rises), layers - 1), 1):
        layer = rise(layer)
        places += [(x, y, z) for x, y in layer]
    if len(places) % 2:
        # Only the axis holds tiles without a mirror image; the middle one on top is missed least.
        top = max(z for _, _, z in places)
        spare = min(((abs(y), y) for x, y, z in places if x == 0 and z == top), default=None)
        places = [place for place in places if not spare or place != (0, spare[1], top)]
    return tidy(places)


def _template(smallest: tuple[int, int]) -> Callable[[Template], Template]:
    def register(function: Template) -> Template:
        TEMPLATES[function.__name__], SMALLEST[function.__name__] = function, smallest
        return function

    return register


def _span(count: int) -> range:
    return range(1 - count, count, 2)


def _block(width: int, height: int, keep: Callable[[int, int], bool] = lambda x, y: True) -> Layer:
    """The tiles of a centred rectangle that `keep` accepts, given their distance from the axis and y."""
    return {(x, y) for x in _span(width) for y in _span(height) if keep(abs(x), y)}


def _rows(lengths: Iterable[int]) -> Layer:
    """Centred rows. Where lengths differ by one, they lie like bricks."""
    rows = list(lengths)
    return {(x, y) for y, length in zip(_span(len(rows)), rows, strict=True) for x in _span(length)}


def _turned(layer: Layer) -> Layer:
    return {(y, x) for x, y in layer}


def _at(layer: Layer, dx: int, dy: int) -> Layer:
    """Copies of a layer at the offset and at its mirror images."""
    return {(x + across, y + down) for x, y in layer for across in (dx, -dx) for down in (dy, -dy)}


def _heap(layer: Layer) -> Layer:
    """A tile wherever four meet."""
    return _along(_across(layer))


def _across(layer: Layer) -> Layer:
    """A tile on each seam between neighbours in a row."""
    return {(x + 1, y) for x, y in layer if (x + 2, y) in layer}


def _along(layer: Layer) -> Layer:
    """A tile on each seam between neighbours in a column."""
    return {(x, y + 1) for x, y in layer if (x, y + 2) in layer}


def _inner(layer: Layer) -> Layer:
    """A tile straight on each one that is surrounded."""
    return {(x, y) for x, y in layer if {(x - 2, y), (x + 2, y), (x, y - 2), (x, y + 2)} <= layer}


def _same(layer: Layer) -> Layer:
    return layer


def _only(keep: Callable[[int, int], bool], rise: Rise = _same) -> Rise:
    return lambda layer: {(x, y) for x, y in rise(layer) if keep(abs(x), y)}


@_template(smallest=(4, 3))
def gate(w: int, h: int) -> Plan:
    return _block(w, h), [_only(lambda x, y: x >= w // 2, _heap), _same, _along]


@_template(smallest=(3, 3))
def pyramid(w: int, h: int) -> Plan:
    return _block(w, h), [_heap]


@_template(smallest=(4, 3))
def ziggurat(w: int, h: int) -> Plan:
    return _block(w, h), [_inner, _same, _heap]


@_template(smallest=(6, 5))
def turtle(w: int, h: int) -> Plan:
    shell = _block(w - 2, h, lambda x, y: abs(y) != h - 3 or x < w - 3)
    return shell | _at(_block(1, 1), w - 1, 0), [_inner, _heap, _heap]


@_template(smallest=(4, 3))
def diamond(w: int, h: int) -> Plan:
    return _rows(w - abs(y) // 2 * (2 if w > h + 1 else 1) for y in _span(h)), [_across]


@_template(smallest=(5, 3))
def honeycomb(w: int, h: int) -> Plan:
    return _turned(_rows(h - abs(x) // 2 % 2 - 2 * (abs(x) == w - 1) for x in _span(w))), [_along]


@_template(smallest=(4, 3))
def hourglass(w: int, h: int) -> Plan:
    return _rows(w - (h - 1 - abs(y)) // 2 for y in _span(h)), [_across]


@_template(smallest=(6, 5))
def butterfly(w: int, h: int) -> Plan:
    wings = _block(w, h, lambda x, y: abs(y) <= x + 1 and not (abs(y) <= 1 and x == w - 1))
    return wings, [_heap, _same]


@_template(smallest=(6, 6))
def cross(w: int, h: int) -> Plan:
    return _block(w, h, lambda x, y: x <= 2 or abs(y) <= 2), [_heap, _same]


@_template(smallest=(7, 6))
def saltire(w: int, h: int) -> Plan:
    return _block(w, h, lambda x, y: abs(x * h - abs(y) * w) <= 3 * min(w, h)), [_across, _same, _along]


@_template(smallest=(5, 5))
def ring(w: int, h: int) -> Plan:
    thick = 5 if h > 7 else 3
    wall = _block(w, h, lambda x, y: (x >= w - thick or abs(y) >= h - thick) and x + abs(y) < w + h - 2)
    return wall, [_heap, _heap if h > 7 else _same]


@_template(smallest=(7, 6))
def fortress(w: int, h: int) -> Plan:
    towers = _at(_block(2, 2), w - 2, h - 2)
    keep = _block(w - 4, h - 4)
    walls = _at(_block(w - 4, 1), 0, h - 2) | _at(_block(1, h - 4), w - 2, 0)
    return towers | walls | keep, [_only(lambda x, y: (x, y) not in walls), _heap, _same]


@_template(smallest=(7, 3))
def twins(w: int, h: int) -> Plan:
    side = (w - 1) // 2
    return _at(_block(side, h), w - side, 0) | _block(w - 2 * side, 2 - h % 2), [
        _only(lambda x, y: x > w - 2 * side, _heap)
    ]


@_template(smallest=(7, 7))
def clover(w: int, h: int) -> Plan:
    leaves = _block(w, h, lambda x, y: (min(x, abs(y)) > 1 or max(x, abs(y)) <= 3) and x + abs(y) < w + h - 2)
    return leaves, [_heap, _same]


@_template(smallest=(6, 4))
def bridge(w: int, h: int) -> Plan:
    piers = _block(w, h, lambda x, y: x >= w - 3 or abs(y) <= 2)
    return piers, [_heap, _only(lambda x, y: abs(y) <= 1, _across), _across]


@_template(smallest=(6, 5))
def arena(w: int, h: int) -> Plan:
    stands = _only(lambda x, y: x >= w - 3 or abs(y) >= h - 1)
    return _block(w, h, lambda x, y: x + abs(y) > 2), [stands, _heap, _same]


@_template(smallest=(7, 5))
def window(w: int, h: int) -> Plan:
    frame = _block(w, h, lambda x, y: x <= 1 or abs(y) <= 1 or x == w - 1 or abs(y) == h - 1)
    return frame, [_across, _same, _across]


@_template(smallest=(5, 4))
def columns(w: int, h: int) -> Plan:
    hall = _block(w, h, lambda x, y: (w - 1 - x) % 4 == 0 or abs(y) == h - 1)
    return hall, [_along]


@_template(smallest=(5, 4))
def island(w: int, h: int) -> Plan:
    return _block(w, h, lambda x, y: (x * h) ** 2 + (y * w) ** 2 <= (w * h) ** 2 * 9 // 10), [_heap]


@_template(smallest=(5, 4))
def horseshoe(w: int, h: int) -> Plan:
    shoe = _block(w, h, lambda x, y: (x >= w - 5 + 2 * (w < 8) or y >= h - 5) and x + y < w + h - 4)
    return shoe, [_heap, _same]


@_template(smallest=(5, 5))
def heart(w: int, h: int) -> Plan:
    return _block(w, h, lambda x, y: x + y <= h and (y > 1 - h or 1 < x < w - 1)), [_heap]


@_template(smallest=(5, 4))
def crown(w: int, h: int) -> Plan:
    return _block(w, h, lambda x, y: y >= 5 - h or (w - 1 - x) % 4 == 0), [_along, _heap, _across]


@_template(smallest=(5, 5))
def fir(w: int, h: int) -> Plan:
    boughs = [w - (h - 2 - row) * 2 + (h - 2 - row) // 3 * 3 for row in range(h - 1)]
    return _rows([*(max(1, length) for length in boughs), 2]), [_across]


@_template(smallest=(5, 4))
def chevron(w: int, h: int) -> Plan:
    thick = h - (w - 1) // 4
    return {(x, y + abs(x) // 2) for x, y in _block(w, thick)}, [_along]


@_template(smallest=(8, 4))
def lanterns(w: int, h: int) -> Plan:
    lantern = _rows(3 - (abs(y) == h - 1) for y in _span(h))
    return _at(lantern, w - 3, 0) | _block(w - 7, h - 2), [_across, _same]


@_template(smallest=(4, 3))
def waves(w: int, h: int) -> Plan:
    crests = _only(lambda x, y: abs(y) // 2 % 2 == 0, _across)
    return _rows(w - abs(y) // 2 % 2 for y in _span(h)), [crests, _across]
