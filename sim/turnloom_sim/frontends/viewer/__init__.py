"""The offline page that steps through games. Every position is drawn beforehand, so the page holds no rules."""

import base64
import gzip
from collections import deque
from itertools import accumulate
from pathlib import Path
from typing import Any

import orjson

from turnloom import Game, Outcome, Replay, State
from turnloom.front.drawing import format_pairs, render_of, seat_name, tell_score, tell_step, templates
from turnloom_sim.files import write_report

MOST_GAMES = 100
MOST_MOVES = 10_000
MOST_STEPS = 1500
"""Of a longer game, the last so many."""


class Viewer:
    """Keeps games until it is full. Failed ones have as much room again, so that none is crowded out by the rest."""

    def __init__(self) -> None:
        self.games: list[dict[str, Any]] = []
        self._styles: dict[str, str] = {}
        self._room = dict.fromkeys((False, True), (MOST_GAMES, MOST_MOVES))

    @property
    def is_full(self) -> bool:
        """Of games that did not fail."""
        return min(self._room[False]) <= 0

    def add(self, name: str, result: Replay) -> None:
        record, end = result.record, result.state
        failed = bool(result.error or (record and record.forfeit))
        games, moves = self._room[failed]
        if games <= 0 or moves <= 0:
            return
        length = len(end.history) if end else 0
        self._room[failed] = games - 1, moves - length
        if end:
            self._styles[end.game.name] = render_of(end.game).STYLE
        packed = gzip.compress(orjson.dumps(_views(end) if end else []), compresslevel=6, mtime=0)
        self.games.append(
            {
                "name": name,
                "agents": record.agents or () if record else (),
                "about": f"{record.game} {format_pairs(record.options)}, seed {record.seed}" if record else "",
                "skipped": max(0, length - MOST_STEPS),
                "failure": _failure(result),
                "outcome": _ending(result.outcome) if result.outcome else "",
                "reason": "FAILED" if result.error else result.outcome.reason if result.outcome else "unfinished",
                "views": base64.b64encode(packed).decode(),
            }
        )

    def section(self) -> str:
        """For the body of any page. A link to `#game-N`, from 1, opens that game."""
        return templates(__package__).get_template("viewer.html").render(games=self.games, styles=self._styles.values())

    def write(self, path: Path, title: str, note: str) -> None:
        page = templates(__package__).get_template("page.html")
        write_report(path, page.render(title=title, note=note, viewer=self))


def _views(end: State) -> list[dict[str, Any]]:
    """The referee's, then each seat's. A seat's moves are as that seat saw them at the time."""
    game: Game = end.game
    render, steps = render_of(game), end.history
    start = game.start(end.deal.seed, end.deal.setup if end.deal.pinned else None)
    every = accumulate(steps, lambda state, step: state.apply(step.move), initial=start)
    states, steps = list(deque(every, MOST_STEPS + 1)), steps[-MOST_STEPS:]
    boards = [render.html(state.observe(0), None, state) for state in states]
    views = [{"name": "Referee", "boards": boards, "steps": list(map(tell_step, steps))}]
    for seat in range(game.players):
        seen = [state.observe(seat) for state in states]
        told = [tell_step(view.history[-1]) if view.history else "" for view in seen[1:]]
        views.append(
            {"name": seat_name(seat), "boards": [render.html(view, None, None) for view in seen], "steps": told}
        )
    return views


def _ending(outcome: Outcome) -> str:
    winners = ", ".join(map(seat_name, outcome.winners)) or "nobody"
    return f"Won by {winners} ({outcome.reason}). {tell_score(outcome)}"


def _failure(result: Replay) -> str:
    error, record = result.error, result.record
    if error:
        return f"{error} [{error.reason}]"
    return f"{seat_name(record.forfeit.player)} forfeits: {record.forfeit.cause}" if record and record.forfeit else ""
