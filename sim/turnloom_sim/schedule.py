"""Which games a run consists of: some deals, each played by every line-up of bots."""

import shlex
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice, repeat
from typing import Any, NamedTuple

from attrs import field, frozen

import turnloom
from turnloom import Game, Run, UsageError
from turnloom.errors import printable
from turnloom.features import Campaign, Sources, require
from turnloom.kit.options import Levels, read_levels
from turnloom.protocols import Data
from turnloom.registry import registry
from turnloom_sim.bots.seating import Seating

Lineup = tuple[str, ...]
"""A bot for each seat."""


class Slot(NamedTuple):
    deal: int
    """Its index in the run."""
    level: int | None
    setup: Data | None
    bots: Lineup


@frozen(kw_only=True)
class Schedule:
    """All that a worker needs to make any game of the run."""

    game: str
    options: Mapping[str, Any]
    seed: int
    deals_each: int
    levels: Levels | None = None
    lineups: tuple[Lineup, ...] = ((),)
    seating: Seating = field(factory=Seating)
    sources: Sources = field(factory=Sources)
    campaign: Campaign | None = None
    """Present when validating, or when the boards come from the sources."""
    every_deal: bool = False
    only: int | None = None
    """The index of the one deal to play."""
    _latest: dict[int | None, Game] = field(factory=dict, init=False, eq=False)

    def __str__(self) -> str:
        levels = [f"level{'s' * (len(self.levels) > 1)} {self.levels}"] if self.levels else []
        options = [f"{key}={value}" for key, value in self.options.items()]
        return printable(", ".join([self.game, *self.sources.given, *levels, *options, f"seed {self.seed}"]))

    @property
    def total(self) -> int:
        deals = self.deals_each * (len(self.levels) if self.levels else 1) if self.only is None else 1
        return deals * len(self.lineups)

    @property
    def bots(self) -> list[str]:
        return list(dict.fromkeys(chain.from_iterable(self.lineups)))

    def slots(self, start: int = 0) -> Iterator[Slot]:
        skipped, rest = divmod(start, len(self.lineups))
        first = skipped + (self.only or 0)
        deals = enumerate(self._deals(first), first)
        slots = (Slot(index, level, setup, bots) for index, (level, setup) in deals for bots in self.lineups)
        return islice(slots, rest, rest + max(0, self.total - start))

    def _deals(self, first: int) -> Iterable[tuple[int | None, Data | None]]:
        if self.every_deal:
            _, setups = require(self.game, "deals")(turnloom.load(self.game, **self.options))
            return zip(repeat(None), islice(setups, first, None))
        if not self.levels or len(self.levels) == 1:
            return repeat((self.levels.last if self.levels else None, None))
        skipped, rest = divmod(first, self.deals_each)
        each = chain.from_iterable(
            repeat((level, None), self.deals_each) for level in islice(self.levels, skipped, None)
        )
        return islice(each, rest, None)

    def game_at(self, slot: Slot) -> tuple[Game, Run]:
        if slot.level not in self._latest:
            self._latest.clear()
            options = self.options if slot.level is None else {**self.options, "level": slot.level}
            self._latest[slot.level] = turnloom.load(self.game, **options)
        return self._latest[slot.level], Run(self.seed, slot.deal)

    def command_for(self, slot: Slot) -> str:
        """The command that plays just this game again."""
        given: dict[str, object] = {
            "levels": slot.level,
            "move-time": self.seating.move_time,
            "seed": self.seed,
            "only": slot.deal,
        }
        given |= {"layout": self.sources.layout, "setup": self.sources.setup, "pack": self.sources.pack}
        pairs = [
            *[("-o", f"{key}={value}") for key, value in self.options.items()],
            *[("--bot", bot) for bot in slot.bots],
        ]
        pairs += [(f"--{name}", str(value)) for name, value in given.items() if value is not None]
        switches = ["--all"] * self.every_deal + ["--isolate"] * self.seating.isolate
        return shlex.join(["sim", "run", self.game, *chain.from_iterable(pairs), *switches])


def choose_levels(game: Game, options: dict[str, Any], text: str | None) -> Levels | None:
    """The levels of --levels, or of a numbered `-o level`, which leaves the options."""
    if text is None:
        return read_levels(str(options.pop("level"))) if type(options.get("level")) is int else None
    if "level" in options:
        raise UsageError("give --levels or -o level, not both")
    if type(getattr(game.options, "level", None)) is not int:
        raise UsageError(f"{game.name} has no numbered levels")
    levels = read_levels(str(text))
    turnloom.load(game.name, **options, level=levels.last)
    return levels


def lineup(game: Game, bots: Iterable[str] | None) -> Lineup:
    """One name fills all the seats."""
    names = tuple(bots or ["best" if "best" in registry().bots(game.name) else "random"])
    if len(names) not in (1, game.players):
        raise UsageError(f"{game.name} has {game.players} seat(s), but {len(names)} bots are named")
    return names * game.players if len(names) == 1 else names
