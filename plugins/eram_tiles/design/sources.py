"""Where levels come from: the built-in campaign, or a designer's layout, pack or board."""

import re
import tomllib
from array import array
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from attrs import frozen

from eram_tiles import rules
from eram_tiles.boards.board import DealtBoard, read_setup
from eram_tiles.boards.dealing import NEUTRAL, Certified, Peeling
from eram_tiles.design.calibration import calibrate
from eram_tiles.design.checks import faults, faults_of_play
from eram_tiles.design.files import naming, read_json, read_text
from eram_tiles.design.layouts import Layout, read_layout
from eram_tiles.game import Eram
from eram_tiles.levels.recipes import Recipe, recipe
from eram_tiles.options import Options
from eram_tiles.solver import solve
from turnloom import SetupError, UsageError, from_data
from turnloom.errors import printable
from turnloom_sim.features import Sources

MAX_PACK = 10_000
_LONG_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){20}""")
"""tomllib's memory grows with the square of a key's parts."""
_EXPORT_KEYS = {"level", "template", "target", "digest", "certificate", "needs"}


class Level(NamedTuple):
    """A level made and checked. `certified` is None only if no board could be dealt."""

    template: str
    certified: Certified | None
    faults: list[str]
    target: float | None = None
    needs: tuple[str, ...] = ()


class Source(Protocol):
    @property
    def length(self) -> int: ...

    @property
    def files(self) -> Sequence[Path]:
        """The layouts that it was read from."""

    def board(self, game: Eram, seed: int) -> DealtBoard: ...

    def level(self, game: Eram, seed: int) -> Level: ...


def open_source(sources: Sources) -> Source:
    if sources.layout is not None:
        return _Layout(sources.layout)
    if sources.pack:
        return _Pack(sources.pack)
    return _HandMade(sources.setup) if sources.setup else _BuiltIn()


class _BuiltIn:
    length = 500
    files: Sequence[Path] = ()

    def recipe(self, options: Options) -> Recipe:
        return recipe(options.level)

    def aims_at(self, options: Options) -> bool:
        """Whether the target is meant for these rules."""
        return options.blocking == "strict" and not options.pairs_only

    def board(self, game: Eram, seed: int) -> DealtBoard:
        return self.recipe(game.options).certified(game.dealer_seed(seed), compiled=game.is_compiled).board

    def level(self, game: Eram, seed: int) -> Level:
        made = None
        try:
            made = self.recipe(game.options)
            certified = made.certified(game.dealer_seed(seed), compiled=game.is_compiled)
        except SetupError as error:
            return Level(made.template if made else "", None, [str(error)])
        target = made.target / 1000 if made.target is not None and self.aims_at(game.options) else None
        found = faults(certified, made.peeling, compiled=game.is_compiled)
        return Level(made.template, certified, found, target, made.peeling.needs)


class _Layout(_BuiltIn):
    length = 100

    def __init__(self, source: str) -> None:
        self._layout = read_layout(source)
        self.files = [self._layout.path]

    def recipe(self, options: Options) -> Recipe:
        (name, shape, _), peeling = self._layout, self._layout.peeling(options)
        return Recipe(options.level, name, shape, face_down=0, hardness=NEUTRAL, deal=0, target=None, peeling=peeling)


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
        self._peelings: dict[Options, dict[Layout, Peeling]] = {}
        read = cache(read_layout)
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
                layout = read(entry.layout.strip(), path.parent)
                if not 0 <= entry.target <= 1:
                    raise UsageError(f"target is a win rate from 0 to 1, not {entry.target}")
                if not 0 <= entry.face_down <= len(layout.shape):
                    raise UsageError(f"face_down must be from 0 to {len(layout.shape)}, not {entry.face_down}")
                self._levels.append((layout, entry.face_down, round(1000 * entry.target)))
        self.length, self.files = len(entries), list({layout.path for layout, _, _ in self._levels})

    def recipe(self, options: Options) -> Recipe:
        if options.level > self.length:
            raise UsageError(f"{self._path} ends at level {self.length}, so it has no level {options.level}")
        played_by = Options(blocking=options.blocking, tray=options.tray)
        if played_by not in self._peelings:  # all at once, so that a shape that cannot be won is refused at the start
            layouts = {layout for layout, _, _ in self._levels}
            self._peelings[played_by] = {layout: layout.peeling(played_by) for layout in layouts}
        layout, face_down, target = self._levels[options.level - 1]
        peeling = self._peelings[played_by][layout]
        return _calibrated(options.level, layout.name, layout.shape, face_down, target, played_by, peeling)

    def aims_at(self, options: Options) -> bool:
        return True


_calibrated = lru_cache(maxsize=64)(calibrate)


class _HandMade:
    length = 1
    files = ()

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

    def board(self, game: Eram, seed: int) -> DealtBoard:
        if game.options.level != 1:
            raise UsageError(f"{self._path} is one board, so it has no level {game.options.level}")
        return self._board

    def level(self, game: Eram, seed: int) -> Level:
        solution = solve(game.first_state(game.deal_of(self.board(game, seed), seed)), compiled=game.is_compiled)
        moves = array("q", [rules.pack(*move.code) for move in solution.moves if move.code])
        certified = Certified(self._board, moves)
        found = {
            "win": faults_of_play(certified, game.options.blocking, game.options.pairs_only, compiled=game.is_compiled),
            "loss": ["the solver has proved that it cannot be won"],
            "unknown": ["the solver could not tell within its budget whether it can be won"],
        }
        return Level(printable(self._path.stem), certified, found[solution.verdict])
