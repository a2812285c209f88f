"""A dealt board: a shape with faces, and its form as a `setup`."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from operator import itemgetter
from typing import Any

from attrs import fields, frozen

from eram_tiles.boards.shape import Shape, shape_of
from eram_tiles.rules import FACES
from turnloom import SetupError, UsageError, checksum, from_data
from turnloom.errors import quote
from turnloom.protocols import Data

FACE_NAMES = (None, *(f"AR1_{face:03}" for face in range(1, FACES + 1)))
"""By number. Face 0 stands for one that is not known."""
FACE_NUMBERS = {name: face for face, name in enumerate(FACE_NAMES)}


@frozen
class _Tile:
    x: int
    y: int
    z: int
    face: str
    down: bool = False


@frozen
class _Setup:
    tiles: tuple[_Tile, ...]


@frozen
class DealtBoard:
    shape: Shape
    faces: bytes
    down: bytes
    """1 for each tile that starts face down."""

    @property
    def setup(self) -> Data:
        tiles = zip(self.shape.places, self.faces, self.down, strict=True)
        return {
            "tiles": [
                {"x": x, "y": y, "z": z, "face": FACE_NAMES[face], "down": down == 1} for (x, y, z), face, down in tiles
            ]
        }

    @cached_property
    def digest(self) -> str:
        return checksum(self.shape.text + self.faces + self.down)


def read_setup(setup: object) -> DealtBoard:
    """The board that a setup pins. Raises SetupError."""
    try:
        xs, ys, zs, names, down = _columns(setup)
        shape = shape_of(tuple(zip(xs, ys, zs, strict=True)))
        faces = bytes([FACE_NUMBERS.get(name) or FACE_NUMBERS.get(name.strip().upper(), 0) for name in names])
        if 0 in faces:
            number = faces.index(0)
            raise SetupError(
                f"tile {number} has the face {quote(names[number])}, "
                f"but faces run from {FACE_NAMES[1]} to {FACE_NAMES[-1]}"
            )
        check_counts(faces)
    except UsageError as error:
        raise SetupError(f"impossible board: {error}") from None
    return DealtBoard(shape, faces, bytes(down))


def _columns(setup: Any) -> list[Sequence[Any]]:
    """Each field's value for every tile. A setup as Turnloom writes it is checked by column, which is quicker."""
    names, kinds = zip(*[(each.name, {each.type}) for each in fields(_Tile)], strict=True)
    with suppress(LookupError, TypeError):
        tiles = setup["tiles"]
        columns: list[Sequence[Any]] = list(zip(*map(itemgetter(*names), tiles), strict=True))
        is_plain = type(tiles) is list and len(setup) == 1 and set(map(len, tiles)) == {len(names)}
        if is_plain and tuple([set(map(type, column)) for column in columns]) == kinds:
            return columns
    tiles = from_data(setup, _Setup).tiles
    return [[getattr(tile, name) for tile in tiles] for name in names]


def check_counts(faces: bytes) -> None:
    ordered = sorted(faces)
    if ordered[::2] != ordered[1::2]:
        face, count = next(item for item in Counter(ordered).items() if item[1] % 2)
        raise SetupError(f"{FACE_NAMES[face]} is on an odd number of tiles ({count})")
