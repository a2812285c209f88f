"""All of a position's piles as one seat sees them: in its observation, its hash, and its encoding for learning."""

from array import array
from typing import Any

from turnloom.engine.cards.slots import (
    CAPACITY,
    EVERYONE,
    FACE,
    JUMBLED,
    KINDS,
    KNOWN,
    KNOWN_BOTH_WAYS,
    LENGTH,
    MOST_RULED_OUT,
    SLOTS,
    VIEWERS,
    as_known_to,
    bit_of,
    known_slot,
    order_of,
    size_of,
    starts,
)
from turnloom.portable import portable

MOST_ENCODED_IN_FULL = 6
"""Each slot of a pile of up to this capacity is encoded. Of a larger pile, only the top card is."""


def piles_seen_by(position: Any, seat: int) -> bytes:
    """Return the words of the piles, with only what this seat may know. A spectator is seat -1."""
    words, seats = array("q", position.words[position._piles_start :].tobytes()), bit_of(seat)
    for start in starts(words, 0):
        if words[start + VIEWERS] != EVERYONE and (length := words[start + LENGTH]):
            first, jumbled = start + SLOTS, 0 if words[start + VIEWERS] & seats else words[start + JUMBLED]
            slots = [as_known_to(slot, seats) for slot in words[first : first + length]]
            # This gives what `known_slot` would, without its search for each slot.
            known = sorted([slot for slot in slots[:jumbled] if slot >> KNOWN & seats], key=order_of)
            slots[:jumbled] = known + [words[start + VIEWERS] * KNOWN_BOTH_WAYS] * (jumbled - len(known))
            words[first : first + length] = array("q", slots)
    return words.tobytes()


@portable(allocates=False)
def mix_in(hashed: int, word: int) -> int:
    """Return a hash of 62 bits, with one more word in it."""
    return ((hashed ^ hashed >> 31) * 0x2545F4914F6CDD1D + word + (word >> 62) * 0x9E3779B9) & (1 << 62) - 1


@portable(allocates=False)
def hash_piles(self: Any, hashed: int) -> int:
    """Add to a hash what the mover of a position knows of its piles."""
    words, start, seats = self.words, self._piles_start, bit_of(self.mover)
    while start < len(words):
        hashed = mix_in(hashed, words[start + LENGTH])
        for index in range(words[start + LENGTH]):
            ruled_out = words[start + SLOTS + words[start + CAPACITY] + index]
            hashed = mix_in(mix_in(hashed, known_slot(words, start, index, seats) & FACE), ruled_out)
        start += size_of(words[start + CAPACITY])
    return hashed


@portable(allocates=False)
def flatten_piles(self: Any, seat: int, cells: Any, count: int) -> int:
    """Write a position's piles to the cells from `count` on, which are 0, and return the new count.

    A pile has its length, and how many of each card the seat knows it to hold. Then each encoded slot has a cell for
    each card, which is 1 if it is that card, and -1 if it was shown not to be.
    """
    words, start = self.words, self._piles_start
    while start < len(words):
        length, capacity, kinds = words[start + LENGTH], words[start + CAPACITY], words[start + KINDS]
        is_small = capacity <= MOST_ENCODED_IN_FULL
        cells[count] = length
        for index in range(length):
            card = (known_slot(words, start, index, bit_of(seat)) & FACE) - 1
            own = count + 1 + kinds * (1 + index if is_small else 1)
            if card >= 0:
                cells[count + 1 + card] += 1
            if is_small or index == length - 1:
                for other in range(min(kinds, MOST_RULED_OUT)):
                    cells[own + other] = -(words[start + SLOTS + capacity + index] >> other & 1)
                if card >= 0:
                    cells[own + card] = 1
        count, start = count + cells_for(capacity, kinds), start + size_of(capacity)
    return count


@portable(allocates=False)
def cells_for(capacity: int, kinds: int) -> int:
    return 1 + kinds * (1 + (capacity if capacity <= MOST_ENCODED_IN_FULL else 1))
