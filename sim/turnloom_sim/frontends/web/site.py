"""The pages: a start page for all the games, and one for each."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from random import Random
from typing import Any

import turnloom
from turnloom import Game
from turnloom.front.drawing import render_of, templates
from turnloom.front.scenes import Venue
from turnloom.kit.features import fair_options
from turnloom.registry import registry
from turnloom.rng import MAX_SEED
from turnloom_sim.frontends.seat_scenes import short_title
from turnloom_sim.frontends.web.session import Session

HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'unsafe-inline';"
    " img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_PREVIEW_MOVES = 3


class Site:
    def __init__(self, open_venue: Callable[[str], Venue]) -> None:
        self._open_venue, self._lock = open_venue, threading.Lock()
        self._sessions: dict[str, Session] = {}

    def session(self, game: str) -> Session:
        with self._lock:
            if game not in self._sessions:
                self._sessions[game] = Session(self._open_venue(game))
            return self._sessions[game]

    def close(self) -> None:
        for session in self._sessions.values():
            session.venue.close()


def start_page(folder: str = "/") -> str:
    games = [_card(turnloom.load(name, **fair_options(name))) for name in registry().games()]
    return templates(__package__).get_template("start.html").render(games=games, folder=folder)


def game_page(name: str, scripts: Sequence[str] = ("/page.js",)) -> str:
    """It is empty until its script asks, so that merely fetching it opens nothing."""
    game, page = turnloom.load(name), templates(__package__).get_template("game.html")
    rules = getattr(render_of(game), "HELP", None) or turnloom.words(game).rules()
    return page.render(title=short_title(game), style=_style(game), help=str(rules), scripts=scripts)


def _style(game: Game) -> str:
    return getattr(render_of(game), "STYLE", "")


def _card(game: Game) -> dict[str, Any]:
    """The picture is of a few random moves, in a game that nobody is playing."""
    render, state, rng, picture = render_of(game), game.start(MAX_SEED), Random(1), ""
    with suppress(Exception):  # one game's fault must not cost the others their page
        for _ in range(_PREVIEW_MOVES):
            if state.turn:
                state = state.apply(rng.choice(state.observe(state.turn.player).actions))
        picture = render.html(state.observe(0), None, None)
    about = game.title.partition(":")[2].strip()
    return {"name": game.name, "title": short_title(game), "about": about, "style": _style(game), "picture": picture}
