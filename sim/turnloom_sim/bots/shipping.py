"""Bots that another process could not import: a file on this machine, or an object of the running program."""

import atexit
import os
import pickle
import shutil
import sys
import tempfile
from collections.abc import Iterable, Mapping
from functools import cache, cached_property, lru_cache
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any, Self

from attrs import field, frozen

from turnloom import UsageError
from turnloom.agents import AgentFactory, agent_factory, bot_class, factory_of, read_bot_name
from turnloom.errors import describe
from turnloom_sim.bots.names import COMMAND, source_of


class _Parcel:
    """It is pickled whole, and only if it has to travel."""

    def __init__(self, name: str, bot: Any, options: dict[str, Any], fault: str = "") -> None:
        self._name, self._bot, self._options, self._fault = name, bot, options, fault

    @cached_property
    def factory(self) -> AgentFactory:
        if self._fault:
            raise UsageError(f"cannot send {self._name} to a worker, so move it to a file: {self._fault}")
        return factory_of(self._bot, self._name, self._options)

    def __reduce__(self) -> tuple[Any, ...]:
        return self._packed

    @cached_property
    def _packed(self) -> tuple[Any, ...]:
        import cloudpickle

        module = sys.modules.get(getattr(getattr(self._bot, "func", self._bot), "__module__", None) or "")
        package = module.__name__.partition(".")[0] if module else "__main__"
        # A module that was loaded from a path, as a test or a plugin may be, has no name that a worker could import.
        if package != "__main__" and getattr(module, "__file__", None) and not PathFinder.find_spec(package):
            cloudpickle.register_pickle_by_value(module)
        try:
            return _unpacked, (self._name, cloudpickle.dumps((self._bot, self._options, self._fault)))
        except Exception as error:
            return _Parcel, (self._name, None, {}, describe(error))


@lru_cache(maxsize=32)
def _unpacked(name: str, pickled: bytes) -> _Parcel:
    try:
        return _Parcel(name, *pickle.loads(pickled))
    except Exception as error:
        return _Parcel(name, None, {}, describe(error))


@frozen
class Shipment:
    files: Mapping[str, tuple[str, bytes]] = field(factory=dict)
    """By bot: its file's name, and its contents."""
    parcels: Mapping[str, _Parcel] = field(factory=dict)
    names: Mapping[str, str] = field(factory=dict)
    """By bot: its name on this machine, once its file is `saved`."""
    folder: str | None = field(factory=os.getcwd)
    """Where the run began. A bot may change the current folder, which must not move the next one's files."""

    @classmethod
    def of(cls, game: str, bots: Iterable[str], objects: Mapping[str, Any], *, remote: bool) -> Self:
        files, parcels = {}, {name: _Parcel(name, bot, {}) for name, bot in objects.items()}
        for bot in set(bots) - objects.keys():
            source = "" if bot.startswith(COMMAND) else source_of(game, bot)[0]
            if source == "__main__":
                name, options = read_bot_name(bot)
                parcels[bot] = _Parcel(name, bot_class(game, name), options)
            elif remote and source.endswith(".py"):
                files[bot] = source, Path(source).read_bytes()
        return cls(files, parcels)

    def saved(self) -> Self:
        """With the files written to this machine, where they stay until this process ends."""
        names = {bot: bot.replace(name, _saved(name, source), 1) for bot, (name, source) in self.files.items()}
        return type(self)({}, self.parcels, names, self.folder if self.folder and Path(self.folder).is_dir() else None)

    def only(self, bot: str) -> Self:
        """For a process that is to hold no other bot."""
        return type(self)(self.files, {bot: self.parcels[bot]} if bot in self.parcels else {}, self.names, self.folder)

    def factory(self, game: str, bot: str) -> AgentFactory:
        """Raises UsageError."""
        if bot in self.parcels:
            return self.parcels[bot].factory
        return agent_factory(game, (self.saved() if self.files else self).names.get(bot, bot))


@cache
def _saved(name: str, source: bytes) -> str:
    if Path(name).is_file() and Path(name).read_bytes() == source:  # there it can import its neighbours
        return name
    path = Path(tempfile.mkdtemp(prefix="turnloom-"), Path(name).name)
    atexit.register(shutil.rmtree, path.parent, ignore_errors=True)
    path.write_bytes(source)
    return str(path)
