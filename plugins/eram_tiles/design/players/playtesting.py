"""Setting what real players did on each level beside what the fitted population would."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from math import lgamma
from statistics import median
from typing import Any, NamedTuple

import numpy as np

from eram_tiles.design.players.attempts import Attempt
from eram_tiles.design.players.courses import Course
from eram_tiles.design.players.fitting import SKILLS, Curves, Fit, curves_of
from eram_tiles.design.players.population import Population, grown
from eram_tiles.levels.locks import Rules
from turnloom_sim.intervals import wilson
from turnloom_sim.workers.mapping import Workers, parallel_map
from turnloom_sim.workers.progress import track

FALSE_ALARMS = 0.05
"""The chance that a playtest flags any level by luck alone."""
FEWEST_FOR_A_FLAG = 10

_LEAST_MISFIT, _ASSUMED_MISFIT = 0.005, 0.03
"""Shares of a level's variance, p(1 - p), that the model's own error adds."""
_LEVELS_FOR_MISFIT = 10
_MEDIAN_OF_A_SQUARE = 0.455
"""Of a standard normal value."""


class Sorted(NamedTuple):
    attempts: list[Attempt]
    """With the level that each one's board now has."""
    repeated: int
    elsewhere: int
    """On other boards, or under other rules."""


def sort_attempts(found: Iterable[Attempt], course: Course, levels: dict[str, int]) -> Sorted:
    """`levels` are by their boards' digests."""
    kept, seen, repeated, elsewhere, rules = [], set[object](), 0, 0, Rules.of(course.rules)
    for each in found:
        if each.board not in levels or each.rules != rules:
            elsewhere += 1
        elif each.identity in seen:
            repeated += 1
        else:
            seen.add(each.identity)
            kept.append(each._replace(level=levels[each.board]))
    return Sorted(kept, repeated, elsewhere)


def compare_levels(
    course: Course, attempts: Sequence[Attempt], assumed: Population, games: int, seed: int, workers: Workers
) -> tuple[Fit, list[dict[str, Any]]]:
    """Return the fit, and a row for each level."""
    by_level = defaultdict[int, list[Attempt]](list)
    for each in attempts:
        by_level[each.level].append(each)
    held = {level: sorted(each.tools for each in theirs) for level, theirs in by_level.items()}
    curves = track(parallel_map(partial(_curves, course, seed), held.items(), workers), "fitting", len(held))
    fit = Fit(attempts, dict(zip(held, curves, strict=True)), assumed)

    everyone, all_held = fit.skills_at(0), _evenly(sorted(each.tools for each in attempts), games)
    asked = (
        (level, fit.skills_at(level), _evenly(held[level], games)) if level in held else (level, everyone, all_held)
        for level in course.levels
    )
    predict = partial(_predict, course, fit.population, seed)
    predicted = list(track(parallel_map(predict, asked, workers), "predicting", len(course.levels)))
    rows = [
        {"level": level, "id": course.source.id_of(level), **_observed(by_level.get(level, [])), "predicted": rate}
        for level, rate in zip(course.levels, predicted, strict=True)
    ]
    played = [row for row in rows if row["attempts"]]
    # Besides the model's error and the playouts', the fit itself is loose while the attempts are few.
    doubt = min(0.5, _misfit(played, games) + 1 / games + 2 / len(attempts))
    return fit, [row | _judged(row, games, doubt, len(played)) for row in rows]


def _curves(course: Course, seed: int, item: tuple[int, list[tuple[int, ...]]]) -> Curves:
    level, held = item
    return curves_of(course.playouts(level, "fit", seed), held)


def _predict(course: Course, population: Population, seed: int, item: tuple[int, Any, list[tuple[int, ...]]]) -> float:
    level, shares, held = item
    rng, games = np.random.default_rng([seed, level]), len(held)
    skills = SKILLS[np.searchsorted(np.cumsum(shares)[:-1], (np.arange(games) + 0.5) / games)]
    tools = rng.permutation(held).T * rng.permutation(np.arange(games) < population.tool_use * games)
    playouts = course.playouts(level, "predict", seed)
    return playouts.play(grown(skills, population.skill_growth, level).tolist(), tools.tolist())[0].count(0) / games


def _evenly(items: Sequence[tuple[int, ...]], count: int) -> list[tuple[int, ...]]:
    return [items[index * len(items) // count] for index in range(count)]


def _observed(attempts: Sequence[Attempt]) -> dict[str, Any]:
    won, first = sum(each.won for each in attempts), [each.won for each in attempts if each.number == 1]
    seconds = [each.seconds for each in attempts if each.seconds is not None]
    low, high = wilson(won / len(attempts), len(attempts)) if attempts else (0.0, 1.0)
    return {
        "attempts": len(attempts),
        "won": won,
        "observed": round(won / len(attempts), 4) if attempts else None,
        "low": round(low, 4),
        "high": round(high, 4),
        "players": len({each.player for each in attempts} - {None}),
        "first_try": round(sum(first) / len(first), 4) if first else None,
        "seconds": round(median(seconds), 1) if seconds else None,
    }


def _misfit(played: Sequence[dict[str, Any]], games: int) -> float:
    """By the median level, so that the odd ones do not hide themselves. It is assumed while levels are few."""
    rates = [(row, _smoothed(row["predicted"], games)) for row in played if row["attempts"] >= FEWEST_FOR_A_FLAG]
    excess = [
        (row["won"] / row["attempts"] - rate) ** 2 / (rate * (1 - rate)) / _MEDIAN_OF_A_SQUARE - 1 / row["attempts"]
        for row, rate in rates
        if 0.05 < rate < 0.95  # nearer the ends, nearly every level agrees exactly
    ]
    return max(_LEAST_MISFIT, median(excess) - 1 / games) if len(excess) >= _LEVELS_FOR_MISFIT else _ASSUMED_MISFIT


def _judged(row: dict[str, Any], games: int, doubt: float, played: int) -> dict[str, Any]:
    """The true rate is taken as a beta distribution about the prediction, so the wins are beta-binomial."""
    rate, attempts, won = _smoothed(row["predicted"], games), row["attempts"], row["won"]
    wins, losses = rate * (1 / doubt - 1), (1 - rate) * (1 / doubt - 1)
    low, high = np.quantile(np.random.default_rng(0).beta(wins, losses, 4000), [0.025, 0.975]).tolist()
    chances = np.array([
        lgamma(count + wins) + lgamma(attempts - count + losses) - lgamma(count + 1) - lgamma(attempts - count + 1)
        for count in range(attempts + 1)
    ])  # fmt: skip
    chances = np.exp(chances - chances.max())
    tails = {"harder": chances[: won + 1].sum(), "easier": chances[won:].sum()}
    limit = FALSE_ALARMS / 2 / played * chances.sum() if attempts >= FEWEST_FOR_A_FLAG else 0
    return {
        "predicted_low": round(min(low, row["predicted"]), 4),
        "predicted_high": round(max(high, row["predicted"]), 4),
        "flags": [flag for flag, tail in tails.items() if tail < limit],
    }


def _smoothed(rate: float, games: int) -> float:
    return (rate * games + 1) / (games + 2)
