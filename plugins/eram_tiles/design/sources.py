"""Where levels come from: the built-in campaign, or a designer's layouts, pack or board."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

import turnloom
from eram_tiles.boards.board import DealtBoard
from eram_tiles.boards.dealing import NEUTRAL, Certified
from eram_tiles.boards.shape import Shape
from eram_tiles.design.aiming import measure
from eram_tiles.design.calibration import nearest_hardness
from eram_tiles.design.checks import faults, faults_of_play
from eram_tiles.design.files import naming
from eram_tiles.design.hand_made import certify, read_board
from eram_tiles.design.layouts import BadLayout, Layout, read_folder, read_layout
from eram_tiles.design.packs.plans import Plan, advice, make
from eram_tiles.design.packs.reading import Pack, bot_for, read_pack
from eram_tiles.design.peeling import peeling_for
from eram_tiles.design.playouts import GREEDY
from eram_tiles.game import Eram
from eram_tiles.levels.locks import Grants, LockedLevel, Rules
from eram_tiles.levels.recipes import Recipe, recipe
from eram_tiles.options import Options
from turnloom import SetupError, UsageError, to_data
from turnloom.errors import printable
from turnloom.events import log
from turnloom.protocols import Data
from turnloom_sim.features import Sources


class Level(NamedTuple):
    """A level made and checked. `certified` is None only if no board could be dealt."""

    template: str
    certified: Certified | None
    faults: list[str]
    target: float | None = None
    needs: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()
    advice: str | None = None
    player: str | None = None
    """Whose win rate the target is, unless that is `greedy`."""
    bot: str = GREEDY


def open_source(sources: Sources) -> Source:
    if sources.layout is not None:
        return (
            _Folder(Path(sources.layout))
            if sources.layout and Path(sources.layout).is_dir()
            else _Layout(sources.layout)
        )
    if sources.pack:
        return PackSource(read_pack(sources.pack))
    return _HandMade(sources.setup) if sources.setup else Source()


class Source:
    """The built-in levels. Its subclasses are a designer's."""

    length = 500
    files: Sequence[Path] = ()
    """Those that it was read from."""
    options: Data = MappingProxyType({})
    """Those that it is meant to be played with."""

    grants = Grants()
    is_slow = False
    """Whether its levels must first be calibrated."""
    staleness: str | None = None
    """How a pack differs from its lock, if it does."""

    def id_of(self, level: int) -> str | None:
        return None

    def game(self, level: int, options: Data, compiled: bool) -> Eram:
        """For one of its levels, with these options over its own. Raises UsageError."""
        return Eram(turnloom.load(Eram.name, **{**self.options, **options, "level": level}).options, compiled)

    def recipe(self, options: Options) -> Recipe:
        return recipe(options.level)

    def board(self, game: Eram, seed: int) -> DealtBoard:
        return self.recipe(game.options).certified(game.dealer_seed(seed), compiled=game.is_compiled).board

    def level(self, game: Eram, seed: int) -> Level:
        made = None
        try:
            made = self.recipe(game.options)
            certified = made.certified(game.dealer_seed(seed), compiled=game.is_compiled)
        except SetupError as error:
            return Level(made.template if made else "", None, [str(error)])
        target = made.target / 1000 if made.target is not None and Rules.of(game.options) == Rules() else None
        found = faults(certified, made.peeling, compiled=game.is_compiled)
        return Level(made.template, certified, found, target, made.peeling.needs)


class _Layout(Source):
    length = 100

    def __init__(self, source: str) -> None:
        self._layout = read_layout(source)
        self.files = [self._layout.path]

    def recipe(self, options: Options) -> Recipe:
        return _neutral(self._layout, options)


class _Folder(Source):
    """A level for each layout. A bad one is an invalid level."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._layouts = folder, read_folder(folder)
        self.length, self.files = len(self._layouts), [each.path for each in self._layouts]

    def recipe(self, options: Options) -> Recipe:
        if options.level > self.length:
            raise UsageError(f"{self._folder} holds {self.length} layouts, so it has no level {options.level}")
        layout = self._layouts[options.level - 1]
        if isinstance(layout, BadLayout):
            raise SetupError(layout.fault)
        try:
            return _neutral(layout, options)
        except UsageError as error:
            raise SetupError(str(error)) from None

    def level(self, game: Eram, seed: int) -> Level:
        return super().level(game, seed)._replace(template=self._layouts[game.options.level - 1].name)


def _neutral(layout: Layout, options: Options) -> Recipe:
    return Recipe(
        options.level, layout.name, layout.shape, 0, NEUTRAL, deal=0, target=None, peeling=layout.peeling(options)
    )


class PackSource(Source):
    """Locked levels have their boards. The others are calibrated when asked for, under the options given."""

    def __init__(self, pack: Pack) -> None:
        self._pack, self._winnable = pack, set[Rules]()
        self.length, self.files, self.grants = len(pack.levels), pack.files, pack.tools
        self.options = to_data(pack.rules) if pack.rules else {}
        self.is_slow = sum(isinstance(each, Plan) for each in pack.levels) > 10
        self.staleness = pack.staleness
        if self.staleness:
            log().warning(self.staleness)

    def id_of(self, level: int) -> str | None:
        return self._pack.levels[level - 1].id

    def board(self, game: Eram, seed: int) -> DealtBoard:
        return self._dealt(game, seed).board

    def level(self, game: Eram, seed: int) -> Level:
        made, options, certified = self._made(game.options), game.options, self._dealt(game, seed)
        found = faults_of_play(certified, options.blocking, options.pairs_only, compiled=game.is_compiled)
        if found and made.rules != Rules.of(options):
            certified, found = certify(game, certified.board)
        target = made.target if made.rules == Rules.of(options) else None
        flags = ("not-locked",) if self._pack.lock and not self._pack.is_locked(options.level) else ()
        bot = bot_for(made.player, self._pack.path)
        return Level(made.template, certified, found, target, made.needs, flags, advice(made), made.player, bot)

    def _dealt(self, game: Eram, seed: int) -> Certified:
        """With `deal=seed`, fresh faces on the level's shape."""
        made, asked = self._made(game.options), self._pack.levels[game.options.level - 1]
        if game.options.deal == "level":
            return made.certified
        board, options, target = made.board, Rules.of(game.options).options(), round(1000 * made.win_rate)
        peeling, face_down = peeling_for(board.shape, options), board.down.count(1)
        if isinstance(asked, Plan) and asked.target is not None:
            target = round(1000 * asked.target)
        if made.player:  # hardness goes by `greedy`
            target = round(1000 * measure(board, options, GREEDY))
        hardness = nearest_hardness(board.shape, target, options, peeling)
        kind = Recipe(game.options.level, made.template, board.shape, face_down, hardness, 0, target, peeling)
        return kind.certified(seed, compiled=game.is_compiled)

    def _made(self, options: Options) -> LockedLevel:
        if options.level > self.length:
            raise UsageError(f"{self._pack.path} ends at level {self.length}, so it has no level {options.level}")
        if (
            rules := Rules.of(options)
        ) not in self._winnable:  # all at once, so that one that is not is refused at the start
            for plan in self._pack.levels:
                if isinstance(plan, Plan) and isinstance(plan.form, Shape) and rules.tray == "pairs":
                    with naming(plan.place):
                        peeling_for(plan.form, options)
            self._winnable.add(rules)
        level = self._pack.levels[options.level - 1]
        return _make(rules, level) if isinstance(level, Plan) else level


_make = lru_cache(maxsize=64)(make)


class _HandMade(Source):
    length = 1

    def __init__(self, path: Path) -> None:
        self._path, self._board = path, read_board(path)

    def board(self, game: Eram, seed: int) -> DealtBoard:
        if game.options.level != 1:
            raise UsageError(f"{self._path} is one board, so it has no level {game.options.level}")
        return self._board

    def level(self, game: Eram, seed: int) -> Level:
        return Level(printable(self._path.stem), *certify(game, self.board(game, seed)))
