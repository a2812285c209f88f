"""The flags that any game's levels can earn: by their targets, and by each other."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from math import sqrt
from statistics import fmean, median

from attrs import evolve

from turnloom_sim.features import LevelReport

SPIKE = 0.25
"""How much less often than its neighbours a level may be won without a flag."""
_NEIGHBOURS = 2  # on each side


CloserLook = Callable[[LevelReport], LevelReport]
"""Gives a level's report again, with its spread and the flags of that measured over many more games."""


def flagged(
    reports: Iterable[LevelReport], tolerance: float, closer: CloserLook | None = None
) -> Iterator[LevelReport]:
    """Flag the levels that are off target, like an earlier one, or a spike. Any `closer` look must confirm a spike."""
    first_like: dict[str, int] = {}
    for report in _with_spikes(reports, closer):
        measured, target = report.win_rate, report.target
        if measured is not None and target is not None and round(abs(measured - target), 9) > tolerance:
            report = evolve(report, flags=(*report.flags, "off-target"))
        if report.fingerprint and (first := first_like.setdefault(report.fingerprint, report.level)) != report.level:
            report = evolve(report, flags=(*report.flags, "duplicate"), duplicate_of=first)
        yield report


def _with_spikes(reports: Iterable[LevelReport], closer: CloserLook | None) -> Iterator[LevelReport]:
    """A report with a spread is held back until those after it have come."""
    recent, waiting = deque[LevelReport](maxlen=2 * _NEIGHBOURS + 1), deque[LevelReport]()
    for report in reports:
        recent.append(report)
        waiting.append(report)
        while waiting and (len(waiting) > _NEIGHBOURS or not waiting[0].spread):
            yield _judged(waiting.popleft(), recent, closer)
    yield from (_judged(report, recent, closer) for report in waiting)


def _judged(report: LevelReport, recent: Iterable[LevelReport], closer: CloserLook | None) -> LevelReport:
    near = [each for each in recent if each.spread and 0 < abs(each.level - report.level) <= _NEIGHBOURS]
    if not (report.spread and len(near) > 1):
        return report
    noise = sqrt(0.5 / (len(report.spread) * report.playouts))
    is_spike = _drop(report, near) > max(SPIKE, 3 * noise) and (
        not closer or _drop(closer(report), map(closer, near)) > SPIKE
    )
    return evolve(report, flags=(*report.flags, "spike")) if is_spike else report


def _drop(report: LevelReport, near: Iterable[LevelReport]) -> float:
    return median(map(_mean_rate, near)) - _mean_rate(report)


def _mean_rate(report: LevelReport) -> float:
    return fmean(bare for bare, _ in (report.spread or {}).values())
