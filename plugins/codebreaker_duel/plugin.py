"""What the duel offers through Turnloom's hooks."""

from codebreaker_duel.game import Duel
from codebreaker_master.plugin import BOTS
from turnloom import Game, hookimpl


@hookimpl
def turnloom_games() -> list[type[Game]]:
    return [Duel]


@hookimpl
def turnloom_bots(game: str) -> dict[str, str] | None:
    return {name: f"codebreaker_duel.bots:{cls}" for name, cls in BOTS.items()} if game == Duel.name else None


@hookimpl
def turnloom_features(game: str) -> dict[str, str] | None:
    if game != Duel.name:
        return None
    return {
        "controls": "codebreaker_duel.controls:Controls",
        "render": "codebreaker_duel.render",
        "terminal": "codebreaker_duel.terminal",
        "candidates": "codebreaker_duel.candidates:candidates",
        "encoding": "codebreaker_duel.encoding:Encoding",
        "assist": "codebreaker_duel.assist:Assistant",
        "commands": "codebreaker_duel.commands:app",
    }
