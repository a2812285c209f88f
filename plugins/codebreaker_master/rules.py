"""Pegs, clues and secrets. The duel plays by these too."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import accumulate, product
from math import comb
from operator import index
from typing import Any, NamedTuple

from turnloom import NotationError
from turnloom.portable import portable

MAX_PEGS = 8
MAX_COLOURS = 10
HOLE = 0
DIGITS = ".123456789A"
"""How a hole and each colour are written."""

_EACH_PEG = 0x11111111
_VALUES = bytes.maketrans(b"0123456789abcdef", bytes(range(16)))
_SPELLING = DIGITS.encode().ljust(256)


def row_text(pegs: tuple[int, ...]) -> str:
    return bytes(pegs).translate(_SPELLING).decode()


class Row:
    """Colours from 1, or HOLE. It may be of any length: the rules decide whether it fits. Never changed.

    Its `number` has a hexadecimal digit for each peg, and is how portable code takes it.
    """

    __slots__ = ("highest", "lowest", "number", "pegs", "text")

    def __init__(self, pegs: Iterable[int]) -> None:
        self.pegs = own = tuple(map(index, pegs))  # `index` admits NumPy's integers
        ordered = sorted(own) or [HOLE]
        self.lowest, self.highest = ordered[0], ordered[-1]
        if ordered[0] < HOLE or ordered[-1] > MAX_COLOURS:
            raise NotationError(f"a peg is a colour from 1 to {MAX_COLOURS}, or 0 for a hole, unlike {own}")
        self.text = text = row_text(own)
        self.number = int(text.replace(".", "0") or "0", 16)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Row) and type(other) is type(self) and other.text == self.text

    def __hash__(self) -> int:
        return hash(self.text)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.pegs,)

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.text}>"

    def to_data(self) -> str:
        return self.text


class Clue(NamedTuple):
    black: int
    """Pegs of the right colour in the right place."""
    white: int
    """Other pegs whose colour is among the secret's other pegs."""

    def to_data(self) -> dict[str, int]:
        return {"black": self.black, "white": self.white}


Rows = tuple[tuple[Row, Clue], ...]
"""Guesses with their clues, oldest first."""

CLUES = [Clue(*divmod(code, 10)) for code in range(10 * MAX_PEGS + 1)]
"""By `clue_code`."""


def score(guess: Row, secret: Row) -> Clue:
    """The clue for two rows of one length. Holes score nothing."""
    return CLUES[clue_code(guess.number, secret.number)]


@portable(allocates=False)
def clue_code(guess: int, secret: int) -> int:
    """Ten for each black peg, and one for each white."""
    code, unmatched = 0, 0x888888888880  # a digit per colour: 8, plus the secret's pegs so far, less the guess's
    while guess or secret:
        asked, held = 4 * (guess & 15), 4 * (secret & 15)
        if asked == held:
            code += 10 * (asked != 0)
        else:
            code += (asked != 0 and unmatched >> asked & 15 > 8) + (held != 0 and unmatched >> held & 15 < 8)
            unmatched += (held != 0) * (1 << held) - (asked != 0) * (1 << asked)
        guess, secret = guess >> 4, secret >> 4
    return code


@portable(allocates=False)
def row_at(place: int, pegs: int, choices: int, lowest: int) -> int:
    """The number of the row at this place in dictionary order, where each peg has so many choices from `lowest` up."""
    row = 0
    for shift in range(0, 4 * pegs, 4):
        row |= place % choices + lowest << shift
        place //= choices
    return row


@portable(allocates=False)
def has_only(row: int, colours: int) -> bool:
    """Whether no peg is higher. One that is carries into the next digit."""
    raised = (15 - colours) * _EACH_PEG
    return (row + raised ^ row ^ raised) & _EACH_PEG << 4 == 0


@portable(allocates=False)
def is_full(row: int, pegs: int) -> bool:
    return (row | row >> 1 | row >> 2 | row >> 3) & _EACH_PEG == _EACH_PEG >> 4 * (MAX_PEGS - pegs)


@portable(allocates=False)
def fits(row: int, pegs: int, colours: int, repeats: int) -> bool:
    """Whether the row is full, and has only these colours, each at most so often."""
    counts = 0
    for shift in range(0, 4 * pegs if repeats < pegs else 0, 4):
        digit = 4 * (row >> shift & 15)
        counts += 1 << digit
        if counts >> digit & 15 > repeats:
            return False
    return is_full(row, pegs) and has_only(row, colours)


def pegs_of(row: int, pegs: int = 0) -> list[int]:
    """From a row's number. With holes, its length is needed."""
    return list((b"%0*x" % (pegs, row)).translate(_VALUES))


def every_clue(pegs: int) -> list[Clue]:
    """The winning one last."""
    return [Clue(black, white) for black in range(pegs + 1) for white in range(pegs + 1 - black)]


class Size(NamedTuple):
    """Which rows may be the secret. `repeats` is the most pegs of one colour."""

    pegs: int
    colours: int
    repeats: int

    @property
    def secrets(self) -> int:
        return _fillings(self.pegs, (self.repeats,) * self.colours)

    def refusal(self, row: Row, *, holes: bool) -> str | None:
        """Why the row cannot be played on a board of this size."""
        if len(row.pegs) != self.pegs:
            return "wrong-length"
        return "unknown-colour" if row.highest > self.colours or not (holes or row.lowest) else None

    def repeats_too_often(self, pegs: tuple[int, ...]) -> bool:
        return self.repeats < self.pegs and max(map(pegs.count, pegs)) > self.repeats

    def every_secret(self) -> Iterator[tuple[int, ...]]:
        rows = product(range(1, self.colours + 1), repeat=self.pegs)
        return (pegs for pegs in rows if not self.repeats_too_often(pegs))

    def secret(self, index: int) -> tuple[int, ...]:
        """That item of `every_secret`, without stepping through those before it."""
        pegs, left = [], (self.repeats,) * self.colours
        for later in range(self.pegs - 1, -1, -1):
            starts, rests = _branches(later, left)
            colour = bisect_right(starts, index)
            index, left = index - starts[colour - 1], rests[colour - 1]
            pegs.append(colour)
        return tuple(pegs)


@lru_cache(maxsize=2**16)
def _branches(later: int, left: tuple[int, ...]) -> tuple[list[int], list[tuple[int, ...]]]:
    """By the next peg's colour: where its secrets start, and how many of each colour are then left."""
    rests = [(*left[:at], count - 1, *left[at + 1 :]) for at, count in enumerate(left)]
    return list(accumulate([_fillings(later, tuple(sorted(rest))) for rest in rests], initial=0)), rests


@cache
def _fillings(pegs: int, left: tuple[int, ...]) -> int:
    """The rows of this length that have at most so many of each colour."""
    if not left:
        return int(not pegs)
    return sum(comb(pegs, count) * _fillings(pegs - count, left[1:]) for count in range(min(pegs, left[0]) + 1))
