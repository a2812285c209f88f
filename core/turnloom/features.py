"""What only some games offer. A plugin names each in `turnloom_features`; it is imported when used.

| Name           | Value                                                       |
|----------------|-------------------------------------------------------------|
| `quick_play`   | a `QuickPlay`, for long runs                                |
| `quick_replay` | a `QuickReplay`, for verifying long logs                    |
| `levels`       | a `Campaign` class, for `sim run GAME` without a bot        |
| `deals`        | a function from a game to the count of its setups, and them |
| `assist`       | an `Assistant` class, for `sim assist GAME`                 |
| `candidates`   | a function from an observation and an rng to a few moves    |
| `fair_options` | options that keep the deal secret, for tournaments and RL   |
| `contest_level`| the level on which bots are ranked, unless one is given     |
| `encoding`     | an `Encoding` class: see `kit.learning`                     |
| `batch`        | a `Batch` class: see `kit.learning`                         |
| `hint`         | a function from a state to `Advice`                         |
| `controls`     | a `Controls` class: see `front.controls`                    |
| `render`       | a `Render`, which draws HTML: see `front.drawing`           |
| `terminal`     | a `Terminal`, which draws and reads text: likewise          |
| `venue`        | a function that opens a `Venue`: see `front.scenes`         |
| `commands`     | a `typer.Typer`, whose commands appear under `sim GAME ...` |
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple, Protocol

from attrs import frozen

from turnloom.errors import UsageError
from turnloom.protocols import Action, Agent, Data, Deal, Game, Outcome, State
from turnloom.records import Record, Run
from turnloom.registry import registry

_WANTED_FOR = {
    "levels": "levels, layouts or packs",
    "deals": "--all",
    "assist": "an assistant",
    "hint": "hints",
    "commands": "commands of its own",
    "venue": "a profile or a server",
}


class Played(NamedTuple):
    deal: Deal
    moves: Sequence[str]
    outcome: Outcome


class QuickPlay(Protocol):
    def __call__(self, game: Game, seed: int, setup: Data | None, agents: Sequence[Agent]) -> Played | None:
        """The very game that `play` would give, or None to leave these bots to `play`."""


class Ending(NamedTuple):
    deal: str
    """The deal's digest."""
    outcome: Outcome | None


class QuickReplay(Protocol):
    def __call__(self, game: Game, record: Record) -> Ending | None:
        """The ending, if every move is legal and written as `str` writes it.

        None leaves the record to the ordinary replay, which alone explains faults.
        """


@frozen
class Sources:
    """A designer's own files. With none of them, a campaign is the game's built-in levels."""

    layout: str | None = None
    setup: Path | None = None
    pack: Path | None = None

    def __attrs_post_init__(self) -> None:
        if len(self.given) > 1:
            raise UsageError("give only one of --layout, --setup and --pack")

    @property
    def given(self) -> list[str]:
        return [str(source) for source in (self.layout, self.setup, self.pack) if source is not None]


@frozen(kw_only=True)
class LevelReport:
    level: int
    template: str
    facts: Data
    """Numbers that describe the board, by name."""
    digest: str | None = None
    likeness: str | None = None
    """Equal for boards that a player would call the same."""
    faults: tuple[str, ...] = ()
    """Why the board is invalid. Empty when it is valid."""
    moves: int = 0
    """The certificate's length."""
    win_rate: float | None = None
    target: float | None = None
    flags: tuple[str, ...] = ()
    """Doubts that are no fault: `off-target`, `duplicate`."""
    duplicate_of: int | None = None
    certificate: str | None = None
    """A won record, as its line in a log."""
    detail: Any = None
    """Whatever the campaign's `html` needs."""

    def to_data(self) -> Data:
        names = ("digest", "win_rate", "target", "flags", "duplicate_of", "faults")
        known = {"level": self.level, "ok": not self.faults, "template": self.template, **self.facts}
        return known | {name: getattr(self, name) for name in names}


class Campaign(Protocol):
    """A game's levels, which are chosen by its option `level`. Picklable, so that workers read no files."""

    def __init__(self, sources: Sources) -> None: ...

    @property
    def length(self) -> int:
        """How many levels a run takes when it is not told."""

    def setup(self, game: Game, seed: int) -> Data | None:
        """The board to pin for the game's level, or None if the game deals it. Raises UsageError if there
        is no such level."""

    def validate(self, game: Game, run: Run, playouts: int, *, certificate: bool, detail: bool) -> LevelReport:
        """Make the game's level again and check it. The two switches ask for those parts of the report."""

    def html(self, title: str, reports: Sequence[LevelReport], playouts: int, tolerance: float) -> str:
        """A page that needs no other file, from detailed reports."""


@frozen
class Counsel:
    """What an assistant makes of some entries, for a program and for a person."""

    data: Data
    lines: Sequence[str]
    possible: bool = True
    """False if the entries contradict each other."""


class Assistant(Protocol):
    """Advises on a game played elsewhere. It keeps nothing: the simulator holds the entries."""

    def __init__(self, game: Any) -> None: ...

    @property
    def usage(self) -> str:
        """How to write entries."""

    def read(self, text: str) -> object:
        """One entry, whose `str` describes it. Raises UsageError or NotationError."""

    def advise(self, entries: Sequence[Any]) -> Counsel: ...


@frozen
class Advice:
    """`win` comes with the next `move`. `loss` comes with the `undos` that lead back to a win, if any do."""

    verdict: Literal["win", "loss", "unknown"]
    move: Action | None = None
    undos: int | None = None

    def to_data(self) -> Data:
        return {"verdict": self.verdict, "move": self.move and str(self.move), "undos": self.undos}

    def __str__(self) -> str:
        if self.verdict == "win":
            return "The game is won." if self.move is None else f"Play {self.move}."
        if self.verdict == "unknown":
            return "It is too hard to tell whether this can be won."
        back = f" {self.undos} undo{'s' * (self.undos != 1)} would lead back to one." if self.undos else ""
        return f"There is no win from here.{back}"


def hint(state: State) -> Advice:
    """Advice for the player to move. It draws on the secrets, so show it only once a hint is paid for."""
    advice: Advice = require(state.game.name, "hint")(state)
    return advice


def fair_options(game: str) -> dict[str, Any]:
    return dict(registry().feature(game, "fair_options") or {})


def require(game: str, name: str) -> Any:
    """The named feature, or a UsageError."""
    feature = registry().feature(game, name)
    if feature is None:
        raise UsageError(f"{game} does not offer {_WANTED_FOR.get(name, name)}")
    return feature
