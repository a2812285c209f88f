"""What this game offers through Turnloom's hooks."""

from typing import TYPE_CHECKING

from codebreaker_duel.game import Duel
from turnloom import Game, hookimpl
from turnloom.features import ImportPath
from turnloom.front.controls import CONTROLS
from turnloom.front.drawing import RENDER, TERMINAL
from turnloom.front.scenes import ROUND
from turnloom.front.words import WORDS
from turnloom.kit.features import ASSIST, ENCODING, OBSERVATION_DATA
from turnloom_sim.features import COMMANDS

# A type checker sees the modules. A program imports each only when its feature is used.
if TYPE_CHECKING:
    import codebreaker_duel.assistant
    import codebreaker_duel.commands
    import codebreaker_duel.json_types
    import codebreaker_duel.learning.encoding
    import codebreaker_duel.ui.controls
    import codebreaker_duel.ui.render
    import codebreaker_duel.ui.terminal
    import codebreaker_duel.ui.words
else:
    codebreaker_duel = ImportPath("codebreaker_duel")

BOTS = {
    name: f"codebreaker_duel.bots:{name.title().replace('-', '')}"
    for name in ("best", "consistent", "entropy", "knuth", "most-parts")
}


@hookimpl
def turnloom_games() -> list[type[Game]]:
    return [Duel]


@hookimpl
def turnloom_bots(game: str) -> dict[str, str] | None:
    return BOTS if game == Duel.name else None


@hookimpl
def turnloom_features(game: str) -> dict[str, object] | None:
    if game != Duel.name:
        return None
    return {
        **CONTROLS.offer(codebreaker_duel.ui.controls.Controls),
        **RENDER.offer(codebreaker_duel.ui.render),
        **TERMINAL.offer(codebreaker_duel.ui.terminal),
        **WORDS.offer(codebreaker_duel.ui.words.Words),
        **OBSERVATION_DATA.offer(codebreaker_duel.json_types.DuelObservation),
        **ENCODING.offer(codebreaker_duel.learning.encoding.Encoding),
        **ASSIST.offer(codebreaker_duel.assistant.Assistant),
        **COMMANDS.offer(codebreaker_duel.commands.app),
        **ROUND.offer(lambda state: state.position.round),
    }
