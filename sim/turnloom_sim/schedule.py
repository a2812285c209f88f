"""Which games a run consists of."""

from collections.abc import Iterator, Mapping
from functools import cache
from itertools import chain, islice, repeat
from typing import Any

from attrs import frozen

import turnloom
from turnloom import Game, Run
from turnloom.features import Campaign, Sources, require
from turnloom.kit.options import Levels

Slot = tuple[int, int | None]
"""A game's index in the run, and its level if the run has levels."""


@frozen
class Schedule:
    """All that a worker needs to make any game of the run."""

    game: str
    options: Mapping[str, Any]
    seed: int
    levels: Levels | None
    games_each: int
    sources: Sources

    @property
    def total(self) -> int:
        return self.games_each * (len(self.levels) if self.levels else 1)

    @property
    def campaign(self) -> Campaign:
        return open_campaign(self.game, self.sources)

    def slots(self, start: int = 0) -> Iterator[Slot]:
        skipped, rest = divmod(start, self.games_each)
        levels = islice(self.levels or [None], skipped, None)
        each = chain.from_iterable(repeat(level, self.games_each) for level in levels)
        return enumerate(islice(each, rest, None), start)

    def game_at(self, slot: Slot) -> tuple[Game, Run]:
        index, level = slot
        options = self.options if level is None else {**self.options, "level": level}
        return turnloom.load(self.game, **options), Run(self.seed, index)


@cache
def open_campaign(game: str, sources: Sources) -> Campaign:
    campaign: Campaign = require(game, "levels")(sources)
    return campaign
