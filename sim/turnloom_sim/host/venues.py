"""What the page shows of a server: the form that makes a game, and one link's seat."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from attrs import evolve

import turnloom
from turnloom import Action, HostedGame, UsageError
from turnloom.data import read_value
from turnloom.front.hosting import HUMAN
from turnloom.front.scenes import Board, Button, Dialog, Field, Link, Scene
from turnloom.front.words import seat_name
from turnloom.protocols import Data
from turnloom_sim.frontends import seats
from turnloom_sim.frontends.seat_scenes import REVEAL, heading_of, result_of, short_title, status_of, with_forced_move
from turnloom_sim.host.store import Change, Place

_CLOCKS = {"none": None, "30 minutes": 1800, "10 minutes": 600, "3 minutes": 180}
_RESIGN = Dialog("Resign?", ["It ends the game for everyone."], [Button("back", "Play on"), Button("yes", "Resign")])

Create = Callable[[Mapping[str, Any], Sequence[str], float | None], Mapping[int | None, str]]
"""From options, seats and a clock's seconds to each seat's URL."""


class Lobby:
    def __init__(self, name: str, create: Create) -> None:
        self._game, self._create = turnloom.load(name), create
        self._fields = seats.option_fields(self._game)
        if self._game.players > 1:
            most = int(next((each.choices[-1] for each in self._fields if each.name == "players"), self._game.players))
            self._fields.append(Field("bots", "Seats for bots", "0", list(map(str, range(most)))))
        self._fields.append(Field("clock", "Time for each person", "none", list(_CLOCKS)))
        self._dialog = Dialog("New game", [], [Button("create", "Make the links")], self._fields)

    def scene(self) -> Scene:
        return Scene(heading=short_title(self._game), dialog=self._dialog)

    def press(self, button: str, fields: Mapping[str, str]) -> None:
        chosen = seats.changed(self._fields, fields)
        bots, seconds = int(chosen.pop("bots", 0)), _CLOCKS[chosen.pop("clock", "none")]
        options = {key: read_value(value) for key, value in chosen.items()}
        if (people := turnloom.load(self._game.name, **options).players - bots) < 1:
            raise UsageError("leave a seat for a person")
        urls = self._create(options, [HUMAN] * people, seconds)
        rows = [[Link(url, "Spectators" if seat is None else seat_name(seat))] for seat, url in urls.items()]
        lines = ["Open yours, and send each other player theirs. Keep this page until then: it is shown only once."]
        self._dialog = Dialog("The links", lines, rows=rows)

    def play(self, action: Action) -> None:
        raise UsageError("no game has begun")

    def tick(self) -> None:
        pass

    def close(self) -> None:
        pass


class SeatVenue:
    """The caller sets `hosted` before each request."""

    hosted: HostedGame

    def __init__(self, place: Place, change: Callable[[Change], HostedGame]) -> None:
        self._place, self._change = place, change
        self._resigning = self._revealed = False

    def scene(self) -> Scene:
        hosted, seat = self.hosted, self._place.seat
        view, advice = hosted.observe(seat), hosted.advice(seat)
        secrets = hosted.state if self._revealed and not hosted.turn else None
        board = Board(self._place, hosted.game, view, secrets, advice and advice.move, hosted.marks.get(str(seat)))
        who = "" if len(hosted.seats) == 1 else ": watching" if seat is None else f": {seat_name(seat)}"
        scene = Scene(heading=heading_of(hosted.game) + who, board=board)
        if not hosted.turn:
            return evolve(scene, dialog=result_of(hosted, view, seat, [REVEAL] * (not self._revealed)), finished=True)
        left = hosted.seconds_left()
        clock = " {}:{:02} left.".format(*divmod(int(left[hosted.turn.player]), 60)) if left else ""
        return evolve(
            scene,
            status=status_of(hosted, view) + clock * (not hosted.bot_to_move),
            menu=[Button("resign", "Resign")] * (seat is not None),
            dialog=_RESIGN if self._resigning else None,
            live=True,
        )

    def play(self, action: Action) -> None:
        number = self.hosted.version
        self._as_seat(lambda hosted, seat: with_forced_move(hosted.play(seat, number, action), seat))

    def keep(self, marks: Data) -> None:
        self._as_seat(lambda hosted, seat: hosted.marked(seat, marks))

    def press(self, button: str, fields: Mapping[str, str]) -> None:
        self._resigning, self._revealed = button == "resign", button == "reveal"
        if button == "yes":
            self._as_seat(HostedGame.resign)

    def tick(self) -> None:
        pass

    def close(self) -> None:
        pass

    def _as_seat(self, change: Callable[[HostedGame, int], HostedGame]) -> None:
        if (seat := self._place.seat) is None:
            raise UsageError("a spectator cannot play")
        self.hosted = self._change(lambda hosted: change(hosted, seat))
