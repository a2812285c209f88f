"""Finds games, bots and features in the installed plugins. A broken plugin is noted and set aside."""

from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from threading import RLock
from typing import Any, overload

import pluggy

from turnloom import hooks
from turnloom.data import from_data
from turnloom.errors import OptionError, UsageError, describe, unknown
from turnloom.events import log
from turnloom.protocols import Game

_EVERY_GAMES_BOTS = {"random": "turnloom.engine.policies:RandomAgent", "ismcts": "turnloom.engine.ismcts:Ismcts"}
_EVERY_GAMES_BOTS["best"] = _EVERY_GAMES_BOTS["ismcts"]


class Registry:
    """No answer depends on what was asked before it, or on which thread asks."""

    def __init__(self, entries: Iterable[EntryPoint]) -> None:
        self.failures: dict[str, str] = {}
        """Why each broken plugin is, by its entry point's name."""
        self._entries = sorted(entries, key=lambda entry: (entry.name, entry.value))
        self._waiting, self._lock = self._entries.copy(), RLock()
        self._plugins: dict[EntryPoint, object] = {}
        self._games: dict[str, tuple[type[Game], EntryPoint]] = {}
        self._offers: dict[tuple[str, str], dict[str, Any]] = {}

    def games(self) -> Mapping[str, type[Game]]:
        self._load(lambda entry: True)
        return {name: game for name, (game, _) in sorted(self._games.items())}

    def game(self, name: str) -> type[Game]:
        """The name may be in any case. Raises UsageError."""
        key = str(name).strip().lower()
        if key not in self._games:
            self._load(lambda entry: entry.name == key)
        if key in self._games or key in self.games():
            return self._games[key][0]
        if key in self.failures:
            raise UsageError(f"the plugin {key} failed to load: {self.failures[key]}")
        raise UsageError(unknown("game", name, self.games()))

    def bots(self, game: str) -> Mapping[str, str]:
        return self._offered("turnloom_bots", game, _EVERY_GAMES_BOTS)

    def features(self, game: str) -> Mapping[str, object]:
        """As the plugins offer them. A `Feature` imports one."""
        return self._offered("turnloom_features", game, {})

    def is_built_in(self, module: str) -> bool:
        """Whether this module is part of the core, or of a plugin that ships with it."""
        package = module.partition(".")[0]
        owners = [entry.dist for entry in self._entries if entry.module.partition(".")[0] == package]
        return package == "turnloom" or any(owner and owner.name == "turnloom" for owner in owners)

    def _load(self, wanted: Callable[[EntryPoint], bool]) -> None:
        with self._lock:
            while entry := next(filter(wanted, self._waiting), None):
                self._waiting.remove(entry)
                with self._setting_aside(entry):
                    self._add(entry, entry.load())

    def _add(self, entry: EntryPoint, plugin: object) -> None:
        games = {game.name: game for found in _hooks_of([plugin]).turnloom_games() for game in found}
        self._load(lambda other: other.name in games.keys() - {entry.name})  # a game's namesake has first claim on it
        if plugin in self._plugins.values():  # one module may stand under an entry point for each of its games
            games = {}
        for name, game in games.items():
            if name in self._games:
                raise ValueError(f"another plugin already provides the game {name}")
            _ = game.title, game.rules, game(game.options_type()).players
        self._plugins[entry] = plugin
        self._games |= {name: (game, entry) for name, game in games.items()}

    def _offered(self, hook: str, name: str, defaults: Mapping[str, Any]) -> dict[str, Any]:
        game = self.game(name).name
        with self._lock:
            if (hook, game) not in self._offers:
                self.games()
                own = self._games[game][1]
                found = ChainMap(self._call(hook, game, [own]), dict(defaults), self._call(hook, game, self._entries))
                self._offers[hook, game] = dict(found)
            return self._offers[hook, game]

    def _call(self, hook: str, game: str, entries: list[EntryPoint]) -> dict[str, Any]:
        """The offers of these plugins, merged. One that raises is set aside, and costs the others nothing."""
        plugins = [self._plugins[entry] for entry in entries if entry in self._plugins]

        def merged(plugins: list[object]) -> dict[str, Any]:
            return dict(ChainMap(*getattr(_hooks_of(plugins), hook)(game=game)))

        with suppress(Exception):
            return merged(plugins)
        for entry in self._plugins.keys() & entries:
            with self._setting_aside(entry):
                merged([self._plugins[entry]])
        return merged([plugin for plugin in plugins if plugin in self._plugins.values()])

    @contextmanager
    def _setting_aside(self, entry: EntryPoint) -> Iterator[None]:
        try:
            yield
        except (Exception, SystemExit) as error:
            self._plugins.pop(entry, None)
            self.failures[entry.name] = describe(error)
            log().warning("a plugin is broken", plugin=entry.name, cause=self.failures[entry.name])


def _hooks_of(plugins: list[object]) -> pluggy.HookRelay:
    """Raises if a hook is misspelt. Pluggy calls the last registered first."""
    manager = pluggy.PluginManager("turnloom")
    manager.add_hookspecs(hooks)
    for plugin in reversed(dict.fromkeys(plugins)):
        manager.register(plugin)
    manager.check_pending()
    return manager.hook


@cache
def registry() -> Registry:
    """The installed plugins."""
    return Registry(entry_points(group="turnloom"))


@overload
def load(game: str, /, **options: Any) -> Game: ...
@overload
def load[G: Game](game: type[G], /, **options: Any) -> G: ...
def load[G: Game](game: str | type[G], /, **options: Any) -> Game:
    """The game with these options. Raises UsageError, or OptionError if an option is to blame.

    Give its name; or its class, and a type checker then knows its states, observations and moves.

    >>> load("master", level="hard").options.pegs
    6
    """
    cls = game if isinstance(game, type) else registry().game(game)
    try:
        return cls(from_data(options, cls.options_type, key="option"))
    except UsageError as error:
        raise OptionError(f"{cls.name}: {error}") from None
