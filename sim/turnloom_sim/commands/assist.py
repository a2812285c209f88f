"""`sim assist`: advice on a game that is played elsewhere."""

import sys
from contextlib import suppress
from itertools import takewhile
from typing import Annotated

import typer

import turnloom
from turnloom import NotationError, UsageError, to_data
from turnloom.errors import printable, quote
from turnloom.kit.features import ASSIST, Assistant
from turnloom_sim.commands.options import Json, Options, read_options
from turnloom_sim.commands.printing import print_json

_MAX_ENTRIES = 200
_MAX_LENGTH = 500
_COMMANDS = "undo takes back the last entry, undo N entry N; new starts again; help; quit."


def assist(
    game: Annotated[str, typer.Argument(metavar="GAME", help="See `sim games`.")],
    entries: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[ENTRY]...",
            help="What has happened; `help` says how to write it. Without any, it prompts.",
        ),
    ] = None,
    option: Options = None,
    json: Json = False,
) -> None:
    """Advise on a game that you are playing in an app or at a table."""
    loaded = turnloom.load(game, **read_options(option))
    sheet = _Sheet(ASSIST.require(loaded.name)(loaded), json)
    if not entries and sys.stdin.isatty():
        sheet.prompt()
        return
    for number, text in enumerate(takewhile(_goes_on, entries or _piped()), 1):
        try:
            sheet.enter(text)
        except (UsageError, NotationError) as error:
            raise UsageError(f"{'entry' if entries else 'line'} {number}: {error}") from None
    raise typer.Exit(0 if sheet.show() else 1)


def _goes_on(text: str) -> bool:
    return text.strip().lower() not in ("quit", "exit", "q")


def _piped() -> list[str]:
    text = sys.stdin.read(_MAX_ENTRIES * _MAX_LENGTH + 1)
    if len(text) > _MAX_ENTRIES * _MAX_LENGTH:
        raise UsageError(f"the input is longer than the limit of {_MAX_ENTRIES * _MAX_LENGTH:,} characters")
    return text.splitlines()


class _Sheet:
    """The entries so far."""

    def __init__(self, assistant: Assistant, json: bool) -> None:
        self._assistant, self._json = assistant, json
        self._entries: list[object] = []

    def enter(self, text: str) -> None:
        """Add an entry, or take some back. What is refused changes nothing."""
        numbers = [str(number) for number in range(1, len(self._entries) + 1)]
        match text.lower().split():
            case []:
                pass
            case ["help" | "?"]:
                print(self._assistant.usage, _COMMANDS, "", sep="\n", file=sys.stderr if self._json else None)
            case ["new"]:
                self._entries.clear()
            case ["undo" | "back"] if numbers:
                self._entries.pop()
            case ["undo" | "back", number] if number in numbers:
                del self._entries[int(number) - 1]
            case ["undo" | "back", *_]:
                raise UsageError(f"{quote(text)}: there is no such entry to take back")
            case _ if len(text) > _MAX_LENGTH or len(numbers) == _MAX_ENTRIES:
                raise UsageError(f"the limit is {_MAX_ENTRIES} entries of {_MAX_LENGTH} characters")
            case _:
                self._entries.append(self._assistant.read(text))

    def show(self) -> bool:
        """Returns whether the entries can all be true."""
        report = self._assistant.advise(self._entries)
        if self._json:
            print_json(to_data({"entries": map(str, self._entries), "possible": report.possible, **report.data}))
        else:
            listed = [f"{number:2}. {entry}" for number, entry in enumerate(self._entries, 1)]
            print("\n".join(map(printable, [*listed, *report.lines])))
        return report.possible

    def prompt(self) -> None:
        with suppress(ImportError):
            import readline  # noqa: F401  (it gives `input` line editing, where the platform has it)
        text = "help"
        with suppress(EOFError):
            while _goes_on(text):
                before = self._entries.copy()
                try:
                    self.enter(text)
                    self.show()
                except (UsageError, NotationError) as error:
                    self._entries = before
                    print(printable(f"Not entered: {error}"))
                text = input("\n> ")
