"""Strategies worked out beforehand. `sim master books` searches for all of them again."""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from codebreaker_master.notation import parse
from codebreaker_master.rules import Row, Rows, Size
from turnloom import jsons

FOLDER = Path(__file__).parent
OPENINGS = FOLDER / "openings.json"
LONGEST = 9
"""No book needs more rows."""


class Book(NamedTuple):
    path: Path
    size: Size
    prices: tuple[int, ...] = (1,)
    """What it costs to find a secret in each row. Each later row costs 1 more."""
    opening: str = ""
    """The first row: of the few that differ, the one after which the search does best."""
    widths: tuple[int, ...] = ()
    """How many guesses the search tries in each later row. With none it is exact, and tries them all."""
    smallest: int = 0
    """A book that is not whole has only the positions with at least this many secrets."""
    exact_up_to: int = 0
    """Afterwards the exact search improves the positions with at most this many secrets."""

    def guess(self, rows: Rows) -> Row | None:
        """None once play has left the book."""
        tree = _read(self.path)
        for guess, (black, white) in rows:
            tree = tree[1].get(f"{black}{white}") if guess.text == tree[0] and len(tree) > 1 else None
            if not tree:
                return None
        return parse(f"guess {tree[0]}")


_PROVED = [Size(pegs, each, pegs) for pegs in (3, 4, 5) for each in range(2, 11) if each**pegs <= 2500]
_PROVED.remove(Size(4, 6, 4))  # its book below is optimal too

BOOKS = {
    book.size: book
    for book in (
        *[Book(FOLDER / f"{size.pegs}x{size.colours}.json", size) for size in _PROVED],
        Book(FOLDER / "easy.json", Size(4, 6, 1), (1,), "1123", (20, 10)),
        Book(FOLDER / "classic.json", Size(4, 6, 4), (1,), "1123", (60, 20)),
        Book(FOLDER / "intermediate.json", Size(5, 8, 1), (1,), "12345", (20, 60, 8), exact_up_to=240),
        Book(FOLDER / "hard.json", Size(6, 9, 2), (1,), "112234", (4, 6, 6), smallest=40),
    )
}


def opening(size: Size, bot: str) -> Row | None:
    """The first guess that serves this bot best, where that has been measured."""
    text = _read(OPENINGS).get(opening_key(size, bot))
    return parse(f"guess {text}") if text else None


def opening_key(size: Size, bot: str) -> str:
    return f"{bot} {size.pegs}x{size.colours}, {size.repeats} of a colour"


@cache
def _read(path: Path) -> Any:
    return jsons.loads(path.read_bytes())
