"""Test vectors, against which a port of the rules to another language can be checked."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from turnloom.data import to_data
from turnloom.errors import IllegalAction
from turnloom.protocols import Action, Agent, Data, Game, State
from turnloom.records import options_of

FORMAT = 1
MOST_LEGAL = 200
_TRIED, _KEPT_OF_A_REASON = 300, 2


def vector(game: Game, seed: int, agents: Sequence[Agent], others: Sequence[Action], most_moves: int) -> Data:
    """One game, position by position. The moves that are tried for refusal are its own, and `others`."""
    states, rng = [game.start(seed)], Random(seed)
    while (turn := states[-1].turn) and turn.number < most_moves:
        move = agents[turn.player].act(states[-1].observe(turn.player))
        states.append(states[-1].apply(game.parse(str(getattr(move, "move", move)))))
    pool = {str(move): move for move in [*others, *[move for state in states for move in some_moves(state, rng)]]}
    steps = states[-1].history
    return {
        "format": FORMAT,
        "game": game.name,
        "rules": game.rules,
        "options": options_of(game),
        "seed": seed,
        "setup": to_data(states[0].deal.setup),
        "positions": [
            _position(state, list(pool.values()), rng) | {"played": to_data(step)}
            for state, step in zip(states, [*steps, None], strict=True)
        ],
    }


def some_moves(state: State, rng: Random, most: int = 20) -> list[Action]:
    actions = state.observe(state.turn.player).actions if state.turn else ()
    return [actions[index] for index in sorted(rng.sample(range(len(actions)), min(most, len(actions))))]


def _position(state: State, pool: Sequence[Action], rng: Random) -> dict[str, Any]:
    views = [state.observe(seat) for seat in range(state.game.players)]
    refused: dict[str, list[str]] = {}
    for move, reason in _refusals(state, rng.sample(pool, min(_TRIED, len(pool)))):
        refused[reason] = [*refused.get(reason, []), str(move)][:_KEPT_OF_A_REASON]
    return {
        "turn": to_data(state.turn),
        "outcome": to_data(state.outcome),
        "observations": [_without_history(to_data(view)) for view in views],
        "legal_count": len(views[state.turn.player].actions) if state.turn else 0,
        "legal": list(map(str, some_moves(state, rng, MOST_LEGAL))),
        "refused": [{"move": move, "reason": reason} for reason in sorted(refused) for move in refused[reason]],
    }


def _refusals(state: State, moves: Sequence[Action]) -> Iterator[tuple[Action, str]]:
    legal = state.observe(state.turn.player).actions if state.turn else ()
    for move in moves:
        try:
            _ = move in legal or state.apply(move)
        except IllegalAction as error:
            yield move, error.reason


def _without_history(data: Any) -> Any:
    """Each step stands once, under `played`."""
    return {key: value for key, value in data.items() if key != "history"} if isinstance(data, dict) else data
