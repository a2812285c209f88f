"""What a bot can ask of the engine, from its observation alone. A hand-written game gets the same, more slowly."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from random import Random
from typing import Any

from turnloom.data import whole_number
from turnloom.engine import loops
from turnloom.engine.features import CANDIDATES
from turnloom.engine.loops import Players
from turnloom.engine.policies import Chooser, Policy, is_policy, seat_policies
from turnloom.engine.positions import MOST_CANDIDATES, Position
from turnloom.engine.running import buffer, kernel, room_for_moves
from turnloom.engine.states import Observation
from turnloom.errors import TurnloomError, UsageError
from turnloom.portable import Engine, wants_compiled
from turnloom.protocols import Action, State
from turnloom.records import MAX_MOVES

_COUNTS = range(1, 10**12)


def playouts(
    observation: Any,
    count: int,
    rng: Random,
    policy: type[Policy] | None = None,
    *,
    moves: Sequence[Action] | None = None,
    engine: Engine = "auto",
) -> dict[Action, float]:
    """Each legal move's mean payoff, over `count` games in all, played to the end from samples of the observation.

    All seats play by `policy`, or else at random. `moves` limits the first moves. If there are more of them than
    games, a random `count` of them is tried. The result depends on `rng`, and never on `engine`.

    >>> view = turnloom.load("master", pegs=1, colours=2, rows=1).start().observe(0)
    >>> [round(payoff, 1) for payoff in playouts(view, 10_000, Random(1)).values()]
    [0.5, 0.5]
    """
    if not (isinstance(rng, Random) and hasattr(observation, "actions")):
        raise UsageError("playouts take an observation, a count, and a random.Random")
    count, compiled = whole_number(count, "count", _COUNTS), wants_compiled(engine)
    first = at_most(count, observation.actions if moves is None else moves, rng)
    if not first or (moves is not None and not all(move in observation.actions for move in first)):
        raise UsageError("playouts need legal moves, of the seat whose turn it is")
    if policy and not (is_policy(policy) and isinstance(observation, Observation)):
        raise UsageError("`policy` takes a function marked @engine.policy, in a game written on turnloom.engine")
    tries = [len(range(place, count, len(first))) for place in range(len(first))]
    numbers = list(map(observation.game.number_of, first)) if isinstance(observation, Observation) else [None]
    if None in numbers:
        totals = [
            sum(_play_plainly(observation, move, rng, policy) for _ in range(n))
            for move, n in zip(first, tries, strict=True)
        ]
    else:
        imagined = Imagination(observation, rng, (policy, {}) if policy else loops.RANDOM, compiled)
        summed = buffer(len(first), compiled, "d")
        imagined.run(
            loops.playouts, buffer(numbers, compiled), count, imagined.rng, imagined.players, imagined.moves, summed
        )
        totals = summed.tolist()
    return {move: total / n for move, total, n in zip(first, totals, tries, strict=True)}


def candidates(observation: Any, rng: Random) -> Sequence[Action]:
    """The few legal moves that are worth a search: the game's own choice, or else up to 64 at random."""
    if not isinstance(observation, Observation) or not observation.actions:
        return at_most(MOST_CANDIDATES, observation.actions, rng)
    return list(map(observation.game.action, Imagination(observation, rng, loops.RANDOM, False).candidates()))


def at_most(count: int, moves: Sequence[Action], rng: Random) -> Sequence[Action]:
    return moves if len(moves) <= count else [moves[index] for index in sorted(rng.sample(range(len(moves)), count))]


class Imagination:
    """The buffers in which the loops imagine games from one observation."""

    def __init__(self, observation: Observation, rng: Random, chooser: Chooser, compiled: bool) -> None:
        self._observation, self._python_rng, self._compiled = observation, rng, compiled
        self._seen: Position = observation.game.for_search(observation, rng)
        self.players: Players = seat_policies([chooser] * self._seen.players, type(self._seen), compiled)
        for stream in self.players[1]:
            stream[:] = buffer([rng.getrandbits(32) for _ in range(4)], compiled)
        self.rng = buffer([rng.getrandbits(32) for _ in range(4)], compiled)
        self.moves = buffer(room_for_moves(self._seen), compiled)

    def candidates(self) -> list[int]:
        """The moves' numbers."""
        game = self._observation.game
        if own := _own_candidates(game.name):
            return list(
                map(
                    game.number_of, at_most(MOST_CANDIDATES, own(self._observation, self._python_rng), self._python_rng)
                )
            )
        rng, moves = buffer(self.rng.tolist(), False), buffer(len(self.moves), False)
        return list(dict.fromkeys(moves[: self._seen.candidates(rng, moves)].tolist()))

    def run(self, loop: Any, *arguments: Any) -> None:
        """Call a loop that takes a position, the words seen, and these; and returns whether all went well."""
        words = bytes(self._seen.words)
        if not kernel(loop, type(self._seen), self._compiled)(
            bytearray(words), buffer(words, self._compiled), *arguments
        ):
            raise TurnloomError(
                "an imagined game could not go on, as a policy failed or a seat had no legal move: "
                "engine='python' or `sim check` shows where"
            )


@cache
def _own_candidates(game: str) -> Any:
    with suppress(UsageError):  # a game need not be installed to be searched
        return CANDIDATES.find(game)
    return None


def _play_plainly(observation: Any, move: Action, rng: Random, policy: type[Policy] | None) -> float:
    state: State = observation.sample(rng).apply(move)
    bots: dict[int, Policy] = {}
    while state.turn and state.turn.number < MAX_MOVES:
        view = state.observe(state.turn.player)
        if policy and view.player not in bots:
            bots[view.player] = policy(rng.getrandbits(53))
        state = state.apply(bots[view.player].act(view) if policy else rng.choice(view.actions))
    return float(state.outcome.payoffs[observation.player]) if state.outcome else 0.0
