"""Partners share their result, and a game in which all seats always score alike says that they co-operate."""

import dis
from collections.abc import Iterable

import turnloom
from turnloom import engine
from turnloom.endings import teams_of
from turnloom.engine.policies import RandomAgent
from turnloom.errors import RulesError
from turnloom.kit.contracts.breaches import require
from turnloom.protocols import Game, Outcome

_MOST_GAMES, _MOST_MOVES = 200, 20_000


def check_partners(game: Game, outcome: Outcome) -> None:
    results = [(payoff, seat in outcome.winners) for seat, payoff in enumerate(outcome.payoffs)]
    teams = teams_of(game)
    require(all(each == results[seat % teams] for seat, each in enumerate(results)), "partners' results differ")


def check_sides(game: Game, played: Iterable[Outcome] = ()) -> None:
    """Raise RulesError if all seats always score alike, in random games and in those `played`, but are no team.

    A game of rivals may be drawn again and again too. So there must be more evidence: the score that all share
    differs from game to game, or the rules never ask whose score it is.
    """
    if game.players == 1 or getattr(game, "team_count", None):
        return
    outcomes = {*_random_outcomes(game), *played}
    if not all(map(_is_alike, outcomes)):
        return
    rules = game.position_type if isinstance(game, engine.Game) else None
    if len({each.scores for each in outcomes}) > 1 or (rules and _ignores_the_seat(rules)):
        line = f"`teams = 1` in {rules.__name__}" if rules else f"`team_count = 1` in {type(game).__name__}"
        raise RulesError(
            f"in {game.name} all seats always score alike, so none can beat another: if they co-operate, write {line}"
        )


def _random_outcomes(game: Game) -> set[Outcome]:
    """Play at random until the seats' results differ, which in a game of rivals is soon."""
    outcomes, moves = set[Outcome](), 0
    for seed in range(_MOST_GAMES):
        match = turnloom.play(game.start(seed), [RandomAgent(seed)] * game.players)
        outcomes.update(filter(None, [match.state.outcome]))
        if (moves := moves + len(match.moves)) > _MOST_MOVES or not all(map(_is_alike, outcomes)):
            break
    return outcomes


def _is_alike(outcome: Outcome) -> bool:
    return len(set(outcome.scores)) == 1 == len(set(outcome.payoffs))


def _ignores_the_seat(rules: type[engine.Position]) -> bool:
    code = rules.score.__code__
    seat, named = code.co_varnames[1:2], [each.argval for each in dis.get_instructions(code)]
    is_read = any(seat[0] in (each if isinstance(each, tuple) else [each]) for each in named if seat)
    return rules.payoff is engine.Position.payoff and not is_read
