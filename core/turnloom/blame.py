"""Whose fault an exception is: a bot's, the rules', or Turnloom's own."""

import inspect
import linecache
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import takewhile
from typing import Any

from turnloom.errors import (
    BotFault,
    InternalError,
    MissingLibrary,
    NotPortable,
    Outage,
    RulesError,
    TurnloomError,
    describe,
    one_line,
)
from turnloom.registry import registry

_LONGEST_TRACE = 8000  # characters
_NO_AUTHORS = {*sys.stdlib_module_names, "turnloom", "turnloom_sim", "numpy", "numba", "attr", "attrs", "cattrs"}


def fault_of(error: BaseException, bot: Any) -> BotFault:
    """Return what to record of an exception from this bot or its maker. If the bot is not to blame, raise instead."""
    bot = unwrapped(bot)
    bot = bot.func if isinstance(bot, partial) else bot
    bot = bot if isinstance(bot, type) or inspect.isroutine(bot) else type(bot)
    built_in = registry().is_built_in(bot.__module__ or "")
    if isinstance(error, KeyboardInterrupt | MissingLibrary | NotPortable | Outage | RulesError) or (
        built_in and isinstance(error, InternalError)
    ):
        raise error
    if isinstance(error, ModuleNotFoundError) and error.name:
        raise MissingLibrary(f"the bot {bot.__name__} needs {error.name}, which is not installed") from error
    if isinstance(error, ImportError):
        raise MissingLibrary(f"the bot {bot.__name__} needs a library that does not load: {one_line(error)}") from error
    if isinstance(error, BotFault):
        return error
    if not built_in:
        return BotFault(f"exception: {describe(error)}", trace_of(error))
    if not all(registry().is_built_in(module) for module, _, _ in _authors_lines(error)[:1]):
        raise _rules_error(error) from error  # the core's own bots call no other code of an author's
    place = traceback.extract_tb(error.__traceback__)[-1]
    cause = f"{describe(error)} ({place.filename}, line {place.lineno})"
    raise InternalError(f"the built-in bot {bot.__name__} failed: {cause}") from error


@contextmanager
def blaming_the_rules() -> Iterator[None]:
    """Turn an exception within into a RulesError, so that no bot that asked for a sample forfeits for it."""
    try:
        yield
    except TurnloomError, ImportError:
        raise
    except Exception as error:
        if not _authors_lines(error):
            raise
        raise _rules_error(error) from error


def place_of(error: BaseException) -> str:
    """Name the innermost line of an author's in a traceback, as `, at FILE, line N (SOURCE)`; or return nothing."""
    for _, file, line in _authors_lines(error)[-1:]:
        source = linecache.getline(file, line).strip()
        return f", at {file}, line {line}" + f" ({source})" * bool(source)
    return ""


def trace_of(error: BaseException) -> str:
    """Format an exception's traceback, from the first line that is not Turnloom's own."""
    told = traceback.TracebackException.from_exception(error)
    modules = [frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_tb(error.__traceback__)]
    ours = takewhile(lambda module: module.partition(".")[0] in ("turnloom", "turnloom_sim", "importlib"), modules)
    del told.stack[: len(list(ours))]
    return "".join(told.format())[-_LONGEST_TRACE:].rstrip().encode(errors="replace").decode()


def unwrapped(agent: Any) -> Any:
    """Return the bot itself. Whatever stands between a bot and the game keeps the bot in `seated`."""
    while (inner := getattr(agent, "__dict__", {}).get("seated")) is not None:
        agent = inner
    return agent


def _rules_error(error: BaseException) -> RulesError:
    return RulesError(f"the game's rules failed: {describe(error)}{place_of(error)}")


def _authors_lines(error: BaseException) -> list[tuple[str, str, int]]:
    """List the module, file and line of each frame that is a game's or a bot's, from the outermost in."""
    frames = [
        (frame.f_globals.get("__name__", ""), frame.f_code.co_filename, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    return [frame for frame in frames if frame[0].partition(".")[0] not in _NO_AUTHORS]
