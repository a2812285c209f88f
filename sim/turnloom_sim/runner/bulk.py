"""Which line-ups the engine can play whole, with no Python for each move."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from turnloom import Agent, UsageError, engine
from turnloom.engine.answers import Answers
from turnloom.engine.bulk import Games, play_many
from turnloom.engine.loops import RANDOM, RECALLED
from turnloom.engine.policies import Chooser, RandomAgent, chooser_of, is_policy
from turnloom.protocols import Data
from turnloom_sim.bots.names import is_built_in
from turnloom_sim.bots.seating import Seating
from turnloom_sim.runner.openings import opening_seed


class BulkSeats(NamedTuple):
    choosers: list[Chooser]
    answers: Answers | None

    def play(
        self,
        game: engine.Game,
        seeds: list[int],
        setups: Sequence[Data | None],
        bot_seeds: list[list[int]],
        *,
        written: bool,
        opening: int,
    ) -> Games:
        first = (opening, list(map(opening_seed, seeds))) if opening else None
        return play_many(
            game, seeds, setups, self.choosers, bot_seeds, written=written, answers=self.answers, opening=first
        )

    def plain_policies(self, seeds: Sequence[int]) -> list[Agent | None]:
        """Make each seat's policy for one game that is played move by move. A positional bot's seat gets None."""
        return [
            chooser[0](seed, **chooser[1])
            if isinstance(chooser, tuple)
            else RandomAgent(seed)
            if chooser == RANDOM
            else None
            for chooser, seed in zip(self.choosers, seeds, strict=True)
        ]


def bulk_seats(game: engine.Game, bots: Sequence[str], seating: Seating) -> BulkSeats | None:
    """None unless each bot is a policy or `positional`. What is wrong with one is left for ordinary play to report."""
    choosers: list[Chooser] = []
    positional = {}
    with suppress(UsageError):
        for seat, bot in enumerate(bots):
            if seating.isolation.covers(bot):
                return None
            make = seating.shipment.factory(game.name, bot)
            if is_policy(make.cls):
                make.cls.read_options(make.options)
                choosers.append(chooser_of(make.cls, make.options))
            elif getattr(make.cls, "positional", False) is True and not hasattr(make.cls, "game_over"):
                choosers.append(RECALLED)
                positional[seat] = bot
            else:
                return None
        if sum(not is_built_in(game.name, bot) for bot in positional.values()) > 1:
            return None  # they could share what they see
        agents = seating.agents(game, bots, [0] * len(bots), only=positional)
        return BulkSeats(choosers, Answers(dict(zip(positional, agents, strict=True))) if positional else None)
    return None
