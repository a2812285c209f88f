"""The tiles, the hands and the answers, as portable functions.

Tile `2 * n` is the black n and `2 * n + 1` the white, but both 5s are green. A hand is its tiles in rising
order.
"""

from math import comb

from turnloom.portable import Ints, portable

TILES = 20
CARDS_SHOWN = 6
BLACK, WHITE, GREEN = range(3)

# Questions 0-9 ask where that number is. Some share a card.
(
    SAME_COLOUR, CONSECUTIVE, COUNT_ODD, COUNT_EVEN, COUNT_BLACK, COUNT_WHITE, SUM_BLACK, SUM_WHITE,
    COUNT_PAIRS, SUM_ALL, SUM_LEFT, SUM_RIGHT, SUM_CENTRE, RANGE, C_ABOVE_4, QUESTIONS,
) = range(10, 26)  # fmt: skip

CARDS = (
    "where-0", "where-1-2", "where-3-4", "where-5", "where-6-7", "where-8-9",
    "same-colour-neighbours", "consecutive-neighbours", "count-odd", "count-even", "count-black",
    "count-white", "sum-black", "sum-white", "count-pairs", "sum-all", "sum-left", "sum-right",
    "sum-centre", "range", "c-above-4",
)  # fmt: skip
CARD_OF = (0, 1, 1, 2, 2, 3, 4, 4, 5, 5, *range(6, len(CARDS)))
"""By question."""

PASSING, GUESSING = QUESTIONS, 32
"""A move is a question; or the pass; or GUESSING plus a hand's bit set."""
MOVE_LIMIT = GUESSING + (1 << TILES)

_FIVES, _SECOND_FIVE = 3 << 10, 1 << 11
_HANDS = tuple(
    tuple(
        comb(TILES - low, size) - (comb(TILES - low - 2, size - 1) if size and low <= 10 else 0)
        for low in range(TILES + 1)
    )
    for size in range(6)
)


def hand_size(players: int) -> int:
    return 4 if players == 4 else 5


def alike(hand: tuple[int, ...]) -> tuple[int, ...]:
    """The one form of hands that differ only in which of the two 5s they hold."""
    return tuple([10 if tile == 11 else tile for tile in hand]) if 11 in hand and 10 not in hand else hand


@portable(allocates=False)
def colour_of(tile: int) -> int:
    return GREEN if tile >> 1 == 5 else tile & 1


@portable(allocates=False)
def answer(question: int, hand: Ints) -> int:
    """The true answer, as a number under 64. Places, and places that are tied to the next, are bit sets."""
    size, total = len(hand), 0
    if question == RANGE:
        return (hand[size - 1] >> 1) - (hand[0] >> 1)
    if question == C_ABOVE_4:
        return int(hand[2] >> 1 > 4)
    if question in (SAME_COLOUR, CONSECUTIVE, COUNT_PAIRS):
        for place in range(size - 1):
            rise = (hand[place + 1] >> 1) - (hand[place] >> 1)
            if question == SAME_COLOUR:
                total += (colour_of(hand[place]) == colour_of(hand[place + 1])) << place
            else:
                total += (rise == 1) << place if question == CONSECUTIVE else rise == 0
        return total
    first = size - 3 if question == SUM_RIGHT else int(question == SUM_CENTRE)
    for place in range(first, 3 if question == SUM_LEFT else size - (question == SUM_CENTRE)):
        number = hand[place] >> 1
        if question < SAME_COLOUR:
            total += (number == question) << place
        elif question >= SUM_ALL:
            total += number
        elif question <= COUNT_EVEN:
            total += number % 2 == (question == COUNT_ODD)
        elif colour_of(hand[place]) == (BLACK if question in (COUNT_BLACK, SUM_BLACK) else WHITE):
            total += number if question >= SUM_BLACK else 1
    return total


@portable(allocates=False)
def answers_to(players: int, asker: int, seat: int) -> bool:
    return players == 4 or seat != asker


@portable(allocates=False)
def set_of(hand: Ints) -> int:
    """Its tiles as a bit set, in which a lone 5 is the first."""
    tiles = 0
    for tile in hand:
        tiles |= 1 << tile
    return tiles ^ _FIVES if tiles & _FIVES == _SECOND_FIVE else tiles


@portable(allocates=False)
def is_hand(tiles: int, size: int) -> bool:
    """Whether `set_of` gives this bit set for some hand."""
    last = tiles
    for _ in range(size - 1):
        last &= last - 1
    return last != 0 and last & last - 1 == 0 and tiles >> TILES == 0 and tiles & _FIVES != _SECOND_FIVE


@portable(allocates=False)
def count_hands(size: int, lowest: int) -> int:
    """Of those that look different, and have no tile below `lowest`. From 11 up, the first 5 is taken to be held."""
    return _HANDS[size][lowest]


@portable(allocates=False)
def hand_at(place: int, size: int) -> int:
    """The bit set of the hand at this place in dictionary order."""
    tiles = 0
    for tile in range(TILES):
        if size and (tile != 11 or tiles >> 10):
            holding = _HANDS[size - 1][tile + 1]
            if place < holding:
                tiles, size = tiles | 1 << tile, size - 1
            else:
                place -= holding
    return tiles
