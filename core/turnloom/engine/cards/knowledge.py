"""What one seat can deduce of where the cards are.

Each card in the game has a token. For each slot, a seat keeps the token that it knows to be there, or else a bit set of
the tokens that may be. Copies of a card look alike, so each seat decides for itself which token a copy is, in the way
that assumes least. Within jumbled cards the order of the slots is the seat's own too.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from operator import or_
from typing import Self


def bits_of(tokens: int) -> Iterator[int]:
    while tokens:
        yield (lowest := tokens & -tokens).bit_length() - 1
        tokens ^= lowest


class Knowledge:
    """One seat's knowledge. Piles are named by their place in the position's words."""

    def __init__(self) -> None:
        self.piles: dict[int, tuple[int, ...]] = {}
        """Each pile's slots. A slot is `~token` if its token is known, or else a bit set, less the `located` tokens."""
        self.cards: tuple[int, ...] = ()
        """The card of each token."""
        self.located = 0
        """The tokens whose slots are known, or that have left the game."""

    def copy(self) -> Self:
        copy = type(self)()
        copy.piles, copy.cards, copy.located = self.piles.copy(), self.cards, self.located
        return copy

    def tokens_of(self, card: int) -> int:
        tokens, token = 0, -1
        for _ in range(self.cards.count(card)):
            token = self.cards.index(card, token + 1)
            tokens |= 1 << token
        return tokens

    def _forget_departed(self) -> None:
        """Number the tokens afresh, without those that have left the game."""
        in_slots = {~slot for slots in self.piles.values() for slot in slots if slot < 0}
        kept = [token for token in range(len(self.cards)) if token in in_slots or not self.located >> token & 1]
        numbers = {token: number for number, token in enumerate(kept)}

        def renumbered(slot: int) -> int:
            return ~numbers[~slot] if slot < 0 else sum(1 << numbers[each] for each in bits_of(slot & ~self.located))

        self.piles = {pile: tuple(map(renumbered, slots)) for pile, slots in self.piles.items()}
        self.cards = tuple(self.cards[token] for token in kept)
        self.located = sum(1 << numbers[token] for token in in_slots)

    def create(self, pile: int, card: int) -> None:
        if len(self.cards) % 32 == 31 and len(self.cards) > 2 * sum(map(len, self.piles.values())):
            self._forget_departed()
        self.piles[pile] = (*self.piles.get(pile, ()), ~len(self.cards))
        self.located |= 1 << len(self.cards)
        self.cards += (card,)

    def take(self, pile: int, index: int) -> int:
        slots = self.piles[pile]
        self.piles[pile] = slots[:index] + slots[index + 1 :]
        return slots[index]

    def insert(self, pile: int, index: int, slot: int) -> None:
        slots = self.piles.get(pile, ())
        self.piles[pile] = (*slots[:index], slot, *slots[index:])

    def replace(self, pile: int, index: int, slot: int) -> None:
        slots = self.piles[pile]
        self.piles[pile] = (*slots[:index], slot, *slots[index + 1 :])

    def mix(self, places: Sequence[tuple[int, int]]) -> None:
        """Lose track of which of these slots, each a pile and an index, holds which of their cards."""
        slots = [self.piles[pile][index] for pile, index in places]
        freed = sum(1 << ~slot for slot in slots if slot < 0)
        union = reduce(or_, [slot for slot in slots if slot >= 0], 0) & ~self.located | freed
        changed = {pile: list(self.piles[pile]) for pile in (self.piles if freed else dict(places))}
        if freed:
            changed = {pile: [slot if slot < 0 else slot & ~freed for slot in own] for pile, own in changed.items()}
            self.located &= ~freed
        for pile, index in places:
            changed[pile][index] = union
        self.piles.update({pile: tuple(own) for pile, own in changed.items()})

    def keep_only(self, pile: int, index: int, tokens: int) -> None:
        """Learn that a slot holds one of these tokens."""
        if (slot := self.piles[pile][index]) >= 0:
            self.replace(pile, index, slot & tokens)

    def find(self, pile: int, indexes: Sequence[int], card: int) -> int:
        """Learn that a card is in one of these slots. Return the slot that the seat from now on takes to be that one.

        Taking the slot of which most was known, and letting the other candidates stand in for it, rules out no deal
        that is possible.
        """
        slots = list(self.piles[pile])
        for index in indexes:
            if slots[index] < 0 and self.cards[~slots[index]] == card:
                return index
        return self.locate(pile, indexes, card)

    def locate(self, pile: int, indexes: Sequence[int], card: int) -> int:
        """Do as `find` does, for a copy of the card that is not yet located."""
        slots, free = list(self.piles[pile]), ~self.located
        copies = self.tokens_of(card) & free
        candidates = [index for index in indexes if slots[index] >= 0 and slots[index] & copies]
        if not candidates:
            raise ValueError("a card is where it was shown not to be")
        chosen = min(candidates, key=lambda index: (slots[index] & free).bit_count())
        copies &= reduce(or_, [slots[index] for index in candidates])
        for index in candidates:
            slots[index] |= slots[chosen]
        self.piles[pile] = tuple(slots)
        token = self._most_confined(copies) if copies & copies - 1 else copies.bit_length() - 1
        self.replace(pile, chosen, ~token)
        self.located |= 1 << token
        return chosen

    def _most_confined(self, copies: int) -> int:
        """Choose the copy that could be in fewest slots, and let the other copies be wherever it could."""
        sets = [slot & copies for slots in self.piles.values() for slot in slots if slot >= 0]
        if set(sets) <= {0, copies}:
            return copies.bit_length() - 1
        token = min(bits_of(copies), key=lambda token: sum(each >> token & 1 for each in sets))
        for pile, slots in self.piles.items():
            self.piles[pile] = tuple(slot | copies if slot >= 0 and slot >> token & 1 else slot for slot in slots)
        return token


def connected(sets: Iterable[int]) -> list[int]:
    """Return the unions of bit sets that overlap, directly or through others."""
    unions: list[int] = []
    for tokens in sets:
        touched = [union for union in unions if union & tokens]
        unions = [union for union in unions if not union & tokens] + [reduce(or_, touched, tokens)]
    return unions
