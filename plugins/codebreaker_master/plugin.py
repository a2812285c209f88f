"""What this game offers through Turnloom's hooks."""

from typing import TYPE_CHECKING

from codebreaker_master.game import Master
from turnloom import Game, hookimpl
from turnloom.features import ImportPath
from turnloom.front.controls import CONTROLS
from turnloom.front.drawing import RENDER, TERMINAL
from turnloom.front.words import WORDS
from turnloom.kit.features import ASSIST, DEALS, ENCODING
from turnloom_sim.features import COMMANDS

# A type checker sees the modules. A program imports each only when its feature is used.
if TYPE_CHECKING:
    import codebreaker_master.assistant
    import codebreaker_master.commands
    import codebreaker_master.learning.encoding
    import codebreaker_master.ui.controls
    import codebreaker_master.ui.render
    import codebreaker_master.ui.terminal
    import codebreaker_master.ui.words
else:
    codebreaker_master = ImportPath("codebreaker_master")

BOTS = {
    name: f"codebreaker_master.bots:{name.title().replace('-', '')}"
    for name in ("best", "consistent", "entropy", "knuth", "most-parts")
}


@hookimpl
def turnloom_games() -> list[type[Game]]:
    return [Master]


@hookimpl
def turnloom_bots(game: str) -> dict[str, str] | None:
    return BOTS if game == Master.name else None


@hookimpl
def turnloom_features(game: str) -> dict[str, object] | None:
    if game != Master.name:
        return None
    return {
        **CONTROLS.offer(codebreaker_master.ui.controls.Controls),
        **RENDER.offer(codebreaker_master.ui.render),
        **TERMINAL.offer(codebreaker_master.ui.terminal),
        **WORDS.offer(codebreaker_master.ui.words.Words),
        **ENCODING.offer(codebreaker_master.learning.encoding.Encoding),
        **DEALS.offer(codebreaker_master.game.every_deal),
        **ASSIST.offer(codebreaker_master.assistant.Assistant),
        **COMMANDS.offer(codebreaker_master.commands.app),
    }
