"""The match loop: bots play a game to its end."""

from collections.abc import Sequence

from attrs import frozen

from turnloom.errors import BotFault, IllegalAction, UsageError, describe
from turnloom.protocols import Action, Agent, Outcome, State
from turnloom.records import MAX_MOVES, Forfeit


@frozen
class Match:
    """A game played out. After a forfeit, `state` is the position in which the bot failed."""

    state: State
    moves: Sequence[Action]
    """Those made in this match."""
    forfeit: Forfeit | None = None

    @property
    def outcome(self) -> Outcome:
        outcome = self.forfeit.outcome(self.state.game.players) if self.forfeit else self.state.outcome
        assert outcome
        return outcome


def play(state: State, agents: Sequence[Agent], most_moves: int | None = None) -> Match:
    """Play from `state` with one bot per seat. A bot that raises or moves illegally forfeits."""
    if len(agents) != state.game.players:
        raise UsageError(f"{state.game.name} has {state.game.players} seat(s), not {len(agents)}")
    moves: list[Action] = []
    while (turn := state.turn) and len(moves) != most_moves:
        if turn.number >= MAX_MOVES:
            return Match(state, moves, Forfeit(turn.player, f"move-limit: no end after {MAX_MOVES:,} moves"))
        observation = state.observe(turn.player)
        try:
            action = agents[turn.player].act(observation)
        except BotFault as fault:
            return Match(state, moves, Forfeit(turn.player, str(fault)))
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            return Match(state, moves, Forfeit(turn.player, f"exception: {describe(error)}"))
        try:
            state = state.apply(action)
        except IllegalAction as error:
            return Match(state, moves, Forfeit(turn.player, f"illegal-move: {error}"))
        moves.append(action)
    return Match(state, moves)
