"""Reading a designer's shape: JSON, KMahjongg's `.layout`, or GNOME Mahjongg's `.map`."""

import re
from collections.abc import Iterator
from itertools import islice, product
from pathlib import Path
from typing import NamedTuple
from xml.parsers import expat

from eram_tiles.boards.dealing import Peeling
from eram_tiles.boards.shape import MAX_COORDINATE, Place, Shape
from eram_tiles.design.files import naming, read_json, read_text
from eram_tiles.design.peeling import peeling_for
from eram_tiles.options import Options
from eram_tiles.rules import MAX_TILES
from turnloom import UsageError
from turnloom.errors import printable, quote, unknown

Element = tuple[int, str, dict[str, str]]
"""A line number, a tag and its attributes."""


class Layout(NamedTuple):
    name: str
    shape: Shape
    path: Path

    def peeling(self, options: Options) -> Peeling:
        with naming(self.path):
            return peeling_for(self.shape, options)


def read_layout(source: str, folder: Path = Path()) -> Layout:
    """From `FILE` or `FILE.map:NAME`. Raises UsageError."""
    named = re.fullmatch(r"(.*\.map):(.*)", source, re.IGNORECASE)
    path = folder / (named[1] if named else source)
    name, suffix = path.stem, path.suffix.lower()
    with naming(path):
        if suffix == ".json":
            places = _json_places(read_json(path))
        elif suffix == ".layout":
            places = _kmahjongg_places(read_text(path))
        elif suffix == ".map":
            name, elements = _choose_map(_gnome_maps(read_text(path)), named[2] if named else "")
            places = _gnome_places(elements)
        else:
            raise UsageError("a layout's name must end in .json, .layout or .map")
        listed = tuple(islice(places, MAX_TILES + 1))
        if len(listed) > MAX_TILES:
            raise UsageError(f"a board has at most {MAX_TILES:,} tiles, and this has more")
        Shape(listed)  # names any fault by the file's own numbering
        shape = Shape(tuple(sorted(listed, key=lambda place: place[::-1])))
    return Layout(printable(name), shape, path)


def _json_places(data: object) -> Iterator[Place]:
    if not isinstance(data, list):
        raise UsageError("a JSON layout is a list of [x, y, z]")
    for tile, place in enumerate(data):
        if not isinstance(place, list) or [type(each) for each in place] != [int] * 3:
            raise UsageError(f"tile {tile} must be [x, y, z] in whole numbers of half tiles, not {quote(place)}")
        yield place[0], place[1], place[2]


def _kmahjongg_places(text: str) -> Iterator[Place]:
    """A grid of quarter tiles, layer after layer. Only a `1` counts: some files' other corners are wrong."""
    stripped = enumerate(map(str.strip, text.lower().split("\n")), 1)
    (_, header), *lines = [(number, line) for number, line in stripped if line and line[0] != "#"] or [(1, "")]
    if not re.fullmatch(r"k?mahjongg-layout-v1\.[01]", header):
        raise UsageError(f"it must begin with kmahjongg-layout-v1.0 or v1.1, not {quote(header)}")
    size, rows = {"w": 32, "h": 16, "d": 5}, []
    for number, line in lines:
        if given := re.fullmatch(r"([whd])\s*([0-9]{1,6})", line):
            size[given[1]] = int(given[2])
        else:
            rows.append((number, line))
    for number, row in rows:
        if len(row) != size["w"]:
            raise UsageError(f"line {number} is {len(row)} characters wide, but the layout is {size['w']}")
    if len(rows) != size["h"] * size["d"]:
        raise UsageError(f"it has {len(rows)} rows, but {size['d']} layers of {size['h']} are {size['h'] * size['d']}")
    for index, (_, row) in enumerate(rows):
        z, y = divmod(index, size["h"])
        yield from ((x, y, z) for x, corner in enumerate(row) if corner == "1")


def _gnome_maps(text: str) -> list[list[Element]]:
    """Each map's own element, then those within it, with their layer's `z` filled in."""
    maps: list[list[Element]] = []
    layers: list[dict[str, str] | None] = [None]  # None outside a map
    parser = expat.ParserCreate()

    def start(tag: str, attributes: dict[str, str]) -> None:
        tag, layer = tag.lower(), layers[-1]
        attributes = {key.lower(): value for key, value in attributes.items()}
        if tag == "map":
            layer = {"z": "0"}
            maps.append([])
        if layer:
            maps[-1].append((parser.CurrentLineNumber, tag, layer | attributes))
        layers.append({"z": attributes.get("z", "0")} if layer and tag == "layer" else layer)

    parser.StartElementHandler, parser.EndElementHandler = start, lambda tag: layers.pop()
    try:
        # The format allows several roots. Within one of ours, no entity can be declared either.
        parser.Parse("<file>" + re.sub(r"<\?xml[^<>]*>", "", text, count=1) + "</file>", True)
    except expat.ExpatError as error:
        raise UsageError(f"line {error.lineno} is not XML: {expat.ErrorString(error.code)}") from None
    return maps


def _choose_map(maps: list[list[Element]], wanted: str) -> tuple[str, list[Element]]:
    names = [elements[0][2].get("name", f"map {number}") for number, elements in enumerate(maps, 1)]
    wanted = wanted.strip().casefold()
    for name, elements in zip(names, maps, strict=True):
        if wanted == name.strip().casefold() or (not wanted and len(maps) == 1):
            return name, elements
    if wanted:
        raise UsageError(unknown("map", wanted, map(quote, names)))
    if not maps:
        raise UsageError("it holds no <map>")
    raise UsageError(f"it holds {len(maps)} maps, so name one as FILE:NAME: {', '.join(map(quote, names))}")


def _gnome_places(elements: list[Element]) -> Iterator[Place]:
    for element in elements:
        line, tag, _ = element
        if tag in ("tile", "row", "column", "block"):
            xs = _gnome_span(element, *(("left", "right") if tag in ("row", "block") else ("x", "x")))
            ys = _gnome_span(element, *(("top", "bottom") if tag in ("column", "block") else ("y", "y")))
            yield from product(xs, ys, [_gnome_number(element, "z", 1)])
        elif tag not in ("map", "layer"):
            raise UsageError(f"line {line}: {unknown('element', tag, ['layer', 'tile', 'row', 'column', 'block'])}")


def _gnome_span(element: Element, first: str, last: str) -> range:
    span = range(_gnome_number(element, first, 2), _gnome_number(element, last, 2) + 1, 2)
    if not span:
        raise UsageError(f"line {element[0]}: {first} is beyond {last}")
    return span


def _gnome_number(element: Element, key: str, parts: int) -> int:
    """An attribute in whole tiles, as a count of 1/`parts` tiles. The format's default is 0."""
    line, _, attributes = element
    text = attributes.get(key, "0")
    try:
        value = float(text) * parts
    except ValueError:
        value = 0.5
    if not value.is_integer() or abs(value) > MAX_COORDINATE:
        limit = MAX_COORDINATE // parts
        raise UsageError(f"line {line}: {key} must be a multiple of {1 / parts:g} up to {limit:,}, not {quote(text)}")
    return int(value)
