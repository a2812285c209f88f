"""Connect Four. Nothing is hidden, and nothing is left to chance."""

import turnloom
from turnloom import engine

COLUMNS, ROWS = 7, 6
DIRECTIONS = ((1, 0), (0, 1), (1, 1), (1, -1))
FOUR_IN_A_ROW, FULL_BOARD = range(2)


class Board(engine.Position):
    cells: list[list[int]] = engine.public(COLUMNS, ROWS)  # 0 if empty, or else 1 + the seat
    heights: list[int] = engine.public(COLUMNS)
    discs: int = engine.public()
    winner: int = engine.public()  # as in the cells

    def is_legal(self, column: int) -> bool:
        return self.heights[column] < ROWS

    def apply(self, column: int) -> None:
        row, disc = self.heights[column], 1 + self.mover
        self.cells[column][row] = disc
        self.heights[column] += 1
        self.discs += 1
        self.mover = 1 - self.mover
        if self.makes_four(column, row, disc):
            self.winner = disc
            self.finish(FOUR_IN_A_ROW)
        elif self.discs == COLUMNS * ROWS:
            self.finish(FULL_BOARD)

    def score(self, seat: int) -> int:
        return int(self.winner == 1 + seat)

    def makes_four(self, column: int, row: int, disc: int) -> bool:
        for across, up in DIRECTIONS:
            if self.run(column, row, across, up, disc) + self.run(column, row, -across, -up, disc) >= 3:
                return True
        return False

    def run(self, column: int, row: int, across: int, up: int, disc: int) -> int:
        """How many such discs lie next in this direction."""
        length, column, row = 0, column + across, row + up
        while 0 <= column < COLUMNS and 0 <= row < ROWS and self.cells[column][row] == disc:
            length, column, row = length + 1, column + across, row + up
        return length


class ConnectFour(engine.Game):
    name = "connect_four"
    title = "Connect Four: drop discs to get four in a row"
    players = 2
    position_type = Board
    moves = ("0", "1", "2", "3", "4", "5", "6")
    endings = ("four-in-a-row", "full-board")


@turnloom.hookimpl
def turnloom_games() -> list[type[engine.Game]]:
    return [ConnectFour]
