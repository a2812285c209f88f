"""`sim check`: hold games or bots to the contracts."""

from typing import Annotated

import typer

import turnloom
from turnloom import Game, UsageError
from turnloom.portable import Engine
from turnloom.registry import registry
from turnloom_sim.commands import options
from turnloom_sim.commands.printing import guarding_stdout, show


def check(
    game: Annotated[str | None, typer.Argument(metavar="[GAME]", help="Default: every game.")] = None,
    bot: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Check this bot, not the game.")] = None,
    option: options.Options = None,
    games: Annotated[
        int | None,
        typer.Option(min=1, max=10**6, metavar="N", help="How many to play. Default: 10, or 3 with `python`."),
    ] = None,
    engine: Annotated[
        Engine, typer.Option(help="`python` leaves out all that needs compiling, and is quick.")
    ] = "auto",
) -> None:
    """Hold a game, or a bot, to the contracts."""
    if (bot or option) and not game:
        raise UsageError("name the game too: sim check GAME --bot NAME")
    loaded = [turnloom.load(name, **options.read_options(option)) for name in ([game] if game else registry().games())]
    games = games or (3 if engine == "python" else 10)
    kept = [_keeps(each, name, games, engine) for each in loaded for name in bot or [""]]
    raise typer.Exit(0 if all(kept) and (game or not registry().failures) else 1)


def _keeps(game: Game, bot: str, games: int, engine: Engine) -> bool:
    from turnloom.kit import contracts
    from turnloom.kit.contracts.slow_lines import slow_lines
    from turnloom_sim.bots.seating import Seating

    subject = f"{bot} in {game.name}" if bot else game.name
    try:
        with guarding_stdout(), Seating() as seating:
            if bot:
                contracts.check_bot(game, bot, games, seating.agents, engine=engine)
            else:
                contracts.check_game(game, games, engine=engine)
    except contracts.Breach as breach:
        show(*f"{subject} FAILS {breach}".splitlines(), style="red")
        return False
    show(
        f"{subject} keeps: {', '.join(contracts.BOT_CONTRACTS if bot else contracts.game_contracts(engine))}.",
        style="green",
    )
    for notice in [] if bot or engine == "python" else slow_lines(game):
        show(f"Slow: {notice}", style="yellow")
    return True
