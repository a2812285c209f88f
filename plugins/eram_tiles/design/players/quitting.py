"""Fitting `persistence` and `boredom` to where the testers' logs end.

A log also ends when the playtest does, so its end is censored: it is no sign of quitting in itself. Records that say
whether their player quit settle the matter. Otherwise only a contrast counts, as running out of time does not depend
on the last result: logs that clearly end more often after a loss than after a win show players who give up.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from eram_tiles.design.players.attempts import Attempt
from eram_tiles.design.players.population import Population
from turnloom_sim.intervals import wilson

_PRIOR_QUITS = 2
"""The assumed chance of quitting counts as this many players who quit."""
_LOSS, _EASY_WIN, _HARD_WIN = range(3)
"""An easy win is one at the first try."""


class _Ends(NamedTuple):
    """How many attempts of one kind there were, and after how many of them a player was gone."""

    gone: int
    attempts: int

    @property
    def bounds(self) -> tuple[float, float]:
        return wilson(self.gone / self.attempts, self.attempts) if self.attempts else (0, 1)

    def chance(self, assumed: float, otherwise: float = 0) -> float:
        """Estimate the chance of quitting, where a share of logs would have ended `otherwise`."""
        quits = max(0, self.gone - otherwise * self.attempts)
        return min(1, (quits + _PRIOR_QUITS) / (self.attempts + _PRIOR_QUITS / max(assumed, 1e-6)))


def fit_quitting(attempts: Sequence[Attempt], assumed: Population) -> dict[str, float]:
    """Return those of `persistence` and `boredom` that the attempts decide."""
    named = [each for each in attempts if each.player]
    is_told = any(each.quit is not None for each in named)
    losses, easy_wins, hard_wins = _count_ends(named, is_told)
    wins = min(easy_wins, hard_wins, key=lambda each: each.bounds[1])
    giving_up = _chance(losses, None if is_told else wins, 1 / assumed.persistence)
    boredom = _chance(easy_wins, None if is_told else hard_wins, assumed.boredom)
    fitted = {"persistence": giving_up and min(1 / giving_up, 10_000), "boredom": boredom}
    return {name: value for name, value in fitted.items() if value is not None}


def _chance(ends: _Ends, baseline: _Ends | None, assumed: float) -> float | None:
    """Return the chance of quitting, or None if the logs leave it open. With no `baseline`, every end is a quit."""
    low, high = ends.bounds
    if (baseline is None and ends.attempts) or high < assumed:  # too few logs end here, whatever the cause
        return ends.chance(assumed)
    if baseline and low - baseline.bounds[1] > 0:
        return ends.chance(assumed, baseline.gone / baseline.attempts)
    return None


def _count_ends(attempts: Sequence[Attempt], is_told: bool) -> list[_Ends]:
    """Count by kind of attempt. Unless the records tell who quit, a player is gone where their log ends."""
    in_order = sorted(attempts, key=lambda each: (each.level, each.won, each.number or 0))
    last, furthest = {each.player: each for each in in_order}, max((each.level for each in attempts), default=0)
    lost = {(each.player, each.level) for each in attempts if not each.won}
    made, gone = Counter[int](), Counter[int]()
    for each in attempts:
        kind = _LOSS if not each.won else _HARD_WIN if (each.player, each.level) in lost else _EASY_WIN
        # Nobody can go on from the furthest level, and a game that breaks off may be where time ran out.
        if is_told or not (each.level == furthest or (each is last[each.player] and not each.is_finished)):
            made[kind] += 1
            gone[kind] += bool(each.quit) if is_told else each is last[each.player]
    return [_Ends(gone[kind], made[kind]) for kind in (_LOSS, _EASY_WIN, _HARD_WIN)]
