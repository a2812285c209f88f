"""Which games a run consists of."""

from collections.abc import Iterator, Mapping
from itertools import chain, islice, repeat
from typing import Any

from attrs import field, frozen

import turnloom
from turnloom import Game, Run
from turnloom.errors import printable
from turnloom.features import Campaign, Sources, require
from turnloom.kit.options import Levels
from turnloom.protocols import Data

Slot = tuple[int, tuple[int | None, Data | None]]
"""A game's index in the run; its level, if the run has levels; and its setup, if the run plays every deal."""


@frozen
class Schedule:
    """All that a worker needs to make any game of the run."""

    game: str
    options: Mapping[str, Any]
    seed: int
    levels: Levels | None
    games_each: int
    sources: Sources
    campaign: Campaign | None
    """Present when validating, or when the boards come from the sources."""
    every_deal: bool = False
    _latest: dict[int | None, Game] = field(factory=dict, init=False, eq=False)

    def __str__(self) -> str:
        levels = [f"level{'s' * (len(self.levels) > 1)} {self.levels}"] if self.levels else []
        options = [f"{key}={value}" for key, value in self.options.items()]
        return printable(", ".join([self.game, *self.sources.given, *levels, *options, f"seed {self.seed}"]))

    @property
    def total(self) -> int:
        return self.games_each * (len(self.levels) if self.levels else 1)

    def slots(self, start: int = 0) -> Iterator[Slot]:
        if self.every_deal:
            _, setups = require(self.game, "deals")(turnloom.load(self.game, **self.options))
            return enumerate(zip(repeat(None), islice(setups, start, None)), start)
        skipped, rest = divmod(start, self.games_each)
        levels = islice(self.levels or [None], skipped, None)
        each = chain.from_iterable(repeat((level, None), self.games_each) for level in levels)
        return enumerate(islice(each, rest, None), start)

    def game_at(self, slot: Slot) -> tuple[Game, Run]:
        index, (level, _) = slot
        if level not in self._latest:
            self._latest.clear()
            options = self.options if level is None else {**self.options, "level": level}
            self._latest[level] = turnloom.load(self.game, **options)
        return self._latest[level], Run(self.seed, index)
