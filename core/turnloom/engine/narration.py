"""Follows one deal or move in plain Python: what each seat comes to know of the piles, and the events."""

from functools import partial
from typing import Any, NamedTuple

from turnloom.engine.cards.knowledge import Knowledge
from turnloom.engine.cards.tracking import Known, TrackedPile, knowledge_of
from turnloom.engine.events import Event, tell
from turnloom.rng import shuffle


class Story(NamedTuple):
    """A position, with what has been noted so far of all that its rules did."""

    position: Any
    knowledge: tuple[Knowledge, ...]
    events: list[Event]


def narrated(game: Any, words: bytearray, known: Known, chance: Any = None) -> Story:
    """Return a story of the position in these words. `chance` may have `random` and `shuffle` in place of its own."""
    position = game.position_type(words)
    observers = range(1 + position.players if position.schema.has_piles else 0)
    story = Story(position, tuple([knowledge_of(position, known, each).copy() for each in observers]), [])
    # An instance's own attributes come before its class's methods.
    own = vars(position)
    if observers:
        shuffled = chance.shuffle if chance else partial(shuffle, position.rng)
        own["_make_pile"] = partial(TrackedPile, story.knowledge, shuffled)
    for name, declared in position._events:
        own[name] = partial(tell, story.events, position.players, name, declared)
    if chance:
        own.update(random=chance.random, shuffle=chance.shuffle)
    return story
