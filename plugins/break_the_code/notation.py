"""Tiles, answers and moves, and how they are written."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from attrs import field, frozen

from break_the_code import rules
from break_the_code.rules import CARD_OF, CARDS
from turnloom import NotationError
from turnloom.errors import quote, unknown

Hand = tuple[int, ...]

PLACES = "abcde"
TILE_NAMES = tuple(f"{tile // 2}{'bwg'[rules.colour_of(tile)]}" for tile in range(rules.TILES))
QUESTION_NAMES = tuple(
    f"{CARDS[card]} {question}" if CARD_OF.count(card) > 1 else CARDS[card] for question, card in enumerate(CARD_OF)
)

_TILE = re.compile(r"[0-9][bwg]|5")
_LONGEST = 200  # characters


def read_tiles(text: str) -> list[str]:
    """In any case and order, with or without spaces and commas. A 5 needs no colour."""
    words = text.lower().replace(",", " ").split()
    tiles = _TILE.findall(" ".join(words)) if len(text) <= _LONGEST else []
    if not tiles or "".join(tiles) != "".join(words):
        raise NotationError(f"{quote(text)} is not a list of tiles, such as 0b 3w 5g")
    return ["5g" if tile == "5" else tile for tile in tiles]


def drawn(tiles: Iterable[str]) -> Hand | None:
    """The hand of these tiles, or None if it cannot be drawn from the twenty."""
    hand: list[int] = []
    for name in sorted(tiles):
        tile = TILE_NAMES.index(name) + (name == "5g" and 10 in hand) if name in TILE_NAMES else None
        if tile is None or tile in hand:
            return None
        hand.append(tile)
    return tuple(hand)


def hand_text(hand: Hand) -> str:
    return " ".join([TILE_NAMES[tile] for tile in hand])


def read_card(text: str) -> int:
    name = _standard(text)
    if name not in CARDS:
        raise NotationError(unknown("card", text, CARDS))
    return CARDS.index(name)


def _standard(text: str) -> str:
    return " ".join(
        text.lower().replace("color", "colour").replace("neighbor", "neighbour").replace("center", "centre").split()
    )


def spoken(question: int, answer: int) -> Any:
    """An answer as it stands in a result."""
    if question < rules.SAME_COLOUR:
        return "".join([place for index, place in enumerate(PLACES) if answer >> index & 1])
    if question <= rules.CONSECUTIVE:
        cut = "".join([place + (" " if not answer >> index & 1 else "") for index, place in enumerate(PLACES)])
        return [run for run in cut.split() if len(run) > 1]
    return bool(answer) if question == rules.C_ABOVE_4 else answer


@frozen(repr=False)
class Ask:
    """`Ask("sum-all")`, or `Ask("where-1-2 2")` for a card that offers two numbers."""

    name: str = field(converter=_standard)
    question: int = field(init=False, eq=False)

    def __attrs_post_init__(self) -> None:
        if self.name not in QUESTION_NAMES:
            raise NotationError(unknown("question", self.name, QUESTION_NAMES))
        object.__setattr__(self, "question", QUESTION_NAMES.index(self.name))

    @property
    def number(self) -> int:
        return self.question

    @property
    def card(self) -> str:
        return CARDS[CARD_OF[self.question]]

    def __str__(self) -> str:
        return f"ask {self.name}"

    def __repr__(self) -> str:
        return f"<{self}>"


def _in_order(tiles: str) -> str:
    return tiles if tiles == "?" else " ".join(sorted(read_tiles(tiles)))


@frozen(repr=False)
class Guess:
    """`Guess("0b 1w 5g 7b 9w")`, in any order."""

    tiles: str = field(converter=_in_order)
    hand: Hand | None = field(init=False, eq=False)
    number: int | None = field(init=False, eq=False)

    def __attrs_post_init__(self) -> None:
        object.__setattr__(self, "hand", drawn(self.tiles.split()))
        object.__setattr__(self, "number", self.hand and rules.GUESSING + rules.set_of(self.hand))

    def refusal(self, size: int) -> str | None:
        return "wrong-length" if self.tiles.count(" ") + 1 != size else None if self.hand else "impossible-hand"

    def __str__(self) -> str:
        return f"guess {self.tiles}"

    def __repr__(self) -> str:
        return f"<{self}>"


@frozen
class Pass:
    number = rules.PASSING

    def __str__(self) -> str:
        return "pass"


Move = Ask | Guess | Pass

ASKS = tuple(map(Ask, QUESTION_NAMES))
PASS = Pass()
UNHEARD = Guess("?")
"""How another's guess stands in a history, at three and four players."""


@lru_cache(maxsize=2**15)
def guess_of(hand: Hand) -> Guess:
    return Guess(hand_text(hand))


@lru_cache(maxsize=2**15)
def move_of(number: int) -> Move:
    if number < rules.GUESSING:
        return ASKS[number] if number < rules.PASSING else PASS
    return guess_of(tuple([tile for tile in range(rules.TILES) if number - rules.GUESSING >> tile & 1]))


@lru_cache(maxsize=2**15)
def parse(text: str) -> Move:
    match text.lower().split(None, 1):
        case ["ask", name]:
            return Ask(name)
        case ["guess", tiles] if tiles != "?":
            return Guess(tiles)
        case ["pass"]:
            return PASS
    raise NotationError(f"{quote(text)} is not a move: write ask CARD, guess TILES or pass")
