"""Where levels come from: the built-in campaign, or a designer's layout, pack or board."""

import re
import tomllib
from array import array
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from attrs import frozen

from eram_tiles import rules
from eram_tiles.board import Board, read_setup
from eram_tiles.dealing import NEUTRAL, Certified
from eram_tiles.game import Eram
from eram_tiles.levels.calibration import calibrate
from eram_tiles.levels.checks import faults, faults_of_play
from eram_tiles.levels.files import naming, read_json, read_text
from eram_tiles.levels.layouts import read_layout
from eram_tiles.levels.recipes import Recipe, recipe
from eram_tiles.options import Options
from eram_tiles.solver import solve
from eram_tiles.state import Deal, first_state
from turnloom import SetupError, UsageError, from_data
from turnloom.errors import printable
from turnloom.features import Sources

MAX_PACK = 10_000
_LONG_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){20}""")
"""tomllib's memory grows with the square of a key's parts."""
_EXPORT_KEYS = {"level", "template", "target", "digest", "certificate"}


class Level(NamedTuple):
    """A level made and checked. `certified` is None only if no board could be dealt."""

    template: str
    certified: Certified | None
    faults: list[str]
    target: float | None = None


class Source(Protocol):
    @property
    def length(self) -> int: ...

    def board(self, game: Eram, seed: int) -> Board: ...

    def level(self, game: Eram, seed: int) -> Level: ...


def open_source(sources: Sources) -> Source:
    if sources.layout is not None:
        return _Layout(sources.layout)
    if sources.pack:
        return _Pack(sources.pack)
    return _HandMade(sources.setup) if sources.setup else _BuiltIn()


class _BuiltIn:
    length = 500

    def recipe(self, options: Options) -> Recipe:
        return recipe(options.level)

    def aims_at(self, options: Options) -> bool:
        """Whether the target is meant for these rules."""
        return options.blocking == "strict" and not options.pairs_only

    def board(self, game: Eram, seed: int) -> Board:
        return self.recipe(game.options).certified(game.dealer_seed(seed)).board

    def level(self, game: Eram, seed: int) -> Level:
        made = None
        try:
            made = self.recipe(game.options)
            certified = made.certified(game.dealer_seed(seed), compiled=True)
        except SetupError as error:
            return Level(made.template if made else "", None, [str(error)])
        target = made.target / 1000 if made.target is not None and self.aims_at(game.options) else None
        return Level(made.template, certified, faults(certified), target)


class _Layout(_BuiltIn):
    length = 100

    def __init__(self, source: str) -> None:
        self._name, self._shape = read_layout(source)

    def recipe(self, options: Options) -> Recipe:
        return Recipe(options.level, self._name, self._shape, face_down=0, hardness=NEUTRAL, deal=0, target=None)


@frozen
class _Entry:
    layout: str
    target: float
    face_down: int = 0


@frozen
class _PackFile:
    levels: tuple[Mapping[str, Any], ...]


class _Pack(_BuiltIn):
    def __init__(self, path: Path) -> None:
        self._path, self._levels = path, []
        layout = cache(read_layout)
        with naming(path):
            if _LONG_KEY.search(text := read_text(path)):
                raise UsageError("a key has more than 20 dotted parts")
            try:
                entries = from_data(tomllib.loads(text), _PackFile).levels
            except (tomllib.TOMLDecodeError, RecursionError) as error:
                raise UsageError(f"not TOML: {error}") from None
            if not 0 < len(entries) <= MAX_PACK:
                raise UsageError(f"a pack has 1 to {MAX_PACK:,} [[levels]], not {len(entries):,}")
        for level, data in enumerate(entries, 1):
            with naming(f"{path}: level {level}"):
                entry = from_data(data, _Entry)
                name, shape = layout(entry.layout.strip(), path.parent)
                if not 0 <= entry.target <= 1:
                    raise UsageError(f"target is a win rate from 0 to 1, not {entry.target}")
                if not 0 <= entry.face_down <= len(shape):
                    raise UsageError(f"face_down must be from 0 to {len(shape)}, not {entry.face_down}")
                self._levels.append((name, shape, entry.face_down, round(1000 * entry.target)))
        self.length = len(entries)

    def recipe(self, options: Options) -> Recipe:
        if options.level > self.length:
            raise UsageError(f"{self._path} ends at level {self.length}, so it has no level {options.level}")
        played_by = Options(blocking=options.blocking, tray=options.tray)
        return _calibrated(options.level, *self._levels[options.level - 1], played_by)

    def aims_at(self, options: Options) -> bool:
        return True


_calibrated = lru_cache(maxsize=64)(calibrate)


class _HandMade:
    length = 1

    def __init__(self, path: Path) -> None:
        self._path = path
        with naming(path):
            data = read_json(path)
            match data:  # an exported level is a setup too
                case {"game": str(game), "levels": [level]} if game.strip().lower() == Eram.name:
                    data = level
            if isinstance(data, dict):
                data = {key: value for key, value in data.items() if key not in _EXPORT_KEYS}
            self._board = read_setup(data)

    def board(self, game: Eram, seed: int) -> Board:
        if game.options.level != 1:
            raise UsageError(f"{self._path} is one board, so it has no level {game.options.level}")
        return self._board

    def level(self, game: Eram, seed: int) -> Level:
        solution = solve(first_state(game, Deal(seed, True, self.board(game, seed))))
        moves = array("q", [rules.pack(*move.code) for move in solution.moves if move.code])
        certified = Certified(self._board, moves)
        found = {
            "win": faults_of_play(certified, game.options),
            "loss": ["the solver has proved that it cannot be won"],
            "unknown": ["the solver could not tell within its budget whether it can be won"],
        }
        return Level(printable(self._path.stem), certified, found[solution.verdict])
