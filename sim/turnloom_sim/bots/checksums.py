"""A checksum of each user's bot's code, and of the user's code that it imports, so that no log mixes two versions."""

import inspect
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from turnloom import checksum
from turnloom.agents import read_bot_name
from turnloom.portable.reach import describe_constant, names_in
from turnloom_sim.bots.imports import file_of_module, imported_files, is_users
from turnloom_sim.bots.names import COMMAND, command_of, is_built_in, source_of

_LARGEST = 2**28  # bytes


def checksums(game: str, bots: Iterable[str], objects: Mapping[str, Any]) -> dict[str, str]:
    """Return `OWN` or `OWN+IMPORTED` for each bot whose code can be found.

    Files that a bot only reads are left out, as it may write them too.
    """
    found = {}
    for bot in bots:
        with suppress(OSError, TypeError, ValueError, AttributeError):
            own, *imported = [each.replace(b"\r\n", b"\n") for each in _code(game, bot, objects)]
            found[bot] = checksum(own) + (f"+{checksum(sorted(map(checksum, imported)))}" if imported else "")
    return found


def is_unchanged(logged: object, present: str) -> bool:
    """Compare a log's checksum of a bot with today's. Release 0.2.0 logged only the part before any `+`."""
    return logged in (present, present.partition("+")[0])


def _code(game: str, bot: str, objects: Mapping[str, Any]) -> list[bytes]:
    """Return the bot's own code, and then each other piece that it uses. A built-in bot has only its `policy`'s."""
    if bot.startswith(COMMAND):  # the program if it is named by its path, or else the script that it is given
        return _with_imports(next((Path(word) for word in command_of(bot) if Path(word).is_file()), None))
    if is_built_in(game, bot):
        policy = read_bot_name(bot)[1].get("policy")
        return _code(game, policy, objects) if isinstance(policy, str) else []
    source, name = source_of(game, bot)
    if bot in objects or source == "__main__":
        made = objects[bot] if bot in objects else getattr(sys.modules[source], name)
        made = getattr(made, "func", made)
        made = getattr(made, "choose", None) or made
        return _definitions(made if hasattr(made, "__qualname__") else type(made))
    return _with_imports(Path(source) if source.endswith(".py") else file_of_module(source))


def _with_imports(file: Path | None) -> list[bytes]:
    return [_read(each) for each in imported_files(file)] if file else []


def _definitions(bot: Any) -> list[bytes]:
    """Return the source of a running script's function or class, and of what it uses.

    The rest of the script is left out, as that changes whenever `resume=True` is added to it.
    """
    own, parts, files = [bot], list[str](), set[Path]()
    for each in own:
        parts.append(inspect.getsource(each))
        members = [getattr(member, "__func__", getattr(member, "fget", member)) for member in vars(each).values()]
        functions = [member for member in (each, *members) if isinstance(member, FunctionType)]
        bases = [("", base) for base in getattr(each, "__bases__", ())]
        for name, value in [*bases, *[pair for function in functions for pair in names_in(function)]]:
            home = value if isinstance(value, ModuleType) else sys.modules.get(getattr(value, "__module__", ""))
            if name.isupper() and isinstance(value, int | float | str | tuple):
                parts.append(f"{name} = {describe_constant(value)}")
            elif getattr(value, "__module__", None) == bot.__module__ and isinstance(value, FunctionType | type):
                with suppress(OSError, TypeError):  # a class that a function made has no source
                    own += [value] * (bool(inspect.getsource(value)) and value not in own)
            elif home and home.__name__ != bot.__module__ and (file := getattr(home, "__file__", None)):
                files.update(imported_files(Path(file)) if is_users(home.__name__, Path(file)) else ())
    return [*[part.encode() for part in parts], *map(_read, files)]


def _read(file: Path) -> bytes:
    with file.open("rb") as opened:
        return opened.read(_LARGEST)
