"""Rows and guesses, and how they are written."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any, overload

from codebreaker_master.rules import DIGITS, HOLE, Row, Size, pegs_of, row_at
from turnloom import NotationError
from turnloom.errors import quote

NAMES = ("hole", "red", "yellow", "blue", "orange", "purple", "green", "brown", "black", "grey", "pink")
LABELS = ("..", "RE", "YE", "BL", "OR", "PU", "GR", "BR", "BK", "GY", "PI")

WORDS = (
    {"gray": 9}
    | {word.lower(): peg for words in (NAMES, DIGITS) for peg, word in enumerate(words)}
    | {label.lower(): peg for peg, label in enumerate(LABELS) if peg}
)
_WORD = re.compile("|".join(map(re.escape, sorted(WORDS, key=len, reverse=True))))
_LONGEST = 200  # characters
_LISTED = 10_000


class Guess(Row):
    """The action of playing a row, such as `Guess([1, 0, 3, 3])`."""

    __slots__ = ()

    def __str__(self) -> str:
        return f"guess {self.text}"


def read_pegs(text: str) -> list[int]:
    """A row typed as digits, labels or names, in any case, with or without spaces and commas."""
    if len(text) > _LONGEST:
        raise NotationError(f"{quote(text)} is too long to be a row")
    if not text.strip(DIGITS):  # as logs have it
        return list(map(DIGITS.index, text))
    pegs: list[int] = []
    for token in text.lower().replace(",", " ").split():
        words = _WORD.findall(token)
        if "".join(words) != token:
            raise NotationError(f"{quote(token)} is not a colour: write 1-9 or A, a label such as RE, or a name")
        pegs += map(WORDS.__getitem__, words)
    return pegs


def read_move(text: str, verbs: dict[str, type[Row]]) -> Row:
    verb, *row = text.split(None, 1) or [""]
    if verb.lower() not in verbs or not row:
        raise NotationError(f"{quote(text)} is not a move: write {' or '.join(verbs)}, then a row")
    return verbs[verb.lower()](read_pegs(row[0]))


@lru_cache(maxsize=2**16)
def parse(text: str) -> Row:
    return read_move(text, {"guess": Guess})


@lru_cache(maxsize=2**16)
def guess_of(number: int, pegs: int) -> Guess:
    return Guess(pegs_of(number, pegs))


def labelled(row: Row) -> str:
    return " ".join(LABELS[peg] for peg in row.pegs)


class Guesses(Sequence[Guess]):
    """Every row that can be played, in dictionary order, made only when asked for."""

    def __init__(self, size: Size, holes: bool) -> None:
        self._size, self._holes = size, holes
        self._count: int = (size.colours + holes) ** size.pegs - holes

    def __len__(self) -> int:
        return self._count

    @overload
    def __getitem__(self, index: int) -> Guess: ...
    @overload
    def __getitem__(self, index: slice) -> list[Guess]: ...
    def __getitem__(self, index: int | slice) -> Guess | list[Guess]:
        chosen, (pegs, colours, _), holes = range(self._count)[index], self._size, self._holes
        if isinstance(chosen, range):
            return [self[each] for each in chosen]
        return guess_of(row_at(chosen + holes, pegs, colours + holes, HOLE if holes else 1), pegs)

    def __contains__(self, guess: object) -> bool:
        return type(guess) is Guess and guess.highest > HOLE and not self._size.refusal(guess, holes=self._holes)

    def index(self, guess: Any, start: int = 0, stop: int | None = None) -> int:
        place = 0
        for peg in guess.pegs if guess in self else ():
            place = place * (self._size.colours + self._holes) + peg - (not self._holes)
        if guess not in self or place - self._holes not in range(self._count)[start:stop]:
            raise ValueError(f"{guess!r} is not among these guesses")
        return place - self._holes


class _ListedGuesses(tuple[Guess, ...]):
    """A small board's guesses. A real tuple indexes several times faster."""

    lazy: Guesses

    def __contains__(self, guess: object) -> bool:
        return guess in self.lazy


@cache
def guesses(size: Size, holes: bool) -> Sequence[Guess]:
    lazy = Guesses(size, holes)
    if len(lazy) > _LISTED:
        return lazy
    listed = _ListedGuesses(lazy)
    listed.lazy = lazy
    return listed
