"""A game written down: format 1 of the log, one record to a line."""

import math
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, Self

import attrs
import orjson
from attrs import frozen

from turnloom.data import checksum, from_data, to_data
from turnloom.errors import RecordError, UsageError
from turnloom.protocols import Data, Deal, Game, Outcome, State
from turnloom.rng import choose_seed, derive_seed

FORMAT = 1
MAX_MOVES = 10_000
MAX_LINE = 2**20  # characters


@frozen
class Run:
    """A game's place in a run. Every seed of that game follows from it, one way."""

    seed: int
    index: int

    @property
    def game_seed(self) -> int:
        return derive_seed(self.seed, self.index, "game")

    def agent_seed(self, player: int) -> int:
        return derive_seed(self.seed, self.index, "agent", player)


@frozen
class Forfeit:
    """The player to move failed to: that seat's payoff is 0, and the others share 1."""

    player: int
    cause: str

    def outcome(self, players: int) -> Outcome:
        others = tuple(seat for seat in range(players) if seat != self.player)
        payoffs = tuple(1 / len(others) if seat in others else 0.0 for seat in range(players))
        return Outcome(others, payoffs, payoffs, "forfeit")


@frozen
class Claim:
    """An outcome as a record states it. A typed record may leave any part out."""

    winners: tuple[int, ...] | None = None
    scores: tuple[float, ...] | None = None
    payoffs: tuple[float, ...] | None = None
    reason: str | None = None

    def agrees_with(self, outcome: Outcome) -> bool:
        return (
            (self.winners is None or sorted(self.winners) == sorted(outcome.winners))
            and (self.reason is None or self.reason.strip().lower() == outcome.reason)
            and _close(self.scores, outcome.scores)
            and _close(self.payoffs, outcome.payoffs)
        )


def _close(claimed: Sequence[float] | None, true: Sequence[float]) -> bool:
    return claimed is None or (len(claimed) == len(true) and all(map(math.isclose, claimed, true)))


@frozen(kw_only=True)
class Record:
    format: int
    game: str
    rules: int | None = None
    options: Mapping[str, Any] = attrs.field(factory=dict)
    seed: int = 0
    setup: Mapping[str, Any] | None = None
    agents: tuple[str, ...] | None = None
    moves: tuple[str, ...]
    forfeit: Forfeit | None = None
    outcome: Claim | None = None
    run: Run | None = None
    digest: str | None = None

    def __attrs_post_init__(self) -> None:
        choose_seed(self.seed)
        if len(self.moves) > MAX_MOVES:
            raise UsageError(f"a record holds at most {MAX_MOVES:,} moves, not {len(self.moves):,}")

    @classmethod
    def from_data(cls, data: object) -> Self:
        version = data.get("format") if isinstance(data, dict) else None
        if type(version) is int and version != FORMAT:
            raise RecordError("unknown-format", f"this release reads format {FORMAT}, not {version}")
        try:
            return from_data(data, cls)
        except UsageError as error:
            raise RecordError("bad-record", f"not a record: {error}") from None

    @classmethod
    def from_json(cls, line: str | bytes) -> Self:
        if len(line) > MAX_LINE:
            raise RecordError("line-too-long", f"a line holds at most {MAX_LINE:,} characters")
        try:
            return cls.from_data(orjson.loads(line))
        except orjson.JSONDecodeError as error:
            raise RecordError("bad-json", f"not JSON at column {error.colno}: {error.msg}") from None

    def to_data(self) -> Data:
        return _stated(self)

    def to_json(self) -> str:
        """The record's line in a log, without the newline."""
        return orjson.dumps(self, default=_stated).decode()


def _stated(value: Any) -> dict[str, Any]:
    cls: type = type(value)
    return {name: item for name in _names(cls) if (item := getattr(value, name)) is not None}


@cache
def _names(cls: Any) -> tuple[str, ...]:
    return tuple(attrs.fields_dict(cls))


def record(
    state: State,
    *,
    agents: Sequence[str] | None = None,
    forfeit: Forfeit | None = None,
    run: Run | None = None,
) -> Record:
    """Write down a game, finished or not. `resume` gives the state back."""
    outcome = forfeit.outcome(state.game.players) if forfeit else state.outcome
    moves = [str(step.move) for step in state.history]
    return write_down(state.game, state.deal, moves, outcome, agents=agents, forfeit=forfeit, run=run)


def write_down(
    game: Game,
    deal: Deal,
    moves: Sequence[str],
    outcome: Outcome | None,
    *,
    agents: Sequence[str] | None = None,
    forfeit: Forfeit | None = None,
    run: Run | None = None,
) -> Record:
    """A record of a game that was played without states, as compiled rules play."""
    if deal.seed < 0:
        raise UsageError("this sampled state cannot be recorded: no seed would deal its past again")
    options = options_of(game)
    return Record(
        format=FORMAT,
        game=game.name,
        rules=game.rules,
        options=options,
        seed=deal.seed,
        setup=deal.setup if deal.pinned else None,
        agents=None if agents is None else tuple(agents),
        moves=tuple(moves),
        forfeit=forfeit,
        outcome=Claim(outcome.winners, outcome.scores, outcome.payoffs, outcome.reason) if outcome else None,
        run=run,
        digest=digest(game, options, deal.seed, deal.digest, moves),
    )


def options_of(game: Game) -> dict[str, Any]:
    """Every option that has a value, so that a record outlives a change of defaults."""
    return {key: value if type(value) in (int, str) else to_data(value) for key, value in _stated(game.options).items()}


def digest(game: Game, options: Data, seed: int, deal: str, moves: Sequence[str]) -> str:
    return checksum([game.name, game.rules, options, seed, deal, moves])
