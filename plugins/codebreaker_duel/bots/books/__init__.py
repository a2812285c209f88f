"""Strategies for the duel's three goals. `sim duel books` searches for them again."""

from pathlib import Path

from codebreaker_duel.rules import ROWS, SIZE, TRACK, points_for
from codebreaker_master.bots.books import Book

_MOST = points_for(1)


def _book(name: str, needed: int, opening: str, widths: tuple[int, ...]) -> Book:
    """Falling short of the points needed costs most, then each point lost, and then each row."""
    rows = range(1, ROWS + 1)
    prices = [1000 * (points_for(row) < needed) + 50 * (_MOST - points_for(row)) + row for row in rows]
    return Book(Path(__file__).with_name(f"{name}.json"), SIZE, tuple(prices), opening, widths)


MOST_POINTS = _book("most-points", 0, "11234", (20, 30, 3))
TEN_POINTS = _book("ten-points", 10, "12345", (30, 40, 6))
TWELVE_POINTS = _book("twelve-points", 12, "11234", (20, 10, 2))


def book_for(hole: int) -> Book:
    """Only the points still needed count: ten a round may finish as soon as twelve would."""
    needed = TRACK - hole
    if hole and needed <= 10 * -(-needed // _MOST):
        return TEN_POINTS
    return TWELVE_POINTS if needed == _MOST else MOST_POINTS
