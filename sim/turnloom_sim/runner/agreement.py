"""Playing a compiled run's first games again in plain Python, so that no run goes on where the two differ."""

from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from attrs import define, field

import turnloom
from turnloom import Agent, Game, Outcome, RulesError
from turnloom.blame import place_of
from turnloom.errors import describe
from turnloom.protocols import Data
from turnloom_sim.runner.openings import opened

FIRST_DEALS = 32
"""Only games of the deals before this index are played again."""
_MOVES_FOR_EACH_BOT = 500


@define
class Agreement:
    """Checks a process's first games, until it has followed some hundreds of moves with each bot at the table."""

    _moves: Counter[str] = field(factory=Counter)

    def wants(self, deal: int, bots: Sequence[str]) -> bool:
        return deal < FIRST_DEALS and any(self._moves[bot] < _MOVES_FOR_EACH_BOT for bot in bots)

    def check(
        self,
        plain: Game,
        start: tuple[int, Data | None, int],
        bots: Sequence[str],
        policies: Sequence[Agent | None],
        compiled: tuple[str, Sequence[str], Outcome],
    ) -> None:
        """Raise RulesError unless the plain game goes as the `compiled` one did: its deal's digest, moves and outcome.

        `start` is the seed, the setup and the length of the opening. A seat with no policy repeats its moves, so that
        no bot that could remember meets a deal twice.
        """
        (seed, setup, opening), (deal, moves, outcome) = start, compiled
        self._moves.update(dict.fromkeys(bots, max(1, len(moves))))

        def repeat(observation: Any) -> str:
            return moves[int(observation.turn.number)]

        try:
            first = opened(plain.start(seed, setup), opening).state
            match = turnloom.play(first, [policy or repeat for policy in policies], max(0, len(moves) - opening))
        except turnloom.TurnloomError:
            raise
        except Exception as error:
            raise _disagreement(plain, seed, f"only plain Python raises {describe(error)}{place_of(error)}") from error
        made = [str(step.move) for step in match.state.history]
        if first.deal.digest != deal:
            raise _disagreement(plain, seed, "the deals differ")
        for number, (own, other) in enumerate(zip_longest(made, moves), 1):
            if own != other:
                instead = (
                    match.forfeit.cause if match.forfeit and not own else f"`{own}`" if own else "the game is over"
                )
                raise _disagreement(plain, seed, f"move {number} is `{other}` compiled, but plainly {instead}")
        if match.outcome != outcome:
            scores = f"scores {match.outcome.scores}" if match.outcome else "no end"
            raise _disagreement(
                plain, seed, f"the same moves give scores {outcome.scores} compiled, but plainly {scores}"
            )


def _disagreement(game: Game, seed: int, how: str) -> RulesError:
    return RulesError(
        f"{game.name} goes otherwise compiled than in plain Python: from the game's seed {seed}, {how}. Look at any "
        "function that is marked @portable or uses NumPy, or add --engine python"
    )
