"""A table on which any operation on piles can be tried, with a plain account of what each seat sees of it."""

from collections import defaultdict
from fractions import Fraction

from attrs import frozen

import turnloom
from turnloom import engine

CARDS = range(4)
DECK, FIRST, SECOND, HELD_OUT, FACE_UP = PILES = range(5)
"""Nobody sees the deck; seats 0 and 1 each see their hand; seat 1 sees what seat 0 holds out; all see the last."""
VIEWERS = ((), (0,), (1,), (1,), (None, 0, 1))
OPERATIONS = (
    "draw", "give", "give openly", "give at", "put under", "give all", "swap", "shuffle", "sort", "show", "show all",
    "reveal", "whether low", "whether each is low", "holds", "remove", "reveal all", "add",
)  # fmt: skip
BY_FACE = ("give", "give openly", "holds", "remove")
LOW = (0, 1)


@frozen
class Options:
    cards: tuple[int, ...] = turnloom.option((0, 1, 2, 3), "the deck")


class Table(engine.Position):
    cards = engine.public(4)
    deck = engine.pile(CARDS, 8, seen_by=engine.NOBODY)
    hand = engine.pile(CARDS, 8, seen_by=engine.OWNER)
    held_out = engine.pile(CARDS, 8, seen_by=engine.OTHERS)
    face_up = engine.pile(CARDS, 8)

    def deal(self):
        for card in self.cards:
            self.deck.add(card)
        self.deck.shuffle()

    def pile(self, number):
        if number in (FIRST, SECOND):
            return self.hand[number - FIRST]
        return self.deck if number == DECK else self.held_out[0] if number == HELD_OUT else self.face_up

    def is_legal(self, move):
        return True

    def apply(self, move):
        operation, number = move // 100, move % 4
        pile, other = self.pile(move // 20 % 5), self.pile(move // 4 % 5)
        index = number % len(pile)
        match operation:
            case 0:
                other.draw(pile)
            case 1 | 2:
                pile.give(number, other, operation == 2)
            case 3:
                pile.give_at(index, other)
            case 4:
                pile.give_at(index, other, 0)
            case 5:
                pile.give_all(other)
            case 6:
                pile.swap(index, other, -1)
            case 7:
                pile.shuffle()
            case 8:
                pile.sort()
            case 9:
                pile.show_to(number // 2, index)
            case 10:
                pile.show_to(number // 2)
            case 11:
                pile.reveal(index)
            case 12:
                pile.show_whether(LOW, index)
            case 13:
                pile.show_whether(LOW)
            case 14:
                pile.shown_to_hold(number)
            case 15:
                pile.remove(number)
            case 16:
                pile.reveal()
            case _:
                pile.add(number)

    def score(self, seat):
        return 0


class Cards(engine.Game):
    name, title, players, options_type, position_type = "card_table", "Cards", 2, Options, Table
    moves = tuple(map(str, range(100 * len(OPERATIONS))))


def move_of(operation, source, target=0, number=0):
    return OPERATIONS.index(operation) * 100 + source * 20 + target * 4 + number


def arrangement(state):
    return tuple(tuple(state.position.pile(pile)) for pile in PILES)


def is_possible(state, operation, source, target, _):
    lengths = list(map(len, arrangement(state)))
    is_to_itself = source == target and operation == "give all"
    return lengths[source] and not is_to_itself and (operation != "swap" or lengths[target])


def seen(before, after, seat, operation, source, target, number):
    """Return all that a seat at a real table would see of one operation."""
    cards = arrangement(before)[source]
    card = cards[number % len(cards)]
    shown = {
        "give": number if seat in VIEWERS[source] + VIEWERS[target] else None,
        "show": card if seat == number // 2 else None,
        "show all": (tuple(sorted(cards)) if source in (FIRST, SECOND) else cards) if seat == number // 2 else None,
        "reveal": card,
        "reveal all": tuple(sorted(cards)) if source in (FIRST, SECOND) else cards,
        "whether low": card in LOW,
        "whether each is low": tuple(each in LOW for each in cards),
    }.get(operation, number if operation in BY_FACE else None)
    return shown, tuple(pile for pile, viewers in zip(arrangement(after), VIEWERS, strict=True) if seat in viewers)


def every_history(cards, steps):
    """Play the steps from every deal, by every shuffle and pick. Give each end, its chance, and what the seats saw."""
    game = Cards(Options(cards))
    histories = [(chance, state, {None: (), 0: (), 1: ()}) for chance, state in engine.outcomes_of_deal(game)]
    for operation, source, target, number in steps:
        if not is_possible(histories[0][1], operation, source, target, number):
            continue
        later = {}
        for chance, before, saw in histories:
            picks = sorted(set(arrangement(before)[source])) if operation in BY_FACE else [number]
            for pick in picks:
                for luck, after in engine.outcomes_of_move(before, move_of(operation, source, target, pick)):
                    now = {
                        seat: (*saw[seat], seen(before, after, seat, operation, source, target, pick)) for seat in saw
                    }
                    alike = after.words, *now.values()
                    later[alike] = chance * luck / len(picks) + later.get(alike, (0,))[0], after, now
        histories = list(later.values())
    return histories


def by_what_was_seen(histories, seat):
    """Group histories that a seat cannot tell apart: for each group, its states and each arrangement's chance."""
    groups = defaultdict(lambda: ([], defaultdict(Fraction)))
    for chance, state, saw in histories:
        states, chances = groups[saw[seat]]
        states.append(state)
        chances[arrangement(state)] += chance
    return groups.values()
