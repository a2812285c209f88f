"""The flags that any game's levels can earn: by their targets, and by each other."""

from collections import deque
from collections.abc import Iterable, Iterator
from math import sqrt
from statistics import fmean, median

from attrs import evolve

from turnloom_sim.features import LevelReport

SPIKE = 0.25
"""How much less often than its neighbours a level may be won without a flag."""
_NEIGHBOURS = 2  # on each side


def flagged(reports: Iterable[LevelReport], tolerance: float) -> Iterator[LevelReport]:
    """The reports, with flags on those that are off their target, like an earlier one, or a spike."""
    first_like: dict[str, int] = {}
    for report in _with_spikes(reports):
        measured, target = report.win_rate, report.target
        if measured is not None and target is not None and round(abs(measured - target), 9) > tolerance:
            report = evolve(report, flags=(*report.flags, "off-target"))
        if report.fingerprint and (first := first_like.setdefault(report.fingerprint, report.level)) != report.level:
            report = evolve(report, flags=(*report.flags, "duplicate"), duplicate_of=first)
        yield report


def _with_spikes(reports: Iterable[LevelReport]) -> Iterator[LevelReport]:
    """A report with a spread is held back until those after it have come."""
    recent, waiting = deque[LevelReport](maxlen=2 * _NEIGHBOURS + 1), deque[LevelReport]()
    for report in reports:
        recent.append(report)
        waiting.append(report)
        while waiting and (len(waiting) > _NEIGHBOURS or not waiting[0].spread):
            yield _judged(waiting.popleft(), recent)
    yield from (_judged(report, recent) for report in waiting)


def _judged(report: LevelReport, recent: Iterable[LevelReport]) -> LevelReport:
    if not report.spread:
        return report
    near = [_mean_rate(each) for each in recent if each.spread and 0 < abs(each.level - report.level) <= _NEIGHBOURS]
    noise = sqrt(0.5 / (len(report.spread) * report.playouts))
    is_spike = len(near) > 1 and median(near) - _mean_rate(report) > max(SPIKE, 3 * noise)
    return evolve(report, flags=(*report.flags, "spike")) if is_spike else report


def _mean_rate(report: LevelReport) -> float:
    return fmean(bare for bare, _ in (report.spread or {}).values())
