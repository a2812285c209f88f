"""The match loop: bots play a game to its end."""

from collections.abc import Mapping, Sequence
from typing import Any

from attrs import field, frozen

from turnloom.blame import fault_of, unwrapped
from turnloom.endings import MAX_MOVES, Forfeit, final_outcome, final_state
from turnloom.errors import BotFault, IllegalAction, UsageError
from turnloom.events import log
from turnloom.protocols import Action, Data, Game, Outcome, State
from turnloom.replies import Noted, action_of, notes_as_data, settled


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
        return final_outcome(self.state, self.forfeit)

    @property
    def meta(self) -> Data:
        """The notes, as `record` takes them."""
        return {"notes": notes_as_data(self.notes)} if self.notes else {}


def play(state: State, agents: Sequence[Any], most_moves: int | None = None) -> Match:
    """Play from `state` with one bot per seat, to the end or for `most_moves`. A bot may be a plain function.

    A bot that raises or moves illegally forfeits. A missing library raises MissingLibrary, a failure of the rules
    RulesError, and one of a built-in bot InternalError, as none says how well a bot plays. An Outage is passed on too.

    >>> game = turnloom.load("master")
    >>> play(game.start(seed=1), [turnloom.make_agent(game, "best")]).outcome.reason
    'solved'
    """
    if len(agents) != state.game.players:
        raise UsageError(f"{state.game.name} has {state.game.players} seat(s), not {len(agents)}")
    match = _play(state, agents, most_moves)
    if match.outcome:
        tell_ending(final_state(match.state, match.forfeit), agents)
    return match


def one_move(state: State, agent: Any) -> Match:
    """As `play`, for whichever seat is to move. The bot is not told if the game ends."""
    return _play(state, [agent] * state.game.players, 1)


def _play(state: State, agents: Sequence[Any], most_moves: int | None) -> Match:
    game, moves, notes = state.game, list[Action](), dict[int, Noted]()
    acts, fault = [getattr(agent, "act", agent) for agent in agents], None
    while (turn := state.turn) and len(moves) != most_moves:
        if turn.number >= MAX_MOVES:
            fault = BotFault(f"move-limit: no end after {MAX_MOVES:,} moves") if game.players == 1 else None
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
    forfeit = Forfeit.at(state, turn.player, fault.cause) if fault and turn else None
    return Match(state, moves, forfeit, notes, fault.trace if fault else "")


def check_payoffs(game: Game) -> None:
    """Raise RulesError now, and not after a whole game or run, if some random games show that a game has no payoffs."""
    if hasattr(game, "try_payoffs"):
        game.try_payoffs()


def tell_ending(state: State, agents: Sequence[Any]) -> None:
    """Call each bot's `game_over`, if it has one. The game is over, so one that raises loses nothing."""
    for seat, agent in enumerate(agents):
        if hears_ending(agent):
            try:
                settled(unwrapped(agent).game_over(state.observe(seat)))
            except Exception as error:
                fault = fault_of(error, agent)
                log().warning(f"a bot failed in game_over: {fault}\n{fault.trace}".strip(), seat=seat)


def hears_ending(agent: Any) -> bool:
    return hasattr(type(unwrapped(agent)), "game_over")  # of its class, as a bot's `__getattr__` may do anything
