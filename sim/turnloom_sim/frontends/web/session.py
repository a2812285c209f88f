"""One venue in the browser: each seat's controls, and the page's three requests."""

import secrets
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from attrs import field, frozen

import turnloom
from turnloom import Cue, TurnloomError
from turnloom.errors import one_line
from turnloom.front.drawing import render_of, templates
from turnloom.front.scenes import Board, Scene, Venue, buttons_of
from turnloom.front.words import tell_error

FAILED = "The game has a fault, and could not do that."
_OUT_OF_DATE = "This page was out of date, so nothing was done. It is up to date now."


@frozen
class Request:
    """With neither a tap nor a press, it is a tick."""

    tap: str | None = None
    press: str | None = None
    fields: Mapping[str, Any] = field(factory=dict)
    seen: str | None = None
    """The `stamp` of the reply that the page is showing."""
    again: bool = False
    """It was sent before and got no answer, so it may have been done already."""
    wait: bool = False
    """The answer is wanted only once the game has changed. A page asks so if its last reply `waits`."""


class Session:
    def __init__(self, venue: Venue, home: str = "/") -> None:
        self.venue, self._home, self._lock = venue, home, threading.Lock()
        self._deal: object = None
        self._controls: dict[int, Any] = {}
        self._suggested: object = None
        self._has_acted = False
        self._stamp = ""
        """It changes with each tap and press, so that a second tab cannot act on a board that it does not show."""

    def answer(self, request: Request | None) -> dict[str, Any]:
        """What to show after the request. Without one, nothing changes."""
        with self._lock:
            self._has_acted, scene = False, self.venue.scene()
            try:
                cues = list(self._handle(scene, request)) if request else []
            except TurnloomError as error:
                cues = [Cue("refused", text=tell_error(scene.board and scene.board.game, error))]
            scene = self.venue.scene()
            board, controls = scene.board, None
            if board and board.view.player is not None:
                controls, shown = self._follow(board)
                cues += shown
            drawn = board and render_of(board.game).html(board.view, controls, board.secrets)
            page = templates(__package__).get_template("scene.html")
            return {
                "html": page.render(scene=scene, board=drawn, home=self._home),
                "cues": [cue._asdict() for cue in cues],
                "ticking": scene.waiting or scene.live,
                "pause": scene.pause,
                "stamp": self._stamp,
                "acted": self._has_acted,
            }

    def _handle(self, scene: Scene, request: Request) -> Sequence[Cue]:
        if request.press is None and request.tap is None:
            self.venue.tick()
        elif not self._is_current(request):
            return [] if request.again else [Cue("refused", text=_OUT_OF_DATE)]
        elif request.tap is not None:
            self._stamp = secrets.token_hex(6)
            return self._tap(scene, request.tap)
        elif request.press in [button.name for button in buttons_of(scene)]:
            self.venue.press(str(request.press), {key: one_line(value) for key, value in request.fields.items()})
            self._stamp, self._has_acted = secrets.token_hex(6), True
        return ()

    def _is_current(self, request: Request) -> bool:
        """Say whether the page that sent a request shows all that its player has done."""
        return request.seen in (None, self._stamp)

    def _tap(self, scene: Scene, part: str) -> Sequence[Cue]:
        if not scene.board or scene.board.view.player is None or (scene.dialog and scene.dialog.covers):
            return ()
        controls, shown = self._follow(scene.board)
        marks, reaction = getattr(controls, "marks", None), controls.tap(part)
        if hasattr(self.venue, "keep") and getattr(controls, "marks", None) != marks:
            self.venue.keep(controls.marks)
        if reaction.action is not None:
            self.venue.play(reaction.action)
            self._has_acted = True
        return [*shown, *reaction.cues]

    def _follow(self, board: Board) -> tuple[Any, Sequence[Cue]]:
        if board.key != self._deal:
            self._deal, self._controls = board.key, {}
        if board.view.player not in self._controls:
            self._controls[board.view.player] = turnloom.controls(board.game, board.view)
        controls = self._controls[board.view.player]
        cues, suggestion = controls.show(board.view), (board.key, board.view.turn, board.advised)
        if board.marks is not None:
            with suppress(TypeError, KeyError):  # a log's marks may have been typed by hand
                controls.marks = board.marks
        if board.advised is not None and suggestion != self._suggested:
            controls.suggest(board.advised)
        self._suggested = suggestion
        return controls, cues
