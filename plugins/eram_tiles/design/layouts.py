"""Reading a designer's shape: JSON, KMahjongg's `.layout`, GNOME Mahjongg's `.map`, Kyodai's `.lay`, or `.mah`."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from eram_tiles.boards.dealing import Peeling
from eram_tiles.boards.shape import Place, Shape
from eram_tiles.design import gnome
from eram_tiles.design.files import naming, read_json, read_text
from eram_tiles.design.peeling import peeling_for
from eram_tiles.options import Options
from eram_tiles.rules import MAX_TILES
from turnloom import UsageError
from turnloom.errors import printable, quote, unknown

SUFFIXES = (".json", ".layout", ".map", ".lay", ".mah")

Boards = list[tuple[str, Iterator[Place]]]
"""Each one's name, and its places, which are checked as they are read."""


class BadLayout(NamedTuple):
    name: str
    fault: str
    path: Path


class Layout(NamedTuple):
    name: str
    shape: Shape
    path: Path

    def peeling(self, options: Options) -> Peeling:
        with naming(self.path):
            return peeling_for(self.shape, options)


def read_layout(source: str, folder: Path = Path()) -> Layout:
    """From `FILE`, or from `FILE:NAME` where a file holds several. Raises UsageError."""
    named = re.fullmatch(r"(.*?\.ma[ph]):(.*)", source, re.IGNORECASE)
    path = folder / (named[1] if named else source)
    with naming(path):
        return _layout(path, *_choose(_boards_in(path), named[2] if named else ""))


def read_folder(folder: Path) -> list[Layout | BadLayout]:
    """Every board of every layout in the folder and those below it, by name. Raises UsageError if there is none."""
    found: list[Layout | BadLayout] = []
    paths = [path for path in folder.rglob("*") if path.suffix.lower() in SUFFIXES and path.is_file()]
    for path in sorted(
        [path for path in paths if not path.name.startswith(".")], key=lambda each: each.as_posix().casefold()
    ):
        name, boards = path.stem, []
        with _noting(found, name, path):
            boards = _boards_in(path)
            _choose(boards[:1], "")
        for name, places in boards:
            with _noting(found, name, path):
                found.append(_layout(path, name, places))
    if not found:
        raise UsageError(f"{folder} holds no layout: no name in it ends in {', '.join(SUFFIXES)}")
    return found


@contextmanager
def _noting(found: list[Layout | BadLayout], name: str, path: Path) -> Iterator[None]:
    try:
        with naming(path):
            yield
    except UsageError as error:
        found.append(BadLayout(printable(name), str(error), path))


def _boards_in(path: Path) -> Boards:
    match path.suffix.lower():
        case ".json":
            return [(path.stem, _json_places(read_json(path)))]
        case ".layout":
            return [(path.stem, _kmahjongg_places(read_text(path)))]
        case ".lay":
            return [(path.stem, _kyodai_places(read_text(path)))]
        case ".map":
            return gnome.boards_of(read_text(path))
        case ".mah":
            return _mah_boards(read_json(path))
    raise UsageError(f"a layout's name must end in {', '.join(SUFFIXES[:-1])} or {SUFFIXES[-1]}")


def _choose(boards: Boards, wanted: str) -> tuple[str, Iterator[Place]]:
    names, wanted = [quote(name) for name, _ in boards], wanted.strip().casefold()
    for name, places in boards:
        if wanted == name.strip().casefold() or (not wanted and len(boards) == 1):
            return name, places
    if wanted:
        raise UsageError(unknown("map", wanted, names))
    if not boards:
        raise UsageError("it holds no <map>, or board")
    raise UsageError(f"it holds {len(boards)} maps, so name one as FILE:NAME: {', '.join(names)}")


def _layout(path: Path, name: str, places: Iterator[Place]) -> Layout:
    listed = tuple(islice(places, MAX_TILES + 1))
    if len(listed) > MAX_TILES:
        raise UsageError(f"a board has at most {MAX_TILES:,} tiles, and this has more")
    Shape(listed)  # names any fault by the file's own numbering
    return Layout(printable(name), Shape(tuple(sorted(listed, key=lambda place: place[::-1]))), path)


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


def _kyodai_places(text: str) -> Iterator[Place]:
    header, _, grid = [*text.lstrip().split("\n", 2), "", ""][:3]  # the second line is a title
    if not re.fullmatch(r"kyodai\s+[36]\.0", header.strip().lower()):
        raise UsageError(f"it must begin with Kyodai 3.0 or Kyodai 6.0, not {quote(header)}")
    cells = "".join(grid.split()).rstrip("\x1a")  # which ended a file under DOS
    if len(cells) != 5 * 20 * 34:
        raise UsageError(f"it has {len(cells):,} cells after its title, but 5 layers of 20 rows of 34 are 3,400")
    return ((index % 34, index // 34 % 20, index // (34 * 20)) for index, cell in enumerate(cells) if cell == "1")


def _mah_boards(data: Any) -> Boards:
    match data:
        case {"mah": _, "boards": [*boards]} if all(isinstance(board, dict) for board in boards):
            return [
                (str(each.get("name", f"board {n}")), _mah_places(each.get("map"))) for n, each in enumerate(boards, 1)
            ]
    raise UsageError('a .mah file is {"mah": "1.0", "boards": [{"name": ..., "map": ...}]}')


def _mah_places(layers: Any) -> Iterator[Place]:
    for z, rows in _pairs(layers, "a map is a list of [z, rows]"):
        for y, cells in _pairs(rows, f"layer {z} must be a list of [y, cells]"):
            runs = [each if type(each) is list else [each, 1] for each in (cells if type(cells) is list else [cells])]
            for x, count in _pairs(runs, f"in layer {z}, row {y}, a cell is x or [x, count]"):
                if type(count) is not int or count < 1:
                    raise UsageError(f"in layer {z}, row {y}, a count is a whole number from 1, not {quote(count)}")
                yield from ((x + 2 * step, y, z) for step in range(count))


def _pairs(items: Any, form: str) -> Any:
    """A list of pairs that each begin with a whole number."""
    for each in items if type(items) is list else [items]:
        if type(each) is not list or len(each) != 2 or type(each[0]) is not int:
            raise UsageError(f"{form}, unlike {quote(each)}")
    return items
