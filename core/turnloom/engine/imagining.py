"""What a bot can ask of the engine, from its observation alone. A hand-written game gets the same, more slowly."""

import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from random import Random
from typing import Any

from turnloom.blame import blaming_the_rules
from turnloom.data import whole_number
from turnloom.endings import MAX_MOVES, level_outcome
from turnloom.engine import loops
from turnloom.engine.features import CANDIDATES
from turnloom.engine.policies import Chooser, Policy, is_policy, seat_policies
from turnloom.engine.positions import MOST_CANDIDATES, Position
from turnloom.engine.running import buffer, kernel, room_for_moves
from turnloom.engine.states import Observation
from turnloom.errors import BotFault, MissingLibrary, NotPortable, RulesError, UsageError, describe
from turnloom.portable import Engine, wants_compiled
from turnloom.protocols import Action, State

MOST_LISTED = 10_000
"""A search considers every legal move, unless there are more than this in a game that does not list them."""
MOST_AT_ONCE = 10_000
"""Python answers Ctrl-C between calls of compiled code, so one call plays no more games than about this."""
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

        def add_up(imagined: Imagination) -> list[float]:
            summed = buffer(len(first), imagined.compiled, "d")
            at_once = len(first) * -(-MOST_AT_ONCE // len(first))
            for done in range(0, count, at_once):
                imagined.run(loops.playouts, buffer(numbers, imagined.compiled), min(at_once, count - done), summed)
            return list(summed.tolist())

        imagined = Imagination.of(observation, rng, (policy, {}) if policy else loops.RANDOM, compiled)
        totals = imagined.explaining(add_up)
    return {move: total / n for move, total, n in zip(first, totals, tries, strict=True)}


def candidates(observation: Any, rng: Random) -> Sequence[Action]:
    """The few legal moves that are worth a search: the game's own choice, or else up to 64 at random."""
    if not isinstance(observation, Observation) or not observation.actions:
        return at_most(MOST_CANDIDATES, observation.actions, rng)
    imagined = Imagination.of(observation, rng, loops.RANDOM, False)
    return list(map(observation.game.action, candidate_numbers(observation, imagined, rng, MOST_CANDIDATES)))


def at_most(count: int, moves: Sequence[Action], rng: Random) -> Sequence[Action]:
    return moves if len(moves) <= count else [moves[index] for index in sorted(rng.sample(range(len(moves)), count))]


def listed(moves: Sequence[Action], rng: Random, most: int = MOST_LISTED) -> Sequence[Action]:
    """Return all these moves; or if there are over `most`, 64 of them at random."""
    return moves if len(moves) <= most else at_most(MOST_CANDIDATES, moves, rng)


def candidate_numbers(observation: Observation, imagined: Imagination, rng: Random, most: int) -> list[int]:
    """Return the author's candidates, or else the legal moves. Of over `most` that are unlisted, 64 are drawn."""
    game, seen = observation.game, imagined.seen
    if own := _own_candidates(game.name):
        return list(map(game.number_of, listed(own(observation, rng), rng, most)))
    with blaming_the_rules():
        if type(seen).candidates is Position.candidates and not seen.lists_moves and seen.count_moves() <= most:
            return list(map(seen.move_at, range(seen.count_moves())))
        stream, moves = buffer(imagined.rng.tolist(), False), buffer(len(imagined.moves), False)
        return list(dict.fromkeys(moves[: seen.candidates(stream, moves)].tolist()))


class _Stuck(Exception):
    """Compiled code could not go on with an imagined game, and cannot say why."""


class Imagination:
    """The buffers in which the loops imagine games from what one seat has `seen`, and its `plan` for the piles.

    `streams` has the first words of each seat's random stream, and last those of the stream for samples.
    """

    def __init__(
        self, seen: Position, plan: bytes, chooser: Chooser, level: float, streams: list[list[int]], compiled: bool
    ) -> None:
        self._plan = plan
        self.seen, self.compiled, self._chooser, self._level, self._streams = seen, compiled, chooser, level, streams
        self._players = seat_policies([chooser] * seen.players, seen, compiled)
        for stream, words in zip(self._players.streams, streams, strict=False):
            stream[:] = buffer(words, compiled)
        self.rng, self.moves = buffer(streams[-1], compiled), buffer(room_for_moves(seen), compiled)

    @classmethod
    def of(cls, observation: Observation, rng: Random, chooser: Chooser, compiled: bool) -> Imagination:
        game = observation.game
        with blaming_the_rules():
            seen = game.for_search(observation, rng)
        streams = [[rng.getrandbits(32) for _ in range(4)] for _ in range(seen.players + 1)]
        return cls(seen, observation._plan, chooser, level_outcome(game).payoffs[0], streams, compiled)

    def explaining[T](
        self, work: Callable[[Imagination], T], again: Callable[[Imagination], object] | None = None
    ) -> T:
        """Do some work here. If compiled code fails, do it `again` plainly, which raises at the author's line."""
        try:
            return work(self)
        except NotPortable, MissingLibrary:
            raise
        except Exception as error:
            if not self.compiled:
                raise
            failure = describe(error)
        (again or work)(Imagination(self.seen, self._plan, self._chooser, self._level, self._streams, False))
        raise RulesError(f"imagined games fail when compiled, but not in plain Python ({failure}): use engine=python")

    def run(self, loop: Any, *arguments: Any) -> None:
        """Call a loop of `search`'s form with these last arguments. Raises RulesError, or whatever a policy does."""
        words, rules = bytearray(self.seen.words), type(self.seen)
        given = (
            buffer(bytes(words) + self._plan, self.compiled),
            self.rng,
            self._players,
            self.moves,
            self._level,
            *arguments,
        )
        try:
            if kernel(loop, rules, self.compiled)(words, *given):
                return
        except Exception as error:
            if any(frame.f_code is loops.call_policy.__code__ for frame, _ in traceback.walk_tb(error.__traceback__)):
                raise
            with blaming_the_rules():
                raise
        if self.compiled:
            raise _Stuck("a policy failed, or a seat had no move")
        stuck = rules(words)
        if (
            not isinstance(self._chooser, int)
            and stuck.mover in range(stuck.players)
            and stuck.random_move(self.rng, self.moves) >= 0
        ):
            raise BotFault(f"illegal-move: the policy {self._chooser[0].__name__} made one in an imagined game")
        raise RulesError(
            f"the game's rules failed: in a game from one of `redeal`'s samples, seat {stuck.mover} has no move, "
            "or a move that was legal before it is not: `sim check` may show where"
        )


@cache
def _own_candidates(game: str) -> Any:
    with suppress(UsageError):  # a game need not be installed to be searched
        return CANDIDATES.find(game)
    return None


def _play_plainly(observation: Any, move: Action, rng: Random, policy: type[Policy] | None) -> float:
    with blaming_the_rules():
        state: State = observation.sample(rng).apply(move)
    bots: dict[int, Policy] = {}
    while state.turn and state.turn.number < MAX_MOVES:
        view = state.observe(state.turn.player)
        if policy and view.player not in bots:
            bots[view.player] = policy(rng.getrandbits(53))
        state = state.apply(bots[view.player].act(view) if policy else rng.choice(view.actions))
    return float((state.outcome or level_outcome(state.game)).payoffs[observation.player])
