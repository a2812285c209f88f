"""Exact deduction: which deals fit what one player knows. All seats' hands are reasoned about together."""

from collections.abc import Sequence
from functools import cache, cached_property, reduce
from itertools import combinations
from math import prod
from random import Random
from threading import local
from typing import Any, NamedTuple

import numpy as np

from break_the_code.deduction import counting, disjoint, listing
from break_the_code.deduction.listing import KEYS, MOST_LISTED, TARGET, WEIGHTED_LOGS
from break_the_code.deduction.tables import Bytes, Counts, HandTables, Ids, tables
from break_the_code.events import SILENT, Events
from break_the_code.notation import Ask, Guess, Hand
from break_the_code.rules import TILES, alike
from turnloom.portable import runner

_list_deals, _keep = runner(listing.list_deals, True), runner(listing.keep, True)
_entropies, _likeliest = runner(listing.entropies, True), runner(listing.likeliest, True)
_allow = runner(listing.allow, True)
_TRIES = 8192


class Said(NamedTuple):
    seat: int
    question: int
    answer: int


class Guessed(NamedTuple):
    """The player's own guess."""

    hand: Hand
    correct: bool


Fact = Said | Guessed


class _Scratch(local):
    def __init__(self) -> None:
        self.tally, self.met = np.zeros(KEYS, np.uint16), np.empty(MOST_LISTED + 1, np.uint32)
        self.spare = np.empty((5, 1 << 14), np.uint16)
        self.deals = np.zeros((TARGET + 1, MOST_LISTED), np.uint16)
        self.latest: dict[int, Knowledge] = {}


scratch = _Scratch()


class Knowledge:
    """Get one from `Observation.knowledge()`. `deals` counts the two 5s as different tiles."""

    def __init__(self, players: int, seat: int, hand: Hand, facts: tuple[Fact, ...], listed: Ids | None) -> None:
        self.players, self.seat, self.hand, self.facts = players, seat, hand, facts
        self.tables: HandTables = tables(len(hand))
        self.listed = self._list() if listed is None else listed
        """The deals, as `listing` lays them out; or None while there are too many."""

    @property
    def deals(self) -> int:
        return int(self._weights.sum()) if self.listed is None else self.listed.shape[1]

    def odds(self) -> dict[Hand, float]:
        """Each candidate for the target with its chance, the likeliest first."""
        weights, total = self._weights, self.deals
        ranked = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)]
        return {
            self.tables.hands[each]: weight / total
            for each, weight in zip(ranked, weights[ranked].tolist(), strict=True)
        }

    def likeliest(self) -> tuple[Hand, float, int]:
        """The first of `odds`, its chance, and the number of candidates."""
        if self.listed is None:
            best = int(self._weights.argmax())
            most, kinds = int(self._weights[best]), int(np.count_nonzero(self._weights))
        else:
            best, most, kinds = _likeliest(self.listed[TARGET], scratch.tally)
        return self.tables.hands[best], most / self.deals, kinds

    def entropies(self, asks: Sequence[Ask]) -> list[float]:
        """For each question, the bits in the other players' answers taken together."""
        questions, answers = bytes([ask.question for ask in asks]), self.tables.answers
        if self.listed is None:
            found = self._counted_entropies(answers[list(questions)].take(self._unseen_hands[1], axis=1))
        else:
            given = self.listed, self.players, self.seat, answers, questions
            found = _entropies(*given, WEIGHTED_LOGS, scratch.tally, scratch.met)
        bits: list[float] = found.tolist()
        return bits

    def draw(self, rng: Random) -> list[Hand]:
        """A deal by its true odds: each seat's hand, and then the centre, which is empty at two players."""
        if self.listed is None:
            chosen = self._draw_unlisted(rng)
        else:
            chosen = self.listed[: self.players, rng.randrange(self.deals)].tolist()
        hands = [self.tables.hands[each] for each in chosen]
        rest = tuple(sorted(set(range(TILES)).difference(*hands))) if self.players > 2 else ()
        return [alike(hand) for hand in (*hands, rest)]

    def draws(self, count: int, rng: np.random.Generator) -> tuple[Ids, float]:
        """Many deals by their true odds, as `listing` lays them out; and about how many there are to draw from."""
        if self.listed is not None:
            return self.listed[:, rng.integers(self.deals, size=count)], self.deals
        _, masks, ids, looks, _ = self.tables
        mine, (allowed, sizes) = self.tables.id_of(self.hand), self.allowed
        fitting = [
            hands[:size][masks[hands[:size]] & masks[mine] == 0] for hands, size in zip(allowed, sizes, strict=True)
        ]
        fitting[self.seat] = np.array([mine], np.uint16)
        found, tried = np.zeros((TARGET + 1, 0), np.uint16), 0
        while found.shape[1] < count:  # each seat takes any hand that fits its answers; clashes are thrown away
            deals = np.zeros((TARGET + 1, _TRIES), np.uint16)
            deals[: self.players] = [rng.choice(hands, _TRIES) for hands in fitting]
            held = np.bitwise_or.reduce(masks[deals[: self.players]])
            apart = np.bitwise_count(held) == self.players * len(self.hand)
            deals[TARGET] = looks[ids[held ^ (1 << TILES) - 1]]
            found, tried = np.hstack([found, deals[:, apart]]), tried + _TRIES
        return found[:, :count], prod(map(len, fitting)) * found.shape[1] / tried

    def after(self, *facts: Fact) -> Knowledge:
        listed = None if self.listed is None else reduce(self._kept, facts, self.listed)
        return Knowledge(self.players, self.seat, self.hand, (*self.facts, *facts), listed)

    @cached_property
    def allowed(self) -> tuple[Ids, Counts]:
        """Per seat, this player's too, the hands that fit its public answers; and how many those are."""
        answers = self.tables.answers
        allowed, sizes = np.empty((self.players, answers.shape[1]), np.uint16), np.empty(self.players, np.int64)
        said = np.array([part for fact in self.facts if type(fact) is Said for part in fact], np.int64)
        _allow(answers, said.reshape(-1, 3), allowed, sizes)
        return allowed, sizes

    def _counted_entropies(self, said: Bytes) -> Any:
        hands = self._unseen_hands[0]
        if self.players == 3 and Guessed not in map(type, self.facts):
            return runner(disjoint.pair_entropies, True)(*disjoint.subset_steps(hands.tobytes()), self._fits, said)
        fits, pool, halves, ways, other_ways = self._halving
        live = self._census[1] if self.facts else halves
        return runner(counting.count_entropies, True)(fits, pool, live, ways, other_ways, hands, said)

    def _list(self) -> Ids | None:
        if self.players > 2 and not self.facts:
            return None
        _, masks, ids, looks, _ = self.tables
        given = masks, ids, looks, *self.allowed, self.seat, self.tables.id_of(self.hand)
        count = _list_deals(*given, scratch.deals, scratch.spare)
        if count < 0:
            return None
        listed = scratch.deals[:, :count].copy()
        for fact in self.facts:
            listed = self._kept(listed, fact) if isinstance(fact, Guessed) else listed
        return listed

    def _kept(self, listed: Ids, fact: Fact) -> Ids:
        values: Any
        if isinstance(fact, Guessed):
            row, values, value, equal = TARGET, self.tables.looks, self.tables.id_of(fact.hand), fact.correct
        elif fact.seat != self.seat:
            row, values, value, equal = fact.seat, self.tables.answers[fact.question], fact.answer, True
        else:
            return listed
        count = _keep(listed, listed.shape[1], row, values, value, equal, scratch.deals)
        return scratch.deals[:, :count].copy()

    @cached_property
    def _weights(self) -> Counts:
        """Deals, by the look of their target."""
        looks = self.tables.looks
        if self.listed is not None:
            return np.bincount(self.listed[TARGET], minlength=len(looks))
        hands, ids = self._unseen_hands
        return np.bincount(looks[ids], self._census[0][hands], len(looks)).astype(np.int64)

    @cached_property
    def _unseen_hands(self) -> tuple[Ids, Ids]:
        """The hands that share no tile with the player's, as `counting` and as the tables number them."""
        hands, held = _subsets(TILES - len(self.hand), len(self.hand)), sum([1 << tile for tile in self.hand])
        return hands, np.flatnonzero(self.tables.masks & held == 0).astype(np.uint16)  # both in dictionary order

    @cached_property
    def _fits(self) -> Bytes:
        """For each seat after the player's, which of the unseen hands fit its answers."""
        ids = self._unseen_hands[1]
        fits = np.ones((self.players, len(ids)), np.uint8)
        for seat, question, answer in (fact for fact in self.facts if isinstance(fact, Said)):
            fits[(seat - self.seat) % self.players] &= self.tables.answers[question].take(ids) == answer
        return fits[1:]

    @cached_property
    def _halving(self) -> tuple[Any, int, Ids, Ids, Ids]:
        """The arguments of `counting.count_centres`."""
        (hands, ids), size = self._unseen_hands, len(self.hand)
        fits = np.zeros((4, 1 << 16), np.uint8)
        fits[2, 0] = self.players == 3  # the missing seat holds nothing
        fits[: self.players - 1, hands], fits[3, hands] = self._fits, 1
        for fact in self.facts:
            if isinstance(fact, Guessed):
                fits[3, hands] &= (self.tables.looks[ids] == self.tables.id_of(fact.hand)) == fact.correct
        ways = _subsets(2 * size, size)
        return (
            fits,
            (1 << TILES - size) - 1,
            _subsets(TILES - size, 2 * size),
            ways,
            ways if self.players == 4 else _subsets(0, 0),
        )

    @cached_property
    def _census(self) -> tuple[Counts, Ids]:
        return runner(counting.count_centres, True)(*self._halving)

    def _draw_unlisted(self, rng: Random) -> list[int]:
        """The centre by its odds; then one of the few thousand ways to share the other tiles."""
        (hands, ids), fits = self._unseen_hands, self._halving[0]
        totals = self._census[0][hands].cumsum()
        taken = hands[totals.searchsorted(rng.randrange(totals[-1]), "right")]
        first, second = (np.flatnonzero((hands & taken == 0) & (fits[row, hands] == 1)) for row in (0, 1))
        one, other = np.nonzero(hands[first, None] & hands[second] == 0)
        last = self._halving[1] ^ taken ^ hands[first[one]] ^ hands[second[other]]
        pick = rng.choice(np.flatnonzero(fits[2, last]).tolist())
        others = [first[one[pick]], second[other[pick]], *np.flatnonzero(hands == last[pick])]
        seats = [self.tables.id_of(self.hand), *ids[others].tolist()]
        return seats[-self.seat :] + seats[: -self.seat]


@cache
def _subsets(bits: int, size: int) -> Ids:
    return np.array([sum(1 << bit for bit in chosen) for chosen in combinations(range(bits), size)], np.uint16)


def knowledge(players: int, seat: int, hand: Hand, facts: tuple[Fact, ...]) -> Knowledge:
    """As a game goes on, the seat's latest list of deals only needs thinning."""
    known = scratch.latest.get(seat)
    if not known or (known.players, known.hand, known.facts) != (players, hand, facts[: len(known.facts)]):
        known = Knowledge(players, seat, hand, facts, None)
    elif new := facts[len(known.facts) :]:
        known = known.after(*new)
    scratch.latest[seat] = known
    return known


def knowledge_of(players: int, player: int, hand: Hand, events: Events) -> Knowledge:
    facts: list[Fact] = []
    for seat, move, answers, correct in events:
        if isinstance(move, Ask):
            for each, said in enumerate(answers):
                if said != SILENT:
                    facts.append(Said(each, move.question, said))
        elif isinstance(move, Guess) and seat == player and move.hand:
            facts.append(Guessed(move.hand, correct))
    return knowledge(players, player, hand, tuple(facts))
