"""How each bot picks a row, from nothing but the size and the rows so far. The duel's bots use these too."""

from collections.abc import Callable
from functools import cache
from random import Random
from typing import TYPE_CHECKING

from attrs import frozen

from codebreaker_master.bots import books
from codebreaker_master.bots.books import Book
from codebreaker_master.bots.plain import any_secret
from codebreaker_master.observation import deduced, possible_secrets
from codebreaker_master.rules import Row, Rows, Size
from turnloom.events import log
from turnloom.portable import has_numba

if TYPE_CHECKING:
    from codebreaker_master.search.criteria import Criterion

Strategy = Callable[[Rows], Row]


@frozen
class Searching:
    """Plays the row that its criterion rates best, unless its book or its opening says otherwise."""

    size: Size
    rows: int
    name: str
    """`knuth`, `most-parts`, `entropy` or `best`."""
    book: Book | None = None
    opening: Row | None = None

    def __call__(self, rows: Rows) -> Row:
        guess, exact = self.choose(rows)
        if not exact:
            _say_it_samples(self.name)
        return guess

    def choose(self, rows: Rows) -> tuple[Row, bool]:
        """The guess, and whether all rows were weighed for it."""
        known = self.opening if self.opening and not rows else self.book and self.book.guess(rows)
        if known:
            return known, True
        if not has_numba():  # a whole book, in a game that someone else began
            return any_secret(self.size, rows, Random(0)), True
        if len(rows) + 1 == self.rows:  # only a possible secret can still win
            return possible_secrets(self.size, rows)[0], True
        return deduced(self.size, rows).choice(_criterion(self.name, self.book, len(rows)))


@cache
def searching(size: Size, rows: int, name: str, book: Book | None = None, opening: Row | None = None) -> Searching:
    """With too few rows for a book to finish, it is left out."""
    if rows < books.LONGEST:
        book = None
    if not book or book.smallest:
        # Loading the compiled search here spares the player that wait in the middle of a game.
        deduced(Size(2, 3, 2), ()).choice(_criterion(name, None, 0))
    return Searching(size, rows, name, book, opening or (books.opening(size, name) if rows > 1 else None))


def consistent(size: Size, rng: Random) -> Strategy:
    return lambda rows: rng.choice(possible_secrets(size, rows)) if has_numba() else any_secret(size, rows, rng)


@cache
def _criterion(name: str, book: Book | None, used: int) -> Criterion:
    from codebreaker_master.search.criteria import Criterion

    return Criterion(name, book.prices).after(used) if book else Criterion(name, (1,) if name == "best" else ())


@cache
def _say_it_samples(bot: str) -> None:
    log().info("this size is too large to weigh every row, so the bot samples", bot=bot)
