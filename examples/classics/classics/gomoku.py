"""Gomoku: the shortest of the board games."""

from enum import IntEnum

import turnloom
from turnloom import engine

FIVE_IN_A_ROW, FULL_BOARD = range(2)
Stone = IntEnum("Stone", "EMPTY BLACK WHITE", start=0)  # a seat's stone is 1 + the seat


class Point(engine.SquareGrid, columns=15, rows=15): ...


class Board(engine.Position):
    """Place a stone on any empty point. Five or more in a row wins."""

    stones = engine.public(Stone, Point)
    winner = engine.public(Stone)

    @engine.move("{point}")
    def place(self, point: Point):
        stone = self.stones[point] = 1 + self.mover
        self.mover = 1 - self.mover
        if any(self.run(ahead, stone) + self.run(behind, stone) >= 4 for ahead, behind in point.lines):
            self.winner = stone
            self.finish(FIVE_IN_A_ROW)
        elif Stone.EMPTY not in self.stones:
            self.finish(FULL_BOARD)

    def can_place(self, point):
        return self.stones[point] == Stone.EMPTY

    def run(self, ray, stone):
        """Count such stones at the start of a ray."""
        return next((count for count, point in enumerate(ray) if self.stones[point] != stone), len(ray))

    def score(self, seat):
        return int(self.winner == 1 + seat)


class Gomoku(engine.Game):
    name = "gomoku"
    title = "Gomoku: five in a row on a 15 by 15 board"
    players = 2
    position_type = Board
    endings = ("five-in-a-row", "full-board")


@turnloom.hookimpl
def turnloom_games():
    return [Gomoku]
