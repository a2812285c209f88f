"""Why a forecast's players leave, and how far its figures may be from those of another seed."""

from collections.abc import Mapping, Sequence
from math import sqrt
from statistics import NormalDist
from typing import Any

Rows = Sequence[Mapping[str, Any]]
_Z = NormalDist().inv_cdf(0.975)
_NEIGHBOURS = 10  # on each side
_WALL = 2
"""At a wall, players give up over this many times as often as on the levels around it."""
_FALSE_ALARMS = 0.01
"""The chance that a forecast names any level as a wall by luck alone."""


def churn_of(levels: Rows, players: int) -> dict[str, Any]:
    """Sum up who finishes a campaign, with a 95% interval; who leaves for each cause; and where the walls are."""
    finished = round(levels[-1]["reached"] - levels[-1]["quit"], 9)
    # Chance decides which players leave. It also decides the games, each of which stands for many players.
    shared = sum((row["shared_error"] / row["reached"]) ** 2 for row in levels if row["reached"])
    error = sqrt((finished * (1 - finished) + 1 / players) / players + finished**2 * shared)
    gave_up = round(sum(row["gave_up"] for row in levels), 9)
    return {
        "finished": finished,
        "finished_error": round(error, 6),
        "finished_low": round(max(0, finished - _Z * error), 6),
        "finished_high": round(min(1, finished + _Z * error), 6),
        "gave_up": gave_up,
        "bored": round(1 - finished - gave_up, 9) + 0.0,
        "walls": _walls(levels, players),
    }


def difference(first: Mapping[str, Any], second: Mapping[str, Any]) -> dict[str, float]:
    """Return how many more finish the second case than the first, as a share of all, with a 95% interval."""
    value = second["finished"] - first["finished"]
    margin = _Z * sqrt(first["finished_error"] ** 2 + second["finished_error"] ** 2)
    return {"value": round(value, 6), "low": round(value - margin, 6), "high": round(value + margin, 6)}


def _walls(levels: Rows, players: int) -> list[int]:
    sure, walls = NormalDist().inv_cdf(1 - _FALSE_ALARMS / len(levels)), []
    for place, row in enumerate(levels):
        around = [*levels[max(0, place - _NEIGHBOURS) : place], *levels[place + 1 : place + 1 + _NEIGHBOURS]]
        if reached := sum(each["reached"] for each in around):
            usual = row["reached"] * sum(each["gave_up"] for each in around) / reached
            error = sqrt(row["gave_up"] / players + row["shared_error"] ** 2)
            walls += [row["level"]] * (row["gave_up"] - sure * error > _WALL * usual)
    return walls
