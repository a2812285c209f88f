"""Reasoning over deals that are too many to list: four players start with 63 million.

The unseen tiles are renumbered from 0, so that a hand is a 16-bit set. Once it is known which *half* of
them the next two seats hold, how they share it is independent of how the last seat and the centre share the
rest. So counts multiply, half by half. `fits` says, for those three seats and then the centre, which hands
are possible.
"""

from typing import Any

import numpy as np

from break_the_code.deduction.tables import Bytes, Counts, Floats, Ids
from turnloom.portable import portable

_CENTRE = 3
# Masking an index changes nothing here, but spares Numba its check for a negative one.


@portable(allocates=False)
def _shares(fits: Bytes, first: int, tiles: Any, ways: Ids, parts: Counts, found: Counts) -> int:
    """Count, and put in `found`, the hands of these tiles that fit `first` and whose rest fits the next."""
    # `parts` turns each half of a way's bits into tiles, five bits at a time.
    rest = tiles
    for start in (0, 32):
        parts[start] = 0
        for bit in range(5):
            lowest = rest & -rest
            rest ^= lowest
            for lower in range(1 << bit):
                parts[start + (1 << bit) + lower] = parts[start + lower] | lowest
    count = 0
    for way in ways:
        found[count & 255] = hand = parts[way & 31] | parts[32 + (way >> 5 & 31)]
        count += fits[first, hand & 0xFFFF] & fits[first + 1, (tiles ^ hand) & 0xFFFF]
    return count


@portable
def count_centres(fits: Bytes, pool: int, halves: Ids, ways: Ids, other_ways: Ids) -> tuple[Counts, Ids]:
    """How many deals have each centre; and the halves that occur in any deal."""
    centres, live, kept = np.zeros(1 << 16, np.int64), np.empty(len(halves), np.uint16), 0
    parts, found = np.empty(64, np.int64), np.empty(len(ways) + 1, np.int64)
    for half in halves:
        pairs = _shares(fits, 0, np.int64(half), ways, parts, found)
        lasts = _shares(fits, 2, pool ^ half, other_ways, parts, found) if pairs else 0
        for last in found[:lasts]:
            centres[pool ^ half ^ last] += pairs
        live[kept] = half
        kept += lasts > 0
    return centres, live[:kept]


@portable
def count_entropies(
    fits: Bytes, pool: int, halves: Ids, ways: Ids, other_ways: Ids, hands: Ids, answers: Bytes
) -> Floats:
    """Per row of `answers`, which go with `hands`: the bits in the other seats' answers taken together."""
    bits, said = np.zeros(len(answers)), np.zeros(1 << 16, np.uint8)
    parts, found = np.empty(64, np.int64), np.empty(len(ways) + 1, np.int64)
    pair_counts, pair_keys = np.zeros(64 * 64, np.int64), np.empty(len(ways) + 1, np.int64)
    last_counts, last_keys = np.zeros(64, np.int64), np.empty(len(ways) + 1, np.int64)
    worth, weights = np.zeros(512, np.int64), np.zeros(1 << 16, np.int64)
    for question in range(len(answers)):
        kinds = 1
        for index in range(len(hands)):
            said[hands[index]] = answers[question, index]
            kinds = max(kinds, answers[question, index] + 1)
        joint = np.zeros(kinds**3, np.int64)
        # Halves that differ only by tiles that are alike for this question are counted once, with a weight.
        _group_tiles(fits, said, hands, pool, worth)
        for half in halves:
            weights[(worth[half & 255] + worth[256 + (half >> 8)]) & 0xFFFF] += 1
        for half in halves:
            family = (worth[half & 255] + worth[256 + (half >> 8)]) & 0xFFFF
            if weights[family]:
                pairs = lasts = 0
                weight = weights[family]
                for hand in found[: _shares(fits, 0, np.int64(half), ways, parts, found)]:
                    pair_keys[pairs & 255] = key = said[hand & 0xFFFF] * kinds + said[(half ^ hand) & 0xFFFF]
                    pairs += pair_counts[key & 4095] == 0
                    pair_counts[key & 4095] += weight
                for hand in found[: _shares(fits, 2, pool ^ half, other_ways, parts, found)]:
                    last_keys[lasts & 255] = key = said[hand & 0xFFFF]
                    lasts += last_counts[key] == 0
                    last_counts[key] += 1
                for pair in pair_keys[:pairs]:
                    row, count = pair * kinds, pair_counts[pair]
                    for last in last_keys[:lasts]:
                        joint[(row + last) & 0x3FFFF] += count * last_counts[last & 63]
                    pair_counts[pair] = 0
                for last in last_keys[:lasts]:
                    last_counts[last] = 0
                weights[family] = 0
        bits[question] = bits_in(joint)
    return bits


@portable(allocates=False)
def bits_in(counts: Counts) -> float:
    """Their entropy, rounded so that equal ones tie."""
    total = weighted = 0.0
    for count in counts:
        if count:
            total, weighted = total + count, weighted + count * np.log2(count)
    return float(abs(np.rint((np.log2(total) - weighted / total) * 1e9) / 1e9))


@portable(allocates=False)
def _group_tiles(fits: Bytes, said: Bytes, hands: Ids, pool: int, worth: Counts) -> None:
    """Group the tiles whose exchange changes no answer and no fit.

    `worth` of a set's low byte, plus that of 256 + its high byte, then says how many it has of each group.
    """
    for byte in range(512):
        worth[byte] = 0
    unit, loose = 1, pool
    while loose:
        first = group = loose & -loose
        others = loose ^ first
        while others:
            other = others & -others
            others ^= other
            for hand in hands:
                if hand & first and not hand & other:
                    swapped = hand ^ first ^ other
                    differs = said[hand] != said[swapped]
                    for seat in range(_CENTRE + 1):
                        differs |= fits[seat, hand] != fits[seat, swapped]
                    if differs:
                        other = 0
                        break
            group |= other
        loose ^= group
        for byte in range(256):
            worth[byte] += unit * _count_bits(byte & group)
            worth[256 + byte] += unit * _count_bits(byte & group >> 8)
        unit *= _count_bits(group & 255) + _count_bits(group >> 8) + 1


@portable(allocates=False)
def _count_bits(byte: int) -> int:
    byte -= byte >> 1 & 0x55
    byte = (byte & 0x33) + (byte >> 2 & 0x33)
    return byte + (byte >> 4) & 15
