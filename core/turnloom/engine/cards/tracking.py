"""Keeps every seat's knowledge up to date while the rules move cards. Only plain play through a `State` does this."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from turnloom.engine.cards.knowledge import Knowledge, connected
from turnloom.engine.cards.piles import Pile
from turnloom.engine.cards.slots import EVERYONE, FACE, JUMBLED, KNOWN, LENGTH, SLOTS, VIEWERS, starts
from turnloom.portable import Buffer

Known = Sequence[Knowledge | None]
"""A spectator's knowledge, and then each seat's. One that is missing can be worked out by `knowledge_of`."""


class TrackedPile(Pile):
    """A pile that tells each observer's knowledge what that observer can see of each step."""

    def __init__(
        self, observers: Sequence[Knowledge], shuffle: Callable[[Buffer], None], start: int, *given: Any
    ) -> None:
        super().__init__(*given)
        self._observers, self._shuffle, self._start = observers, shuffle, start

    def _create(self, card: int) -> None:
        super()._create(card)
        for knowledge in self._observers:
            knowledge.create(self._start, card)

    def _destroy(self, index: int) -> None:
        super()._destroy(index)
        for knowledge in self._observers:
            knowledge.take(self._start, index)

    def _move(self, index: int, target: Any, place: int) -> int:
        place = super()._move(index, target, place)
        for knowledge in self._observers:
            knowledge.insert(target._start, place, knowledge.take(self._start, index))
        return place

    def _exchange(self, index: int, other: Any, other_index: int) -> None:
        super()._exchange(index, other, other_index)
        for knowledge in self._observers:
            own, others = knowledge.piles[self._start][index], knowledge.piles[other._start][other_index]
            knowledge.replace(self._start, index, others)
            knowledge.replace(other._start, other_index, own)

    def _pick(self, index: int, witnesses: int) -> int:
        card, indexes = self._number_at(index), range(self._words[LENGTH])
        if len(indexes) > 1 and self._words[VIEWERS] != EVERYONE:
            for observer, knowledge in enumerate(self._observers):
                if witnesses >> observer & 1:
                    found = knowledge.find(self._start, indexes, card)
                    knowledge.insert(self._start, len(indexes) - 1, knowledge.take(self._start, found))
                else:
                    knowledge.mix([(self._start, each) for each in indexes])
        return super()._pick(index, witnesses)

    def _mix(self, count: int) -> None:
        super()._mix(count)
        if count > 1:
            places = [(self._start, index) for index in range(count)]
            for knowledge in self._observers:
                knowledge.mix(places)
            for index in range(count if self._words[VIEWERS] else 0):
                self._arrive(index)

    def _permute(self) -> None:
        slots = self._slots
        for index, slot in enumerate(slots if len(slots) > 1 else ()):
            slots[index] = slot & FACE  # so that copies of a card are equal items
        self._shuffle(slots)

    def _note_shown(self, index: int, wanted: Any, is_match: bool) -> None:
        for knowledge in self._observers:
            knowledge.keep_only(self._start, index, _tokens(knowledge.cards, frozenset(wanted), is_match))

    def _arrive(self, index: int) -> None:
        known = self._words[SLOTS + index] >> KNOWN
        for observer, knowledge in enumerate(self._observers):
            if known >> observer & 1:
                _look(knowledge, observer, self._words, self._start, index)


@lru_cache(maxsize=256)
def _tokens(cards: tuple[int, ...], wanted: frozenset[int], is_match: bool) -> int:
    return sum(1 << token for token, card in enumerate(cards) if (card in wanted) == is_match)


def _look(knowledge: Knowledge, observer: int, words: Any, start: int, index: int) -> None:
    """Let an observer learn of a card that it knows, in the pile that has these words."""
    jumbled = range(words[JUMBLED])
    if index not in jumbled:
        if knowledge.piles[start][index] >= 0:
            knowledge.locate(start, (index,), (words[SLOTS + index] & FACE) - 1)
        return
    # All the jumbled cards that it knows are learnt together, and in an order that does not tell theirs.
    known = [(slot & FACE) - 1 for slot in words[SLOTS : SLOTS + len(jumbled)] if slot >> KNOWN + observer & 1]
    located = [knowledge.cards[~slot] for slot in knowledge.piles[start][: len(jumbled)] if slot < 0]
    for card in sorted((Counter(known) - Counter(located)).elements()):
        knowledge.locate(start, jumbled, card)


def knowledge_of(position: Any, known: Known, observer: int) -> Knowledge:
    """Return the knowledge of a spectator, who is observer 0, or of a seat, which is the seat plus 1.

    If that is missing, it is a spectator's and the cards that the seat knows. If a spectator's is missing too, all the
    other cards may have been shuffled together.
    """
    if known and (own := known[observer]):
        return own
    knowledge = (known[0] if known and known[0] else _pooled(position, None)).copy()
    for start in starts(position.words, position._piles_start):
        words = position.words[start:]
        for index in range(words[LENGTH]):
            if words[SLOTS + index] >> KNOWN + observer & 1:
                _look(knowledge, observer, words, start, index)
    return knowledge


def after_pinning(position: Any, dealt: Any, known: Known) -> Known:
    """Return what is known of a position that a setup has described, in place of the one that was `dealt`.

    If the setup differs only in how the deal's shuffles fell, the seats know what the deal would have shown them.
    Otherwise that could be a secret, so they know only the piles that they see.
    """
    first = position._piles_start
    if position.words[first:] == dealt.words[first:]:
        return known
    spectator, cards, before = knowledge_of(dealt, known, 0), _cards_by_place(position), _cards_by_place(dealt)
    sets = {
        (start, index): 1 << ~slot if slot < 0 else slot & ~spectator.located
        for start, slots in spectator.piles.items()
        for index, slot in enumerate(slots)
    }
    pools = [[place for place in sets if sets[place] & union] for union in connected(sets.values())]
    is_alike = position.words[:first] == dealt.words[:first] and cards.keys() == before.keys()
    # A jumbled pile's slots do not lie where a spectator takes them to, so its pools could not be compared.
    is_alike &= cards == before or not any(dealt.words[start + JUMBLED] for start, _ in cards)
    if not (is_alike and all(Counter(map(cards.get, pool)) == Counter(map(before.get, pool)) for pool in pools)):
        return _pooled(position, None), *[None] * position.players
    if cards == before:
        position.words[first:] = dealt.words[first:]
        return known
    for (start, index), card in cards.items():
        position.words[start + SLOTS + index] = dealt.words[start + SLOTS + index] & ~FACE | card + 1
    return _pooled(position, pools), *[None] * position.players


def _pooled(position: Any, pools: list[list[tuple[int, int]]] | None) -> Knowledge:
    """Return a spectator's knowledge after each pool of slots was shuffled; or else all unseen cards of each type."""
    cards, knowledge = _cards_by_place(position), Knowledge()
    if pools is None:
        by_type: dict[object, list[tuple[int, int]]] = {}
        for start, index in cards:
            is_seen = position.words[start + SLOTS + index] >> KNOWN & 1
            pool = (start, index) if is_seen else position.schema.pile_at(position.words, start).kind
            by_type.setdefault(pool, []).append((start, index))
        pools = list(by_type.values())
    # The tokens are numbered by card, as their order must not tell where each lies.
    knowledge.cards = tuple(card for pool in pools for card in sorted(cards[place] for place in pool))
    slots, first = dict[tuple[int, int], int](), 0
    for pool in pools:
        slots |= dict.fromkeys(pool, ~first if len(pool) == 1 else (1 << len(pool)) - 1 << first)
        knowledge.located |= (len(pool) == 1) << first
        first += len(pool)
    for start, index in cards:
        knowledge.insert(start, index, slots[start, index])
    return knowledge


def _cards_by_place(position: Any) -> dict[tuple[int, int], int]:
    words = position.words
    return {
        (start, index): (words[start + SLOTS + index] & FACE) - 1
        for start in starts(words, position._piles_start)
        for index in range(words[start + LENGTH])
    }
