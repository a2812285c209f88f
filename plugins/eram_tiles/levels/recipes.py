"""From a level's number to its board. The choices that needed playouts are read from `table.csv`."""

from functools import cache, lru_cache
from pathlib import Path

from attrs import frozen

from eram_tiles.boards.dealing import STRICT_PAIRS, Certified, Peeling, deal
from eram_tiles.boards.shape import Shape
from eram_tiles.levels import curve
from eram_tiles.levels.templates import build
from turnloom.rng import stream

TABLE = Path(__file__).with_name("table.csv")
COLUMNS = "template,width,height,layers,hardness,deal"
CALIBRATED = 10_000
_FIRST_REUSED = 1001


@frozen
class Recipe:
    """A level's kind of board, and which deal of that kind is the level's own."""

    level: int
    template: str
    shape: Shape
    face_down: int
    hardness: int
    deal: int
    target: int | None
    """Per mille."""
    peeling: Peeling = STRICT_PAIRS

    def certified(self, seed: int | None = None, *, compiled: bool = False) -> Certified:
        """The level's own board; or with a seed, a fresh one of its kind."""
        source = ("level", self.deal) if seed is None else ("seed", seed)
        rng = stream("eram", self.level, *source)
        return deal(self.shape, self.face_down, self.hardness, rng, self.peeling, compiled=compiled)


@lru_cache(maxsize=1024)
def recipe(level: int) -> Recipe:
    """A level past the table borrows an earlier one's kind and target, and deals its own faces."""
    row = level if level <= CALIBRATED else _FIRST_REUSED + (level - 1 - CALIBRATED) % (CALIBRATED + 1 - _FIRST_REUSED)
    template, *numbers = _rows()[row].split(",")
    width, height, layers, hardness, number = map(int, numbers)
    shape = template_shape(template, width, height, layers)
    return Recipe(level, template, shape, curve.face_down(len(shape)), hardness, number, curve.target(level))


@cache
def template_shape(template: str, width: int, height: int, layers: int) -> Shape:
    return Shape(build(template, width, height, layers))


@cache
def _rows() -> list[str]:
    """Row 0 is the header, so a level's number is its row's."""
    return TABLE.read_text(encoding="utf-8").splitlines()
