"""Connect Four. Nothing is hidden, and nothing is left to chance."""

from enum import IntEnum

import turnloom
from turnloom import engine

COLUMNS, ROWS = 7, 6
FOUR_IN_A_ROW, FULL_BOARD = range(2)
Disc = IntEnum("Disc", "EMPTY RED YELLOW", start=0)  # a seat's disc is 1 + the seat


class Cell(engine.SquareGrid, columns=COLUMNS, rows=ROWS): ...


class Board(engine.Position):
    """Drop a disc into a column, numbered from 0. Four of yours in a row win."""

    cells = engine.public(Disc, Cell)  # row by row, from the bottom
    heights = engine.public(COLUMNS)
    discs = engine.public()
    winner = engine.public(Disc)

    @engine.move("{column}", column=range(COLUMNS))
    def drop(self, column):
        cell, disc = Cell(self.heights[column] * COLUMNS + column), 1 + self.mover
        self.cells[cell] = disc
        self.heights[column] += 1
        self.discs += 1
        self.mover = 1 - self.mover
        if any(self.run(ahead, disc) + self.run(behind, disc) >= 3 for ahead, behind in cell.lines):
            self.winner = disc
            self.finish(FOUR_IN_A_ROW)
        elif self.discs == len(Cell):
            self.finish(FULL_BOARD)

    def can_drop(self, column):
        return self.heights[column] < ROWS

    def run(self, ray, disc):
        """Count such discs at the start of a ray."""
        return next((count for count, cell in enumerate(ray) if self.cells[cell] != disc), len(ray))

    def score(self, seat):
        return int(self.winner == 1 + seat)


class ConnectFour(engine.Game):
    name = "connect_four"
    title = "Connect Four: drop discs to get four in a row"
    players = 2
    position_type = Board
    endings = ("four-in-a-row", "full-board")


@turnloom.hookimpl
def turnloom_games():
    return [ConnectFour]
