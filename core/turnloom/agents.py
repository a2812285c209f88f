"""Making bots from their names."""

import inspect
import pkgutil
import re
import sys
from annotationlib import Format
from collections.abc import Callable
from copy import deepcopy
from functools import cache, lru_cache, partial
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from random import Random
from threading import RLock
from traceback import extract_tb
from typing import Any

from attrs import frozen

from turnloom.data import checksum, native, read_assignment
from turnloom.errors import MissingLibrary, UsageError, describe, quote, unknown
from turnloom.protocols import Agent, Game
from turnloom.registry import registry
from turnloom.rng import choose_seed

_FILE_AND_CLASS = re.compile(r"((.*?\.py):[\w.]+)\s*(,.*)?", re.DOTALL)
_OPTION = re.compile(r"""((?:"(?:[^"\\]|\\.)*"|[^,]|,(?!\s*[\w-]+\s*=))+)""")
"""It ends at a comma before `key=`, outside quotes. Any other comma belongs to its value."""
_importing = RLock()


Bot = Any
"""A name; a class with `act`, or an object of one; a function of an observation; or a function that makes a bot."""

_GIVEN = ("game", "player", "rng")
_GIVEN_IF_REQUIRED = ("seed", "move_time")
"""With a default, one of these is the bot's own option."""
_NAMED_KINDS = (
    inspect.Parameter.POSITIONAL_ONLY,
    inspect.Parameter.POSITIONAL_OR_KEYWORD,
    inspect.Parameter.KEYWORD_ONLY,
)


@frozen
class AgentFactory:
    """A bot with its options. Calling it makes the bot for one game and seat."""

    cls: Any
    """Or the function, or the object."""
    options: dict[str, Any]
    """Those typed after the name. Each bot gets a copy, so that no game changes the next one's."""
    wanted: tuple[str, ...]
    """Which of `game`, `player`, `rng`, `seed` and `move_time` it names."""
    acts: bool = False
    """Whether `cls` itself plays, and makes no bot."""

    def __call__(self, game: Game, player: int, seed: int, move_time: float | None = None, /, **more: Any) -> Agent:
        rng = "rng" in self.wanted and Random(seed)
        given = {"game": game, "player": player, "seed": seed, "rng": rng, "move_time": move_time}
        options = {key: given[key] for key in self.wanted} | (deepcopy(self.options) if self.options else {}) | more
        made = self.cls(**options) if not self.acts else partial(self.cls, **options) if options else self.cls
        if not (hasattr(made, "act") or callable(made)):
            raise UsageError(f"it must make a bot, or else take the observation first, but it returned {quote(made)}")
        agent: Agent = made if hasattr(made, "act") else _Function(made)
        return agent


class _Function:
    def __init__(self, function: Callable[..., Any]) -> None:
        self.act = self.seated = function


def make_agent(game: Game, name: Bot, seed: int | None = None, player: int = 0, **options: Any) -> Agent:
    """A bot for one game and seat. Raises UsageError.

    `name` is a registered name, `module:Name` or `file.py:Name`, each with optional `,key=value`s; or the class or
    function itself.
    """
    given = {key: native(value) for key, value in options.items()}
    make = agent_factory(game.name, name, *given) if isinstance(name, str) else factory_of(name, "", {}, *given)
    return make(game, native(player), choose_seed(seed), **given)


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
        raise UsageError(f"name the bot's class or function too, as {name}:Class")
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
    return factory_of(bot_class(game, name), name, options, *more)


def factory_of(bot: Any, name: str, options: dict[str, Any], *more: str) -> AgentFactory:
    """As `agent_factory`, for the class, function or object itself."""
    name = name or getattr(bot, "__name__", type(bot).__name__)
    if isinstance(bot, partial) and not bot.args and hasattr(bot.func, "choose"):  # a policy stays one
        bot, options = bot.func, bot.keywords | options
    if not (callable(getattr(bot, "act", None)) or (callable(bot) and not isinstance(bot, type))):
        raise UsageError(f"the bot {quote(name)} is neither a function nor a class with an act(observation) method")
    is_made = hasattr(bot, "act") and not isinstance(bot, type)
    signature, typed = inspect.Signature() if is_made else signature_of(bot), {*options, *more}
    parameters = list(signature.parameters.values())
    required = [each.name for each in parameters if each.default is each.empty and each.kind in _NAMED_KINDS]
    wanted = [key for key in _GIVEN if key in signature.parameters]
    wanted += [key for key in _GIVEN_IF_REQUIRED if key in required and key not in typed]
    takes_view = not isinstance(bot, type) and bool(required) and required[0] not in {*wanted, *typed}
    try:
        signature.bind(*[None] * takes_view, **dict.fromkeys(wanted), **dict.fromkeys(more) | options)
    except TypeError as error:
        offered = ", ".join(each.name for each in parameters[takes_view:] if each.name not in wanted) or "none"
        raise UsageError(f"bot {name}: {error} (its options: {offered})") from None
    return AgentFactory(bot, options, tuple(wanted), is_made or takes_view)


def signature_of(function: Callable[..., Any]) -> inspect.Signature:
    """As `inspect.signature`, but an annotation may name what is imported only for type checkers."""
    return inspect.signature(function, annotation_format=Format.FORWARDREF)


def bot_class(game: str, name: str) -> Callable[..., Agent]:
    """The class or function that a bot's name, without its options, stands for. Raises UsageError."""
    path = bot_path(game, name)
    source, _, attribute = path.rpartition(":")
    try:
        with _importing:
            if path == name and "" not in sys.path:
                sys.path.append("")  # as `python -m` would, find a module in the current folder
            module = _import_file(Path(source).resolve()) if source.endswith(".py") else source
            cls: Callable[..., Agent] = pkgutil.resolve_name(f"{module}:{attribute}")
    except (Exception, SystemExit) as error:
        lines = [
            each.lineno for each in extract_tb(error.__traceback__) if each.filename == str(Path(source).resolve())
        ]
        place = f", line {lines[-1]}" if lines else ""
        kind = MissingLibrary if isinstance(error, ImportError) and path != name else UsageError
        raise kind(f"cannot load the bot {quote(name)}{place}: {describe(error)}") from error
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
