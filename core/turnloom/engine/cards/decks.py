"""Kinds of card: any product of traits, and the standard 52."""

from enum import IntEnum
from itertools import product
from typing import Any

from turnloom.engine.arrays import is_enum
from turnloom.engine.enums import GeneratedEnum
from turnloom.errors import UsageError


class Cards(GeneratedEnum):
    """The base of an enum with one card for each combination of some traits, which are its attributes.

    A card's name joins its traits' names, or their `symbol` if they have one. The last trait varies fastest.

    >>> Colour, Number = IntEnum("Colour", "R G"), IntEnum("Number", "1 2 3")
    >>> class Tile(Cards, colour=Colour, number=Number): ...
    >>> Tile.G2.colour, len(Tile)
    (<Colour.G: 2>, 6)
    """

    @classmethod
    def _names(cls, **traits: Any) -> list[str]:
        if wrong := [name for name, trait in traits.items() if not is_enum(trait)]:
            raise UsageError(f"the trait `{wrong[0]}` must be an IntEnum")
        symbols = [[getattr(each, "symbol", each.name) for each in trait] for trait in traits.values()]
        joint = "" if all(len(symbol) <= 2 for row in symbols for symbol in row) else "_"
        return list(map(joint.join, product(*symbols)))

    @classmethod
    def _describe(cls, **traits: Any) -> None:
        for card, values in zip(cls, product(*traits.values()), strict=True):
            vars(card).update(zip(traits, values, strict=True))


class Suit(IntEnum):
    """The four suits of the standard deck."""

    CLUBS, DIAMONDS, HEARTS, SPADES = range(4)

    @property
    def symbol(self) -> str:
        return self.name[0]


class Rank(IntEnum):
    """The ranks of the standard deck, from 2 to 14: the ace is high."""

    TWO, THREE, FOUR, FIVE, SIX, SEVEN, EIGHT, NINE, TEN, JACK, QUEEN, KING, ACE = range(2, 15)

    @property
    def symbol(self) -> str:
        return "23456789TJQKA"[self - 2]


class Card(Cards, rank=Rank, suit=Suit):
    """The standard 52 cards, from `Card["2C"]` to `Card.AS`. Each has a `rank` and a `suit`."""

    rank: Rank
    suit: Suit
