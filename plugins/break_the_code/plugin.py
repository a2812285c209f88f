"""What this game offers through Turnloom's hooks."""

from typing import TYPE_CHECKING

from break_the_code.game import BreakTheCode
from turnloom import Game, hookimpl
from turnloom.features import ImportPath
from turnloom.front.controls import CONTROLS
from turnloom.front.drawing import RENDER, TERMINAL
from turnloom.front.scenes import ROUND
from turnloom.front.words import WORDS
from turnloom.kit.features import ASSIST, ENCODING, OBSERVATION_DATA

# A type checker sees the modules. A program imports each only when its feature is used.
if TYPE_CHECKING:
    import break_the_code.assistant
    import break_the_code.json_types
    import break_the_code.learning.encoding
    import break_the_code.ui.controls
    import break_the_code.ui.render
    import break_the_code.ui.terminal
    import break_the_code.ui.words
else:
    break_the_code = ImportPath("break_the_code")

BOTS = {
    "best": "break_the_code.bots.best:Best",
    "casual": "break_the_code.bots.simple:Casual",
    "entropy": "break_the_code.bots.simple:Entropy",
}


@hookimpl
def turnloom_games() -> list[type[Game]]:
    return [BreakTheCode]


@hookimpl
def turnloom_bots(game: str) -> dict[str, str] | None:
    return BOTS if game == BreakTheCode.name else None


@hookimpl
def turnloom_features(game: str) -> dict[str, object] | None:
    if game != BreakTheCode.name:
        return None
    return {
        **CONTROLS.offer(break_the_code.ui.controls.Controls),
        **RENDER.offer(break_the_code.ui.render),
        **TERMINAL.offer(break_the_code.ui.terminal),
        **WORDS.offer(break_the_code.ui.words.Words),
        **OBSERVATION_DATA.offer(break_the_code.json_types.BtcObservation),
        **ENCODING.offer(break_the_code.learning.encoding.Encoding),
        **ASSIST.offer(break_the_code.assistant.Assistant),
        **ROUND.offer(lambda state: len(state.ties)),
    }
