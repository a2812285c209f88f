"""What only some games offer, such as controls or an assistant. Each feature has a typed key.

A key stands beside its protocol, in `turnloom.front`, `turnloom.kit` or `turnloom_sim.features`.
`docs/architecture.md` lists them all.
"""

import pkgutil
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from turnloom.errors import UsageError, describe
from turnloom.registry import registry

KNOWN_FEATURES: dict[str, Feature[Any]] = {}
"""Every key made so far, by name."""


class Feature[T]:
    """The key of a feature whose value is a `T`. `purpose` ends the sentence "this game does not offer ..."."""

    def __init__(self, name: str, purpose: str) -> None:
        self.name, self._purpose = name, purpose
        KNOWN_FEATURES[name] = self

    def offer(self, value: T) -> dict[str, object]:
        """An item for a `turnloom_features` hook to return. A type checker holds the value to the protocol."""
        return {self.name: value}

    def find(self, game: str) -> T | None:
        """What the named game's plugins offer, imported; or None. Raises UsageError if it does not load."""
        value: Any = registry().features(game).get(self.name)
        try:
            if isinstance(value, str | ImportPath):
                value = pkgutil.resolve_name(value) if isinstance(value, str) else _import(value)
        except Exception as error:
            raise UsageError(f"the {self.name} feature of {game} failed to load: {describe(error)}") from error
        found: T | None = value
        return found

    def require(self, game: str) -> T:
        """As `find`, but a game without the feature is a UsageError too."""
        found = self.find(game)
        if found is None:
            raise UsageError(f"{game} does not offer {self._purpose}")
        return found


class ImportPath:
    """Stands in for a package, so that a plugin can name its features in code without importing them.

    >>> str(ImportPath("chess").ui.Controls)
    'chess.ui.Controls'
    """

    def __init__(self, path: str) -> None:
        self.__path = path

    def __getattr__(self, name: str) -> ImportPath:
        return ImportPath(f"{self.__path}.{name}")

    def __str__(self) -> str:
        return self.__path


def _import(path: ImportPath) -> Any:
    package, *names = str(path).split(".")
    found = import_module(package)
    for name in names:
        is_module = hasattr(found, "__path__") and find_spec(f"{found.__name__}.{name}")
        found = import_module(f"{found.__name__}.{name}") if is_module else getattr(found, name)
    return found
