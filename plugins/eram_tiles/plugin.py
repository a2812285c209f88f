"""What ERAM offers through Turnloom's hooks."""

from eram_tiles.game import Eram
from turnloom import Game, hookimpl


@hookimpl
def turnloom_games() -> list[type[Game]]:
    return [Eram]


@hookimpl
def turnloom_bots(game: str) -> dict[str, str] | None:
    bots = {"best": "eram_tiles.bots.best:Best", "greedy": "eram_tiles.bots.greedy:Greedy"}
    return bots if game == Eram.name else None


@hookimpl
def turnloom_features(game: str) -> dict[str, str] | None:
    if game != Eram.name:
        return None
    return {
        "quick_play": "eram_tiles.quick:quick_play",
        "quick_replay": "eram_tiles.quick:quick_replay",
        "levels": "eram_tiles.levels.campaign:Campaign",
        "hint": "eram_tiles.hints:advise",
        "candidates": "eram_tiles.candidates:candidates",
        "encoding": "eram_tiles.encoding:Encoding",
        "batch": "eram_tiles.encoding:Batch",
        "fair_options": "eram_tiles.options:FAIR",
        "contest_level": "eram_tiles.options:CONTEST_LEVEL",
        "controls": "eram_tiles.controls:Controls",
        "render": "eram_tiles.render",
        "terminal": "eram_tiles.terminal",
        "venue": "eram_tiles.venue:open_venue",
        "commands": "eram_tiles.commands:app",
    }
