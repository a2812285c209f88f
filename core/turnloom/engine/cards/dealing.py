"""Deals the cards that a seat does not know, so that each deal that fits its knowledge is equally likely.

Plain Python makes a plan once for each observation, and a portable function deals by it as often as a search needs.
Slots that allow the same tokens form a class. The plan counts, token by token, the ways in which the classes can still
be filled, and so gives each token's chance of going to each class. That has no dead end and no bias. Where there are
too many classes to count, the most alike are merged, and a deal that breaks a slot's own set is made again.
"""

from collections import Counter
from itertools import combinations
from math import log, prod
from typing import Any

from turnloom.engine.cards.knowledge import Knowledge, bits_of, connected
from turnloom.engine.cards.slots import FACE, JUMBLED, LENGTH, SLOTS, VIEWERS, bit_of, starts
from turnloom.errors import RulesError
from turnloom.portable import Buffer, portable
from turnloom.rng import below, shuffle

_MOST_STATES = 4096
"""How many ways to have partly filled the classes the plan counts, for each token."""
_MOST_TRIES = 10**6
_CERTAIN = 2**31

# A plan begins with the number of tokens to deal, and of slots to fill, and the start of each of its later tables.
_TOKENS, _FILLED, _PLACES, _CARDS, _DEALT, _BARRED, _JUMBLES, _END, _EDGES = range(9)
# An edge sends a token to a class. It has the cumulative chance of that, the class's first slot, how many tokens the
# class has so far, and the first edge for the next token.
_CHANCE, _FIRST, _SO_FAR, _NEXT, _EDGE_WORDS = range(5)

Classes = dict[int, list[tuple[int, int]]]
"""A map from a set of tokens to the slots that allow it. A slot is its place in the words, and its own set."""


def plan_for(words: Any, first_pile: int, knowledge: Knowledge, seat: int) -> list[int]:
    """Return the plan by which `deal` fills in a seat's view of the words. Its places count from the first pile."""
    classes: Classes = {}
    remembered, jumbles = list[tuple[int, int]](), list[int]()
    for start in starts(words, first_pile):
        for place, slot in _unknown_slots(words, start, knowledge):
            if slot < 0:
                remembered.append((place, ~slot))
            else:
                classes.setdefault(slot & ~knowledge.located, []).append((place, slot & ~knowledge.located))
        if words[start + JUMBLED] and not words[start + VIEWERS] & bit_of(seat):
            jumbles += start - first_pile + SLOTS, words[start + JUMBLED]
    edges, places, tokens, barred = list[int](), list[int](), list[int](), list[int]()
    for union in connected(classes):
        merged = _merged({allowed: slots for allowed, slots in classes.items() if allowed & union})
        numbers = {token: number for number, token in enumerate(bits_of(union), len(tokens))}
        _add_edges(edges, list(numbers), {allowed: len(slots) for allowed, slots in merged.items()}, len(places))
        tokens += numbers
        for allowed, slots in merged.items():
            for place, own in slots:
                barred += [each for token in bits_of(allowed & ~own) for each in (len(places), numbers[token])]
                places.append(place)
    plan = [len(tokens), len(places) + len(remembered), *[0] * (_EDGES - _PLACES), *edges]
    places = [place - first_pile for place in (*places, *[place for place, _ in remembered])]
    cards = [knowledge.cards[token] for token in (*tokens, *[token for _, token in remembered])]
    for start, table in enumerate((places, cards, range(len(places)), barred, jumbles, ()), _PLACES):
        plan[start] = len(plan)
        plan += table
    return plan


def _unknown_slots(words: Any, start: int, knowledge: Knowledge) -> list[tuple[int, int]]:
    """Pair the place of each card of a pile that a seat's words lack with what the seat knows of it."""
    slots, jumbled = list(knowledge.piles.get(start, ())), words[start + JUMBLED]
    faces = [slot & FACE for slot in words[start + SLOTS : start + SLOTS + words[start + LENGTH]]]
    shown, unknown = Counter(faces[:jumbled]), []
    for slot in slots[:jumbled]:
        if slot < 0 and shown[knowledge.cards[~slot] + 1]:
            shown[knowledge.cards[~slot] + 1] -= 1
        else:
            unknown.append(slot)
    unknown += [slot for slot, face in zip(slots[jumbled:], faces[jumbled:], strict=True) if not face]
    return list(zip([start + SLOTS + index for index, face in enumerate(faces) if not face], unknown, strict=True))


def _merged(classes: Classes) -> Classes:
    """Merge classes until there are few enough to count, each time the two by which fewest deals will be made again."""

    def loss(pair: tuple[int, int]) -> float:
        return sum(len(classes[each]) * log((pair[0] | pair[1]).bit_count() / each.bit_count()) for each in pair)

    while prod(sorted(len(slots) + 1 for slots in classes.values())[:-1]) > _MOST_STATES:
        first, second = min(combinations(classes, 2), key=loss)
        slots = classes.pop(first) + classes.pop(second)
        classes[first | second] = classes.get(first | second, []) + slots
    return classes


def _add_edges(edges: list[int], tokens: list[int], sizes: dict[int, int], first_slot: int) -> None:
    """Add the edges that deal some tokens to classes of these sizes. The last lead to whatever is added next."""
    # A state is one number, whose digits are how many tokens each class has.
    classes, stride = [], 1
    for allowed, size in sizes.items():
        classes.append((allowed, size, stride, first_slot))
        stride, first_slot = stride * (size + 1), first_slot + size
    layers: list[dict[int, list[tuple[int, int, int]]]] = []
    states = {0}
    for token in tokens:
        open_to = [each[1:] for each in classes if each[0] >> token & 1]
        layers.append({
            state: [
                (first, so_far, state + step)
                for size, step, first in open_to
                if (so_far := state // step % (size + 1)) < size
            ]
            for state in states
        })  # fmt: skip
        states = {after for choices in layers[-1].values() for *_, after in choices}
    ways = [{stride - 1: 1}]
    for layer in reversed(layers):
        later = ways[-1]
        counts = {state: sum([later.get(after, 0) for *_, after in choices]) for state, choices in layer.items()}
        ways.append({state: count for state, count in counts.items() if count})
    if not ways[-1]:
        raise RulesError("no deal fits all that a seat has seen and been shown")
    ways.reverse()
    waiting: dict[int, list[int]] = {0: []}
    for layer, now, later in zip(layers, ways, ways[1:], strict=False):
        arriving, waiting = waiting, {}
        for state, sources in arriving.items():
            for edge in sources:
                edges[edge + _NEXT] = _EDGES + len(edges)
            total = 0
            for first, so_far, after in layer[state]:
                if after in later:
                    total += later[after]
                    waiting.setdefault(after, []).append(len(edges))
                    edges += total * _CERTAIN // now[state], first, so_far, 0
    for edge in waiting[stride - 1]:
        edges[edge + _NEXT] = _EDGES + len(edges)


@portable(allocates=False)
def deal(words: Buffer, plan: Buffer, rng: Buffer) -> None:
    """Fill in the cards that a seat's view of the piles' words lacks. The plan also serves as scratch space."""
    dealt, tries = plan[_DEALT], 0
    while not _try_dealing(plan, rng):
        tries += 1
        if tries == _MOST_TRIES:
            raise RulesError("so much has been shown of the cards that no deal that fits was found")
    for slot in range(plan[_FILLED]):
        words[plan[plan[_PLACES] + slot]] |= plan[plan[_CARDS] + plan[dealt + slot]] + 1
    for jumble in range(plan[_JUMBLES], plan[_END], 2):
        shuffle(rng, words[plan[jumble] : plan[jumble] + plan[jumble + 1]])


@portable(allocates=False)
def _try_dealing(plan: Buffer, rng: Buffer) -> bool:
    dealt, edge = plan[_DEALT], _EDGES
    for token in range(plan[_TOKENS]):
        if plan[edge + _CHANCE] < _CERTAIN:
            draw = below(rng, _CERTAIN)
            while plan[edge + _CHANCE] <= draw:
                edge += _EDGE_WORDS
        # The token takes a random place among its class's, as in an inside-out Fisher-Yates shuffle.
        first, so_far = dealt + plan[edge + _FIRST], plan[edge + _SO_FAR]
        place = first + below(rng, so_far + 1)
        plan[first + so_far] = plan[place]
        plan[place], edge = token, plan[edge + _NEXT]
    for pair in range(plan[_BARRED], plan[_JUMBLES], 2):  # noqa: SIM110
        if plan[dealt + plan[pair]] == plan[pair + 1]:
            return False
    return True


@portable(allocates=False)
def deal_unseen(self: Any, seen: Buffer) -> None:
    """Fill in the piles of a position that has just been loaded from `seen`, in which a plan follows the words."""
    deal(self.words[self._piles_start :], seen[self._size :], self.rng)
