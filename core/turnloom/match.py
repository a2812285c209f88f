"""The match loop: bots play a game to its end."""

import inspect
import traceback
from collections.abc import Sequence
from typing import Any

from attrs import frozen

from turnloom.errors import (
    BotFault,
    IllegalAction,
    InternalError,
    MissingLibrary,
    NotationError,
    NotPortable,
    UsageError,
    describe,
    one_line,
)
from turnloom.forfeits import Forfeit
from turnloom.protocols import Action, Agent, Game, Outcome, State
from turnloom.records import MAX_MOVES
from turnloom.registry import registry


@frozen
class Match:
    """What `play` played. After a forfeit, `state` is the position in which the bot failed."""

    state: State
    moves: Sequence[Action]
    """Those made in this match."""
    forfeit: Forfeit | None = None

    @property
    def outcome(self) -> Outcome | None:
        """None if `most_moves` stopped the match before the end."""
        return self.forfeit.outcome(self.state.game.players) if self.forfeit else self.state.outcome


def play(state: State, agents: Sequence[Agent], most_moves: int | None = None) -> Match:
    """Play from `state` with one bot per seat, to the end or for `most_moves`.

    A bot that raises or moves illegally forfeits. A missing library raises MissingLibrary, and a failure of a
    built-in bot InternalError, as neither says anything of how well a bot plays.

    >>> game = turnloom.load("master")
    >>> play(game.start(seed=1), [turnloom.make_agent(game, "best")]).outcome.reason
    'solved'
    """
    game, moves = state.game, list[Action]()
    if len(agents) != game.players:
        raise UsageError(f"{game.name} has {game.players} seat(s), not {len(agents)}")
    while (turn := state.turn) and len(moves) != most_moves:
        if turn.number >= MAX_MOVES:
            return Match(state, moves, Forfeit(turn.player, f"move-limit: no end after {MAX_MOVES:,} moves"))
        agent, observation = agents[turn.player], state.observe(turn.player)
        try:
            action = action_of(game, agent.act(observation))
        except BaseException as error:
            return Match(
                state,
                moves,
                Forfeit(turn.player, forfeit_cause(error, type(inspect.getattr_static(agent, "seated", agent)))),
            )
        try:
            state = state.apply(action)
        except IllegalAction as error:
            return Match(state, moves, Forfeit(turn.player, f"illegal-move: {error}"))
        moves.append(action)
    return Match(state, moves)


def action_of(game: Game, answer: object) -> Action:
    """A bot may answer in notation. Any other answer goes through notation too, so what is played is what is logged."""
    text = game.notate(answer) if hasattr(game, "notate") else str(answer)
    try:
        return game.parse(text)
    except NotationError as error:
        why = error if isinstance(answer, str) else IllegalAction("not-an-action", text)
        raise BotFault(f"illegal-move: {why}") from None


def forfeit_cause(error: BaseException, bot: Any) -> str:
    """What to record of an exception from a bot of this class. If the bot is not to blame, it raises instead."""
    built_in = registry().is_built_in(bot.__module__)
    if isinstance(error, KeyboardInterrupt | MissingLibrary | NotPortable) or (
        built_in and isinstance(error, InternalError)
    ):
        raise error
    if isinstance(error, ModuleNotFoundError) and error.name:
        raise MissingLibrary(f"the bot {bot.__name__} needs {error.name}, which is not installed") from error
    if isinstance(error, ImportError):
        raise MissingLibrary(f"the bot {bot.__name__} needs a library that does not load: {one_line(error)}") from error
    if isinstance(error, BotFault):
        return one_line(error)
    if built_in:
        place = traceback.extract_tb(error.__traceback__)[-1]
        cause = f"{describe(error)} ({place.filename}, line {place.lineno})"
        raise InternalError(f"the built-in bot {bot.__name__} failed: {cause}") from error
    return f"exception: {describe(error)}"
