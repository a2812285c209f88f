"""The answers of two opponents, counted without going through their 756,756 pairs of hands.

By inclusion and exclusion, the hands that share no tile with H number the sum, over the subsets S of H, of
(-1)^|S| times the hands that hold S. Two sweeps over the small subsets give that for every H at once. No count is over
252, so one 64-bit word carries those of eight answers.
"""

from functools import cache

import numpy as np

from break_the_code.deduction.counting import bits_in
from break_the_code.deduction.tables import Bytes, Counts, Floats, Ids
from turnloom.portable import portable

_UNSEEN, _HAND, _ANSWERS = 15, 5, 64


@cache
def subset_steps(hands: bytes) -> tuple[Ids, Ids, int]:
    """Each set of up to five tiles beside each that has one tile fewer, tile by tile; and how many sets there are.

    The sets are numbered with these `hands` first.
    """
    every = np.arange(1 << _UNSEEN, dtype=np.uint16)
    sets = np.concatenate([np.frombuffer(hands, np.uint16), every[np.bitwise_count(every) < _HAND]])
    number = np.zeros(1 << _UNSEEN, np.uint16)
    number[sets] = np.arange(len(sets))
    holding = [(sets[sets >> tile & 1 == 1], 1 << tile) for tile in range(_UNSEEN)]
    larger, smaller = np.concatenate([[each, each ^ bit] for each, bit in holding], axis=1)
    return number[larger], number[smaller], len(sets)


@portable
def pair_entropies(larger: Ids, smaller: Ids, sets: int, fits: Bytes, answers: Bytes) -> Floats:
    """Per row of `answers`, the bits in both opponents' answers taken together. `fits` has a row for each of them."""
    bits, counts = np.empty(len(answers)), np.empty(sets, np.int64)
    joint, kind_of = np.empty(_ANSWERS * _ANSWERS, np.int64), np.empty(_ANSWERS, np.int64)
    unit, sums = np.empty(_ANSWERS, np.int64), np.zeros((_ANSWERS, 4), np.int64)
    for question in range(len(answers)):
        said, kinds = answers[question], 0
        for answer in range(_ANSWERS):
            kind_of[answer] = 0
        for hand in range(len(said)):
            kind_of[said[hand]] |= fits[1, hand]
        for answer in range(_ANSWERS):
            kind_of[answer], kinds = kinds, kinds + kind_of[answer]
        words = (kinds + 7) // 8
        for word in range(words):
            for answer in range(_ANSWERS):
                unit[answer] = (kind_of[answer] >> 3 == word) << 8 * (kind_of[answer] & 7)
            for hand in range(len(said)):
                counts[hand] = unit[said[hand]] * fits[1, hand]
            _count_disjoint(counts, len(said), larger, smaller)
            _add_up(counts, fits[0], said, sums, joint[8 * _ANSWERS * word :])
        bits[question] = bits_in(joint[: 8 * _ANSWERS * words])
    return bits


@portable(allocates=False)
def _count_disjoint(counts: Counts, hands: int, larger: Ids, smaller: Ids) -> None:
    """Replace each hand's count by the total of the hands that share no tile with it."""
    small = counts[hands:]
    for each in range(len(small)):
        small[each] = 0
    for step in range(len(larger)):
        counts[smaller[step]] += counts[larger[step]]
    for step in range(len(larger)):
        counts[larger[step]] = counts[smaller[step]] - counts[larger[step]]


@portable(allocates=False)
def _add_up(counts: Counts, fits: Bytes, said: Bytes, sums: Counts, joint: Counts) -> None:
    """Total each of the eight bytes by the hand's own answer, two to a word."""
    for hand in range(len(said)):
        count = counts[hand] * fits[hand]
        for byte in range(4):
            sums[said[hand], byte] += count >> 8 * byte & 0xFF000000FF
    for answer in range(_ANSWERS):
        for byte in range(4):
            joint[8 * answer + byte], joint[8 * answer + byte + 4] = divmod(sums[answer, byte], 1 << 32)
            sums[answer, byte] = 0
