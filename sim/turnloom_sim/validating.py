"""Validating a schedule's levels, and what that adds up to."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from attrs import define, evolve, field, frozen

from turnloom.features import Campaign, LevelReport
from turnloom_sim.schedule import Schedule, Slot
from turnloom_sim.statistics import Mean

TOLERANCE = 0.15
"""How far a win rate may be from its target without a flag."""
_REPORTS_KEPT = 6


@frozen
class Validator:
    schedule: Schedule
    campaign: Campaign
    playouts: int
    certificates: bool
    detail: bool

    def __call__(self, slot: Slot) -> LevelReport:
        game, run = self.schedule.game_at(slot)
        return self.campaign.validate(game, run, self.playouts, certificate=self.certificates, detail=self.detail)


def flagged(reports: Iterable[LevelReport]) -> Iterator[LevelReport]:
    """The reports, with flags on those that are off their target or like an earlier one."""
    first_like: dict[str, int] = {}
    for report in reports:
        measured, target = report.win_rate, report.target
        if measured is not None and target is not None and round(abs(measured - target), 9) > TOLERANCE:
            report = evolve(report, flags=(*report.flags, "off-target"))
        if report.likeness and (first := first_like.setdefault(report.likeness, report.level)) != report.level:
            report = evolve(report, flags=(*report.flags, "duplicate"), duplicate_of=first)
        yield report


@define
class Block:
    """Neighbouring levels, as one row of the summary."""

    first: int
    last: int = 0
    levels: int = 0
    failed: int = 0
    flagged: int = 0
    facts: defaultdict[str, Mean] = field(factory=lambda: defaultdict(Mean))
    win_rate: Mean = field(factory=Mean)
    target: Mean = field(factory=Mean)

    def add(self, report: LevelReport) -> None:
        self.last = report.level
        self.levels += 1
        self.failed += bool(report.faults)
        self.flagged += bool(report.flags)
        for name, value in report.facts.items():
            self.facts[name].add(value)
        for mean, value in ((self.win_rate, report.win_rate), (self.target, report.target)):
            if value is not None:
                mean.add(value)


@define
class Summary:
    """A run of any length, in the space of one screen."""

    total: int
    games: int = 0
    moves: int = 0
    longest: int = 0
    failed: int = 0
    blocks: list[Block] = field(factory=list)
    templates: set[str] = field(factory=set)
    flags: Counter[str] = field(factory=Counter)
    invalid: list[LevelReport] = field(factory=list)
    doubtful: list[LevelReport] = field(factory=list)
    """These two hold the first few."""

    def add(self, report: LevelReport) -> None:
        if self.games % -(-self.total // 10) == 0:
            self.blocks.append(Block(report.level))
        self.blocks[-1].add(report)
        self.games += 1
        self.moves += report.moves
        self.longest = max(self.longest, report.moves)
        self.failed += bool(report.faults)
        self.templates.add(report.template)
        self.flags.update(report.flags)
        kept = self.invalid if report.faults else self.doubtful
        if (report.faults or report.flags) and len(kept) < _REPORTS_KEPT:
            kept.append(report)
