"""All that the report shows of one level, beyond its validation."""

import base64
import gzip
from collections.abc import Sequence
from statistics import median
from typing import Any

import orjson
from attrs import evolve, frozen

from eram_tiles import rules
from eram_tiles.boards.board import FACE_NAMES
from eram_tiles.bots.best import best
from eram_tiles.design.playouts import tiles_left
from eram_tiles.notation import unpacked
from eram_tiles.render import draw_tiles
from eram_tiles.solver import solve
from eram_tiles.state import State
from turnloom import Run
from turnloom.rng import stream

BEST_PLAYOUTS = 20
BINS = 10
_BUDGET = 10_000_000  # for all of a board's first moves
_MOST_OPENINGS = 200  # of a full board; fewer of a larger one, where each costs more
_FULL = 152


@frozen
class Study:
    best_rate: float | None
    lost_at: float | None
    """The share of the board that is cleared when `greedy` loses, at the median."""
    openings: dict[str, list[int]]
    """By tray rule: how many first moves keep a win, lose it, and are undecided."""
    losses: dict[str, list[float]]
    """By bot: the share of its games lost in each tenth of the board."""
    board: str
    """The drawing and the certificate's steps, as JSON, gzipped and in base 64."""


def study_level(start: State, certificate: Sequence[int], greedy: Sequence[int] | None, run: Run) -> Study:
    board, options = start.deal.board, start.game.options
    losses, best_rate = {}, None
    if greedy:
        ends = tiles_left(board, BEST_PLAYOUTS, stream(run.agent_seed(0), "best"), options, best)
        losses = {"greedy": _binned(greedy, len(board.faces)), "best": _binned(ends, len(board.faces))}
        best_rate = ends.count(0) / BEST_PLAYOUTS
    # The tray forgives nearly every first move, so the count without it says more about a board's traps.
    pairs_only = evolve(start.game, options=evolve(options, tray="pairs"))
    without_tray = pairs_only.first_state(pairs_only.deal_of(board))
    openings: dict[str, list[int]] = {state.game.options.tray: _openings(state) for state in (start, without_tray)}
    tiles = [evolve(tile, face=FACE_NAMES[board.faces[tile.number]]) for tile in start.view.tiles]
    drawing = {"svg": draw_tiles(board.shape, tiles), "steps": _steps(start, certificate)}
    packed = base64.b64encode(gzip.compress(orjson.dumps(drawing), compresslevel=6, mtime=0)).decode()
    lost = [left for left in greedy or () if left]
    lost_at = round(1 - median(lost) / len(board.faces), 3) if lost else None
    return Study(best_rate, lost_at, openings, losses, packed)


def _binned(ends: Sequence[int], tiles: int) -> list[float]:
    bins = [(tiles - left) * BINS // tiles for left in ends]
    return [round(bins.count(tenth) / len(ends), 4) for tenth in range(BINS)]


def _openings(state: State) -> list[int]:
    """A flip can never lose, so the first moves are the takes and matches once all free tiles are up."""
    for flip in [move for move in state.view.actions if move.verb == "flip"]:
        state = state.apply(flip)
    moves, verdicts, budget = [move for move in state.view.actions if move.code], [], _BUDGET
    most = _MOST_OPENINGS * _FULL // max(_FULL, state.view.left)
    for move in moves[:: 1 + len(moves) // most]:
        solution = solve(state.apply(move), min(budget, _BUDGET // 4))
        verdicts.append(solution.verdict)
        budget -= solution.nodes
    return [verdicts.count(verdict) for verdict in ("win", "loss", "unknown")]


def _steps(state: State, certificate: Sequence[int]) -> list[dict[str, Any]]:
    """What each move changes, so that the page needs no rules."""
    steps, free = [], set(state.view.free)
    for move in map(unpacked, certificate):
        state = state.apply(move)
        freed, free = sorted(set(state.view.free) - free), set(state.view.free)
        gone = bool(state.view.tableau[move.tiles[0]] & rules.GONE)
        steps.append({"move": str(move), "tiles": move.tiles, "gone": gone, "freed": freed, "tray": state.view.tray})
    return steps
