"""Making bots from their names."""

import inspect
import pkgutil
import re
import sys
from collections.abc import Callable
from copy import deepcopy
from functools import cache, lru_cache
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from random import Random
from threading import RLock
from typing import Any

from attrs import frozen

from turnloom.data import checksum, native, read_assignment
from turnloom.errors import UsageError, describe, quote, unknown
from turnloom.protocols import Agent, Game
from turnloom.registry import registry
from turnloom.rng import choose_seed

_FILE_AND_CLASS = re.compile(r"((.*?\.py):[\w.]+)\s*(,.*)?", re.DOTALL)
_OPTION = re.compile(r"""((?:"(?:[^"\\]|\\.)*"|[^,]|,(?!\s*[\w-]+\s*=))+)""")
"""It ends at a comma before `key=`, outside quotes. Any other comma belongs to its value."""
_importing = RLock()


@frozen
class AgentFactory:
    """A bot's class with its options. Calling it makes the bot for one game and seat."""

    cls: Callable[..., Agent]
    options: dict[str, Any]
    """Those typed after the name. Each bot gets a copy, so that no game changes the next one's."""
    wanted: tuple[str, ...]
    """Which of `game`, `player`, `rng` and `seed` the constructor names."""

    def __call__(self, game: Game, player: int, seed: int, /, **more: Any) -> Agent:
        given = {"game": game, "player": player, "seed": seed, "rng": "rng" in self.wanted and Random(seed)}
        options = deepcopy(self.options) | more if self.options else more
        return self.cls(**{key: given[key] for key in self.wanted}, **options)


def make_agent(game: Game, name: str, seed: int | None = None, player: int = 0, **options: Any) -> Agent:
    """A bot for one game and seat. Raises UsageError.

    `name` is a registered name, `module:Class` or `file.py:Class`, each with optional `,key=value`s.
    """
    given = {key: native(value) for key, value in options.items()}
    return agent_factory(game.name, name, *given)(game, native(player), choose_seed(seed), **given)


def read_bot_name(text: str) -> tuple[str, dict[str, Any]]:
    """The bot and its options.

    >>> read_bot_name("old, new/net.py:Net,sizes=[64,64],rate=0.5")
    ('old, new/net.py:Net', {'sizes': [64, 64], 'rate': 0.5})
    """
    file = _FILE_AND_CLASS.fullmatch(text.strip())
    if file and "=" in file[2].partition(",")[2] and not Path(file[2]).is_file():
        file = None  # the file is an option's value
    name = file[1] if file else text.partition(",")[0].strip()
    options = text.strip().removeprefix(name).strip()
    return name, dict(map(read_assignment, _OPTION.findall(options[1:]) or [""])) if options else {}


def bot_path(game: str, name: str) -> str:
    """The `module:Class` or `file.py:Class` that a bot's name, without its options, stands for. Nothing is imported."""
    if name.endswith(".py"):
        raise UsageError(f"name the bot's class too, as {name}:Class")
    if ":" in name:
        return name
    bots = registry().bots(game)
    if name.lower() not in bots:
        raise UsageError(unknown("bot", name, [*sorted(bots), "module:Class", "file.py:Class"]))
    return bots[name.lower()]


@lru_cache(maxsize=256)
def agent_factory(game: str, text: str, *more: str) -> AgentFactory:
    """Look a bot up once, to make many. `more` names the options that each call will add. Raises UsageError."""
    name, options = read_bot_name(text)
    cls = bot_class(game, name)
    signature = inspect.signature(cls)
    wanted = tuple(key for key in ("game", "player", "rng") if key in signature.parameters)
    seed = signature.parameters.get("seed")
    if seed and seed.default is seed.empty and "seed" not in (*options, *more):  # or else it is the bot's own option
        wanted += ("seed",)
    try:
        signature.bind(**dict.fromkeys(wanted), **dict.fromkeys(more) | options)
    except TypeError as error:
        offered = ", ".join(key for key in signature.parameters if key not in wanted) or "none"
        raise UsageError(f"bot {name}: {error} (its options: {offered})") from None
    return AgentFactory(cls, options, wanted)


def bot_class(game: str, name: str) -> Callable[..., Agent]:
    """The class that a bot's name, without its options, stands for. Raises UsageError."""
    path = bot_path(game, name)
    source, _, attribute = path.rpartition(":")
    try:
        with _importing:
            if path == name and "" not in sys.path:
                sys.path.append("")  # as `python -m` would, find a module in the current folder
            module = _import_file(Path(source).resolve()) if source.endswith(".py") else source
            cls: Callable[..., Agent] = pkgutil.resolve_name(f"{module}:{attribute}")
    except (Exception, SystemExit) as error:
        raise UsageError(f"cannot load the bot {quote(name)}: {describe(error)}") from error
    if not (isinstance(cls, type) and callable(getattr(cls, "act", None))):
        raise UsageError(f"the bot {quote(name)} is not a class with an act(observation) method")
    return cls


@cache
def _import_file(path: Path) -> str:
    """Import a file under a name of its own, with its folder importable as a script's is."""
    name = f"turnloom_bot_{checksum(bytes(path))}"
    spec = spec_from_file_location(name, path)
    assert spec and spec.loader
    sys.modules[name] = module_from_spec(spec)
    sys.path.append(str(path.parent))
    spec.loader.exec_module(sys.modules[name])
    return name
