"""The entry point: the commands, the plugins' commands, and what becomes of an error."""

import gc
import logging
import os
import sys
from importlib.metadata import entry_points, version
from io import TextIOWrapper
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from turnloom import TurnloomError, UsageError
from turnloom.errors import NotPortable, printable
from turnloom.registry import registry
from turnloom_sim.commands import (
    ask,
    assist,
    bundle,
    check,
    dataset,
    games,
    new,
    play,
    replay,
    run,
    serve,
    tournament,
    vectors,
    verify,
)
from turnloom_sim.features import COMMANDS
from turnloom_sim.workers.watchdog import stop_on_signals
from turnloom_sim.workers.worker import GC_THRESHOLD


class _WithPlugins(TyperGroup):
    """Adds `sim GAME ...` for each game that has commands. They are imported only if asked for."""

    def format_epilog(self, ctx: Any, formatter: Any) -> None:
        """From the entry points' names: loading every plugin would add half to the time that help takes."""
        names = ", ".join(sorted({entry.name for entry in entry_points(group="turnloom")}))
        formatter.write_paragraph()
        formatter.write_text(f"Games: {names}. A game may add commands of its own: try `sim GAME --help`.")

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name in self.commands or cmd_name.lower() not in registry().games():
            return super().get_command(ctx, cmd_name)
        group = typer.main.get_group(COMMANDS.require(cmd_name))
        group.name = cmd_name
        return group


app = typer.Typer(
    cls=_WithPlugins,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    games.games,
    ask.rules,
    run.run,
    verify.verify,
    replay.replay,
    ask.ask,
    dataset.dataset,
    tournament.tournament,
    tournament.compare,
    play.play,
    serve.serve,
    bundle.bundle,
    vectors.vectors,
    assist.assist,
    new.new,
    check.check,
):
    app.command()(command)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"turnloom {version('turnloom')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Play, validate and verify turn-based games. Exit 0: all held, 1: a check failed, 2: wrong usage."""


def main() -> None:
    gc.set_threshold(GC_THRESHOLD)
    stop_on_signals()
    # Dask logs tracebacks for a lost scheduler, which is reported in one line.
    os.environ.setdefault("DASK_LOGGING__DISTRIBUTED", "critical")
    for name in ("distributed.client", "tornado.application"):
        logging.getLogger(name).disabled = True
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:  # it was closed before we began
            setattr(sys, name, Path(os.devnull).open("r+", encoding="utf-8"))  # noqa: SIM115
    if isinstance(sys.stdin, TextIOWrapper) and not sys.stdin.isatty():
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace", newline=None)
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        try:
            app(prog_name="sim")
        finally:
            gc.freeze()  # or the interpreter would search all that is left for cycles as it exits
            sys.stdout.flush()
    except BrokenPipeError:
        os._exit(1)  # the reader has left, and an orderly exit would try to write again
    except (TurnloomError, OSError) as error:
        if isinstance(error, OSError) and error.strerror:
            print(f"sim: {error.filename or 'cannot write the output'}: {error.strerror}", file=sys.stderr)
        else:
            lines = f"sim: {error}".split("\n") if isinstance(error, NotPortable) else [f"sim: {error}"]
            print(*map(printable, lines), sep="\n", file=sys.stderr)
        sys.exit(2 if isinstance(error, UsageError | OSError) else 1)
