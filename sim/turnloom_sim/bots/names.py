"""What a bot's name says about it."""

import os
import shlex
import shutil
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

import orjson

from turnloom.agents import Bot, bot_path, factory_of, read_bot_name
from turnloom.errors import UsageError
from turnloom.registry import registry

COMMAND = "cmd:"


def name_bots(bots: Iterable[Bot]) -> tuple[list[str], dict[str, Any]]:
    """A name for each, and by name those that were given as objects. Raises UsageError."""
    if isinstance(bots, str) or not isinstance(bots, Iterable):
        raise UsageError("give a list of bots")
    names, objects = [], dict[str, Any]()
    for bot in bots:
        name = stem = bot if isinstance(bot, str) else _name_of(bot)
        while not isinstance(bot, str) and objects.setdefault(name, bot) is not bot:
            name = f"{stem}#{len(objects) + 1}"
        names.append(name)
    return names, objects


def _name_of(bot: Any) -> str:
    """As near as can be to what `--bot` takes."""
    factory_of(bot, "", {})  # it raises for what is no bot
    maker, options = (bot.func, bot.keywords) if isinstance(bot, partial) else (bot, {})
    maker = maker if hasattr(maker, "__qualname__") else type(maker)
    name = f"{maker.__module__}:{maker.__qualname__.rpartition('<locals>.')[2]}"
    for key, value in options.items():
        with suppress(TypeError):
            name += (
                f",{key}={value if isinstance(value, str) and value.isalnum() else orjson.dumps(value).decode()[:40]}"
            )
    return name


def source_of(game: str, bot: str) -> tuple[str, str]:
    """A Python bot's module or file, and its class. Raises UsageError for an unknown name."""
    source, _, cls = bot_path(game, read_bot_name(bot)[0]).rpartition(":")
    return source, cls


@cache
def is_built_in(game: str, bot: str) -> bool:
    """Only these are known to keep nothing from one game for the next."""
    if bot.startswith(COMMAND):
        return False
    source, _ = source_of(game, bot)
    return not source.endswith(".py") and registry().is_built_in(source)


def command_of(bot: str, windows: bool = os.name == "nt") -> list[str]:
    """A `cmd:` bot's words, unquoted. On Windows a backslash is part of a path, and only double quotes quote."""
    words = shlex.shlex(bot.removeprefix(COMMAND), posix=True)
    words.whitespace_split, words.commenters = True, ""
    if windows:
        words.escape, words.quotes = "", '"'
    try:
        return list(words) or [""]
    except ValueError as error:
        raise UsageError(f"bot {bot}: {str(error).lower()}") from None


def files_of(bot: str) -> list[Path]:
    """Whatever in the name might be a file that the bot needs."""
    if bot.startswith(COMMAND):
        words = command_of(bot)
        names = [*words, *[word.partition("=")[2] for word in words], shutil.which(words[0])]
    else:
        name, options = read_bot_name(bot)
        names = [name.rpartition(":")[0], *_texts_in(options)]
    return [Path(name) for name in names if name]


def _texts_in(value: object) -> list[str]:
    if isinstance(value, dict | list):
        return [text for each in (value.values() if isinstance(value, dict) else value) for text in _texts_in(each)]
    return [value] if isinstance(value, str) else []
