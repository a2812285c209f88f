"""`sim check`: hold games or bots to the contracts."""

import sys
from contextlib import redirect_stdout
from typing import Annotated

import typer

import turnloom
from turnloom import UsageError
from turnloom.kit.options import Options, read_options
from turnloom.registry import registry
from turnloom_sim.output import show


def check(
    game: Annotated[str | None, typer.Argument(metavar="[GAME]", help="Default: every game.")] = None,
    bot: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Check this bot, not the game.")] = None,
    option: Options = None,
    games: Annotated[int, typer.Option(min=1, max=10**6, metavar="N", help="How many to play.")] = 10,
) -> None:
    """Hold a game, or a bot, to the contracts."""
    from turnloom.kit import contracts
    from turnloom_sim.bots.seating import Seating

    if (bot or option) and not game:
        raise UsageError("name the game too: sim check GAME --bot NAME")
    names = [game] if game else list(registry().games())
    failed = not game and bool(registry().failures)
    for loaded in [turnloom.load(name, **read_options(option)) for name in names]:
        for each in bot or [""]:
            subject = f"{each} in {loaded.name}" if each else loaded.name
            try:
                with redirect_stdout(sys.stderr):
                    if each:
                        contracts.check_bot(loaded, each, games, Seating().agent)
                    else:
                        contracts.check_game(loaded, games)
            except contracts.Breach as breach:
                failed = True
                show(f"{subject} FAILS {breach}", style="red")
            else:
                kept = contracts.BOT_CONTRACTS if each else contracts.GAME_CONTRACTS
                show(f"{subject} keeps: {', '.join(kept)}.", style="green")
    raise typer.Exit(1 if failed else 0)
