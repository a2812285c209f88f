"""The match loop: bots play a game to its end."""

import inspect
import traceback
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import takewhile
from typing import Any

from attrs import field, frozen

from turnloom.errors import (
    BotFault,
    IllegalAction,
    InternalError,
    MissingLibrary,
    NotPortable,
    Outage,
    UsageError,
    describe,
    one_line,
)
from turnloom.events import log
from turnloom.forfeits import Forfeit, Forfeited
from turnloom.protocols import Action, Data, Outcome, State
from turnloom.records import MAX_MOVES
from turnloom.registry import registry
from turnloom.replies import Noted, action_of, notes_as_data, settled

_LONGEST_TRACE = 8000  # characters


@frozen
class Match:
    """What `play` played. After a forfeit, `state` is the position in which the bot failed."""

    state: State
    moves: Sequence[Action]
    """Those made in this match."""
    forfeit: Forfeit | None = None
    notes: Mapping[int, Noted] = field(factory=dict, eq=False)
    """By the move's number in the game, from 1."""
    traceback: str = field(default="", eq=False)
    """If the bot that forfeited raised."""

    @property
    def outcome(self) -> Outcome | None:
        """None if `most_moves` stopped the match before the end."""
        return self.forfeit.outcome(self.state.game.players) if self.forfeit else self.state.outcome

    @property
    def meta(self) -> Data:
        """The notes, as `record` takes them."""
        return {"notes": notes_as_data(self.notes)} if self.notes else {}


def play(state: State, agents: Sequence[Any], most_moves: int | None = None) -> Match:
    """Play from `state` with one bot per seat, to the end or for `most_moves`. A bot may be a plain function.

    A bot that raises or moves illegally forfeits. A missing library raises MissingLibrary, and a failure of a
    built-in bot InternalError, as neither says anything of how well a bot plays. An Outage is passed on too.

    >>> game = turnloom.load("master")
    >>> play(game.start(seed=1), [turnloom.make_agent(game, "best")]).outcome.reason
    'solved'
    """
    if len(agents) != state.game.players:
        raise UsageError(f"{state.game.name} has {state.game.players} seat(s), not {len(agents)}")
    match = _play(state, agents, most_moves)
    if outcome := match.outcome:
        tell_ending(Forfeited(match.state, match.forfeit, outcome) if match.forfeit else match.state, agents)
    return match


def one_move(state: State, agent: Any) -> Match:
    """As `play`, for whichever seat is to move. The bot is not told if the game ends."""
    return _play(state, [agent] * state.game.players, 1)


def _play(state: State, agents: Sequence[Any], most_moves: int | None) -> Match:
    game, moves, notes = state.game, list[Action](), dict[int, Noted]()
    acts, fault = [getattr(agent, "act", agent) for agent in agents], None
    while (turn := state.turn) and len(moves) != most_moves:
        if turn.number >= MAX_MOVES:
            fault = BotFault(f"move-limit: no end after {MAX_MOVES:,} moves")
            break
        observation = state.observe(turn.player)
        try:
            reply = settled(acts[turn.player](observation))
            if type(reply) is Noted:
                notes[turn.number + 1] = reply
            action = action_of(game, reply)
        except BaseException as error:
            fault = fault_of(error, agents[turn.player])
            break
        try:
            state = state.apply(action)
        except IllegalAction as error:
            fault = BotFault(f"illegal-move: {error}")
            break
        moves.append(action)
    forfeit = Forfeit(turn.player, fault.cause) if fault and turn else None
    return Match(state, moves, forfeit, notes, fault.trace if fault else "")


def tell_ending(state: State, agents: Sequence[Any]) -> None:
    """Call each bot's `game_over`, if it has one. The game is over, so one that raises loses nothing."""
    for seat, agent in enumerate(agents):
        if hears_ending(agent):
            try:
                settled(_unwrapped(agent).game_over(state.observe(seat)))
            except Exception as error:
                fault = fault_of(error, agent)
                log().warning(f"a bot failed in game_over: {fault}\n{fault.trace}".strip(), seat=seat)


def hears_ending(agent: Any) -> bool:
    return hasattr(type(_unwrapped(agent)), "game_over")  # of its class, as a bot's `__getattr__` may do anything


def fault_of(error: BaseException, bot: Any) -> BotFault:
    """What to record of an exception from this bot, or from its maker. If it is not to blame, this raises instead."""
    bot = _unwrapped(bot)
    bot = bot.func if isinstance(bot, partial) else bot
    bot = bot if isinstance(bot, type) or inspect.isroutine(bot) else type(bot)
    built_in = registry().is_built_in(bot.__module__ or "")
    if isinstance(error, KeyboardInterrupt | MissingLibrary | NotPortable | Outage) or (
        built_in and isinstance(error, InternalError)
    ):
        raise error
    if isinstance(error, ModuleNotFoundError) and error.name:
        raise MissingLibrary(f"the bot {bot.__name__} needs {error.name}, which is not installed") from error
    if isinstance(error, ImportError):
        raise MissingLibrary(f"the bot {bot.__name__} needs a library that does not load: {one_line(error)}") from error
    if isinstance(error, BotFault):
        return error
    if built_in:
        place = traceback.extract_tb(error.__traceback__)[-1]
        cause = f"{describe(error)} ({place.filename}, line {place.lineno})"
        raise InternalError(f"the built-in bot {bot.__name__} failed: {cause}") from error
    return BotFault(f"exception: {describe(error)}", trace_of(error))


def trace_of(error: BaseException) -> str:
    """Its traceback, from the first line that is not Turnloom's own."""
    told = traceback.TracebackException.from_exception(error)
    modules = [frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_tb(error.__traceback__)]
    ours = takewhile(lambda module: module.partition(".")[0] in ("turnloom", "turnloom_sim", "importlib"), modules)
    del told.stack[: len(list(ours))]
    return "".join(told.format())[-_LONGEST_TRACE:].rstrip().encode(errors="replace").decode()


def _unwrapped(agent: Any) -> Any:
    """Whatever stands between a bot and the game keeps the bot in `seated`."""
    while (inner := getattr(agent, "__dict__", {}).get("seated")) is not None:
        agent = inner
    return agent
