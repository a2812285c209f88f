"""Who plays whom on each deal, and what one deal says.

In a pairing of A and B, a lone A takes each seat in turn at a table of Bs, and then the reverse. At two players those
are the same two games. At one player, each bot plays the deal once.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations

from turnloom import UsageError
from turnloom_sim.runner.referee import Result
from turnloom_sim.runner.schedule import Lineup

MAX_BOTS = 32

Matrix = list[list[float]]
"""Row A, column B: a lone A's mean payoff among Bs."""


def lineups(bots: Sequence[str], players: int) -> tuple[Lineup, ...]:
    if isinstance(bots, str) or not 2 <= len(set(bots)) == len(bots) <= MAX_BOTS:
        raise UsageError(f"name from 2 to {MAX_BOTS} bots, each once")
    every = (_lone(bot, rival, seat, players) for bot, rival in permutations(bots, 2) for seat in range(players))
    return tuple(dict.fromkeys(every))


def _lone(bot: str, rival: str, seat: int, players: int) -> Lineup:
    return tuple([bot if each == seat else rival for each in range(players)])


def _payoffs(result: Result) -> Sequence[float]:
    """A forfeit counts against the bot in all its seats, where a record lets its copies share the win."""
    if not result.fault:
        return result.outcome.payoffs
    innocent = [bot != result.fault["bot"] for bot in result.bots]
    return [1 / sum(innocent) if each else 0 for each in innocent]


def by_deal(results: Iterable[Result], bots: Sequence[str], players: int) -> Iterator[Matrix]:
    games, payoffs = len(lineups(bots, players)), {}
    seatings = [
        [[(_lone(bot, rival, seat, players), seat) for seat in range(players) if bot != rival] for rival in bots]
        for bot in bots
    ]
    for result in results:
        payoffs[result.bots] = _payoffs(result)
        if len(payoffs) == games:
            yield [
                [sum([payoffs[seated][seat] for seated, seat in cell]) / players for cell in row] for row in seatings
            ]
            payoffs = {}
