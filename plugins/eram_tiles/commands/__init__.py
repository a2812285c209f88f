"""The commands under `sim eram`. Each imports what it needs, so that `sim eram --help` stays quick."""

import typer

from eram_tiles.commands import account, levels, packs, players, serve, solve

app = typer.Typer(help="Tools for ERAM Tiles.", no_args_is_help=True, rich_markup_mode=None)
for command in (
    solve.solve, packs.lock, packs.diff, players.forecast, players.playtest, players.attempts, levels.export,
    levels.calibrate, *account.COMMANDS, serve.serve,
):  # fmt: skip
    app.command()(command)
