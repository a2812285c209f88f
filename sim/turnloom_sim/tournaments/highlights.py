"""The games of a tournament that are worth a look: each bot's first losses, and the deals that part two bots most."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from turnloom_sim.runner.referee import Result
from turnloom_sim.tournaments.pairing import Pairing, PlayedDeal

_LOSSES_IN_ALL = 60
_FEWEST_LOSSES, _MOST_LOSSES = 2, 12

Mark = Literal["won", "lost", "tied"]


class Highlight(NamedTuple):
    deal: int
    result: Result
    seat: int
    """A seat of the bot that the game was kept for."""
    teams: int

    @property
    def mark(self) -> Mark:
        outcome, fault = self.result.outcome, self.result.fault
        if fault and fault["bot"] == self.result.bots[self.seat]:
            return "lost"
        if self.seat in outcome.winners:
            return "won" if fault or len({seat % self.teams for seat in outcome.winners}) == 1 else "tied"
        return "lost" if outcome.winners or self.teams == 1 else "tied"


class Highlights:
    def __init__(self, pairing: Pairing) -> None:
        self._pairing = pairing
        self._room = max(_FEWEST_LOSSES, min(_MOST_LOSSES, _LOSSES_IN_ALL // len(pairing.bots)))
        self.losses = defaultdict[str, list[Highlight]](list)
        self.faults: list[Highlight] = []
        self.widest: dict[tuple[str, str], list[Highlight]] = {}
        """By bot and rival: the bot's games on the deal where it was furthest ahead, or least behind."""
        self._leads: dict[tuple[str, str], float] = {}

    def noting(self, deals: Iterable[PlayedDeal]) -> Iterator[PlayedDeal]:
        bots, meet, teams = self._pairing.bots, self._pairing.meet, self._pairing.teams
        pairs = [(a, b, (bot, rival)) for a, bot in enumerate(bots) for b, rival in enumerate(bots) if meet(bot, rival)]
        for number, deal in enumerate(deals):
            for result in deal.results.values():
                self._note(number, result)
            for a, b, pair in pairs:
                if (lead := deal.payoffs[a][b] - deal.payoffs[b][a]) > self._leads.get(pair, -2):
                    # With one side, the rival plays the deal in a game of its own.
                    tables = self._pairing.lone(*pair) + self._pairing.lone(*pair[::-1]) * (teams == 1)
                    games = [
                        Highlight(number, deal.results[table], table.index(pair[0]) if teams > 1 else 0, teams)
                        for table in tables
                    ]
                    self._leads[pair], self.widest[pair] = lead, games
            yield deal

    def _note(self, deal: int, result: Result) -> None:
        teams = self._pairing.teams
        if result.fault and len(self.faults) < _MOST_LOSSES:
            self.faults.append(Highlight(deal, result, result.fault["player"], teams))
        for seat, bot in enumerate(result.bots[:teams]):
            # Where a copy of the bot won, the bot did not lose.
            is_alone = result.bots[:teams].count(bot) == 1
            if (
                is_alone
                and len(self.losses[bot]) < self._room
                and (game := Highlight(deal, result, seat, teams)).mark == "lost"
            ):
                self.losses[bot].append(game)
