"""The tiles, the answers and the order of play, as portable functions.

Tile `2 * n` is the black n and `2 * n + 1` the white, but both 5s are green. A hand is its tiles in rising
order. Seats that are out, or have guessed right, are bit sets.
"""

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

ENDINGS = ("", "solved", "tie", "all-out", "out-of-cards", "turn-limit")
PLAYING, SOLVED, TIE, ALL_OUT, OUT_OF_CARDS, TURN_LIMIT = range(6)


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
def after_guess(players: int, seat: int, correct: bool, out: int, right: int) -> tuple[int, int]:
    """Who is out, and who is right."""
    return out | (players > 2 and not correct) << seat, right | correct << seat


@portable(allocates=False)
def after_move(players: int, seat: int, out: int, right: int, cards: int, moves_left: int) -> tuple[int, int]:
    """The ending, or else PLAYING and the next seat. Once someone is right, only the later seats move."""
    for later in range(seat + 1, players if right else seat + 1 + players):
        if not out >> later % players & 1:
            if right or (cards and moves_left > 0):
                return PLAYING, later % players
            return TURN_LIMIT if cards else OUT_OF_CARDS, seat
    return ALL_OUT if not right else TIE if right & right - 1 else SOLVED, seat


@portable(allocates=False)
def payoff(players: int, right: int, seat: int) -> float:
    """1, shared among the winners; or among all if there is none."""
    sharing = right if right else (1 << players) - 1
    return (sharing >> seat & 1) / ((sharing & 1) + (sharing >> 1 & 1) + (sharing >> 2 & 1) + (sharing >> 3))
