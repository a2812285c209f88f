"""Sending a population through a campaign, level by level.

The method follows Roohi and others, "Predicting Game Difficulty and Churn Without Players" (arXiv 2008.12937), except
that attempts are real games, played with the tools that each player has left.
"""

from collections.abc import Iterator
from math import sqrt
from typing import Any

import numpy as np

from eram_tiles.design.players.courses import Course
from eram_tiles.design.players.population import Economy, Population, grown
from eram_tiles.design.playouts import Playouts
from eram_tiles.options import TOOLS

MOST_SPENT = 3
"""Of each tool, in one attempt."""
MOST_ATTEMPTS = 100
"""At one level. A player who has lost so many quits."""


def forecast_levels(
    course: Course,
    population: Population,
    economy: Economy,
    players: int,
    games: int,
    seed: int,
) -> Iterator[dict[str, Any]]:
    """A row for each level. About `games` first attempts at each are played, and like players share them."""
    cohort = _Cohort(population, economy, players, np.random.default_rng(seed))
    for cleared, level in enumerate(course.levels, 1):
        row = cohort.play(level, course.playouts(level, "forecast", seed), games)
        yield {"level": level, "id": course.source.id_of(level), **row}
        if economy.every and cleared % economy.every == 0:
            cohort.tools += 1


class _Cohort:
    """Those who still play, from the least skilled up."""

    def __init__(self, population: Population, economy: Economy, players: int, rng: np.random.Generator) -> None:
        self._population, self._began, self._rng = population, players, rng
        self._skills = np.sort(population.first_skills(players, rng))
        self._quit_chances = 1 / rng.lognormal(np.log(population.persistence), population.persistence_spread, players)
        self.tools = np.array([[getattr(economy, tool)] * players for tool in TOOLS], np.int32)

    def play(self, level: int, playouts: Playouts, games: int) -> dict[str, Any]:
        count, rng, held = len(self._skills), self._rng, self.tools.sum(axis=1)
        skills = grown(self._skills, self._population.skill_growth, level)
        trying, stays = np.arange(count), np.zeros(count, bool)
        attempts = wins = first_try = 0
        at_stake = 0.0
        for attempt in range(MOST_ATTEMPTS):
            if not len(trying):
                break
            # Retries are few, and decide who quits, so they are shared less.
            sharing = min(-(-count // games), -(-len(trying) * (1 + attempt) // games))
            won, shared = self._attempt(trying, skills, playouts, sharing)
            # A game that many share stakes all their chances of quitting at once, which adds to the variance.
            chances = self._quit_chances[trying].clip(max=1)
            together = np.square(np.bincount(shared, chances)).sum() - np.square(chances).sum()
            at_stake += together * won.mean() * (1 - won.mean())
            winners, losers = trying[won], trying[~won]
            stays[winners] = rng.random(len(winners)) >= (0 if attempt else self._population.boredom)
            attempts, wins, first_try = (
                attempts + len(trying),
                wins + len(winners),
                first_try if attempt else len(winners),
            )
            trying = losers[rng.random(len(losers)) >= self._quit_chances[losers]]
        spent, out = held - self.tools.sum(axis=1), (self.tools == 0).sum(axis=1)
        self._skills, self._quit_chances, self.tools = (
            self._skills[stays],
            self._quit_chances[stays],
            self.tools[:, stays],
        )
        return {
            "reached": count / self._began,
            "quit": (count - len(self._skills)) / self._began,
            "gave_up": (count - wins) / self._began,
            "bored": (wins - len(self._skills)) / self._began,
            "shared_error": round(sqrt(max(0, at_stake)) * (attempts / count if count else 0) / self._began, 9),
            "first_try": _ratio(first_try, count),
            "attempts": _ratio(attempts, wins),
            "tools_used": _ratio(spent.sum(), count),
            **{f"{tool}_used": _ratio(each, count) for tool, each in zip(TOOLS, spent, strict=True)},
            **{f"out_of_{tool}": _ratio(each, count) for tool, each in zip(TOOLS, out, strict=True)},
        }

    def _attempt(self, trying: Any, skills: Any, playouts: Playouts, sharing: int) -> Any:
        """Return who wins, and each player's game. Up to `sharing` with the same tools and like skill share one."""
        willing = self._rng.random(len(trying)) < self._population.tool_use
        at_hand = np.minimum(self.tools[:, trying], MOST_SPENT) * willing
        kinds = np.ravel_multi_index(at_hand, [MOST_SPENT + 1] * len(TOOLS)).astype(np.uint8)
        order = np.argsort(kinds, kind="stable")
        places = np.arange(len(order)) - np.searchsorted(kinds[order], kinds[order])  # within each kind
        starts = np.flatnonzero(places % sharing == 0)
        sizes = np.diff(starts, append=len(order))
        chosen = order[starts + self._rng.integers(sizes)]
        left, *kept = playouts.play(skills[trying[chosen]].tolist(), at_hand[:, chosen].tolist())
        games = np.empty(len(order), np.intp)
        games[order] = np.repeat(np.arange(len(starts)), sizes)
        self.tools[:, trying] -= (at_hand[:, chosen] - kept)[:, games]
        return np.equal(left, 0)[games], games


def _ratio(part: Any, whole: int) -> float | None:
    return round(float(part) / whole, 4) if whole else None
