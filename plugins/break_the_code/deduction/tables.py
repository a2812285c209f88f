"""Every hand of a size, numbered, with its answers. Here the two 5s are told apart, so all deals are equally
likely and no weights are needed."""

from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from break_the_code.notation import Hand
from break_the_code.rules import QUESTIONS, TILES, answer
from turnloom.portable import portable, runner

Ids = NDArray[np.uint16]
Masks = NDArray[np.uint32]
Bytes = NDArray[np.uint8]
Counts = NDArray[np.int64]
Floats = NDArray[np.float64]


class HandTables(NamedTuple):
    hands: list[Hand]
    masks: Masks
    """By hand: its tiles, as a bit set."""
    ids: Ids
    """By such a bit set: the hand."""
    looks: Ids
    """By hand: the one that looks the same and holds the first 5, if it holds just one."""
    answers: Bytes
    """By question, then hand."""

    def id_of(self, hand: Hand) -> int:
        return int(self.ids[sum([1 << tile for tile in hand])])


@cache
def tables(size: int) -> HandTables:
    hands = list(combinations(range(TILES), size))
    tiles = np.array(hands, np.int64)
    masks, ids = (1 << tiles).sum(axis=1).astype(np.uint32), np.zeros(1 << TILES, np.uint16)
    ids[masks] = np.arange(len(hands))
    looks = ids[np.where(masks >> 10 & 3 == 2, masks ^ 3 << 10, masks)]
    return HandTables(hands, masks, ids, looks, runner(_answer_all, True)(tiles))


@portable
def _answer_all(hands: Counts) -> Bytes:
    answers = np.empty((QUESTIONS, len(hands)), np.uint8)
    for question in range(QUESTIONS):
        for hand in range(len(hands)):
            answers[question, hand] = answer(question, hands[hand])
    return answers
