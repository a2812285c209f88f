"""The campaign as a front end shows it: the saved board, the result window, the next level and the free retry."""

from base64 import b64encode
from collections.abc import Mapping
from pathlib import Path

import turnloom
from eram_tiles.levels.locks import Lock
from eram_tiles.notation import HINT, Move
from eram_tiles.progress.pack_profile import PackProfile
from eram_tiles.progress.profile import BoardChanged, Profile, Reward
from eram_tiles.state import State
from eram_tiles.ui.dead_ends import losing_move
from turnloom import UsageError
from turnloom.front.scenes import Board, Button, Dialog, Field, Link, Scene
from turnloom.front.words import count, tell_advice

BACK = Button("back", "Back")
_RETRY = Button("retry", "Try again")
_AGAIN = Button("retry", "Play it again")
_IS_FREE = "A retry is free, and refills no tools."


def _gain(tools: int) -> str:
    return "You gain an undo, a hint and a shuffle." if tools == 1 else f"You gain {tools} of each tool."


class CampaignVenue:
    _dialog: Dialog | None

    def __init__(self, path: Path | None, lock: Lock | None = None) -> None:
        self.profile, self._deals = PackProfile(lock, path) if lock else Profile(path), 0
        self._begin(self.profile.open())

    def scene(self) -> Scene:
        state, advice, level = self._state, self._advice, self._level
        waiting = "" if state.game.options.pairs_only else " A lone tile can wait in the tray."
        first = f"Match two free tiles of one face.{waiting}" if level == 1 else ""
        warning = turnloom.words(state.game).warning(state.view)
        return Scene(
            heading=f"{self.profile.title} level {level}",
            status=tell_advice(state.game, state.view, advice) if advice else warning or first * bool(state.turn),
            board=Board(self._deals, state.game, state.view, advised=advice and advice.move),
            menu=(Button("restart", "Restart"), Button("levels", "Levels")),
            dialog=self._dialog or self._result(level),
        )

    def play(self, action: Move) -> None:
        try:
            saved = self.profile.play(action)
        except BoardChanged:
            self._begin(self.profile.open())
            raise
        self._take(saved.state, saved.reward)

    def press(self, button: str, fields: Mapping[str, str]) -> None:
        if button == "restart":
            self._dialog = Dialog("Start this level again?", [_IS_FREE], [Button("retry", "Start again"), BACK])
        elif button == "levels":
            highest = self.profile.level
            lines = [
                f"You have reached level {highest}, and hold {self.tell_xp()}.",
                "Leaving a board gives up its moves.",
            ]
            buttons = [Button("open", "Play"), BACK, Button("attempts", "My attempts")]
            self._dialog = Dialog("Levels", lines, buttons, [Field("level", "Level", str(highest))])
        elif button == "attempts":
            self._dialog = self._attempts()
        elif button == "open":
            typed = fields.get("level", "").strip()
            if not (typed.isdecimal() and len(typed) < 10):
                raise UsageError("a level is a whole number")
            self._begin(self.profile.open(int(typed)))
        elif button == "next":
            self._begin(self.profile.open(self.profile.following))
        elif button == "retry":
            self._begin(self.profile.retry())
        else:
            self._dialog = None

    def tell_xp(self) -> str:
        return count(len(self.profile.xp_intents), "XP intent")

    def tick(self) -> None:
        pass

    def close(self) -> None:
        self.profile.close()

    def _begin(self, state: State) -> None:
        self._deals += 1
        self._level = self.profile.playing or 0
        self._take(state, None)

    def _take(self, state: State, reward: Reward | None) -> None:
        self._state, self._reward = state, reward
        self._dialog = None
        self._advice = turnloom.hint(state) if state.past and state.past[-1].action == HINT else None
        self._was_stuck = False
        if move := losing_move(state.view):
            self.play(move)
            self._was_stuck = True

    def _attempts(self) -> Dialog:
        lines = [record.to_json() + "\n" for record in self.profile.attempts.records()]
        url = f"data:application/jsonl;base64,{b64encode(''.join(lines).encode()).decode()}"
        told = f"A file of your {count(len(lines), 'finished attempt')}, for a level designer. It does not name you."
        return Dialog("My attempts", [told], [BACK], rows=[[Link(url, "Download", "attempts.jsonl")]])

    def _result(self, level: int) -> Dialog | None:
        if self._state.turn:
            return None
        if self._was_stuck:
            return Dialog(
                "No moves are left", ["Every free tile would fill the tray, and no tool can help.", _IS_FREE], [_RETRY]
            )
        if self._state.view.left:
            return Dialog(
                "No moves are left" if self._state.game.options.pairs_only else "The tray is full", [_IS_FREE], [_RETRY]
            )
        reward = self._reward
        lines = (
            ["You had cleared it before."] if not reward else [f"Level {reward.opened} is open."] * bool(reward.opened)
        )
        lines += [f"You earn an XP intent, and now hold {self.tell_xp()}."] * bool(reward)
        lines += [_gain(reward.tools)] if reward and reward.tools else []
        if not self.profile.following:
            return Dialog("Every level is cleared", lines, [Button("levels", "Levels"), _AGAIN])
        return Dialog(f"Level {level} cleared", lines, [Button("next", "Next level"), _AGAIN])
