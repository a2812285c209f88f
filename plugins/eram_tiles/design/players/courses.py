"""The boards that a forecast or a playtest is about."""

from typing import NamedTuple

from eram_tiles.boards.board import DealtBoard
from eram_tiles.design.playouts import Playouts
from eram_tiles.design.sources import Source, open_source
from eram_tiles.options import TOOLS, Options
from turnloom import UsageError
from turnloom.errors import printable
from turnloom.protocols import Data
from turnloom.rng import stream
from turnloom_sim.features import Sources
from turnloom_sim.runner.levels import Levels, read_levels

MAX_LEVELS = 10_000


class Course(NamedTuple):
    """Some levels of a campaign, under one set of rules."""

    title: str
    source: Source
    levels: Levels
    options: Data
    compiled: bool

    @property
    def rules(self) -> Options:
        return self.source.game(1, self.options, False).options

    def board(self, level: int) -> DealtBoard:
        return self.source.board(self.source.game(level, self.options, self.compiled), 0)

    def playouts(self, level: int, *labels: int | str) -> Playouts:
        return Playouts(self.board(level), self.rules, stream("eram", *labels, level), self.compiled)


def open_course(sources: Sources, levels: str | int | None, options: Data, compiled: bool) -> Course:
    """Raises UsageError."""
    if wrong := options.keys() & {"level", "deal", *TOOLS}:
        raise UsageError(f"-o {min(wrong)} does not apply: each level is its own board, and players bring their tools")
    source = open_source(sources)
    chosen = read_levels(f"1-{source.length}" if levels is None else str(levels))
    if len(chosen) > MAX_LEVELS:
        raise UsageError(f"at most {MAX_LEVELS:,} levels can be taken at once, not {len(chosen):,}")
    title = ", ".join(["eram", *sources.given, f"level{'s' * (len(chosen) > 1)} {chosen}"])
    course = Course(printable(title), source, chosen, options, compiled)
    course.board(chosen.last)  # it raises if there is no such level
    return course
