"""What this game offers through Turnloom's hooks."""

from typing import TYPE_CHECKING

from eram_tiles.game import Eram
from turnloom import Game, hookimpl
from turnloom.features import ImportPath
from turnloom.front.controls import CONTROLS
from turnloom.front.drawing import RENDER, TERMINAL
from turnloom.front.hints import FORCED, HINT
from turnloom.front.scenes import VENUE
from turnloom.front.words import WORDS
from turnloom.kit.features import CONTEST_LEVEL, ENCODING, FAIR_OPTIONS, OBSERVATION_DATA
from turnloom_sim.features import COMMANDS, LEVELS

# A type checker sees the modules. A program imports each only when its feature is used.
if TYPE_CHECKING:
    import eram_tiles.commands
    import eram_tiles.design.campaign
    import eram_tiles.json_types
    import eram_tiles.learning.encoding
    import eram_tiles.render
    import eram_tiles.solver.hints
    import eram_tiles.ui.controls
    import eram_tiles.ui.dead_ends
    import eram_tiles.ui.terminal
    import eram_tiles.ui.words
    import eram_tiles.venues
else:
    eram_tiles = ImportPath("eram_tiles")

_PLAYERS = ("best", "casual", "expert", "novice", "player")
BOTS = {"greedy": "eram_tiles.bots.greedy:greedy", **{name: f"eram_tiles.bots.player:{name}" for name in _PLAYERS}}


@hookimpl
def turnloom_games() -> list[type[Game]]:
    return [Eram]


@hookimpl
def turnloom_bots(game: str) -> dict[str, str] | None:
    return BOTS if game == Eram.name else None


@hookimpl
def turnloom_features(game: str) -> dict[str, object] | None:
    if game != Eram.name:
        return None
    return {
        **CONTROLS.offer(eram_tiles.ui.controls.Controls),
        **RENDER.offer(eram_tiles.render),
        **TERMINAL.offer(eram_tiles.ui.terminal),
        **WORDS.offer(eram_tiles.ui.words.Words),
        **OBSERVATION_DATA.offer(eram_tiles.json_types.EramObservation),
        **ENCODING.offer(eram_tiles.learning.encoding.Encoding),
        **HINT.offer(eram_tiles.solver.hints.advise),
        **FORCED.offer(eram_tiles.ui.dead_ends.losing_move),
        **VENUE.offer(eram_tiles.venues.open_venue),
        **LEVELS.offer(eram_tiles.design.campaign.Campaign),
        **COMMANDS.offer(eram_tiles.commands.app),
        **FAIR_OPTIONS.offer({"deal": "seed"}),  # a bot could make a level's own board again
        **CONTEST_LEVEL.offer(300),  # on an early level every sensible bot always wins
    }
