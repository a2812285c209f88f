"""The features through which a game extends the simulator. A plugin imports this as it loads, so it stays light."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, Self

from attrs import frozen

from turnloom import Run, UsageError, to_data
from turnloom.features import Feature
from turnloom.protocols import Data
from turnloom_sim.intervals import rate_with_interval

if TYPE_CHECKING:
    from typer import Typer


@frozen
class Sources:
    """A designer's own files. With none of them, a campaign is the game's built-in levels."""

    layout: str | None = None
    setup: Path | None = None
    pack: Path | None = None

    def __attrs_post_init__(self) -> None:
        if len(self.given) > 1:
            raise UsageError("give only one of --layout, --setup and --pack")

    @classmethod
    def of(cls, layout: str | Path | None, setup: str | Path | None, pack: str | Path | None) -> Self:
        return cls(None if layout is None else str(layout), *[Path(each) if each else None for each in (setup, pack)])

    @property
    def given(self) -> list[str]:
        return [str(source) for source in (self.layout, self.setup, self.pack) if source is not None]


@frozen(kw_only=True)
class LevelReport:
    """What validation found of one level."""

    level: int
    id: str | None = None
    """It stays with the board when the level moves."""
    template: str
    facts: Data
    """Numbers that describe the board, by name."""
    digest: str | None = None
    fingerprint: str | None = None
    """Equal for boards that a player would call the same."""
    faults: tuple[str, ...] = ()
    """Why the board is invalid. Empty when it is valid."""
    moves: int = 0
    """The certificate's length."""
    win_rate: float | None = None
    playouts: int = 0
    """That the win rate is of."""
    player: str | None = None
    """Whose win rate it is, if the designer has chosen."""
    spread: Mapping[str, tuple[float, float]] | None = None
    """By kind of player, from the least skilled up: the win rate without tools, and with them."""
    target: float | None = None
    flags: tuple[str, ...] = ()
    """Doubts that are no fault: `off-target`, `duplicate`, `spike` and the game's own."""
    advice: str | None = None
    """What could be done about a missed target."""
    duplicate_of: int | None = None
    needs: tuple[str, ...] = ()
    """The options, as `KEY=VALUE`, without which the certificate does not hold."""
    certificate: str | None = None
    """A won record, as its line in a log."""
    detail: Any = None
    """Whatever the campaign's `html` needs."""

    def to_data(self) -> dict[str, Any]:
        names = ("target", "flags", "duplicate_of", "faults", "needs", "advice")
        known = {"level": self.level, "id": self.id, "ok": not self.faults, "template": self.template, **self.facts}
        known |= {"digest": self.digest, "playouts": self.playouts, **rate_with_interval(self.win_rate, self.playouts)}
        known |= {"player": self.player} if self.player else {}
        for name, (bare, helped) in (self.spread or {}).items():
            known |= {name: bare, f"{name}_with_tools": helped}
        data: dict[str, Any] = to_data(known | {name: getattr(self, name) for name in names})
        return data


class Campaign(Protocol):
    """A game's levels, which are chosen by its option `level`. Picklable, so that workers read no files.

    One that reads other files than its sources lists them in an attribute `files`, so that no output replaces them.
    It may also have `options`, which its levels are played with unless a run says otherwise, and `id_of(level)`.
    With `is_slow`, even a short validation uses all cores. With `has_spread`, its `validate` also takes `spread=True`.
    With `can_be_steady`, it takes `steady=True`, and must then measure a board alike whatever the run's seed.
    Its `staleness`, if it has one, is a sentence on how its files differ from those that ship.
    """

    def __init__(self, sources: Sources) -> None: ...

    @property
    def length(self) -> int:
        """How many levels a run takes when it is not told."""

    def setup(self, game: Any, seed: int) -> Data | None:
        """The board to pin for the game's level, or None if the game deals it. Raises UsageError if there
        is no such level."""

    def validate(self, game: Any, run: Run, playouts: int, *, certificate: bool, detail: bool) -> LevelReport:
        """Make the game's level again and check it. The two switches ask for those parts of the report."""

    def html(self, title: str, reports: Sequence[LevelReport], playouts: int, tolerance: float) -> str:
        """A page that needs no other file, from detailed reports."""


LEVELS = Feature[type[Campaign]]("levels", "levels, layouts or packs")
COMMANDS: Feature[Typer] = Feature("commands", "commands of its own")
"""They appear under `sim GAME ...`."""
