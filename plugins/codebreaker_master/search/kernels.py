"""Scoring in bulk. This is `rules.score` laid out for vector instructions, and the tests hold the two equal.

A block of rows is *spread* into bytes: an array of colours per place, then an array of counts per colour.
One other row is then scored against the whole block. A clue's *code* is `9 * black + black + white`.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from codebreaker_master.rules import MAX_COLOURS, MAX_PEGS, Clue
from turnloom.portable import portable

Numbers = NDArray[np.uint32]
Bytes = NDArray[np.uint8]
Costs = NDArray[np.int64]

CODES = 10 * MAX_PEGS + 1
_BLOCK = 1024  # rows; all that a block needs stays in the first-level cache
_NEVER = 1 << 62


def code_of(clue: Clue) -> int:
    return 10 * clue.black + clue.white


@portable(allocates=False)
def spread_rows(rows: Numbers, pegs: int, spread: Bytes) -> None:
    for place in range(pegs):
        colours, shift = spread[place], np.uint32(4 * (pegs - 1 - place))
        for index in range(len(rows)):
            colours[index] = np.uint8(rows[index] >> shift) & np.uint8(15)
    for colour in range(1, MAX_COLOURS + 1):
        counts, wanted = spread[MAX_PEGS - 1 + colour], np.uint8(colour)
        for index in range(len(rows)):
            counts[index] = 0
        for place in range(pegs):
            colours = spread[place]
            for index in range(len(rows)):
                counts[index] += np.uint8(colours[index] == wanted)


@portable(allocates=False)
def score_block(spread: Bytes, length: int, pegs: int, row: Any, codes: Bytes) -> None:
    for index in range(length):
        codes[index] = 0
    seen = 0
    for place in range(pegs):
        colour = row >> 4 * (pegs - 1 - place) & 15
        if colour:
            # The n-th peg of a colour is shared with every row that has at least n of that colour.
            earlier, wanted = np.uint8(seen >> 4 * colour & 15), np.uint8(colour)
            seen += 1 << 4 * colour
            colours, counts = spread[place], spread[MAX_PEGS - 1 + colour]
            for index in range(length):
                black = np.uint8(9) if colours[index] == wanted else np.uint8(0)
                codes[index] += black + np.uint8(counts[index] > earlier)


@portable
def split(secrets: Numbers, pegs: int, guess: int) -> tuple[Numbers, Costs]:
    """The secrets in order of their clue's code, and where each code's part begins."""
    spread, codes = np.empty((MAX_PEGS + MAX_COLOURS, _BLOCK), np.uint8), np.empty(len(secrets), np.uint8)
    for first in range(0, len(secrets), _BLOCK):
        block = secrets[first : first + _BLOCK]
        spread_rows(block, pegs, spread)
        score_block(spread, len(block), pegs, guess, codes[first:])
    starts, ordered = np.zeros(CODES + 2, np.int64), np.empty(len(secrets), np.uint32)
    for code in codes:
        starts[code + 2] += 1
    for place in range(2, CODES + 2):
        starts[place] += starts[place - 1]
    for index in range(len(secrets)):
        ordered[starts[codes[index] + 1]] = secrets[index]
        starts[codes[index] + 1] += 1
    return ordered, starts


@portable
def rate(guesses: Numbers, secrets: Numbers, pegs: int, costs: Costs, win: int, enough: int) -> Costs:
    """Per guess, twice its cost, plus 1 unless it could be the secret. Lower is better.

    The cost is the sum of `costs[size]` over the parts into which it splits the secrets, or `win` for the
    part that is the guess itself. With no `costs`, it is the size of the largest part. Once a rating is
    `enough`, later guesses may be left out.
    """
    ratings, spread = np.empty(len(guesses), np.int64), np.empty((MAX_PEGS + MAX_COLOURS, _BLOCK), np.uint8)
    clues = np.empty((pegs + 1) * (pegs + 2) // 2, np.uint8)
    kinds = 0
    for black in range(pegs + 1):
        for white in range(pegs + 1 - black - (black == pegs - 1)):
            clues[kinds] = 10 * black + white
            kinds += 1
    codes, recent = np.empty((4, _BLOCK), np.uint8), np.empty((kinds, _BLOCK), np.uint8)
    sizes, total = np.empty((kinds, _BLOCK), np.uint32), np.empty(_BLOCK, np.int64)
    for first in range(0, len(guesses), _BLOCK):
        block = guesses[first : first + _BLOCK]
        length, least = len(block), _NEVER
        spread_rows(block, pegs, spread)
        for batch in range(0, len(secrets), 252):  # as many as a byte can count
            _count(spread, length, pegs, secrets[batch : batch + 252], clues[:kinds], codes, recent)
            if len(secrets) > 252:
                for kind in range(kinds):
                    part, added = sizes[kind], recent[kind]
                    for index in range(length):
                        part[index] = (part[index] if batch else 0) + added[index]
        if len(secrets) > 252:
            _total(sizes, length, costs, win, total)
        else:
            _total(recent, length, costs, win, total)
        for index in range(length):
            ratings[first + index] = total[index]
            least = min(least, total[index])
        if least <= enough:
            return ratings[: first + length]
    return ratings


@portable(allocates=False)
def _count(spread: Bytes, length: int, pegs: int, secrets: Numbers, clues: Bytes, codes: Bytes, sizes: Bytes) -> None:
    """Four secrets at a time, as comparing with every clue beats a scattered increment."""
    for kind in range(len(clues)):
        part = sizes[kind]
        for index in range(length):
            part[index] = 0
    one, two, three, four = codes[0], codes[1], codes[2], codes[3]
    for first in range(0, len(secrets), 4):
        for offset in range(4):
            scored = codes[offset]
            if first + offset < len(secrets):
                score_block(spread, length, pegs, np.int64(secrets[first + offset]), scored)
            else:
                for index in range(length):
                    scored[index] = CODES
        for kind in range(len(clues)):
            part, code = sizes[kind], clues[kind]
            for index in range(length):
                part[index] += (
                    np.uint8(one[index] == code)
                    + np.uint8(two[index] == code)
                    + np.uint8(three[index] == code)
                    + np.uint8(four[index] == code)
                )


@portable(allocates=False)
def _total(sizes: Bytes | Numbers, length: int, costs: Costs, win: int, total: Costs) -> None:
    wins = sizes[len(sizes) - 1]
    if len(costs):
        for index in range(length):
            total[index] = win * wins[index]
        for kind in range(len(sizes) - 1):
            part = sizes[kind]
            for index in range(length):
                total[index] += costs[part[index]]
        for index in range(length):
            total[index] = 2 * total[index] + (wins[index] == 0)
    else:
        largest = sizes[0]
        for kind in range(1, len(sizes)):
            part = sizes[kind]
            for index in range(length):
                largest[index] = max(largest[index], part[index])
        for index in range(length):
            total[index] = 2 * np.int64(largest[index]) + (wins[index] == 0)


@portable
def list_secrets(pegs: int, colours: int, repeats: int, count: int) -> Numbers:
    """All `count` secrets, in rising order."""
    secrets, used = np.empty(count, np.uint32), np.zeros(colours + 1, np.int64)
    row = found = 0
    length = 1
    while found < count:  # the lowest digit of `row` is the colour last tried in place `length`
        if row & 15 == colours:
            row, length = row >> 4, length - 1
            used[row & 15] -= 1
            continue
        row += 1
        if used[row & 15] < repeats:
            if length == pegs:
                secrets[found] = row
                found += 1
            else:
                used[row & 15] += 1
                row, length = row << 4, length + 1
    return secrets


@portable(allocates=False)
def colours_in(rows: Numbers) -> int:
    """As a bit set."""
    present = 0
    for row in rows:
        for place in range(MAX_PEGS):
            present |= 1 << (row >> 4 * place & 15)
    return present
