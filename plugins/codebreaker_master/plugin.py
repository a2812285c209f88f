"""What Master offers through Turnloom's hooks."""

from codebreaker_master.game import Master
from turnloom import Game, hookimpl

BOTS = {
    "best": "Best",
    "consistent": "Consistent",
    "entropy": "Entropy",
    "knuth": "Knuth",
    "most-parts": "MostParts",
}


@hookimpl
def turnloom_games() -> list[type[Game]]:
    return [Master]


@hookimpl
def turnloom_bots(game: str) -> dict[str, str] | None:
    return {name: f"codebreaker_master.bots:{cls}" for name, cls in BOTS.items()} if game == Master.name else None


@hookimpl
def turnloom_features(game: str) -> dict[str, str] | None:
    if game != Master.name:
        return None
    return {
        "deals": "codebreaker_master.game:every_deal",
        "quick_play": "codebreaker_master.quick:quick_play",
        "controls": "codebreaker_master.controls:Controls",
        "render": "codebreaker_master.render",
        "terminal": "codebreaker_master.terminal",
        "candidates": "codebreaker_master.candidates:candidates",
        "encoding": "codebreaker_master.encoding:Encoding",
        "batch": "codebreaker_master.encoding:Batch",
        "assist": "codebreaker_master.assist:Assistant",
        "commands": "codebreaker_master.commands:app",
    }
