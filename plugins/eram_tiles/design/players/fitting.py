"""Fitting a population to real attempts, by maximum likelihood over a grid.

A player has one first skill, so attempts that name their player are weighed together. Any other stands alone.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import product
from statistics import NormalDist
from typing import Any

import numpy as np
from attrs import evolve

from eram_tiles.design.players.attempts import Attempt
from eram_tiles.design.players.population import Population, grown
from eram_tiles.design.players.quitting import fit_quitting
from eram_tiles.design.playouts import Playouts
from eram_tiles.options import TOOLS

SKILLS = np.linspace(0, 1, 41)
"""The first skills that a player may have."""

_MEASURED = (0, 0.04, 0.09, 0.17, 0.3, 0.5, 0.75, 1)
"""The skills at which a level is played. They are close where the win rate is steep."""
_GAMES = 100
_GROWTHS = (0, 0.05, 0.1, 0.2, 0.35, 0.5)
_TOOL_USES = (0, 0.25, 0.5, 0.75, 0.9, 1)
_SPREADS = (0.01, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5)

BARE, NO_SHUFFLE, SHUFFLE = range(3)
Curves = dict[int, list[float]]
"""By the kind of tools in hand: a level's win rate at each of the measured skills."""


def kind_of(tools: Sequence[int]) -> int:
    return SHUFFLE if tools[TOOLS.index("shuffles")] else NO_SHUFFLE if any(tools) else BARE


def curves_of(playouts: Playouts, held: Sequence[tuple[int, ...]]) -> Curves:
    """For a level that was attempted with these tools in hand."""
    by_kind = {BARE: [(0, 0, 0)]} | {kind: [] for kind in map(kind_of, held) if kind != BARE}  # type: dict[int, Any]
    for tools in held:
        by_kind[kind_of(tools)].append(tools)
    curves = {}
    for kind, each in by_kind.items():
        rows = list(zip(*[each[game * len(each) // _GAMES] for game in range(_GAMES)], strict=True))
        wins = [playouts.play([skill] * _GAMES, rows)[0].count(0) for skill in _MEASURED]
        curves[kind] = [(won + 0.5) / (_GAMES + 1) for won in wins]  # nothing is certain after so few games
    return curves


class Fit:
    def __init__(self, attempts: Sequence[Attempt], curves: Mapping[int, Curves], assumed: Population) -> None:
        """`assumed` decides whatever the attempts leave open."""
        self._curves = curves
        # A cell is a level with a kind of tools, and a row is one player's attempts in one cell. Player 0 is nobody.
        cells, players = dict[tuple[int, int], int](), dict[str | None, int]({None: 0})
        rows = defaultdict[tuple[int, int], list[int]](lambda: [0, 0])
        for each in attempts:
            cell = cells.setdefault((each.level, kind_of(each.tools)), len(cells))
            rows[players.setdefault(each.player, len(players)), cell][not each.won] += 1
        self._cells, self._players = list(cells), players
        self._player, self._cell, self._won, self._lost = np.array([(*key, *rows[key]) for key in sorted(rows)]).T

        shapes = list(product(SKILLS, _SPREADS))
        weights = np.array([_weights(*shape) for shape in shapes]).T
        doubt = np.array(
            [_doubt(mean, assumed.skill, 0.3) + _doubt(spread, assumed.skill_spread, 0.1) for mean, spread in shapes]
        )
        tried = []
        for growth, use in product(_GROWTHS, _TOOL_USES):
            scores = self._log_likelihoods(self._chances(growth, use), weights) - doubt
            scores -= _doubt(growth, assumed.skill_growth, 0.1) + _doubt(use, assumed.tool_use, 0.3)
            tried.append((scores.max(), growth, use, *shapes[scores.argmax()]))
        _, growth, use, mean, spread = map(float, max(tried))
        has_tools = any(kind != BARE for _, kind in cells)
        fitted = {
            "skill": mean,
            "skill_spread": spread,
            "skill_growth": growth,
            **({"tool_use": use} if has_tools else {}),
        }
        self.fitted: dict[str, Any] = fitted | fit_quitting(attempts, assumed)
        """The values that the attempts have decided, by name."""
        self.population = evolve(assumed, fitted_to=len(attempts), **self.fitted)
        self._prior = _weights(mean, spread)
        self._evidence = self._row_evidence(self._chances(growth, use))
        self._totals = self._by_player(self._evidence)
        self._levels = np.array([level for level, _ in self._cells])[self._cell]

    def skills_at(self, level: int) -> Any:
        """How the attempts at a level are shared among SKILLS; or for one that nobody has played, all attempts.

        A player's results at that level are left out, or a surprise there would explain itself away.
        """
        rows = np.flatnonzero(self._levels == level)
        if not len(rows):
            return self._shares(self._totals[self._player], self._won + self._lost)
        _, player = np.unique(self._player[rows], return_inverse=True)
        own = np.zeros((player.max() + 1, len(SKILLS)))
        np.add.at(own, player, self._evidence[rows])
        return self._shares(self._totals[self._player[rows]] - own[player], (self._won + self._lost)[rows])

    def _shares(self, evidence: Any, attempts: Any) -> Any:
        belief = np.exp(evidence - evidence.max(axis=1, keepdims=True)) * self._prior + 1e-300
        shares = attempts @ (belief / belief.sum(axis=1, keepdims=True))
        return shares / shares.sum()

    def _chances(self, growth: float, use: float) -> Any:
        """Of a win, by cell and first skill."""
        return np.array([
            np.interp(
                grown(SKILLS, growth, level), _MEASURED,
                use * np.array(self._curves[level][kind]) + (1 - use) * np.array(self._curves[level][BARE]),
            )
            for level, kind in self._cells
        ])  # fmt: skip

    def _log_likelihoods(self, chances: Any, weights: Any) -> Any:
        """For each column of weights over SKILLS."""
        alone = self._player == 0
        mixed = chances[self._cell[alone]] @ weights
        totals = self._by_player(self._row_evidence(chances))[1:]
        peaks = totals.max(axis=1, keepdims=True)
        together = np.log(np.exp(totals - peaks) @ weights + 1e-300).sum(axis=0) + peaks.sum()
        return together + self._won[alone] @ np.log(mixed) + self._lost[alone] @ np.log1p(-mixed)

    def _row_evidence(self, chances: Any) -> Any:
        """Each row's log likelihood by first skill. Nobody's rows say nothing of each other."""
        evidence = (
            self._won[:, None] * np.log(chances)[self._cell] + self._lost[:, None] * np.log1p(-chances)[self._cell]
        )
        return evidence * (self._player > 0)[:, None]

    def _by_player(self, evidence: Any) -> Any:
        totals = np.zeros((len(self._players), len(SKILLS)))
        players, starts = np.unique(self._player, return_index=True)
        totals[players] = np.add.reduceat(evidence, starts)
        return totals


def _weights(mean: float, spread: float) -> Any:
    """A normal distribution over SKILLS, with its tails at the ends as `Population.first_skills` has them."""
    return np.diff([0, *map(NormalDist(mean, spread).cdf, (SKILLS[1:] + SKILLS[:-1]) / 2), 1])


def _doubt(value: float, assumed: float, scale: float) -> float:
    return ((value - assumed) / scale) ** 2 / 2
