"""A venue in the terminal."""

import sys
import time
from contextlib import suppress

from rich.console import Console

from turnloom import Action, NotationError, TurnloomError, UsageError
from turnloom.errors import printable
from turnloom.front.drawing import first_moves, terminal_of
from turnloom.front.scenes import Board, Button, Dialog, Link, Scene, Venue, buttons_of
from turnloom.front.words import MOVES_LISTED, tell_error

_LONGEST = 500  # characters on a line
_CLEAR = "\x1b[H\x1b[2J\x1b[3J"  # the screen, and what has scrolled off it
_POLL_SECONDS = 0.1
_GUARD_SECONDS = 1  # longer than the delay before a held key repeats


class Terminal:
    def __init__(self, venue: Venue) -> None:
        self._venue, self._console = venue, Console(markup=False, emoji=False, highlight=False)
        self._helped = False
        self._readline = None
        with suppress(ImportError):  # it gives `input` line editing, where the platform has it
            import readline

            self._readline = readline

    def run(self) -> None:
        with suppress(EOFError):
            while not (scene := self._await_turn()).finished:
                self._show(scene)
                while not self._ask(scene):
                    pass
            if any(button.name == "reveal" for button in buttons_of(scene)):
                self._venue.press("reveal", {})
            self._show(self._venue.scene())

    def _await_turn(self) -> Scene:
        said = None
        while (scene := self._venue.scene()).waiting:
            if scene.dialog:
                self._wait_out(scene.dialog)
            elif scene.status != said:
                self._say(said := scene.status, "dim")
            self._venue.tick()
        return scene

    def _wait_out(self, dialog: Dialog) -> None:
        self._say(dialog.title, "bold")
        self._say(" ".join([*dialog.lines, f"Ctrl-C: {dialog.buttons[0].label}, and quit."]))
        try:
            while self._venue.scene().waiting:
                time.sleep(_POLL_SECONDS)
        except KeyboardInterrupt:
            self._venue.press(dialog.buttons[0].name, {})
            raise

    def _show(self, scene: Scene) -> None:
        board, dialog = scene.board, scene.dialog
        if not board:
            self._cover()
        self._say(f"\n{scene.heading}", "bold")
        if board and not (dialog and dialog.covers):
            if not self._helped:
                self._help(scene)
            self._console.print(terminal_of(board.game).text(board.view, board.secrets))
        if not dialog:
            self._say(scene.status)
            if board and board.advised is not None:
                self._say(f"To play it, type: {board.advised}", "dim")
            return
        self._say(dialog.title, "bold")
        rows = ["  ".join(map(_cell, row)) for row in dialog.rows]
        choices = [
            f"{'Enter' if number == 0 else each.name}: {each.label}" for number, each in enumerate(dialog.buttons)
        ]
        for line in (*dialog.lines, *rows, *(["   ".join(choices)] if not scene.finished else [])):
            self._say(line)

    def _ask(self, scene: Scene) -> bool:
        """Returns whether anything happened. What is mistyped or refused costs nothing."""
        asked = time.monotonic()
        typed = self._read("> ")
        word, too_soon = " ".join(typed.lower().split()), time.monotonic() - asked < _GUARD_SECONDS
        if scene.dialog and scene.dialog.guarded and too_soon and not word and sys.stdin.isatty():
            self._say(f"That Enter came too soon. Press it again, or type {scene.dialog.buttons[0].name}.", "dim")
            return False
        try:
            if word in ("quit", "exit", "q"):
                raise EOFError
            if scene.live and _outline(self._venue.scene()) != _outline(scene):
                return True  # what was typed was meant for a screen that has gone
            if word in ("help", "?"):
                self._help(scene)
            elif word == "moves" and scene.board:
                count = len(scene.board.view.actions)
                self._say(
                    ", ".join(first_moves(scene.board.view))
                    + (f", ... ({count:,} in all)" if count > MOVES_LISTED else "")
                )
            elif button := _chosen(scene, word):
                self._venue.press(button.name, self._fill_in(scene.dialog, button))
                return True
            elif scene.dialog:
                self._say(f"Press Enter, or type {' or '.join([*[each.name for each in buttons_of(scene)], 'quit'])}.")
            elif word and scene.board:
                self._venue.play(_move(scene.board, typed))
                return True
        except TurnloomError as error:
            why = tell_error(scene.board and scene.board.game, error)
            self._say(f"Not played: {why[:1].lower()}{why[1:]}", "yellow")
            return self._venue.scene().board != scene.board
        return scene.live and not word  # so Enter looks again

    def _fill_in(self, dialog: Dialog | None, button: Button) -> dict[str, str]:
        answers = {}
        for field in dialog.fields if dialog and button == dialog.buttons[0] else ():
            choices = f" ({', '.join(field.choices)})" if field.choices else ""
            typed = self._read(printable(f"{field.label}{choices}{field.value and f' [{field.value}]'}: "))
            answers[field.name] = (
                next((each for each in field.choices if each.lower() == typed.lower()), typed) or field.value
            )
        return answers

    def _help(self, scene: Scene) -> None:
        self._helped = True
        if scene.board:
            self._say(terminal_of(scene.board.game).USAGE, "dim")
        self._say(
            f"You can also type: {', '.join([*[each.name for each in scene.menu], 'moves', 'help', 'quit'])}.\n", "dim"
        )

    def _cover(self) -> None:
        if self._console.is_terminal:
            self._console.clear() if self._console.legacy_windows else sys.stdout.write(_CLEAR)
        if self._readline:
            self._readline.clear_history()

    def _read(self, prompt: str) -> str:
        if sys.stdin.isatty():
            return input(prompt).strip()
        print(prompt, end="", flush=True)
        if not (line := sys.stdin.readline(_LONGEST)):
            raise EOFError
        if len(line) == _LONGEST:
            raise UsageError(f"a line of input must be shorter than {_LONGEST} characters")
        return line.strip()

    def _say(self, text: str, style: str | None = None) -> None:
        if text:
            self._console.print("\n".join(map(printable, text.split("\n"))), style=style, soft_wrap=True)


def _move(board: Board, typed: str) -> Action:
    """Notation always works. Of a mistake, the short form's complaint says more."""
    with suppress(NotationError):
        return board.game.parse(typed)
    return terminal_of(board.game).read(board.view, typed)


def _cell(cell: str | Button | Link) -> str:
    if isinstance(cell, Link):
        return "(Only a browser can download it.)" if cell.download else cell.url
    return f"[{cell.name}]" if isinstance(cell, Button) else cell


def _outline(scene: Scene) -> tuple[str, str | None]:
    return scene.heading, scene.dialog.title if scene.dialog else None


def _chosen(scene: Scene, word: str) -> Button | None:
    if not word and scene.dialog:
        return scene.dialog.buttons[0]
    named = [button for button in buttons_of(scene) if word in (button.name, button.label.lower())]
    return named[0] if len(named) == 1 else None
