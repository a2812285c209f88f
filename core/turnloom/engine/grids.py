"""Boards of square or hexagonal cells. A grid is an enum of its cells, whose attributes give its geometry."""

from collections.abc import Sequence
from enum import IntEnum
from itertools import count, takewhile
from string import ascii_lowercase
from typing import Any

from turnloom.engine.enums import GeneratedEnum
from turnloom.errors import UsageError

_ORTHOGONAL = ((1, 0), (0, 1))
_DIAGONAL = ((1, 1), (-1, 1))
_HEXAGONAL = ((1, 0), (0, 1), (-1, 1))
_MOST_ROWS = 99

Ray = tuple[Any, ...]
Places = list[tuple[int, int]]
"""The column and the row of each cell, from 0."""


class Grid(GeneratedEnum):
    """The base of both kinds of grid. Cells are numbered row by row from `a1`, where the letter is the column."""

    column: int
    row: int
    rays: tuple[Ray, ...]
    """For each direction, the cells that lie that way, from the nearest. At the edge a ray is empty."""
    lines: tuple[tuple[Ray, Ray], ...]
    """The straight lines through the cell, each as two opposite rays."""
    neighbours: Ray

    @classmethod
    def _shape(cls, **keywords: Any) -> tuple[Places, Sequence[tuple[int, int]]]:
        """Return the cells' places, and one direction of each line."""
        raise NotImplementedError("make a grid from SquareGrid or HexGrid")

    @classmethod
    def _names(cls, **keywords: Any) -> list[str]:
        return [f"{ascii_lowercase[column]}{row + 1}" for column, row in cls._shape(**keywords)[0]]

    @classmethod
    def _describe(cls, **keywords: Any) -> None:
        places, directions = cls._shape(**keywords)
        cells = dict(zip(places, cls, strict=True))

        def ray(column: int, row: int, across: int, up: int) -> Ray:
            onward = ((column + steps * across, row + steps * up) for steps in count(1))
            return tuple(map(cells.__getitem__, takewhile(cells.__contains__, onward)))

        for (column, row), cell in cells.items():
            pairs = tuple((ray(column, row, across, up), ray(column, row, -across, -up)) for across, up in directions)
            each_way = tuple(pair[side] for side in range(2) for pair in pairs)
            nearest = tuple(each[0] for each in each_way if each)
            vars(cell).update(column=column, row=row, lines=pairs, rays=each_way, neighbours=nearest)


class SquareGrid(Grid):
    """The base of a grid of square cells. It takes `columns`, `rows`, and `diagonals=False` for four directions.

    The rays go to the next column, to the next row, along both diagonals towards the next row, and then the opposite
    ways in that order.

    >>> class Cell(SquareGrid, columns=3, rows=3, diagonals=False): ...
    >>> [cell.name for cell in Cell.a1.neighbours], [cell.name for cell in Cell.a2.rays[0]]
    (['b1', 'a2'], ['b2', 'c2'])
    """

    @classmethod
    def _shape(cls, columns: int, rows: int, diagonals: bool = True) -> Any:  # type: ignore[override]
        return _rectangle(columns, rows), _ORTHOGONAL + _DIAGONAL * diagonals


class HexGrid(Grid):
    """The base of a grid of hexagonal cells: a rhombus of `columns` and `rows`, as in Hex, or a hexagon with a `side`.

    Each row lies half a cell to the right of the one before. The rays go to the next column, to the next row, to the
    next row and the column before, and then the opposite ways in that order.

    >>> class Cell(HexGrid, side=2): ...
    >>> len(Cell), len(Cell.b2.neighbours)
    (7, 6)
    """

    @classmethod
    def _shape(cls, columns: int = 0, rows: int = 0, side: int = 0) -> Any:  # type: ignore[override]
        if not side:
            return _rectangle(columns, rows), _HEXAGONAL
        if columns or rows:
            raise UsageError("give a grid of hexagons either a side, or columns and rows")
        rhombus = _rectangle(2 * side - 1, 2 * side - 1)
        return [place for place in rhombus if side - 1 <= sum(place) <= 3 * (side - 1)], _HEXAGONAL


def draw(grid: type[Grid], values: Sequence[Any]) -> str:
    """Write a value for each cell as lines of text, with the last row first. A dot is 0, and a letter is a member."""
    names = {value: value.name for value in values if isinstance(value, IntEnum) and value}
    width = next(size for size in count(1) if len({name[:size] for name in names.values()}) == len(names))
    texts = [names.get(value, "")[:width] or str(int(value)) if value else "." for value in values]
    pitch = 2 * -(-(1 + max(map(len, texts))) // 2)  # even, so that a row of hexagons can be shifted by half
    shift, rows = pitch // 2 * issubclass(grid, HexGrid), 1 + max(cell.row for cell in grid)
    lines = [[""] * (1 + max(cell.column for cell in grid)) for _ in range(rows)]
    for cell in grid:
        lines[cell.row][cell.column] = texts[cell]
    labelled = [*[(str(row + 1), row, line) for row, line in enumerate(lines)][::-1], ("", -1, ascii_lowercase)]
    drawn = [
        f"{label:>2}{' ' * shift * (row + 1)}{''.join(text.rjust(pitch) for text in line[: len(lines[0])])}".rstrip()
        for label, row, line in labelled
    ]
    key = ", ".join(f"{name[:width]} is {name}" for _, name in sorted(names.items()) if len(name) > width)
    return "\n".join([key, *drawn])


def _rectangle(columns: int, rows: int) -> Places:
    if columns not in range(1, len(ascii_lowercase) + 1) or rows not in range(1, _MOST_ROWS + 1):
        raise UsageError(f"a grid has 1 to 26 columns and 1 to {_MOST_ROWS} rows, not {columns} and {rows}")
    return [(column, row) for row in range(rows) for column in range(columns)]
