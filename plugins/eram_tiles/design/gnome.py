"""GNOME Mahjongg's `.map` files."""

import re
from collections.abc import Iterator
from itertools import product
from xml.parsers import expat

from eram_tiles.boards.shape import MAX_COORDINATE, Place
from turnloom import UsageError
from turnloom.errors import quote, unknown

Element = tuple[int, str, dict[str, str]]
"""A line number, a tag and its attributes."""


def boards_of(text: str) -> list[tuple[str, Iterator[Place]]]:
    maps = enumerate(_maps(text), 1)
    return [(elements[0][2].get("name", f"map {number}"), _places(elements)) for number, elements in maps]


def _maps(text: str) -> list[list[Element]]:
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


def _places(elements: list[Element]) -> Iterator[Place]:
    for element in elements:
        line, tag, _ = element
        if tag in ("tile", "row", "column", "block"):
            xs = _span(element, *(("left", "right") if tag in ("row", "block") else ("x", "x")))
            ys = _span(element, *(("top", "bottom") if tag in ("column", "block") else ("y", "y")))
            yield from product(xs, ys, [_number(element, "z", 1)])
        elif tag not in ("map", "layer"):
            raise UsageError(f"line {line}: {unknown('element', tag, ['layer', 'tile', 'row', 'column', 'block'])}")


def _span(element: Element, first: str, last: str) -> range:
    span = range(_number(element, first, 2), _number(element, last, 2) + 1, 2)
    if not span:
        raise UsageError(f"line {element[0]}: {first} is beyond {last}")
    return span


def _number(element: Element, key: str, parts: int) -> int:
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
