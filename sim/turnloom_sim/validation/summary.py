"""What a validation of any length adds up to, in flat memory."""

from collections import Counter, defaultdict

from attrs import define, field

from turnloom_sim.features import LevelReport
from turnloom_sim.results import Block, LevelResult, LevelSummary
from turnloom_sim.runner.tally import Counts

_BLOCKS = 10
_REPORTS_KEPT = 6


@define
class _Mean:
    count: int = 0
    total: float = 0

    def add(self, value: float | None) -> None:
        if value is not None:
            self.count += 1
            self.total += value

    @property
    def value(self) -> float | None:
        return self.total / self.count if self.count else None


@define
class _BlockTally:
    first: int
    last: int = 0
    levels: int = 0
    failed: int = 0
    flagged: int = 0
    facts: defaultdict[str, _Mean] = field(factory=lambda: defaultdict(_Mean))
    win_rate: _Mean = field(factory=_Mean)
    target: _Mean = field(factory=_Mean)
    spread: defaultdict[str, tuple[_Mean, _Mean]] = field(factory=lambda: defaultdict(lambda: (_Mean(), _Mean())))

    def add(self, report: LevelReport) -> None:
        self.last = report.level
        self.levels += 1
        self.failed += bool(report.faults)
        self.flagged += bool(report.flags)
        self.win_rate.add(report.win_rate)
        self.target.add(report.target)
        for name, value in report.facts.items():
            self.facts[name].add(value)
        for name, rates in (report.spread or {}).items():
            for mean, rate in zip(self.spread[name], rates, strict=True):
                mean.add(rate)

    def result(self) -> Block:
        return Block(
            first=self.first,
            last=self.last,
            levels=self.levels,
            failed=self.failed,
            flagged=self.flagged,
            facts={name: mean.value for name, mean in self.facts.items()},
            win_rate=self.win_rate.value,
            target=self.target.value,
            spread={name: [mean.value for mean in means] for name, means in self.spread.items()},
        )


@define(kw_only=True)
class LevelTally(Counts):
    total: int
    """How many levels will come."""
    _blocks: list[_BlockTally] = field(factory=list)
    _templates: set[str] = field(factory=set)
    _players: set[str | None] = field(factory=set)
    _flags: Counter[str] = field(factory=Counter)
    _needs: Counter[str] = field(factory=Counter)
    _invalid: list[LevelResult] = field(factory=list)
    _flagged: list[LevelResult] = field(factory=list)

    def add(self, report: LevelReport) -> None:
        if self.games % -(-self.total // _BLOCKS) == 0:
            self._blocks.append(_BlockTally(report.level))
        self._blocks[-1].add(report)
        self.count(report.moves, bool(report.faults))
        self._templates.add(report.template)
        self._players.add(report.player)
        if report.flags or report.needs:
            self._flags.update(report.flags)
            self._needs.update(report.needs)
        kept = self._invalid if report.faults else self._flagged
        if (report.faults or report.flags) and len(kept) < _REPORTS_KEPT:
            kept.append(report.to_data())

    def summary(self) -> LevelSummary:
        return LevelSummary(
            blocks=[block.result() for block in self._blocks],
            templates=len(self._templates),
            players=sorted(filter(None, self._players)),
            flags=dict(self._flags),
            needs=dict(self._needs),
            invalid=self._invalid,
            flagged=self._flagged,
        )
