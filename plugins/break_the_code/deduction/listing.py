"""Reasoning over a list of deals, when there are few enough to list.

A deal is a column: a hand for each seat, and in row TARGET the look of the hand to be guessed. `allowed`
lists, per seat, the hands that fit that seat's public answers.
"""

import numpy as np

from break_the_code.deduction.tables import Bytes, Counts, Floats, Ids, Masks
from break_the_code.rules import TILES
from turnloom.portable import portable

TARGET = 4
MOST_LISTED = 20_000
KEYS = 1 << 18
"""Three answers of six bits."""

WEIGHTED_LOGS: Floats = np.arange(MOST_LISTED + 1, dtype=np.float64) * np.log2(np.arange(MOST_LISTED + 1).clip(1))
_ANSWERS = 46  # no sum is over 45
_ALL_TILES = (1 << TILES) - 1


@portable(allocates=False)
def list_deals(
    masks: Masks,
    ids: Ids,
    looks: Ids,
    allowed: Ids,
    sizes: Counts,
    seat: int,
    hand: int,
    deals: Ids,
    spare: Ids,
) -> int:
    """Fill `deals` with those in which `seat` holds `hand`. Returns how many, or -1 if they do not fit."""
    players, mine, count = len(sizes), masks[hand], 0
    one, two, three = (seat + 1) % players, (seat + 2) % players, (seat + 3) % players
    ones = _apart(masks, allowed[one, : sizes[one]], mine, spare[0])
    twos = _apart(masks, allowed[two, : sizes[two]], mine, spare[1]) if players > 2 else 1
    threes = _apart(masks, allowed[three, : sizes[three]], mine, spare[2]) if players > 3 else 1
    for first in spare[0, :ones]:
        # A seat that is not there takes no tiles, and its row is written over by `seat`'s own.
        seconds = _apart(masks, spare[1, :twos], masks[first], spare[3]) if players > 2 else 1
        thirds = _apart(masks, spare[2, :threes], masks[first], spare[4]) if players > 3 else 1
        for index in range(seconds):
            second = spare[3, index] if players > 2 else hand
            for other in range(thirds):
                third = spare[4, other] if players > 3 else hand
                if players < 4 or not masks[second] & masks[third]:
                    if count == deals.shape[1]:
                        return -1
                    deals[three, count], deals[two, count], deals[one, count] = third, second, first
                    deals[seat, count] = hand
                    rest = _ALL_TILES ^ (mine | masks[first] | masks[second] | masks[third])
                    deals[TARGET, count] = looks[ids[rest] if players > 2 else first]
                    count += 1
    return count


@portable(allocates=False)
def _apart(masks: Masks, hands: Ids, taken: int, found: Ids) -> int:
    count = np.uint32(0)  # unsigned, which spares Numba its check for a negative index
    for hand in hands:
        found[count] = hand
        count = np.uint32(count + (masks[hand] & taken == 0))
    return int(count)


@portable(allocates=False)
def keep(deals: Ids, count: int, row: int, values: Bytes | Ids, value: int, equal: bool, kept: Ids) -> int:
    """Copy to `kept`, which may be `deals`, those in which this row's hand has `value`, or has not."""
    found = 0
    for deal in range(count):
        if (values[deals[row, deal]] == value) == equal:
            for each in range(TARGET + 1):
                kept[each, found] = deals[each, deal]
            found += 1
    return found


@portable(allocates=False)
def entropy(
    deals: Ids, count: int, players: int, seat: int, answers: Bytes, logs: Floats, tally: Ids, met: Masks
) -> float:
    """In bits, of the other seats' answers taken together. `tally` is all zero, before and after."""
    one, two, three = deals[(seat + 1) % players], deals[(seat + 2) % players], deals[(seat + 3) % players]
    kinds = 0
    if players == 2:  # with so few keys it is quicker to look at them all than to note those met
        for deal in range(count):
            tally[answers[one[deal]]] += 1
        for answer in range(_ANSWERS):
            met[kinds] = answer
            kinds += tally[answer] > 0
    else:
        for deal in range(count):
            key = np.uint32(answers[one[deal]] | answers[two[deal]] << 6 | answers[three[deal]] << 12)
            met[kinds] = key
            kinds += tally[key] == 0
            tally[key] += 1
    total = 0.0
    for key in met[:kinds]:
        total += logs[tally[key]]
        tally[key] = 0
    return float(np.rint((logs[count] - total) / count * 1e9) / 1e9)  # rounded, so that equal ones tie


@portable
def entropies(
    deals: Ids,
    players: int,
    seat: int,
    answers: Bytes,
    questions: bytes,
    logs: Floats,
    tally: Ids,
    met: Masks,
) -> Floats:
    bits = np.empty(len(questions))
    for index in range(len(questions)):
        bits[index] = entropy(deals, deals.shape[1], players, seat, answers[questions[index]], logs, tally, met)
    return bits


@portable(allocates=False)
def likeliest(targets: Ids, tally: Ids) -> tuple[int, int, int]:
    """The commonest target (the lowest among equals), how often it occurs, and how many targets there are."""
    best = most = kinds = 0
    for target in targets:
        tally[target] += 1
    for target in targets:
        if tally[target]:
            if tally[target] > most or (tally[target] == most and target < best):
                best, most = int(target), int(tally[target])
            kinds += 1
            tally[target] = 0
    return best, most, kinds


@portable(allocates=False)
def allow(answers: Bytes, said: Counts, allowed: Ids, sizes: Counts) -> None:
    """Fill `allowed` and its `sizes`. Each row of `said` is a seat, a question and its answer."""
    for seat in range(len(sizes)):
        sizes[seat] = allowed.shape[1]
        for hand in range(allowed.shape[1]):
            allowed[seat, hand] = hand
    for fact in range(len(said)):
        seat, count = said[fact, 0], np.uint32(0)
        hands, given, answer = allowed[seat], answers[said[fact, 1]], said[fact, 2]
        for hand in hands[: sizes[seat]]:
            hands[count] = hand
            count = np.uint32(count + (given[hand] == answer))
        sizes[seat] = count
