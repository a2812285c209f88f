"""What Break the Code offers through Turnloom's hooks."""

from break_the_code.game import BreakTheCode
from turnloom import Game, hookimpl


@hookimpl
def turnloom_games() -> list[type[Game]]:
    return [BreakTheCode]


@hookimpl
def turnloom_bots(game: str) -> dict[str, str] | None:
    bots = {
        "best": "break_the_code.bots.best:Best",
        "casual": "break_the_code.bots.simple:Casual",
        "entropy": "break_the_code.bots.simple:Entropy",
    }
    return bots if game == BreakTheCode.name else None


@hookimpl
def turnloom_features(game: str) -> dict[str, str] | None:
    if game != BreakTheCode.name:
        return None
    return {
        "controls": "break_the_code.controls:Controls",
        "render": "break_the_code.render",
        "terminal": "break_the_code.terminal",
        "candidates": "break_the_code.candidates:candidates",
        "encoding": "break_the_code.encoding:Encoding",
        "assist": "break_the_code.assist:Assistant",
        "quick_replay": "break_the_code.quick:quick_replay",
    }
