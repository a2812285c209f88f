"""Which games a run consists of: some deals, each played by every line-up of bots."""

import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, repeat
from typing import Any, NamedTuple

import orjson
from attrs import field, frozen

import turnloom
from turnloom import Game, Run
from turnloom.errors import printable
from turnloom.front.words import count
from turnloom.kit.features import DEALS
from turnloom.portable import on_engine
from turnloom.protocols import Data
from turnloom_sim.bots.seating import Isolation
from turnloom_sim.features import Campaign, Sources
from turnloom_sim.runner.levels import Levels

Lineup = tuple[str, ...]
"""A bot for each seat."""


class Slot(NamedTuple):
    """One game of a run."""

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
    """Per level."""
    levels: Levels | None
    lineups: tuple[Lineup, ...]
    isolation: Isolation
    sources: Sources
    campaign: Campaign | None
    """Present when validating, or when the boards come from the sources."""
    every_deal: bool
    only: int | None
    """The index of the one deal to play."""
    compiled: bool = False
    openings: int = 0
    """How many of each deal's first moves are random."""
    retries: int = 0
    think_times: bool = False
    _games: dict[int | None, Game] = field(factory=dict, init=False, eq=False)
    """The latest level's."""

    def __str__(self) -> str:
        levels = [f"level{'s' * (len(self.levels) > 1)} {self.levels}"] if self.levels else []
        opening = [f"random openings of {count(self.openings, 'move')}"] * bool(self.openings)
        parts = [self.game, *self.sources.given, *levels, *self._assignments, *opening, f"seed {self.seed}"]
        return printable(", ".join(parts))

    @property
    def total(self) -> int:
        """The number of games."""
        deals = self.deals_each * (len(self.levels) if self.levels else 1) if self.only is None else 1
        return deals * len(self.lineups)

    @property
    def bots(self) -> list[str]:
        return list(dict.fromkeys(chain.from_iterable(self.lineups)))

    def slots(self, start: int = 0) -> Iterator[Slot]:
        """The games from number `start` on, deal by deal."""
        skipped, rest = divmod(start, len(self.lineups))
        first = skipped + (self.only or 0)
        deals = enumerate(self._deals(first), first)
        slots = map(
            Slot._make, ((index, level, setup, bots) for index, (level, setup) in deals for bots in self.lineups)
        )
        return islice(slots, rest, rest + max(0, self.total - start))

    def game_at(self, slot: Slot) -> tuple[Game, Run]:
        if not (game := self._games.get(slot.level)):
            options = self.options if slot.level is None else {**self.options, "level": slot.level}
            self._games.clear()
            game = self._games[slot.level] = on_engine(turnloom.load(self.game, **options), self.compiled)
        return game, Run(self.seed, slot.deal)

    def setup_at(self, slot: Slot, game: Game, run: Run) -> Data | None:
        return self.campaign.setup(game, run.game_seed) if self.campaign else slot.setup

    def command_for(self, slot: Slot, *, isolated: bool) -> str:
        """The command that plays just this game again. A time limit would end a debugger, so it may be left out."""
        move_time = self.isolation.move_time if isolated else None
        given = {"levels": slot.level, "move-time": move_time, "openings": self.openings or None}
        given |= {"retries": self.retries or None, "seed": self.seed, "only": slot.deal}
        files = {"layout": self.sources.layout, "setup": self.sources.setup, "pack": self.sources.pack}
        pairs = [*[("-o", each) for each in self._assignments], *[("--bot", bot) for bot in slot.bots]]
        pairs += [(f"--{name}", str(value)) for name, value in (given | files).items() if value is not None]
        switches = (["--all"] if self.every_deal else []) + (["--isolate"] if isolated and not move_time else [])
        return shlex.join(["sim", "run", self.game, *chain.from_iterable(pairs), *switches])

    @property
    def _assignments(self) -> list[str]:
        return [
            f"{key}={value if isinstance(value, str) else orjson.dumps(turnloom.to_data(value)).decode()}"
            for key, value in self.options.items()
        ]

    def _deals(self, first: int) -> Iterable[tuple[int | None, Data | None]]:
        """The level and the setup of each deal from this one on."""
        if self.every_deal:
            total, setups = DEALS.require(self.game)(turnloom.load(self.game, **self.options))
            if isinstance(setups, Sequence):
                return ((None, setups[index]) for index in range(first, total))
            return zip(repeat(None), islice(setups, first, None) if first < total else ())
        if not self.levels or len(self.levels) == 1:
            return repeat((self.levels.last if self.levels else None, None))
        skipped, begun = divmod(first, self.deals_each)
        counts = chain([self.deals_each - begun], repeat(self.deals_each))
        return chain.from_iterable(map(repeat, zip(self.levels.after(skipped), repeat(None)), counts, strict=False))
