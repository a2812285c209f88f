"""One venue in the browser: each seat's controls, and the page's three requests."""

import threading
from collections.abc import Mapping, Sequence
from typing import Any

from attrs import field, frozen

import turnloom
from turnloom import Cue, TurnloomError
from turnloom.errors import one_line
from turnloom.front.controls import Controls
from turnloom.front.drawing import render_of, templates
from turnloom.front.scenes import Board, Scene, Venue, buttons_of


@frozen
class Request:
    """With neither a tap nor a press, it is a tick."""

    tap: str | None = None
    press: str | None = None
    fields: Mapping[str, Any] = field(factory=dict)


class Session:
    def __init__(self, venue: Venue) -> None:
        self.venue, self._lock = venue, threading.Lock()
        self._deal: object = None
        self._controls: dict[int, Controls] = {}
        self._suggested: object = None

    def answer(self, request: Request | None) -> dict[str, Any]:
        """What to show after the request. Without one, nothing changes."""
        with self._lock:
            try:
                cues = list(self._handle(request)) if request else []
            except TurnloomError as error:
                cues = [Cue("refused", text=str(error)[:1].upper() + str(error)[1:])]
            scene = self.venue.scene()
            board, controls = scene.board, None
            if board:
                controls, shown = self._follow(board)
                cues += shown
            drawn = board and render_of(board.game).html(board.view, controls, board.secrets)
            return {
                "html": templates(__package__).get_template("scene.html").render(scene=scene, board=drawn),
                "cues": [cue._asdict() for cue in cues],
                "ticking": scene.waiting or scene.live,
            }

    def _handle(self, request: Request) -> Sequence[Cue]:
        scene = self.venue.scene()
        if request.press is not None:
            if request.press not in [button.name for button in buttons_of(scene)]:
                return ()  # a second click, or another tab's
            self.venue.press(request.press, {key: one_line(value) for key, value in request.fields.items()})
        elif request.tap is not None:
            return self._tap(scene, request.tap)
        else:
            self.venue.tick()
        return ()

    def _tap(self, scene: Scene, part: str) -> Sequence[Cue]:
        if not scene.board or (scene.dialog and scene.dialog.covers):
            return ()
        reaction = self._follow(scene.board)[0].tap(part)
        if reaction.action is not None:
            self.venue.play(reaction.action)
        return reaction.cues

    def _follow(self, board: Board) -> tuple[Controls, Sequence[Cue]]:
        if board.key != self._deal:
            self._deal, self._controls = board.key, {}
        if board.view.player not in self._controls:
            self._controls[board.view.player] = turnloom.controls(board.game, board.view)
        controls = self._controls[board.view.player]
        cues, suggestion = controls.show(board.view), (board.key, board.view.turn, board.advised)
        if board.advised is not None and suggestion != self._suggested:
            controls.suggest(board.advised)
        self._suggested = suggestion
        return controls, cues
