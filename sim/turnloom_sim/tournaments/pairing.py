"""Who plays whom on each deal, and what one deal says.

In a pairing of A and B, a lone A takes each seat in turn at a table of Bs, and then the reverse. At two players those
are the same two games. Partners are copies of one bot, so a team takes the place of a seat. With one side, as for a
lone player or in a co-operative game, each bot plays the deal once.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import permutations
from typing import NamedTuple

from attrs import frozen

from turnloom import UsageError
from turnloom_sim.runner.referee import Result
from turnloom_sim.runner.schedule import Lineup

MAX_BOTS = 32

Matrix = list[list[float]]
"""Row A, column B: a lone A's mean payoff among Bs. Row A, column A: its mean payoff at the mixed tables."""


class PlayedDeal(NamedTuple):
    payoffs: Matrix
    results: dict[Lineup, Result]


@frozen(slots=False)
class Pairing:
    bots: Sequence[str]
    players: int
    teams: int
    against: str | None = None
    """In a gauntlet, the one bot that all the others meet."""
    mixed: bool = False

    def __attrs_post_init__(self) -> None:
        if not 2 <= len(set(self.bots)) == len(self.bots) <= MAX_BOTS:
            raise UsageError(f"name from 2 to {MAX_BOTS} bots, each once")

    def meet(self, bot: str, rival: str) -> bool:
        return bot != rival and self.against in (None, bot, rival)

    def lone(self, bot: str, rival: str) -> list[Lineup]:
        """Return the line-ups in which `bot` holds one team and `rival` all the others, in the order of that team."""
        return [
            self._seated([bot if each == team else rival for each in range(self.teams)]) for team in range(self.teams)
        ]

    def _seated(self, by_team: Sequence[str]) -> Lineup:
        return tuple([by_team[seat % self.teams] for seat in range(self.players)])

    @cached_property
    def lineups(self) -> tuple[Lineup, ...]:
        paired = [each for pair in permutations(self.bots, 2) if self.meet(*pair) for each in self.lone(*pair)]
        return tuple(dict.fromkeys([*paired, *self.mixed_tables]))

    @cached_property
    def mixed_tables(self) -> list[Lineup]:
        """The bots in a ring, both ways round and from each start, so that each has every seat equally often."""
        if not self.mixed or self.against or min(self.teams, len(self.bots)) < 3:
            return []
        starts, teams = range(len(self.bots)), range(self.teams)
        return [
            self._seated([self.bots[(at + way * team) % len(starts)] for team in teams])
            for way in (1, -1)
            for at in starts
        ]

    def deals(self, results: Iterable[Result]) -> Iterator[PlayedDeal]:
        cells = [[self._seatings(bot, rival) for rival in self.bots] for bot in self.bots]
        games, played = len(self.lineups), {}
        for result in results:
            played[result.bots] = result
            if len(played) == games:
                payoffs = {lineup: _payoffs(each, self.teams) for lineup, each in played.items()}
                means = [
                    [sum([payoffs[at][seat] for at, seat in cell]) / (len(cell) or 1) for cell in row] for row in cells
                ]
                yield PlayedDeal(means, played)
                played = {}

    def _seatings(self, bot: str, rival: str) -> list[tuple[Lineup, int]]:
        if bot == rival:
            return [
                (table, seat)
                for table in self.mixed_tables
                for seat, each in enumerate(table[: self.teams])
                if each == bot
            ]
        return [(table, seat) for seat, table in enumerate(self.lone(bot, rival))] * self.meet(bot, rival)


def _payoffs(result: Result, teams: int) -> Sequence[float]:
    """A forfeit counts against the bot in all its seats, where a record lets its copies share the win."""
    if not result.fault:
        return result.outcome.payoffs
    innocent = [bot != result.fault["bot"] for bot in result.bots[:teams]]
    return [1 / sum(innocent) if each else 0 for each in innocent]
