"""Making bots from their names."""

import inspect
import pkgutil
import sys
from collections.abc import Callable
from functools import cache, lru_cache
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from random import Random
from typing import Any

from turnloom.data import checksum, read_assignment
from turnloom.errors import UsageError, describe, quote, unknown
from turnloom.protocols import Action, Agent, Game, Observation
from turnloom.registry import registry
from turnloom.rng import choose_seed

AgentFactory = Callable[[Game, int, int], Agent]
"""Makes a bot from the game, its seat and its seed."""


class RandomAgent:
    """Uniform over the legal moves."""

    def __init__(self, rng: Random) -> None:
        self._rng = rng

    def act(self, observation: Observation) -> Action:
        return self._rng.choice(observation.actions)


def make_agent(game: Game, name: str, seed: int | None = None, player: int = 0, **options: Any) -> Agent:
    """A bot for one game and seat. `name` is as for `agent_factory`."""
    find = agent_factory.__wrapped__ if options else agent_factory  # options need not be hashable
    return find(game.name, name, **options)(game, player, choose_seed(seed))


@lru_cache(maxsize=256, typed=True)
def agent_factory(game: str, name: str, /, **options: Any) -> AgentFactory:
    """Look up a registered name, `module:Class` or `file.py:Class`, each with optional `,key=value`s."""
    name, *assignments = (part.strip() for part in name.split(","))
    options = dict(map(read_assignment, assignments)) | options
    cls = _find(game, name)
    signature = inspect.signature(cls)
    wanted = [key for key in ("game", "player", "rng") if key in signature.parameters]
    try:
        signature.bind(**dict.fromkeys(wanted), **options)
    except TypeError as error:
        offered = ", ".join(key for key in signature.parameters if key not in wanted) or "none"
        raise UsageError(f"bot {name}: {error} (its options: {offered})") from None

    def make(game: Game, player: int, seed: int) -> Agent:
        given = {"game": game, "player": player, "rng": "rng" in wanted and Random(seed)}
        return cls(**{key: given[key] for key in wanted}, **options)

    return make


@cache
def _find(game: str, name: str) -> Callable[..., Agent]:
    path = name
    if ":" not in name:
        bots = registry().bots(game)
        if name.endswith(".py"):
            raise UsageError(f"name the bot's class too, as {name}:Class")
        if name.lower() not in bots:
            raise UsageError(unknown("bot", name, [*sorted(bots), "module:Class", "file.py:Class"]))
        path = bots[name.lower()]
    source, _, attribute = path.rpartition(":")
    if path == name and "" not in sys.path:
        sys.path.append("")  # as `python -m` would, find a module in the current folder
    try:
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
