"""The bots that a front end plays against, and takes ideas from."""

from contextlib import suppress

from turnloom.agents import make_agent
from turnloom.errors import MissingLibrary
from turnloom.front.hints import HINT
from turnloom.match import play
from turnloom.protocols import Game
from turnloom.registry import registry

_WARMING_MOVES = 60


def default_bot(game: Game) -> str:
    """`best`; or, where that needs a library that is not installed, the first bot by name that does not."""
    return next(name for name in ("best", *sorted(registry().bots(game.name))) if can_make(game, name))


def can_make(game: Game, bot: str) -> bool:
    """Whether the libraries that it needs are installed."""
    with suppress(MissingLibrary):
        make_agent(game, bot, 0)
        return True
    return False


def warm_up(game: Game, *bots: str) -> None:
    """Compile and load all that the game's hints and these bots need, so that no later move waits for it.

    With no bot named, it warms the default one. Call it once in each process, when a service starts.
    """
    for bot in bots or [default_bot(game)]:
        for seed in (1, 2):
            play(game.start(seed), [make_agent(game, bot, seed, seat) for seat in range(game.players)], _WARMING_MOVES)
    if advise := HINT.find(game.name):
        advise(game.start(1))
