"""What the page shows of a server: the form that makes a game, and one link's seat."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from attrs import evolve

import turnloom
from turnloom import Action, HostedGame, State, UsageError
from turnloom.data import read_value
from turnloom.front.hosting import HUMAN
from turnloom.front.scenes import Board, Button, Dialog, Field, Link, Scene
from turnloom.front.words import seat_name
from turnloom.protocols import Data
from turnloom_sim.frontends import seats
from turnloom_sim.frontends.seat_scenes import REVEAL, heading_of, result_of, short_title, status_of, with_forced_move
from turnloom_sim.host.store import Change

_CLOCKS = {"none": None, "30 minutes": 1800, "10 minutes": 600, "3 minutes": 180}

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
    """One link's side of a game, for the length of one request."""

    def __init__(self, hosted: HostedGame, seat: int | None, change: Callable[[Change], HostedGame]) -> None:
        self.hosted, self.seat, self._change = hosted, seat, change
        self.pressed = ""
        """The last button, which may have opened a dialog."""

    def scene(self) -> Scene:
        hosted, seat, board = self.hosted, self.seat, self.board(self.hosted.state)
        who = "" if len(hosted.seats) == 1 else ": watching" if seat is None else f": {seat_name(seat)}"
        scene = Scene(heading=heading_of(hosted.game) + who, board=board)
        if not hosted.turn:
            result = result_of(hosted, board.view, seat, [REVEAL] * (not board.secrets))
            return evolve(scene, dialog=result, finished=True)
        status, left = status_of(hosted, board.view), hosted.seconds_left()
        is_awaited = hosted.clock and hosted.turn.player in hosted.clock.absent and not hosted.bot_to_move
        may_resign = seat is not None and hosted.may_resign(seat)
        return evolve(
            scene,
            status=status + " Their clock waits until they open their link." * bool(is_awaited),
            seconds_left=left[hosted.turn.player] if left and hosted.deadline else None,
            menu=[Button("resign", "Resign")] * may_resign,
            dialog=_resignation(hosted) if may_resign and self.pressed == "resign" else None,
        )

    def board(self, state: State, *, is_advised: bool = True) -> Board:
        """Return this link's board in the game's present state, or in an earlier one."""
        hosted = self.hosted if state is self.hosted.state else HostedGame(state, self.hosted.seats)
        secrets = state if self.pressed == REVEAL.name and not hosted.turn else None
        advice, marks = hosted.advice(self.seat) if is_advised else None, self.hosted.marks.get(str(self.seat))
        return Board(self.seat, hosted.game, hosted.observe(self.seat), secrets, advice and advice.move, marks)

    def play(self, action: Action) -> None:
        number = self.hosted.moves_made
        self._as_seat(lambda hosted, seat: with_forced_move(hosted.play(seat, number, action), seat))

    def keep(self, marks: Data) -> None:
        self._as_seat(lambda hosted, seat: hosted.marked(seat, marks))

    def press(self, button: str, fields: Mapping[str, str]) -> None:
        self.pressed = button
        if button == "yes":
            self._as_seat(HostedGame.resign)

    def tick(self) -> None:
        pass

    def close(self) -> None:
        pass

    def _as_seat(self, change: Callable[[HostedGame, int], HostedGame]) -> None:
        if (seat := self.seat) is None:
            raise UsageError("a spectator cannot play")
        self.hosted = self._change(lambda hosted: change(hosted, seat))


def _resignation(hosted: HostedGame) -> Dialog:
    result = "A bot takes your seat, and the others play on." if hosted.plays_on_without_a_seat else "It ends the game."
    return Dialog("Resign?", [result], [Button("back", "Play on"), Button("yes", "Resign")])
