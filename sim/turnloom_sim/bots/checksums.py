"""A checksum of each user's bot's code, so that one log never mixes two versions of it."""

import inspect
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

from turnloom import checksum
from turnloom_sim.bots.names import COMMAND, command_of, is_built_in, source_of

_LARGEST = 2**28  # bytes


def checksums(game: str, bots: Iterable[str], objects: Mapping[str, Any]) -> dict[str, str]:
    """By bot, for those whose code can be found. Files that a bot reads are left out, as it may write them too."""
    found = {}
    for bot in bots:
        with suppress(OSError, TypeError, ValueError, AttributeError):
            if not is_built_in(game, bot) and (code := _code(game, bot, objects)):
                found[bot] = checksum(code.replace(b"\r\n", b"\n"))
    return found


def _code(game: str, bot: str, objects: Mapping[str, Any]) -> bytes | None:
    if bot.startswith(COMMAND):  # the program if it is named by its path, or else the script that it is given
        return next((_read(word) for word in command_of(bot) if Path(word).is_file()), None)
    source, name = source_of(game, bot)
    if bot in objects or source == "__main__":  # the rest of a script changes whenever `resume=True` is added to it
        made = objects[bot] if bot in objects else getattr(sys.modules[source], name)
        made = getattr(made, "func", made)
        made = getattr(made, "choose", None) or made
        return inspect.getsource(made if hasattr(made, "__qualname__") else type(made)).encode()
    return _read(source) if source.endswith(".py") else _module(source)


def _module(name: str) -> bytes | None:
    """Nothing is imported, as a user's code must not run in this process."""
    path, spec = [*sys.path, ""], None
    for part in name.split("."):
        spec = PathFinder.find_spec(part, path)
        path = list(spec.submodule_search_locations or ()) if spec else []
    return _read(spec.origin) if spec and spec.origin else None


def _read(file: str) -> bytes:
    with Path(file).open("rb") as opened:
        return opened.read(_LARGEST)
