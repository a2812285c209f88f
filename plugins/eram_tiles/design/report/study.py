"""All that the report shows of one level, beyond its validation."""

import base64
import gzip
from collections.abc import Sequence
from statistics import median
from typing import Any

import orjson
from attrs import evolve, frozen

from eram_tiles.boards.board import FACE_NAMES
from eram_tiles.design.players.fatal_moves import fatal_move
from eram_tiles.design.players.spread import SKILLS, Spread
from eram_tiles.design.playouts import Playouts
from eram_tiles.notation import Move, unpacked
from eram_tiles.render import draw_tiles
from eram_tiles.solver import solve
from eram_tiles.state import State

_GAMES = 100
_OFTEN = 0.2
"""The losing move is that of the most skilled player who loses this share of games."""
BINS = 10
_BUDGET = 10_000_000  # for all of a board's first moves
_MOST_OPENINGS = 200  # of a full board; fewer of a larger one, where each costs more
_FULL = 152


@frozen
class Study:
    lost_at: float | None
    """The share of the board that is cleared when the measuring bot loses, at the median."""
    openings: dict[str, list[int]]
    """By tray rule: how many first moves keep a win, lose it, and are undecided."""
    losses: dict[str, list[float]]
    """By player: the share of their games lost in each tenth of the board."""
    fatal: dict[str, Any] | None
    """The `move` that loses a `player` most games, and in how many `games` of those `studied`."""
    board: str
    """The drawing, with the steps of the certificate and of a game up to that move, as JSON, gzipped and in base 64."""


def study_level(
    start: State,
    certificate: Sequence[int],
    ends: Sequence[int] | None,
    players: Playouts | None,
    spread: Spread | None,
) -> Study:
    board, options = start.deal.board, start.game.options
    losses = {name: _binned(left, len(board.faces)) for name, left in (spread.ends if spread else {}).items()}
    loser = next(
        (name for name in reversed(losses) if sum(losses[name]) >= _OFTEN), min(SKILLS, key=SKILLS.__getitem__)
    )
    trails = players.lost_games(SKILLS[loser], _GAMES) if players else []
    fatal = fatal_move(board, options, trails, start.game.is_compiled)
    losing = _steps(start, fatal.moves) if fatal else []
    # The tray forgives nearly every first move, so the count without it says more about a board's traps.
    pairs_only = evolve(start.game, options=evolve(options, tray="pairs"))
    without_tray = pairs_only.first_state(pairs_only.deal_of(board))
    openings: dict[str, list[int]] = {state.game.options.tray: _openings(state) for state in (start, without_tray)}
    tiles = [evolve(tile, face=FACE_NAMES[board.faces[tile.number]]) for tile in start.view.tiles]
    drawing = {"svg": draw_tiles(board.shape, tiles), "steps": _steps(start, certificate), "losing": losing}
    packed = base64.b64encode(gzip.compress(orjson.dumps(drawing), compresslevel=6, mtime=0)).decode()
    lost = [left for left in ends or () if left]
    lost_at = round(1 - median(lost) / len(board.faces), 3) if lost else None
    told = fatal and {"move": losing[-1]["move"], "player": loser, "games": fatal.games, "studied": fatal.studied}
    return Study(lost_at, openings, losses, told or None, packed)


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


def _steps(state: State, moves: Sequence[int]) -> list[dict[str, Any]]:
    """What each move changes, so that the page needs no rules. A tile that is still face down is flipped first."""
    steps, free = [], set(state.view.free)
    for made in map(unpacked, moves):
        flips = [Move("flip", (tile,)) for tile in made.tiles if made.verb != "flip" and state.position.is_down(tile)]
        for move in (*flips, made):
            state = state.apply(move)
            freed, free = sorted((now := set(state.view.free)) - free), now
            gone, tray = move.verb != "flip", state.view.tray
            steps.append({"move": str(move), "tiles": move.tiles, "gone": gone, "freed": freed, "tray": tray})
    return steps
