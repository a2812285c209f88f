"""The offline page that steps through games. Every position is drawn beforehand, so the page holds no rules."""

import base64
import gzip
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import orjson

import turnloom
from turnloom import Replay
from turnloom.front.drawing import render_of, templates
from turnloom.front.words import format_pairs, tell_winners
from turnloom_sim.files import write_report
from turnloom_sim.frontends.viewer.views import MOST_STEPS, draw_game, names_of

MOST_GAMES = 100
MOVES_A_GAME = 100


class Viewer:
    """Keeps games until it is full. Failed ones have room of their own, so that the rest never crowd them out."""

    def __init__(self, most_games: int = MOST_GAMES) -> None:
        self.games: list[dict[str, Any]] = []
        self._styles: dict[str, str] = {}
        self._room = dict.fromkeys((False, True), (most_games, most_games * MOVES_A_GAME))

    @property
    def is_full(self) -> bool:
        """Of games that did not fail."""
        return min(self._room[False]) <= 0

    def add(self, name: str, result: Replay) -> int | None:
        """Returns the game's number, from 1, unless there was no room for it."""
        record, end = result.record, result.state
        failed = bool(result.error or (record and record.forfeit))
        games, moves = self._room[failed]
        if games <= 0 or moves <= 0:
            return None
        length, names = len(end.history) if end else 0, names_of(record, end.game.players) if record and end else []
        self._room[failed] = games - 1, moves - length
        if end:
            self._styles[end.game.name] = render_of(end.game).STYLE
        packed = gzip.compress(orjson.dumps(draw_game(result)), compresslevel=3, mtime=0)
        self.games.append(
            {
                "name": name,
                "agents": record.agents or () if record else (),
                "names": names,
                "about": f"{record.game} {format_pairs(record.options)}, seed {record.seed}" if record else "",
                "skipped": max(0, length - MOST_STEPS),
                "failure": _failure(result, names),
                "outcome": _ending(result, names),
                "summary": "FAILED" if result.error else _summary(result, names),
                "isRefused": bool(result.error),
                "drawn": base64.b64encode(packed).decode(),
            }
        )
        return len(self.games)

    def section(self) -> str:
        """For the body of any page. A link to `#game-N`, from 1, opens that game."""
        return templates(__package__).get_template("viewer.html").render(games=self.games, styles=self._styles.values())

    def write(self, path: Path, title: str, note: str, trouble: str) -> None:
        page = templates(__package__).get_template("page.html")
        write_report(path, page.render(title=title, note=note, trouble=trouble, viewer=self))


def _summary(result: Replay, names: Sequence[str]) -> str:
    if not (outcome := result.outcome):
        return "unfinished"
    said = tell_winners(outcome, None, names.__getitem__) if len(names) > 1 else "won" if outcome.winners else "lost"
    return said + " by forfeit" * (outcome.reason == "forfeit")


def _ending(result: Replay, names: Sequence[str]) -> str:
    if not (result.state and result.state.outcome):
        return ""
    ending = turnloom.words(result.state.game).ending(result.state.observe(0))
    return f"{ending} {tell_winners(result.state.outcome, None, names.__getitem__)}.".strip()


def _failure(result: Replay, names: Sequence[str]) -> str:
    error, forfeit = result.error, result.record and result.record.forfeit
    if error and error.move and result.state and error.detail.endswith(f"is refused: {error.reason}"):
        why = turnloom.words(result.state.game).refusal(error.reason)
        return f"Move {error.move}, {error.detail.removesuffix(f' is refused: {error.reason}')}, is refused. {why}"
    if error:
        return f"This record fails: {error}."
    return f"{names[forfeit.player]} forfeits: {forfeit.cause}" if forfeit else ""
