"""What surrounds a board: whose turn it is, menus and results. A venue says it as data, and a front end shows it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from attrs import frozen

from turnloom.features import Feature
from turnloom.protocols import Action, Data, Game, Observation, State


class Button(NamedTuple):
    name: str
    """What `press` is given, and what a person types."""
    label: str


class Link(NamedTuple):
    url: str
    label: str
    download: str = ""
    """A file name, if it is to be saved and not opened."""


class Field(NamedTuple):
    name: str
    label: str
    value: str = ""
    choices: Sequence[str] = ()
    """Empty for free text."""


class Dialog(NamedTuple):
    """A question or a result, over the board or beside it."""

    title: str
    lines: Sequence[str] = ()
    buttons: Sequence[Button] = ()
    """The first is the default, and the one that the fields are for."""
    fields: Sequence[Field] = ()
    rows: Sequence[Sequence[str | Button | Link]] = ()
    covers: bool = True
    """False leaves the board in sight."""
    guarded: bool = False
    """Its button uncovers a secret, so a press that comes too soon to be meant for it must be ignored."""


class Board(NamedTuple):
    """The game as one seat sees it."""

    key: object
    """Differs from one deal to the next, so that the controls start afresh."""
    game: Game
    view: Observation
    secrets: State | None = None
    """Only once they are secret no more."""
    advised: Action | None = None
    marks: Data | None = None
    """This seat's notes, as the venue's `keep` was last given them."""


@frozen(kw_only=True)
class Scene:
    """All that a front end shows at one moment."""

    heading: str
    status: str = ""
    seconds_left: float | None = None
    """The time that the player to move has left, if their clock is running. A page counts it down."""
    board: Board | None = None
    menu: Sequence[Button] = ()
    dialog: Dialog | None = None
    waiting: bool = False
    """Nothing is asked of the player: `tick`, and look again."""
    pause: float = 0
    """The seconds for which it should be seen before that."""
    live: bool = False
    """It may change though the player does nothing."""
    finished: bool = False
    """Nothing follows, unless the player starts anew."""


class Venue(Protocol):
    """Where a game is played. A game's `venue` feature makes one from `profile`, `server` and `name`, or Nones.

    The message of any TurnloomError is for the player, and play goes on. A venue may also have `keep(marks)`, to save
    the `marks` of a seat's controls.
    """

    def scene(self) -> Scene: ...

    def play(self, action: Any) -> None: ...

    def press(self, button: str, fields: Mapping[str, str]) -> None:
        """A button of the present scene."""

    def tick(self) -> None:
        """Let a bot make one move, or the like."""

    def close(self) -> None: ...


VENUE = Feature[Callable[..., Venue]]("venue", "a profile or a server")
"""From a profile's path, a server and a name, each or None; and from `pack=`, if one is to be the campaign."""

ROUND = Feature[Callable[[Any], int]]("round", "rounds")
"""From a state to a number that changes whenever new secrets are dealt or chosen. A shared screen is then covered."""


def buttons_of(scene: Scene) -> list[Button]:
    dialog = scene.dialog or Dialog("")
    in_rows = [cell for row in dialog.rows for cell in row if isinstance(cell, Button)]
    return [*dialog.buttons, *in_rows, *scene.menu]
