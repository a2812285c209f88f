"""Which line-ups the engine can play whole, with no Python for each move."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from turnloom import UsageError, engine
from turnloom.agents import agent_factory
from turnloom.engine.answers import Answers
from turnloom.engine.bulk import Games, play_many
from turnloom.engine.loops import RECALLED
from turnloom.engine.policies import Chooser, chooser_of, is_policy
from turnloom.errors import MissingLibrary, NotPortable
from turnloom.protocols import Data
from turnloom_sim.bots.names import is_built_in
from turnloom_sim.bots.seating import Seating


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
    ) -> Games | None:
        """None if the rules raise or an option is wrong: ordinary play then says so, and where."""
        try:
            return play_many(game, seeds, setups, self.choosers, bot_seeds, written=written, answers=self.answers)
        except (NotPortable, MissingLibrary):
            raise
        except Exception:
            return None


def bulk_seats(game: engine.Game, bots: Sequence[str], seating: Seating) -> BulkSeats | None:
    """None unless each bot is a policy or `positional`. What is wrong with one is left for ordinary play to report."""
    choosers: list[Chooser] = []
    positional = {}
    with suppress(UsageError):
        for seat, bot in enumerate(bots):
            if seating.isolation.covers(bot):
                return None
            make = agent_factory(game.name, seating.shipment.unpack(bot))
            if is_policy(make.cls):
                choosers.append(chooser_of(make.cls, make.options))  # type: ignore[arg-type]
            elif getattr(make.cls, "positional", False) is True:
                choosers.append(RECALLED)
                positional[seat] = bot
            else:
                return None
        if sum(not is_built_in(game.name, bot) for bot in positional.values()) > 1:
            return None  # they could share what they see
        agents = seating.agents(game, bots, [0] * len(bots), only=positional)
        return BulkSeats(choosers, Answers(dict(zip(positional, agents, strict=True))) if positional else None)
    return None
