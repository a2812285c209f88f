"""A pile of cards, as the rules use it. Its methods run as plain Python or compiled."""

from array import array
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cache
from typing import Any

from turnloom.engine.arrays import is_enum, members_by_value
from turnloom.engine.cards.slots import (
    CAPACITY,
    EVERYONE,
    FACE,
    IS_HAND,
    JUMBLED,
    KINDS,
    KNOWN,
    KNOWN_BOTH_WAYS,
    LENGTH,
    MOST_RULED_OUT,
    MOST_SEATS,
    PUBLICLY_KNOWN,
    SLOTS,
    VIEWERS,
    bit_of,
    known_slot,
)
from turnloom.portable import Buffer, portable
from turnloom.portable.advice import CHANGED_IN_A_LOOP
from turnloom.portable.attributes import attributes_of, enums_within
from turnloom.rng import shuffle

EVERY_CARD = 2**62
"""The index that stands for the whole pile."""
TOP = 2**62
"""The place that stands for the top of a pile, after its last card."""
UNSEEN = -1
"""The number that stands for a card that a seat does not know."""
AMBIGUOUS = "a bare number could be a card or a trait: call its enum, as in `{}(number)`"


@cache
def trait_named(cards: Any, trait: type) -> str:
    """Return the attribute of some cards whose values are members of this enum. Raises TypeError."""
    columns = attributes_of(cards).items() if is_enum(cards) else ()
    names = [name for name, values in columns if all(type(value) is trait for value in values.values())]
    if len(names) != 1:
        raise TypeError(f"a {trait.__name__} is neither a card of this pile nor exactly one of their attributes")
    return names[0]


@cache
def has_traits(cards: Any) -> bool:
    """Say whether some cards have an attribute whose values are another enum's members."""
    columns = attributes_of(cards).values() if is_enum(cards) else ()
    return bool(enums_within([value for column in columns for value in column.values()]) - {cards})


@cache
def _with_trait(cards: Any, trait: type, value: int) -> frozenset[int]:
    return frozenset(card for card, own in attributes_of(cards)[trait_named(cards, trait)].items() if own == value)


class Pile:
    """An ordered list of cards whose top is its last. `engine.pile` declares one.

    Where a method takes `which`, that is a card, a trait such as `Suit.HEARTS`, or a list of cards. A seat that
    knows a card keeps knowing it wherever it is moved, until it is shuffled or may have been picked in secret.
    """

    def __init__(self, words: memoryview, rng: Buffer, cards: Any) -> None:
        self._words: Any = words
        self._rng, self._cards, self._members = rng, cards, members_by_value(cards)

    # Reading.

    @portable(allocates=False)
    def __len__(self) -> int:
        return self._words[LENGTH]  # type: ignore[no-any-return]

    @portable(allocates=False)
    def __getitem__(self, index: int) -> Any:
        return self._card(self._number_at(self._checked(index)))

    @portable(allocates=False)
    def __contains__(self, which: Any) -> bool:
        return self._find(which) >= 0

    @property
    @portable(allocates=False)
    def capacity(self) -> int:
        """The most cards that the pile can hold."""
        return self._words[CAPACITY]  # type: ignore[no-any-return]

    @portable(allocates=False)
    def index(self, which: Any) -> int:
        """Return the index of the first such card. Raises ValueError if there is none."""
        index = self._find(which)
        if index < 0:
            raise ValueError("the pile has no such card")
        return index

    @portable(allocates=False)
    def count(self, which: Any) -> int:
        """Return how many such cards the pile has."""
        count, wanted = 0, self._wanted(which)
        for index in range(self._words[LENGTH]):
            count += self._is_wanted(self._number_at(index), wanted)
        return count

    @portable(allocates=False)
    def matches(self, index: int, which: Any) -> bool:
        """Say whether the card at an index is such a card."""
        return self._is_wanted(self._number_at(self._checked(index)), self._wanted(which))

    @portable(allocates=False)
    def may_be(self, index: int, card: int) -> bool:
        """Say whether all that has been shown to everyone of the card at an index allows it to be this card."""
        ruled_out = self._words[SLOTS + self._words[CAPACITY] + self._checked(index)]
        return not (0 <= card < MOST_RULED_OUT and ruled_out >> card & 1)

    # Moving cards.

    @portable(allocates=False)
    def add(self, card: int, copies: int = 1) -> None:
        """Bring a new card into the game, on top, in sight of all. To move a card, use `draw` or `give`."""
        if not self._is_card(card):
            raise ValueError("that is not one of this pile's cards")
        for _ in range(copies):
            self._create(int(card))

    @portable(allocates=False)
    def remove(self, card: Any) -> None:
        """Take a card out of the game, in sight of all."""
        self._destroy(self._pick(self.index(card), EVERYONE))

    @portable(allocates=False)
    def pop(self, index: int = -1) -> Any:
        """Take the top card out of the game, or the one at an index, in sight of all. Return it."""
        card = self[index]
        self.reveal(index)
        self._destroy(self._checked(index))
        return card

    @portable(allocates=False)
    def draw(self, source: Pile, count: int = 1) -> None:
        """Take the top cards of another pile, one at a time."""
        for _ in range(count):
            source.give_at(-1, self, TOP)

    @portable(allocates=False)
    def give(self, card: Any, target: Pile, openly: bool = False) -> None:
        """Pick a card by its face, and put it on another pile. Seats that see neither pile see it only if `openly`."""
        witnesses = EVERYONE if openly else self._words[VIEWERS] | target._words[VIEWERS]
        target._arrive(self._move(self._pick(self.index(card), witnesses), target, TOP))

    @portable(allocates=False)
    def give_at(self, index: int, target: Pile, place: int = TOP) -> None:
        """Move the card at an index to another pile: to the top, or to the index `place`, of which 0 is the bottom."""
        index = self._checked(index)
        self._settle(index)
        target._settle(place)
        target._arrive(self._move(index, target, place))

    @portable(allocates=False)
    def give_all(self, target: Pile) -> None:
        """Move every card onto another pile, in the same order."""
        if target._words[LENGTH] or target._words[VIEWERS] == EVERYONE:
            self._settle(0)
        jumbled, count, self._words[JUMBLED] = self._words[JUMBLED], self._words[LENGTH], 0
        for _ in range(count):
            self._move(0, target, TOP)
        target._words[JUMBLED] += jumbled
        for index in range(target._words[LENGTH] - count, target._words[LENGTH]):
            target._arrive(index)

    @portable(allocates=False)
    def swap(self, index: int, other: Pile, other_index: int) -> None:
        """Exchange the card at an index with one of another pile, or of this one."""
        index, other_index = self._checked(index), other._checked(other_index)
        self._settle(index)
        other._settle(other_index)
        self._exchange(index, other, other_index)
        self._arrive(index)
        other._arrive(other_index)

    @portable(allocates=False)
    def shuffle(self) -> None:
        """Put the cards in a random order. Only seats that see the pile then know which is which."""
        self._permute()
        self._mix(self._words[LENGTH])

    @portable(allocates=False)
    def sort(self) -> None:
        """Put the cards in ascending order. To a seat that does not see the pile, that is like a shuffle."""
        words = self._words
        for end in range(SLOTS + 1, SLOTS + words[LENGTH]):
            place, slot = end, words[end]
            while place > SLOTS and words[place - 1] & FACE > slot & FACE:
                words[place], place = words[place - 1], place - 1
            words[place] = slot
        self._mix(words[LENGTH])

    # Showing cards.

    @portable(allocates=False)
    def show_to(self, seat: int, index: int = EVERY_CARD) -> None:
        """Let one seat look at the card at an index, or at the whole pile."""
        if not 0 <= seat < MOST_SEATS:
            raise IndexError("there is no such seat")
        self._show_each(index, bit_of(seat))

    @portable(allocates=False)
    def reveal(self, index: int = EVERY_CARD) -> None:
        """Show everyone the card at an index, or the whole pile."""
        if index != EVERY_CARD or not self._words[IS_HAND]:
            self._settle(self._indexes(index).start)
        self._show_each(index, EVERYONE)

    @portable(allocates=False)
    def show_whether(self, which: Any, index: int = EVERY_CARD) -> None:
        """Show everyone whether the card at an index is such a card, or which cards of the whole pile are."""
        wanted, matching, count = self._wanted(which), 0, self.count(which)
        for card in range(min(self._words[KINDS], MOST_RULED_OUT)):
            matching |= self._is_wanted(card, wanted) << card
        for each in self._indexes(index):
            if index != EVERY_CARD or 0 < count < self._words[LENGTH]:
                self._settle(each)
            is_match = self._is_wanted(self._number_at(each), wanted)
            self._words[SLOTS + self._words[CAPACITY] + each] |= (
                matching ^ (1 << MOST_RULED_OUT) - 1 if is_match else matching
            )
            self._note_shown(each, wanted, is_match)

    @portable(allocates=False)
    def shown_to_lack(self, which: Any) -> None:
        """Note that everyone can tell that the pile has no such card, as when a player does not follow suit."""
        if self._find(which) >= 0:
            raise ValueError("the pile is shown to lack a card that it has")
        self.show_whether(which, EVERY_CARD)

    @portable(allocates=False)
    def shown_to_hold(self, card: Any) -> None:
        """Note that everyone can tell that the pile has this card. It goes to the top, where they see it."""
        self._pick(self.index(card), EVERYONE)

    # The steps that those are made of. `tracking.py` follows each one that changes what a seat knows.

    @portable(allocates=False)
    def _checked(self, index: int) -> int:
        length = self._words[LENGTH]
        if not -length <= index < length:
            raise IndexError("the pile has no card at that index: it may be empty")
        return index + length if index < 0 else int(index)

    @portable(allocates=False)
    def _indexes(self, index: int) -> range:
        first = 0 if index == EVERY_CARD else self._checked(index)
        return range(first, self._words[LENGTH] if index == EVERY_CARD else first + 1)

    @portable(allocates=False)
    def _number_at(self, index: int) -> int:
        return (self._words[SLOTS + index] & FACE) - 1  # type: ignore[no-any-return]

    @portable(allocates=False)
    def _find(self, which: Any) -> int:
        wanted = self._wanted(which)
        for index in range(self._words[LENGTH]):
            if self._is_wanted(self._number_at(index), wanted):
                return index
        return -1

    @portable(allocates=False)
    def _create(self, card: int) -> None:
        self._insert(self._words[LENGTH], card + 1 | EVERYONE * KNOWN_BOTH_WAYS, 0)

    @portable(allocates=False)
    def _destroy(self, index: int) -> None:
        self._take(index)

    @portable(allocates=False)
    def _move(self, index: int, target: Pile, place: int) -> int:
        """Move a card that is not jumbled, and return its new index."""
        self._require_like(target)
        slot, ruled_out = self._take(index)
        if place != TOP and not 0 <= place <= target._words[LENGTH]:
            raise IndexError("the pile has no such place")
        place = min(place, target._words[LENGTH])
        target._insert(place, slot | target._words[VIEWERS] * KNOWN_BOTH_WAYS, ruled_out)
        return place

    @portable(allocates=False)
    def _exchange(self, index: int, other: Pile, other_index: int) -> None:
        self._require_like(other)
        own, others, here, there = self._words, other._words, SLOTS + index, SLOTS + other_index
        own[here], others[there] = (
            others[there] | own[VIEWERS] * KNOWN_BOTH_WAYS,
            own[here] | others[VIEWERS] * KNOWN_BOTH_WAYS,
        )
        here, there = here + own[CAPACITY], there + others[CAPACITY]
        own[here], others[there] = others[there], own[here]

    @portable(allocates=False)
    def _take(self, index: int) -> tuple[int, int]:
        words = self._words
        last, capacity = SLOTS + words[LENGTH] - 1, words[CAPACITY]
        taken = words[SLOTS + index], words[SLOTS + capacity + index]
        for place in range(SLOTS + index, last):
            words[place], words[place + capacity] = words[place + 1], words[place + capacity + 1]
        words[last] = words[last + capacity] = 0
        words[LENGTH] -= 1
        return taken

    @portable(allocates=False)
    def _insert(self, index: int, slot: int, ruled_out: int) -> None:
        words = self._words
        capacity = words[CAPACITY]
        if words[LENGTH] == capacity:
            raise IndexError("the pile is full: declare it with a greater capacity")
        for place in range(SLOTS + words[LENGTH], SLOTS + index, -1):
            words[place], words[place + capacity] = words[place - 1], words[place + capacity - 1]
        words[SLOTS + index], words[SLOTS + capacity + index] = slot, ruled_out
        words[LENGTH] += 1

    @portable(allocates=False)
    def _pick(self, index: int, witnesses: int) -> int:
        """Bring a card to the top, known to the `witnesses`, and jumble the rest. Return the card's new index."""
        words = self._words
        length, viewers = words[LENGTH], words[VIEWERS]
        if length == 1 or viewers == EVERYONE:  # all can tell where it lay
            self._show_each(index, witnesses)
            return index
        picked, top = words[SLOTS + index], SLOTS + length - 1
        for place in range(SLOTS + index, top):
            words[place] = words[place + 1]
        for place in range(SLOTS, top):
            slot = words[place]
            known = slot >> KNOWN & witnesses
            if not (slot ^ picked) & FACE:  # a seat that knew of a copy must suppose that this was it
                known, picked = known & picked >> KNOWN, picked | known << KNOWN
            publicly = EVERYONE if known & 1 else viewers
            words[place] = slot & FACE | known << KNOWN | publicly << PUBLICLY_KNOWN
        words[top] = picked & FACE | witnesses * KNOWN_BOTH_WAYS
        if words[JUMBLED] < length:  # or else that has been done
            self._share_what_was_shown(length)
        words[JUMBLED] = length - 1 if length > 2 else 0
        return length - 1  # type: ignore[no-any-return]

    @portable(allocates=False)
    def _settle(self, index: int) -> None:
        if index < self._words[JUMBLED]:
            self._mix(self._words[JUMBLED])

    @portable(allocates=False)
    def _mix(self, count: int) -> None:
        """Make the seats that do not see the pile lose track of its first `count` cards."""
        words = self._words
        words[JUMBLED] = 0
        if count > 1:
            for place in range(SLOTS, SLOTS + count):
                words[place] = words[place] & FACE | words[VIEWERS] * KNOWN_BOTH_WAYS
            self._share_what_was_shown(count)

    @portable(allocates=False)
    def _share_what_was_shown(self, count: int) -> None:
        """Leave each of the first `count` slots with only what was ruled out of all of them."""
        words, ruled_out = self._words, -1
        first = SLOTS + words[CAPACITY]
        for place in range(first, first + count):
            ruled_out &= words[place]
        for place in range(first, first + count):
            words[place] = ruled_out

    @portable(allocates=False)
    def _show_each(self, index: int, seats: int) -> None:
        words = self._words
        if index == EVERY_CARD and words[IS_HAND] and words[LENGTH] > 1:  # its order would tell which was drawn last
            self._jumble()
        for each in self._indexes(index):
            is_public = each >= words[JUMBLED] or seats == EVERYONE
            words[SLOTS + each] |= seats * KNOWN_BOTH_WAYS if is_public else seats << KNOWN
        for each in self._indexes(index):
            self._arrive(each)

    @portable(allocates=False)
    def _jumble(self) -> None:
        words = self._words
        words[JUMBLED] = words[LENGTH]
        for place in range(SLOTS, SLOTS + words[LENGTH]):
            if not words[place] >> KNOWN & 1:
                words[place] = words[place] & (1 << PUBLICLY_KNOWN) - 1 | words[VIEWERS] << PUBLICLY_KNOWN
        self._share_what_was_shown(words[LENGTH])

    @portable(allocates=False)
    def _permute(self) -> None:
        shuffle(self._rng, self._slots)

    @portable(allocates=False)
    def _arrive(self, index: int) -> None:
        pass

    @portable(allocates=False)
    def _note_shown(self, index: int, wanted: Any, is_match: bool) -> None:
        pass

    # Compiled code has its own forms of the rest.

    @property
    def _slots(self) -> Buffer:
        return self._words[SLOTS : SLOTS + self._words[LENGTH]]  # type: ignore[no-any-return]

    def _replace(self, cards: Sequence[int]) -> None:
        """Give the pile other cards, which only the seats that see it know."""
        words = self._words
        slots = [card + 1 | words[VIEWERS] * KNOWN_BOTH_WAYS for card in cards]
        words[SLOTS:] = array("q", slots + [0] * (2 * self.capacity - len(slots)))
        words[LENGTH], words[JUMBLED] = len(slots), 0

    def _is_card(self, number: int) -> bool:
        return number in self._cards

    def _card(self, number: int) -> Any:
        return self._members[number]

    def _wanted(self, which: Any) -> Any:
        """Return `which` in the form that `_is_wanted` takes."""
        if isinstance(which, IntEnum):
            return (which,) if type(which) is self._cards else _with_trait(self._cards, type(which), which)
        if not isinstance(which, int):
            return frozenset().union(*map(self._wanted, which))
        if which != UNSEEN and has_traits(self._cards):
            if which:
                raise TypeError(AMBIGUOUS.format(self._cards.__name__))
            return ()  # it is the "none" of a trait's field
        return (which,)

    def _is_wanted(self, number: int, wanted: Any) -> bool:
        return number in wanted

    def _require_like(self, other: Pile) -> None:
        if other._cards != self._cards:
            raise TypeError("the two piles hold different kinds of card")

    def __iter__(self) -> Iterator[Any]:
        words, members = self._words, self._members
        for index in range(length := words[LENGTH]):
            yield members[self._number_at(index)]
            if words[LENGTH] != length:
                raise RuntimeError(CHANGED_IN_A_LOOP)

    def __repr__(self) -> str:
        return f"<pile of {' '.join('?' if card == UNSEEN else getattr(card, 'name', str(card)) for card in self)}>"


class SeenPile(Pile):
    """A pile as a policy's view has it. It cannot be changed, and a card that the seat does not know is UNSEEN."""

    _seats: int
    """The set of the one seat."""

    @portable(allocates=False)
    def _number_at(self, index: int) -> int:
        return (known_slot(self._words, 0, index, self._seats) & FACE) - 1
