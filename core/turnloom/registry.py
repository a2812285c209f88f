"""Finds games, bots and features in the installed plugins. A broken plugin is noted and set aside."""

import pkgutil
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any

import pluggy

from turnloom import hooks
from turnloom.data import from_data
from turnloom.errors import OptionError, UsageError, describe, unknown
from turnloom.events import log
from turnloom.protocols import Game


class Registry:
    def __init__(self, entries: Iterable[EntryPoint]) -> None:
        self.failures: dict[str, str] = {}
        """Why each broken plugin is, by its entry point's name."""
        self._waiting = sorted(entries, key=lambda entry: (entry.name, entry.value))
        self._games: dict[str, type[Game]] = {}
        self._manager = pluggy.PluginManager("turnloom")
        self._manager.add_hookspecs(hooks)

    def games(self) -> Mapping[str, type[Game]]:
        self._load(lambda entry: True)
        return dict(sorted(self._games.items()))

    def game(self, name: str) -> type[Game]:
        key = str(name).strip().lower()
        if key not in self._games:
            self._load(lambda entry: entry.name == key)
        if key in self._games or key in self.games():
            return self._games[key]
        if key in self.failures:
            raise UsageError(f"the plugin {key} failed to load: {self.failures[key]}")
        raise UsageError(unknown("game", name, self.games()))

    def bots(self, game: str) -> Mapping[str, str]:
        self.games()
        return {
            "random": "turnloom.agents:RandomAgent",
            "ismcts": "turnloom.kit.ismcts:Ismcts",
            **self._offers("turnloom_bots", game),
        }

    def features(self, game: str) -> Mapping[str, str]:
        self.game(game)
        return self._offers("turnloom_features", game)

    def feature(self, game: str, name: str) -> Any:
        """The named feature, imported; or None if the game has none."""
        path = self.features(game).get(name)
        try:
            return pkgutil.resolve_name(path) if path else None
        except Exception as error:
            raise UsageError(f"the {name} feature of {game} failed to load: {describe(error)}") from error

    def _load(self, wanted: Callable[[EntryPoint], bool]) -> None:
        for entry in [entry for entry in self._waiting if wanted(entry)]:
            self._waiting.remove(entry)
            try:
                self._manager.register(entry.load(), entry.value)
                self._manager.check_pending()
                games = {game.name: game for game in self._call(entry.value, "turnloom_games") or ()}
                for name, game in games.items():
                    if name in self._games:
                        raise ValueError(f"another plugin already provides the game {name}")
                    _ = game.title, game.rules, game(game.options_type()).players
                self._games |= games
            except (Exception, SystemExit) as error:
                self._set_aside(entry.value, error, entry.name)

    def _offers(self, hook: str, game: str) -> dict[str, str]:
        offers: dict[str, str] = {}
        for plugin, _ in self._manager.list_name_plugin():
            try:
                # The first offer stands: a game's own bots are not replaced by a later plugin's.
                offers = dict(self._call(plugin, hook, game=game) or {}) | offers
            except Exception as error:
                self._set_aside(plugin, error, plugin)
        return offers

    def _call(self, plugin: str, hook: str, **arguments: str) -> Any:
        """Call one plugin's hook alone, so that its exception cannot cost the others' results."""
        others = [each for name, each in self._manager.list_name_plugin() if name != plugin]
        return next(iter(self._manager.subset_hook_caller(hook, others)(**arguments)), None)

    def _set_aside(self, plugin: str, error: BaseException, name: str) -> None:
        if self._manager.has_plugin(plugin):
            self._manager.unregister(name=plugin)
        self.failures[name] = describe(error)
        log().warning("a plugin is broken", plugin=name, cause=self.failures[name])


@cache
def registry() -> Registry:
    """The installed plugins."""
    return Registry(entry_points(group="turnloom"))


def load(name: str, /, **options: Any) -> Game:
    """The named game, with these options."""
    game = registry().game(name)
    try:
        return game(from_data(options, game.options_type, key="option"))
    except UsageError as error:
        raise OptionError(f"{game.name}: {error}") from None
