"""The campaign with a server beside it: syncing, the top 20, races and private rooms."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

from attrs import evolve

from eram_tiles.levels.locks import Lock
from eram_tiles.notation import Move
from eram_tiles.online.boards import read_advice, read_board
from eram_tiles.online.client import Unreachable, server_address
from eram_tiles.online.link import Link
from eram_tiles.online.messages import MAX_TIMER, Match
from eram_tiles.online.racing import verdict
from eram_tiles.ui.dead_ends import losing_move
from eram_tiles.venues.campaign import BACK, CampaignVenue
from turnloom import words
from turnloom.front.scenes import Board, Button, Dialog, Field, Scene
from turnloom.front.words import tell_advice

_NAME_SHOWN = 16
_ONLINE = Button("online", "Online")
_TIMERS = {"1 hour": MAX_TIMER, "10 minutes": 600, "5 minutes": 300, "2 minutes": 120, "none": 0}
_OFFERS = {
    "race": [Button("race", "Race")],
    "rooms": [Button("new-room", "Host a room"), Button("find-room", "Join a room")],
    "top": [Button("top", "Top 20")],
}
_FORMS = {
    "new-room": Dialog(
        "Host a room", [], [Button("host", "Open it"), BACK], [Field("timer", "Timer", "1 hour", list(_TIMERS))]
    ),
    "find-room": Dialog("Join a room", [], [Button("join", "Join"), BACK], [Field("code", "Its code")]),
}


class OnlineVenue:
    def __init__(self, path: Path | None, server: str, name: str | None, lock: Lock | None = None) -> None:
        server = server_address(server)
        self._campaign = CampaignVenue(path, lock)
        self._pack = lock and lock.name
        self._link = link = Link(self._campaign.profile, server)
        self._dialog: Callable[[], Dialog | None] | None = None
        """A function, so that its text follows what the server says."""
        self._name = name or ""
        if name is not None:
            with suppress(Unreachable):  # the campaign needs no server, and the dialog offers it again
                link.register(name)
        if not link.account:
            self._dialog = self._lobby

    def scene(self) -> Scene:
        if match := self._link.match:
            scene = self._match_scene(match)
        else:
            scene = self._campaign.scene()
            scene = evolve(
                scene,
                menu=(*scene.menu, _ONLINE),
                status=self._standing() if self._link.disowned else scene.status or self._standing(),
                live=True,
            )
        return evolve(scene, dialog=(self._dialog and self._dialog()) or scene.dialog)

    def play(self, action: Move) -> None:
        link = self._link
        if link.match:
            link.update(match := link.client.move(link.match, action))
            if match.board and match.phase == "playing" and (last := losing_move(read_board(match.board))):
                self.play(last)
            return
        self._campaign.play(action)
        if self._campaign.scene().dialog:
            link.sync_soon()

    def press(self, button: str, fields: Mapping[str, str]) -> None:
        link, client = self._link, self._link.client
        dialog: Callable[[], Dialog | None] | None = None
        match button.split():
            case [form] if form in _FORMS:
                dialog = partial(_FORMS.get, form)
            case ["withdraw"]:
                dialog = self._withdrawing
            case ["register"]:
                link.register(fields.get("name", ""))
                dialog = self._lobby
            case ["online"]:
                dialog = self._lobby
            case ["race"]:
                self._enter(client.seek_race)
            case ["host"]:
                self._enter(partial(client.host_room, timer=_TIMERS.get(fields.get("timer", ""))))
            case ["join"]:
                self._enter(partial(client.join_room, fields.get("code", "")))
            case ["leave"]:
                link.leave()
            case ["top"]:
                dialog = self._top
            case [("hide" | "show") as choice]:
                client.hide(choice == "hide")
                dialog = self._top
            case ["block", player]:
                dialog = partial(self._blocking, player)
            case [("really-block" | "unblock") as choice, player]:
                client.block(player, choice != "unblock")
                dialog = None if link.match else self._top
                link.leave()
            case ["back"] if self._dialog:
                pass
            case _:
                self._campaign.press(button, fields)
        link.watching = dialog in (self._lobby, self._top)
        if link.watching and link.account:
            link.sync_now()
        self._dialog = dialog

    def tick(self) -> None:
        pass

    def close(self) -> None:
        self._link.close()
        self._campaign.close()

    def _enter(self, ask: Callable[[], Match]) -> None:
        try:
            self._link.enter(ask)
        finally:
            self._dialog = None if self._link.match else self._dialog

    def _withdrawing(self) -> Dialog | None:
        match = self._link.match
        if not (match and match.phase == match.status == "playing" and match.rival):
            return None
        line = "Your rival plays on." if match.rival.status == "playing" else "Your rival is out, so nobody will win."
        return Dialog("Withdraw?", [line], [Button("leave", "Withdraw"), BACK])

    def _blocking(self, player: str) -> Dialog:
        lines = ["You will not meet them in a race or a room, nor see them in the top 20."]
        return Dialog("Block this player?", lines, [BACK, Button(f"really-block {player}", "Block")])

    def _standing(self) -> str:
        leaving = "You have withdrawn, and the server will be told when it is back. " * self._link.is_leaving
        return f"{leaving}{self._progress()} {self._link.trouble * (not self._link.disowned)}".strip()

    def _progress(self) -> str:
        account = self._link.account
        if not account:
            return "Playing offline."
        if self._link.disowned:
            return f"The server no longer knows {account.name}. Online makes a new account."
        for pack, cleared, confirmed, refusals in self._campaign.profile.pack_outbox.standings(account.id):
            if pack == self._pack:
                refused = [
                    f"The server refused {id}: {_in_words(reason)}. Clear it again." for id, reason in refusals.items()
                ]
                return refused[0] if refused else f"{account.name[:_NAME_SHOWN]}: {confirmed} of {cleared} confirmed."
        if account.refusal:
            return (
                f"The server refused level {account.confirmed_level + 1}: {_in_words(account.refusal)}. Clear it again."
            )
        waiting = self._campaign.profile.level - 1 - account.confirmed_level
        behind = f" {waiting} more will follow." if waiting > 0 else ""
        level = f"level {account.confirmed_level}" if account.confirmed_level else "no level"
        return f"{account.name[:_NAME_SHOWN]}: {level} is confirmed.{behind}"

    def _lobby(self) -> Dialog:
        link = self._link
        if not link.account or link.disowned:
            lines = [f"Choose a name for {link.server}. Other players will see it."]
            return Dialog(
                "Play online",
                lines,
                [Button("register", "Join"), Button("back", "Not now")],
                [Field("name", "Name", self._name)],
            )
        offers = [button for mode in link.modes or () for button in _OFFERS[mode]]
        closed = ["This server confirms levels, and has opened nothing else."] if link.modes == [] else []
        return Dialog("Online", [self._standing(), *closed], [*offers, BACK])

    def _top(self) -> Dialog:
        trouble = [self._link.trouble] * bool(self._link.trouble)
        if not self._link.top:
            return Dialog("Top 20", trouble, [BACK])
        me, ranked = self._link.top
        rows: list[list[str | Button]] = [
            [
                str(each.rank),
                each.name,
                f"level {each.level}",
                "you" if each.id == me.id else Button(f"block {each.id}", "Block"),
            ]
            for each in ranked
        ]
        rows += [["", each.name, "blocked", Button(f"unblock {each.id}", "Unblock")] for each in me.blocked]
        privacy = Button("show", "Show me here") if me.hidden else Button("hide", "Hide me")
        return Dialog("Top 20", trouble + ["Nobody is ranked yet."] * (not ranked), [BACK, privacy], rows=rows)

    def _match_scene(self, match: Match) -> Scene:
        heading, rival = "Race" if match.kind == "race" else "Private room", match.rival
        clock = "{}:{:02}".format(*divmod(self._link.seconds_left, 60))
        if match.phase == "waiting":
            title = f"Room code: {match.code}" if match.code else "Looking for a rival"
            lines = (["Give this code to your guest."] if match.code else []) + [f"Waiting, for {clock} at most."]
            return Scene(heading=heading, dialog=Dialog(title, lines, [Button("leave", "Cancel")]), waiting=True)
        result, board, status = None, None, ""
        if match.phase == "over" or match.status != "playing":
            block = [Button(f"block {rival.id}", "Block this player")] if rival and rival.id else []
            earned = [f"You earn an XP intent, and now hold {self._campaign.tell_xp()}."] * (match.winner == "you")
            title = "You win" if match.winner == "you" else "Game over" if match.phase == "over" else "You are out"
            result = Dialog(title, [verdict(match), *earned], [Button("leave", "Back to the levels"), *block])
        if match.board and rival:
            view, advice = read_board(match.board), read_advice(match.board)
            board = Board(match.id, view.game, view, advised=advice and advice.move)
            standing = f"has {rival.left} tiles to go" if rival.status == "playing" else "is out"
            name = (rival.name or "Your rival")[:_NAME_SHOWN]
            told = tell_advice(view.game, view, advice) if advice else words(view.game).warning(view)
            status = f"{clock} left. " * match.timed + f"{name} {standing}. {told}"
        menu = [] if result else [Button("withdraw", "Withdraw")]
        return Scene(
            heading=heading,
            status=self._link.trouble or ("" if result else status),
            board=board,
            dialog=result,
            menu=menu,
            live=True,
        )


def _in_words(refusal: str) -> str:
    """A profile keeps a refusal with its word for programs."""
    return re.sub(r" \[[\w-]+]$", "", refusal)
