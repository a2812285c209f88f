"""How a pile lies in a position's words.

A pile's words are a header, a slot for each card, and for each slot a bit set of the cards that it was shown not to be.
A slot holds the card plus 1, the seats that know it, and those of them that are publicly known to.

Picking a card by its face hides from the other seats where it lay. So the cards that remain are *jumbled*: a seat that
does not see the pile keeps what it knew of them, but not their order. Using a jumbled card by its index *settles* the
pile, and that knowledge then leaves the slots. `knowledge.py` keeps what can still be deduced.
"""

from collections.abc import Iterator
from typing import Any

from turnloom.portable import portable

LENGTH, JUMBLED, VIEWERS, CAPACITY, KINDS, IS_HAND, SLOTS = range(7)
"""The header: the number of cards; how many are jumbled, from the bottom; the seats that see the pile; the most cards
that it holds; the highest card plus 1; and whether it is a hand, which only its owner sees."""
MOST_SEATS = 22
EVERYONE = (1 << MOST_SEATS + 1) - 1
"""A set of seats has a bit for a spectator, and then one for each seat."""
FACE, KNOWN, PUBLICLY_KNOWN = 0xFFFF, 16, 16 + MOST_SEATS + 1
"""The mask of a slot's card, and the places of its two sets of seats."""
KNOWN_BOTH_WAYS = 1 << KNOWN | 1 << PUBLICLY_KNOWN
"""A set of seats times this fills both of a slot's sets."""
MOST_RULED_OUT = 63
"""A slot's bit set has the cards below this. A seat's knowledge, and so its samples, has all of them."""


@portable(allocates=False)
def bit_of(seat: int) -> int:
    """Return the set of one seat. A spectator is seat -1."""
    return 1 << seat + 1


@portable(allocates=False)
def size_of(capacity: int) -> int:
    return SLOTS + 2 * capacity


def empty(capacity: int, viewers: int, kinds: int, is_hand: bool) -> list[int]:
    return [0, 0, viewers, capacity, kinds, is_hand] + [0] * (2 * capacity)


@portable(allocates=False)
def as_known_to(slot: int, seats: int) -> int:
    """Return what a set of one seat may know of a slot."""
    publicly = slot >> PUBLICLY_KNOWN
    return publicly * KNOWN_BOTH_WAYS | (slot & FACE | seats << KNOWN if slot >> KNOWN & seats else 0)


@portable(allocates=False)
def order_of(slot: int) -> int:
    """Return the key by which known slots are sorted: their card, and then whether all know it."""
    return 2 * (slot & FACE) + (slot >> KNOWN & 1)


@portable(allocates=False)
def known_slot(words: Any, pile: int, index: int, seats: int) -> int:
    """Return what a set of one seat may know of a slot of the pile that begins at `pile`.

    Of jumbled cards whose order it cannot know, the seat gets first those that it knows, in ascending order.
    """
    first, jumbled = pile + SLOTS, words[pile + JUMBLED]
    if index >= jumbled or words[pile + VIEWERS] & seats:
        return as_known_to(words[first + index], seats)
    for place in range(first, first + jumbled):
        if words[place] >> KNOWN & seats:
            slot, rank = as_known_to(words[place], seats), 0
            for other in range(first, first + jumbled):
                rival = as_known_to(words[other], seats)
                rank += rival & FACE != 0 and (order_of(rival), other) < (order_of(slot), place)
            if rank == index:
                return slot
    return words[pile + VIEWERS] * KNOWN_BOTH_WAYS  # type: ignore[no-any-return]


def starts(words: Any, first: int) -> Iterator[int]:
    """Give the place of each pile in a position's words, where the first is at `first`."""
    while first < len(words):
        yield first
        first += size_of(words[first + CAPACITY])
